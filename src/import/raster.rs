//! A decoded image with its samples as the file stores them: no gamma, no colour profile, no premultiplying.

#[cfg(feature = "import-extended")]
use super::gis::{Alpha, GisMetadata};
use crate::color::{Rgba, linear_from_srgb, unorm};
use crate::error::{Code, Error, Result};
use crate::geo::Georeference;
use crate::scene::Assumption;
use glam::{IVec2, Vec3};

pub const MAX_SAMPLES: u64 = 16_385 * 16_385;
/// What a 32-bit wasm heap can hold beside the file and the pyramid.
const MAX_DECODED_BYTES: u64 = 1280 << 20;
pub const MAX_SIDE: u64 = 1 << 20;

pub enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    /// Any other type, converted.
    F32(Vec<f32>),
}

/// The file's own sample type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberType {
    Unsigned {
        bits: u32,
    },
    #[cfg_attr(not(feature = "import-extended"), expect(dead_code, reason = "only the extended formats are signed"))]
    Signed {
        bits: u32,
    },
    Float,
}

impl NumberType {
    pub fn full_scale(self) -> f64 {
        match self {
            Self::Unsigned { bits } => f64::from(bits).exp2() - 1.0,
            Self::Signed { bits } => f64::from(bits - 1).exp2() - 1.0,
            Self::Float => 1.0,
        }
    }
}

/// What a file says about the meaning and position of its samples.
#[derive(Default)]
pub struct Metadata {
    pub is_lossy: bool,
    /// The value of the orientation tag, until it is applied.
    pub orientation: u8,
    /// The file is one tile of a {z}/{x}/{y} set.
    pub is_map_tile: bool,
    pub nodata: Option<f64>,
    /// Offset and scale from samples to lengths. The scale is negative for depths.
    pub length_from_sample: Option<[f64; 2]>,
    pub vertical_unit_m: Option<f64>,
    pub cell_m: Option<[f64; 2]>,
    pub is_cell_final: bool,
    pub georeference: Option<Georeference>,
    pub assumptions: Vec<Assumption>,
    /// As in `HeightsHeader`.
    pub version_1_keys: String,
    #[cfg(feature = "import-extended")]
    pub gis: GisMetadata,
}

impl Metadata {
    /// The guesses about the image as a whole, which have no key. The others are about heights.
    pub fn take_image_assumptions(&mut self) -> Vec<Assumption> {
        self.assumptions.retain(|assumption| assumption.key.is_empty());
        std::mem::take(&mut self.assumptions)
    }
}

pub struct Raster {
    pub size: IVec2,
    /// Interleaved: grey, grey and alpha, RGB, RGBA, or the bands of a GIS file.
    pub channels: usize,
    pub samples: Samples,
    pub number_type: NumberType,
    pub metadata: Metadata,
}

/// How much of a file to decode.
#[cfg(feature = "import-extended")]
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Outline,
    Pixels,
}

/// Refuses an image from its header, before anything is allocated for it.
pub fn check_size(columns: u64, rows: u64, bytes_per_pixel: u64) -> Result<IVec2> {
    let samples = columns.saturating_mul(rows);
    if samples == 0 {
        return Err(Error::format("the image has no pixels. Export it again."));
    }
    let problem = if samples > MAX_SAMPLES || columns.max(rows) > MAX_SIDE {
        "the limit is 16,385 x 16,385 samples in all. Export it smaller"
    } else if samples.saturating_mul(bytes_per_pixel) > MAX_DECODED_BYTES {
        "decoded, it would pass the limit of 1280 MiB. Export it smaller, or with one channel"
    } else {
        return Ok(IVec2::new(columns as i32, rows as i32));
    };
    Err(Error::new(Code::TooLarge, format!("the image is {columns} x {rows}, and {problem}.")))
}

impl Raster {
    pub fn from_floats(size: IVec2, number_type: NumberType, samples: Vec<f32>, metadata: Metadata) -> Self {
        Self { size, channels: 1, samples: Samples::F32(samples), number_type, metadata }
    }

    pub fn pixel_count(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// The sample value of white: the type's maximum, or 1 for floats.
    pub fn full_scale(&self) -> f64 {
        self.number_type.full_scale()
    }

    /// Fills `out` with one channel of the pixels from `first` on.
    pub fn read(&self, first: usize, channel: usize, out: &mut [f32]) {
        fn copy<T: Copy + Into<f32>>(samples: &[T], stride: usize, out: &mut [f32]) {
            if stride == 1 {
                out.iter_mut().zip(samples).for_each(|(out, &sample)| *out = sample.into());
            } else {
                out.iter_mut().zip(samples.iter().step_by(stride)).for_each(|(out, &sample)| *out = sample.into());
            }
        }
        let start = first * self.channels + channel;
        match &self.samples {
            Samples::U8(samples) => copy(&samples[start..], self.channels, out),
            Samples::U16(samples) => copy(&samples[start..], self.channels, out),
            Samples::F32(samples) => copy(&samples[start..], self.channels, out),
        }
    }

    pub fn has_color(&self) -> bool {
        self.channels >= 3
    }

    pub fn has_alpha(&self) -> bool {
        matches!(self.channels, 2 | 4)
    }

    /// Every pixel as RGBA in 0..1, through `convert`.
    pub fn map<T>(&self, convert: impl Fn([f32; 4]) -> T) -> Vec<T> {
        let width = self.size.x as usize;
        let per_unit = 1.0 / self.full_scale() as f32;
        let mut rows = [(); 4].map(|()| vec![self.full_scale() as f32; width]);
        let mut pixels = Vec::with_capacity(self.pixel_count());
        for first in (0..self.pixel_count()).step_by(width) {
            for (channel, row) in rows.iter_mut().enumerate().take(3 + usize::from(self.has_alpha())) {
                let source = if channel == 3 { self.channels - 1 } else { channel * usize::from(self.has_color()) };
                self.read(first, source, row);
            }
            let [red, green, blue, alpha] = &rows;
            pixels.extend(
                (0..width).map(|x| convert([red[x], green[x], blue[x], alpha[x]].map(|value| value * per_unit))),
            );
        }
        pixels
    }

    pub fn rgba(&self) -> Vec<Rgba> {
        match (&self.samples, if self.full_scale() == 255.0 { self.channels } else { 0 }) {
            (Samples::U8(bytes), 4) => bytes.as_chunks().0.to_vec(),
            (Samples::U8(bytes), 3) => {
                bytes.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect()
            }
            _ => self.map(|pixel| pixel.map(unorm)),
        }
    }

    /// Linear RGB. Floats are linear already, and anything else is sRGB.
    pub fn radiance(&self) -> Vec<Vec3> {
        match self.number_type {
            NumberType::Float => self.map(|[red, green, blue, _]| Vec3::new(red, green, blue)),
            _ => self.map(|[red, green, blue, _]| linear_from_srgb([red, green, blue].map(unorm))),
        }
    }
}

#[cfg(feature = "import-extended")]
impl Raster {
    /// What a file's header says, without its pixels.
    pub fn outline(size: IVec2, channels: usize, number_type: NumberType, metadata: Metadata) -> Self {
        Self { size, channels, samples: Samples::U8(Vec::new()), number_type, metadata }
    }

    pub fn has_pixels(&self) -> bool {
        !matches!(&self.samples, Samples::U8(bytes) if bytes.is_empty())
    }

    /// The channel that the file declares as alpha.
    pub fn alpha_channel(&self) -> Option<usize> {
        match self.metadata.gis.alpha {
            Alpha::Implied => self.has_alpha().then(|| self.channels - 1),
            Alpha::Absent => None,
            Alpha::Band(channel) => Some(channel),
        }
    }

    /// The number of channels other than alpha.
    pub fn data_channels(&self) -> usize {
        self.channels - usize::from(self.alpha_channel().is_some())
    }

    /// Whether it could hold heights as RGB.
    pub fn is_8_bit_color(&self) -> bool {
        self.has_color() && self.number_type == NumberType::Unsigned { bits: 8 }
    }

    /// Calls `visit` with the index of each row's first pixel, and with one channel of that row.
    pub fn for_each_row(&self, channel: usize, mut visit: impl FnMut(usize, &[f32])) {
        let mut row = vec![0.0; self.size.x as usize];
        for first in (0..self.pixel_count()).step_by(row.len()) {
            self.read(first, channel, &mut row);
            visit(first, &row);
        }
    }
}
