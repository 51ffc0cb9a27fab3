//! Decides whether a raster is a picture or holds values, and describes it.

use super::stretch::Stretch;
use super::values::{ValueBand, default_range};
use crate::error::Result;
use crate::geo::Georeference;
use crate::import::gis::{ColorModel, cell};
use crate::import::heights::HeightBand;
use crate::import::raster::{NumberType, Raster};
use crate::import::reading::{Content, Reading};
use crate::protocol::{MapHeader, Task, Values};
use glam::IVec2;

const REFUSAL: &str =
    "It holds measured values, and not colours. To show them through a colour ramp, put it in drapes.";

/// Whether a drape of this raster has values. Grey with alpha is a picture, unless it is a map of wider samples.
pub fn holds_values(raster: &Raster) -> bool {
    let is_grey_picture =
        raster.alpha_channel().is_some() && !Stretch::may_apply(raster) && raster.number_type != NumberType::Float;
    raster.data_channels() < 3 && !is_grey_picture && raster.metadata.gis.color_model != ColorModel::MinIsWhite
}

/// Makes the reading that of values, if the task and the raster call for it.
pub fn choose_content(raster: &Raster, task: &Task, reading: &mut Reading) {
    if matches!(task, Task::Drape(_)) && holds_values(raster) {
        reading.content = Content::Values;
    }
}

/// Why a raster cannot be a picture. Floats within 0..1 that are not on a map are an artist's grey.
pub fn refusal(raster: &Raster) -> Option<String> {
    let is_beyond_white = || {
        let mut is_beyond = false;
        raster.for_each_row(0, |_, row| is_beyond |= row.iter().any(|value| *value < -0.1 || *value > 1.1));
        is_beyond
    };
    let is_measured = match raster.number_type {
        _ if raster.data_channels() >= 3 => false,
        NumberType::Unsigned { .. } => false,
        NumberType::Signed { .. } => true,
        NumberType::Float => raster.metadata.georeference.is_some() || is_beyond_white(),
    };
    is_measured.then(|| REFUSAL.into())
}

pub fn placed_header(size: IVec2, mut georeference: Option<Georeference>) -> MapHeader {
    georeference.iter_mut().for_each(|georeference| cell::guess_picture_crs(georeference, size));
    MapHeader { size: size.to_array(), georeference, ..MapHeader::default() }
}

/// `white` is given for a grey picture.
pub fn describe_values(values: &HeightBand, white: Option<f32>) -> Values {
    Values { range: white.map_or_else(|| default_range(values), |white| [0.0, white]), is_grey: white.is_some() }
}

/// Describes a stream from a sample of its pixels, and records the guesses in `reading`.
pub fn describe(raster: Raster, task: &Task, reading: &mut Reading) -> Result<MapHeader> {
    choose_content(&raster, task, reading);
    let size = raster.size;
    let header = placed_header(size, raster.metadata.georeference.clone());
    if reading.content == Content::Values {
        let ValueBand { values, white, assumptions } = ValueBand::new(raster, &mut reading.options)?;
        let values = Some(describe_values(&HeightBand::from_samples(size, values), white));
        return Ok(MapHeader { values, assumptions, ..header });
    }
    let mut stretch = Stretch::default();
    stretch.include(&raster, reading, 1);
    reading.stretch = stretch.choose();
    Ok(MapHeader { refusal: refusal(&raster), ..header })
}
