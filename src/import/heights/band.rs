//! A raster as heights: one band of it, north up, with its holes and its units.

use super::encoding;
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::formats;
use crate::import::raster::{Metadata, NumberType, Raster, Samples};
use crate::protocol::{HeightOptions, HeightsHeader};
use crate::scene::Assumption;
use crate::terrain::HeightRows;
use glam::IVec2;

/// A sample of this magnitude is a hole. Tools mark holes with the lowest float, often without a nodata tag.
const NODATA_MAGNITUDE: f32 = 1e30;

/// How far lossy compression moves a sample, in 8-bit steps.
const LOSSY_SAMPLE_NOISE: f32 = 1.5;

pub struct HeightBand {
    raster: Raster,
    channel: usize,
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
        self.raster.read(row as usize * size.x as usize + first.x as usize, self.channel, out);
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

impl HeightBand {
    /// Records its choices in `options`. The header's statistics are not filled in.
    pub fn new(raster: Raster, options: &mut HeightOptions, name: &str) -> Result<(Self, HeightsHeader)> {
        let (mut raster, channel) = encoding::choose_channel(raster, options, name)?;
        let sample_noise = sample_noise(&raster);
        let mut metadata = std::mem::take(&mut raster.metadata);
        if metadata.is_south_up && options.flip_rows.is_none() {
            let message = "The file's first row is its south edge, so the rows are flipped.";
            metadata.assumptions.push(Assumption::new("terrain.flipRows", "true", message));
        }
        let is_flipped = options.flip_rows.unwrap_or(metadata.is_south_up);
        let header = HeightsHeader {
            size: raster.size.to_array(),
            full_scale: raster.full_scale(),
            metres: metadata.metres_from_sample.map(|[offset, scale]| [offset, scale.abs()]),
            cell_m: metadata.cell_m,
            georeference: metadata
                .georeference
                .map(|stored| if is_flipped { stored.flipped(raster.size.y) } else { stored }),
            sample_noise,
            assumptions: metadata.assumptions,
            ..HeightsHeader::default()
        };
        let nodata = metadata.nodata.map_or(f32::NAN, |nodata| nodata as f32);
        let sign = metadata.metres_from_sample.map_or(1.0, |[_, scale]| scale.signum() as f32);
        Ok((Self { raster, channel, is_flipped, nodata, sign }, header))
    }

    pub fn open(file: File, options: &mut HeightOptions) -> Result<(Self, HeightsHeader)> {
        file.decode_with(|file| {
            let raster = formats::decode(&file, Some(options))?;
            let IVec2 { x: columns, y: rows } = raster.size;
            if columns < 2 || rows < 2 {
                return Err(Error::format(format!(
                    "the image is {columns} x {rows}. Use a heightmap of at least 2 x 2."
                )));
            }
            drop(file.bytes);
            Self::new(raster, options, &file.name)
        })
    }

    /// From samples that are north up already, with NaN for holes.
    pub fn from_samples(size: IVec2, number_type: NumberType, samples: Vec<f32>) -> Self {
        let raster = Raster::from_floats(size, number_type, samples, Metadata::default());
        Self { raster, channel: 0, is_flipped: false, nodata: f32::NAN, sign: 1.0 }
    }

    pub fn number_type(&self) -> NumberType {
        self.raster.number_type
    }
}

/// Reads heights without a unit as metres if they are signed integers, or floats that are not normalised to 0..1.
/// `sample_range` is `None` if it is not known.
pub fn assume_metres(header: &mut HeightsHeader, number_type: NumberType, sample_range: Option<[f32; 2]>) {
    // Lossy codecs and sharpening filters overshoot 0..1 by a little.
    let is_normalised = sample_range.is_some_and(|[low, high]| low > -1e-3 && high < 1.001);
    let is_signed = matches!(number_type, NumberType::Signed { .. });
    if header.metres.is_none() && (is_signed || (number_type == NumberType::Float && !is_normalised)) {
        let message = "The file does not give the unit of its heights. They are read as metres.";
        header.assumptions.push(Assumption::new("terrain.heightRange", format!("[0,{}]", header.full_scale), message));
        header.metres = Some([0.0, 1.0]);
    }
}
