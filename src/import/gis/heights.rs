//! Gives a band of a GIS file its meaning as heights: its scale, its unit, its direction and its holes.

use super::crs;
use super::vertical::{VerticalSystem, is_version_1_unit, named_unit_m};
use crate::import::raster::{Metadata, Raster};
use crate::protocol::HeightOptions;
use crate::scene::Encoding;

/// Writers put these where they know no unit.
const NO_UNIT: [&str; 6] = ["", "unknown", "unspecified", "none", "undefined", "1"];

/// Replaces the file's systems by `terrain.crs`. Without a vertical part, the heights point up and keep their unit.
pub fn apply_crs(metadata: &mut Metadata, given: Option<&str>) {
    let Some(text) = given else { return };
    let own = VerticalSystem { is_depth: false, ..metadata.gis.vertical };
    metadata.gis.vertical = VerticalSystem::in_text(text).unwrap_or(own);
    if let Some(georeference) = &mut metadata.georeference {
        georeference.crs = Some(crs::split_compound(text).0.into());
    }
}

/// Adds the pixels that are fully transparent to the mask.
fn mask_transparent(raster: &mut Raster, alpha: usize) {
    let mut gis = std::mem::take(&mut raster.metadata.gis);
    raster.for_each_row(alpha, |first, row| {
        for (pixel, _) in (first..).zip(row).filter(|(_, alpha)| **alpha <= 0.0) {
            gis.mask_out(pixel, raster.pixel_count());
        }
    });
    raster.metadata.gis = gis;
}

fn read_lengths(metadata: &mut Metadata, channel: usize, options: &HeightOptions) {
    let (band, system) = (metadata.gis.band(channel), metadata.gis.vertical);
    let is_system_given =
        options.crs.as_deref().and_then(VerticalSystem::in_text).is_some_and(|it| it.unit_m.is_some());
    let unit_name = band.unit.as_deref().filter(|name| !is_system_given && !NO_UNIT.contains(&&*name.to_lowercase()));
    let named_m = unit_name.and_then(named_unit_m);
    let unit_m = named_m.or(system.unit_m).or(metadata.vertical_unit_m);
    if let (Some(name), None) = (unit_name, named_m) {
        let message =
            format!("The unit of the heights, \"{name}\", is not known. Set terrain.verticalUnit if they look wrong.");
        metadata.gis.warnings.push(["terrain.verticalUnit".into(), message]);
    }
    let was_known = unit_name.is_some_and(is_version_1_unit) || (system.unit_m == unit_m && !system.was_metres);
    if unit_m.is_some_and(|unit_m| unit_m != 1.0) && !was_known {
        metadata.version_1_keys += "\"verticalUnit\":\"m\",";
    }
    let horizontal = metadata.georeference.as_ref().and_then(|georeference| georeference.crs.as_deref());
    if let (true, None, Some(horizontal)) = (system.is_depth, &options.crs, horizontal) {
        metadata.version_1_keys += &format!("\"crs\":{},", serde_json::Value::from(horizontal));
    }
    let are_lengths = metadata.georeference.is_some() || unit_m.is_some();
    let sign = if system.is_depth { -1.0 } else { 1.0 };
    let stated = band.value_from_sample().or(are_lengths.then_some([0.0, 1.0]));
    // Adding zero turns -0 into 0.
    metadata.length_from_sample = stated.map(|pair| pair.map(|value| value * sign + 0.0));
    metadata.vertical_unit_m = unit_m;
}

/// `options` has the encoding that was chosen.
pub fn read_as_heights(raster: &mut Raster, channel: usize, options: &HeightOptions) {
    apply_crs(&mut raster.metadata, options.crs.as_deref());
    if options.encoding != Some(Encoding::Grey) {
        return;
    }
    // An artist's image may hold anything in its alpha.
    let is_map = raster.metadata.gis.declares_bands() || raster.metadata.georeference.is_some();
    if let Some(alpha) = raster.alpha_channel().filter(|&alpha| is_map && alpha != channel) {
        mask_transparent(raster, alpha);
    }
    read_lengths(&mut raster.metadata, channel, options);
}
