//! GDAL's .aux.xml files, which hold what a format cannot.

use super::xml::{Statistics, elements};
use crate::import::gis::Alpha;
use crate::import::raster::Metadata;
use glam::{DAffine2, DVec2};

pub fn crs(xml: &str) -> Option<String> {
    // ArcGIS writes the second.
    ["SRS", "WKT"].into_iter().flat_map(|name| elements(xml, name)).map(|it| it.text()).find(|text| !text.is_empty())
}

pub fn map_from_sample(xml: &str) -> Option<DAffine2> {
    let numbers = elements(xml, "GeoTransform").next()?.contents.split(',').map(|word| word.trim().parse().ok());
    let [x, a, b, y, c, d] = numbers.collect::<Option<Vec<f64>>>()?[..] else { return None };
    Some(DAffine2::from_cols_array(&[a, c, b, d, x, y]) * DAffine2::from_translation(DVec2::splat(0.5)))
}

/// What it says of a band replaces what the file says.
pub fn read_bands(xml: &str, channels: usize, metadata: &mut Metadata) {
    for element in elements(xml, "PAMRasterBand") {
        let number = element.attribute("band").and_then(|number| number.parse::<usize>().ok());
        let Some(number) = number.filter(|number| (1..=channels).contains(number)) else { continue };
        let child = |name: &str| elements(element.contents, name).next();
        metadata.nodata = child("NoDataValue").and_then(|it| it.number()).or(metadata.nodata);
        let band = metadata.gis.band_mut(number - 1);
        band.scale = child("Scale").and_then(|it| it.number()).or(band.scale);
        band.offset = child("Offset").and_then(|it| it.number()).or(band.offset);
        band.unit = child("UnitType").map(|it| it.text()).or(band.unit.take());
        band.description = child("Description").map(|it| it.text()).or(band.description.take());
        band.color = child("ColorInterp").map(|it| it.text().to_lowercase()).or(band.color.take());
        let mut statistics = Statistics::default();
        elements(element.contents, "MDI").for_each(|item| statistics.include(item.attribute("key"), &item));
        band.statistics = statistics.exact_range().or(band.statistics);
        if number > 1 && band.color.as_deref() == Some("alpha") {
            metadata.gis.alpha = Alpha::Band(number - 1);
        }
    }
}
