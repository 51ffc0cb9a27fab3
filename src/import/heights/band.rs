//! A raster as heights: one band of it, north up, with its holes and its units.

use super::rows::read_all;
use super::{encoding, nodata};
use crate::error::{Error, Result};
use crate::geo::flip_rows;
use crate::import::file::File;
use crate::import::formats;
#[cfg(feature = "import-extended")]
use crate::import::gis;
use crate::import::raster::{Metadata, NumberType, Raster, Samples};
use crate::protocol::{HeightOptions, HeightsHeader};
use crate::scene::{Assumption, Encoding};
use crate::terrain::HeightRows;
use glam::IVec2;

/// A sample of this magnitude is a hole. Tools mark holes with the lowest float, often without a nodata tag.
const NODATA_MAGNITUDE: f32 = 1e30;

/// How far lossy compression moves a sample, in 8-bit steps.
const LOSSY_SAMPLE_NOISE: f32 = 1.5;

/// Erosion, sharpening and lossy codecs take heights of 0 to 1 up to this far beyond that range.
const MAX_OVERSHOOT: f32 = 0.25;

pub struct HeightBand {
    raster: Raster,
    channel: usize,
    /// The channel whose zeros are holes.
    cut_out: Option<usize>,
    is_flipped: bool,
    nodata: f32,
    /// -1 for depths, whose scale is negative.
    sign: f32,
}

impl HeightRows for HeightBand {
    fn size(&self) -> IVec2 {
        self.raster.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        let size = self.raster.size;
        let row = if self.is_flipped { size.y - 1 - first.y } else { first.y };
        let start = row as usize * size.x as usize + first.x as usize;
        self.raster.read(start, self.channel, out);
        #[cfg(feature = "import-extended")]
        for (sample, &coverage) in out.iter_mut().zip(self.raster.metadata.gis.mask.get(start..).unwrap_or_default()) {
            *sample = if coverage == 0 { f32::NAN } else { *sample };
        }
        if let Some(alpha) = self.cut_out {
            let mut coverage = vec![0.0; out.len()];
            self.raster.read(start, alpha, &mut coverage);
            out.iter_mut().zip(coverage).filter(|(_, alpha)| *alpha <= 0.0).for_each(|(sample, _)| *sample = f32::NAN);
        }
        for sample in out {
            let is_valid = *sample != self.nodata && sample.abs() < NODATA_MAGNITUDE;
            *sample = if is_valid { *sample * self.sign } else { f32::NAN };
        }
    }
}

/// How far quantisation and compression may have moved a sample, in the file's own steps.
fn sample_noise(raster: &Raster) -> f32 {
    match &raster.samples {
        _ if raster.number_type == NumberType::Float => 0.0,
        _ if raster.metadata.is_lossy => LOSSY_SAMPLE_NOISE,
        // An 8-bit map that was saved as 16.
        Samples::U16(samples) if samples.iter().all(|sample| sample % 257 == 0) => 128.5,
        _ => 0.5,
    }
}

/// The alpha channel of an artist's image, if it cuts out a shape. Any other alpha may hold anything.
fn cut_out_channel(raster: &Raster) -> Option<usize> {
    #[cfg(feature = "import-extended")]
    if raster.metadata.gis.declares_bands() || raster.metadata.georeference.is_some() {
        return None;
    }
    let alpha = raster.has_alpha().then(|| raster.channels - 1)?;
    let (mut row, opaque) = (vec![0.0; raster.size.x as usize], raster.full_scale() as f32);
    let [mut clear, mut solid] = [0; 2];
    for first in (0..raster.pixel_count()).step_by(row.len()) {
        raster.read(first, alpha, &mut row);
        for &value in &row {
            clear += usize::from(value <= 0.0);
            solid += usize::from(value >= opaque);
        }
    }
    // A shape's soft edge is smaller than its inside.
    (clear > 0 && 2 * solid > raster.pixel_count() - clear).then_some(alpha)
}

/// Turns the header north up, or as `given` in the scene. Returns whether the rows must be flipped to match it.
pub fn orient(header: &mut HeightsHeader, given: Option<bool>) -> bool {
    if cfg!(feature = "import-extended") && (given.is_some() || header.georeference.is_some()) {
        header.assumptions.retain(|assumption| assumption.key != "terrain.flipRows");
    }
    let Some(stored) = &mut header.georeference else { return given == Some(true) };
    let is_south_up = cfg!(feature = "import-extended") && stored.map_from_sample().matrix2.determinant() > 0.0;
    if is_south_up && given.is_none() {
        let message = "The file's first row is its south edge, so the rows are flipped.";
        header.assumptions.push(Assumption::new("terrain.flipRows", "true", message));
    }
    let is_flipped = given.unwrap_or(is_south_up);
    if is_flipped {
        *stored = stored.resampled(flip_rows(header.size[1]));
    }
    is_flipped
}

impl HeightBand {
    /// Records its choices in `options`. The rows are as stored, and the header's statistics are not filled in.
    pub fn new(raster: Raster, options: &mut HeightOptions, name: &str) -> Result<(Self, HeightsHeader)> {
        let (mut raster, channel) = encoding::choose_channel(raster, options, name)?;
        #[cfg(feature = "import-extended")]
        gis::read_as_heights(&mut raster, channel, options);
        let (sample_noise, full_scale) = (sample_noise(&raster), raster.full_scale());
        let cut_out = cut_out_channel(&raster).filter(|&alpha| alpha != channel && options.nodata.is_none());
        let metadata = &mut raster.metadata;
        if cut_out.is_some() {
            let message = "The transparent pixels are read as holes. To keep them, set terrain.nodata to false.";
            metadata.assumptions.push(Assumption::new("terrain.nodata", "null", message));
            metadata.version_1_keys += "\"nodata\":false,";
        }
        let mut header = HeightsHeader {
            size: raster.size.to_array(),
            full_scale,
            length_from_sample: metadata.length_from_sample.map(|[offset, scale]| [offset, scale.abs()]),
            vertical_unit_m: metadata.vertical_unit_m,
            cell_m: metadata.cell_m,
            is_cell_final: metadata.is_cell_final,
            georeference: metadata.georeference.take(),
            sample_noise,
            assumptions: std::mem::take(&mut metadata.assumptions),
            #[cfg(feature = "import-extended")]
            warnings: std::mem::take(&mut metadata.gis.warnings),
            version_1_keys: std::mem::take(&mut metadata.version_1_keys),
            ..HeightsHeader::default()
        };
        let nodata = metadata.nodata.map_or(f32::NAN, |nodata| nodata as f32);
        let sign = metadata.length_from_sample.map_or(1.0, |[_, scale]| scale.signum() as f32);
        let mut band = Self { raster, channel, cut_out, is_flipped: false, nodata, sign: 1.0 };
        // Values of such a magnitude are holes in any case, so declaring one says nothing of the other samples.
        let is_declared = options.nodata.is_some() || nodata.abs() < NODATA_MAGNITUDE;
        if !is_declared && full_scale != 255.0 && options.encoding != Some(Encoding::Gsi) {
            let is_encoded = !matches!(options.encoding, Some(Encoding::Grey | Encoding::RedGreen));
            band.nodata = nodata::guess(&band, is_encoded, &mut header).unwrap_or(nodata);
        }
        band.sign = sign;
        Ok((band, header))
    }

    /// Decodes a file that is to be a terrain, or a part of one.
    pub fn decode(file: &File, options: &HeightOptions) -> Result<Raster> {
        let raster = formats::decode(file, Some(options))?;
        let IVec2 { x: columns, y: rows } = raster.size;
        if columns < 2 || rows < 2 {
            return Err(Error::format(format!("the image is {columns} x {rows}. Use a heightmap of at least 2 x 2.")));
        }
        Ok(raster)
    }

    /// Decodes a whole file, north up.
    pub fn open(file: File, options: &mut HeightOptions) -> Result<(Self, HeightsHeader)> {
        file.decode_with(|file| {
            let raster = Self::decode(&file, options)?;
            drop(file.bytes);
            let (band, mut header) = Self::new(raster, options, &file.name)?;
            Ok((band.flipped(orient(&mut header, options.flip_rows)), header))
        })
    }

    pub fn flipped(self, is_flipped: bool) -> Self {
        Self { is_flipped, ..self }
    }

    /// All the samples, row by row.
    pub fn to_vec(&self) -> Vec<f32> {
        read_all(self)
    }

    /// From samples that are north up already, with NaN for holes.
    pub fn from_samples(size: IVec2, samples: Vec<f32>) -> Self {
        let raster = Raster::from_floats(size, NumberType::Float, samples, Metadata::default());
        Self { raster, channel: 0, cut_out: None, is_flipped: false, nodata: f32::NAN, sign: 1.0 }
    }

    /// Gives back the samples of `from_samples`.
    #[cfg(feature = "import-extended")]
    pub fn into_samples(self) -> Vec<f32> {
        match self.raster.samples {
            Samples::F32(samples) => samples,
            _ => self.to_vec(),
        }
    }

    /// -1 if the stored values are negated as they are read.
    #[cfg(feature = "import-extended")]
    pub fn sign(&self) -> f32 {
        self.sign
    }

    pub fn number_type(&self) -> NumberType {
        self.raster.number_type
    }
}

/// Reads heights without a unit as metres if they are signed integers, or floats that are not normalised to 0..1.
/// `sample_range` is `None` if it is not known.
pub fn assume_metres(header: &mut HeightsHeader, number_type: NumberType, sample_range: Option<[f32; 2]>) {
    let is_within = |margin: f32| sample_range.is_some_and(|[low, high]| low > -margin && high < 1.0 + margin);
    let is_normalised = is_within(MAX_OVERSHOOT);
    if header.length_from_sample.is_none() && number_type == NumberType::Float && is_normalised && !is_within(1e-3) {
        header.version_1_keys += "\"verticalUnit\":\"m\",";
    }
    let is_signed = matches!(number_type, NumberType::Signed { .. });
    if header.length_from_sample.is_none() && (is_signed || (number_type == NumberType::Float && !is_normalised)) {
        let message = "The file does not give the unit of its heights. They are read as metres.";
        header.assumptions.push(Assumption::new("terrain.heightRange", format!("[0,{}]", header.full_scale), message));
        header.length_from_sample = Some([0.0, 1.0]);
    }
}
