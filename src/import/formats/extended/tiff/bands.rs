//! What a TIFF's bands mean: its colour model, its alpha, and GDAL's tags for nodata, scale, unit and statistics.

use super::directory::Directory;
use super::tags;
use crate::error::Result;
use crate::import::file::File;
use crate::import::formats::extended::sidecars::xml;
use crate::import::gis::{Alpha, ColorModel};
use crate::import::raster::{Metadata, NumberType, Raster, Samples};

// Values of the photometric interpretation.
const MIN_IS_WHITE: u64 = 0;
const MIN_IS_BLACK: u64 = 1;
const SEPARATED: u64 = 5;
// Values of the extra samples.
const ASSOCIATED_ALPHA: u64 = 1;
const UNASSOCIATED_ALPHA: u64 = 2;

/// Reads items such as `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn read_gdal_items(text: &str, channels: usize, metadata: &mut Metadata) {
    let mut statistics = vec![xml::Statistics::default(); channels];
    for item in xml::elements(text, "Item") {
        let channel = item.attribute("sample").and_then(|sample| sample.parse::<usize>().ok());
        let Some(channel) = channel.filter(|&channel| channel < channels) else { continue };
        let band = metadata.gis.band_mut(channel);
        match item.attribute("role") {
            Some("scale") => band.scale = item.number(),
            Some("offset") => band.offset = item.number(),
            Some("unittype") => band.unit = Some(item.text()),
            Some("description") => band.description = Some(item.text()),
            Some("colorinterp") => band.color = Some(item.text().to_lowercase()),
            _ => statistics[channel].include(item.attribute("name"), &item),
        }
        band.statistics = statistics[channel].exact_range();
    }
}

/// Inverts the grey of an image whose white is zero.
pub fn make_black_zero(raster: &mut Raster, file: &File) {
    let is_unsigned = matches!(raster.number_type, NumberType::Unsigned { .. });
    if raster.metadata.gis.color_model != ColorModel::MinIsWhite || !is_unsigned || !file.declarations.obey() {
        return;
    }
    raster.metadata.gis.color_model = ColorModel::Additive;
    let (white, stride) = (raster.full_scale(), raster.channels);
    raster.metadata.nodata = raster.metadata.nodata.map(|nodata| white - nodata);
    match &mut raster.samples {
        Samples::U8(samples) => {
            samples.iter_mut().step_by(stride).for_each(|it| *it = (white as u8).saturating_sub(*it))
        }
        Samples::U16(samples) => {
            samples.iter_mut().step_by(stride).for_each(|it| *it = (white as u16).saturating_sub(*it))
        }
        Samples::F32(samples) => samples.iter_mut().step_by(stride).for_each(|it| *it = white as f32 - *it),
    }
}

pub fn read(directory: &Directory, channels: usize, metadata: &mut Metadata) -> Result<()> {
    metadata.nodata = directory.text(tags::GDAL_NODATA)?.trim().parse().ok();
    read_gdal_items(&directory.text(tags::GDAL_METADATA)?, channels, metadata);
    let gis = &mut metadata.gis;
    gis.color_model = match directory.integer(tags::PHOTOMETRIC_INTERPRETATION, MIN_IS_BLACK)? {
        MIN_IS_WHITE => ColorModel::MinIsWhite,
        SEPARATED if channels >= 4 => ColorModel::Cmyk,
        _ => ColorModel::Additive,
    };
    // The extra samples are the last bands.
    let extra = directory.integers(tags::EXTRA_SAMPLES)?;
    let at = extra.iter().position(|&kind| kind == ASSOCIATED_ALPHA || kind == UNASSOCIATED_ALPHA);
    let declared = at.and_then(|at| (channels + at).checked_sub(extra.len())).or(gis.band_of_color("alpha"));
    gis.alpha = declared.filter(|_| channels > 1).map_or(Alpha::Absent, Alpha::Band);
    gis.is_premultiplied = at.is_some_and(|at| extra[at] == ASSOCIATED_ALPHA);
    Ok(())
}
