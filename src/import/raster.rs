//! A decoded image with its samples as the file stores them: no gamma, no colour profile, no premultiplying.

use super::{File, picture};
use crate::color::{Rgba, linear_from_srgb, unorm};
use crate::error::{Code, Error, Result};
use glam::{IVec2, Vec3};

pub const MAX_SAMPLES: u64 = 16_385 * 16_385;
/// What a 32-bit wasm heap can hold beside the file and the pyramid.
const MAX_DECODED_BYTES: u64 = 1280 << 20;
const MAX_SIDE: u64 = 1 << 20;

pub enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
}

pub struct Raster {
    pub size: IVec2,
    /// Interleaved: grey, grey and alpha, RGB, or RGBA.
    pub channels: usize,
    pub samples: Samples,
    pub is_lossy: bool,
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

pub fn decode(file: &File) -> Result<Raster> {
    picture::decode(file)
}

impl Raster {
    pub fn pixels(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// The sample that stands for white.
    pub fn full_scale(&self) -> f64 {
        match self.samples {
            Samples::U8(_) => u8::MAX.into(),
            Samples::U16(_) => u16::MAX.into(),
            Samples::F32(_) => 1.0,
        }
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
    fn map<T>(&self, convert: impl Fn([f32; 4]) -> T) -> Vec<T> {
        let (width, per_unit) = (self.size.x as usize, 1.0 / self.full_scale() as f32);
        let mut rows = [(); 4].map(|()| vec![self.full_scale() as f32; width]);
        let mut pixels = Vec::with_capacity(self.pixels());
        for first in (0..self.pixels()).step_by(width) {
            for (channel, row) in rows.iter_mut().enumerate().take(3 + usize::from(self.has_alpha())) {
                self.read(
                    first,
                    if channel == 3 { self.channels - 1 } else { channel * usize::from(self.has_color()) },
                    row,
                );
            }
            let [red, green, blue, alpha] = &rows;
            pixels.extend(
                (0..width).map(|x| convert([red[x], green[x], blue[x], alpha[x]].map(|value| value * per_unit))),
            );
        }
        pixels
    }

    pub fn rgba(&self) -> Vec<Rgba> {
        match (&self.samples, self.channels) {
            (Samples::U8(bytes), 4) => bytes.as_chunks().0.to_vec(),
            (Samples::U8(bytes), 3) => {
                bytes.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect()
            }
            _ => self.map(|pixel| pixel.map(unorm)),
        }
    }

    /// Floats are linear already, and anything else is sRGB.
    pub fn radiance(&self) -> Vec<Vec3> {
        match self.samples {
            Samples::F32(_) => self.map(|[red, green, blue, _]| Vec3::new(red, green, blue)),
            _ => self.map(|[red, green, blue, _]| linear_from_srgb([red, green, blue].map(unorm))),
        }
    }
}
