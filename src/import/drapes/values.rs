//! One band of a raster as measured values. Its holes are found as those of heights are.

use crate::error::{Error, Result};
use crate::import::gis::Alpha;
use crate::import::heights::rows::range_without;
use crate::import::heights::{HeightBand, outliers};
use crate::import::raster::{NumberType, Raster};
use crate::protocol::HeightOptions;
use crate::scene::{Assumption, Encoding};
use crate::terrain::HeightRows;

pub struct ValueBand {
    /// With the file's scale and offset applied, and NaN for holes.
    pub values: Vec<f32>,
    /// The value of white, if this is a grey picture.
    pub white: Option<f32>,
    pub assumptions: Vec<Assumption>,
}

impl ValueBand {
    /// Records the band in `options`.
    pub fn new(mut raster: Raster, options: &mut HeightOptions) -> Result<Self> {
        if let Some(band) = options.band.filter(|band| band.get() as usize > raster.channels) {
            let count = raster.channels;
            return Err(Error::format(format!(
                "its drape's band is {band}, and the file has {count}. Choose one of those."
            )));
        }
        options.encoding = Some(Encoding::Grey);
        let is_picture =
            raster.data_channels() == 1 && matches!(raster.number_type, NumberType::Unsigned { bits: ..=8 });
        raster.metadata.gis.alpha = raster.alpha_channel().map_or(Alpha::Absent, Alpha::Band);
        // Depths stay positive.
        raster.metadata.gis.vertical.is_depth = false;
        let (band, header) = HeightBand::new(raster, options, "")?;
        let mut values = band.to_vec();
        let [offset, scale] = header.length_from_sample.unwrap_or([0.0, 1.0]);
        let is_scaled = [offset, scale * f64::from(band.sign())] != [0.0, 1.0];
        if is_scaled {
            values.iter_mut().for_each(|value| *value = (offset + scale * f64::from(*value)) as f32);
        }
        let assumptions = header.assumptions.into_iter().filter_map(|mut assumption| {
            assumption.key = ["nodata", "band"].into_iter().find(|key| assumption.key.ends_with(key))?.into();
            assumption.message = assumption.message.replace("heights", "values");
            Some(assumption)
        });
        let white = (is_picture && !is_scaled).then_some(header.full_scale as f32);
        Ok(Self { values, white, assumptions: assumptions.collect() })
    }
}

/// From the lowest value to the highest, without far outliers. It is never empty.
pub fn default_range(rows: &dyn HeightRows) -> [f32; 2] {
    let range = range_without(rows, f32::NAN);
    match outliers::typical_range(rows, range, 0.0).unwrap_or(range) {
        [low, high] if low < high => [low, high],
        [only, high] if only == high && only != 0.0 => [only.min(0.0), only.max(0.0)],
        _ => [0.0, 1.0],
    }
}
