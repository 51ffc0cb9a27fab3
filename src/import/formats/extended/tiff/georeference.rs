//! Where a GeoTIFF lies, and its vertical system.

use super::directory::Directory;
use super::geo_keys::GeoKeys;
use super::tags;
use crate::error::Result;
use crate::geo::Georeference;
use crate::import::gis::cell;
use crate::import::raster::Metadata;
use glam::{DAffine2, DVec2, IVec2};

/// A pixel's column, row and height, and the same on the map.
const TIEPOINT_NUMBERS: usize = 6;

fn map_from_pixel(directory: &Directory) -> Result<Option<DAffine2>> {
    let transform = match (
        &directory.doubles(tags::MODEL_PIXEL_SCALE)?[..],
        &directory.doubles(tags::MODEL_TIEPOINT)?[..],
        &directory.doubles(tags::MODEL_TRANSFORMATION)?[..],
    ) {
        (&[east, south, ..], &[column, row, _, x, y, ..], _) => {
            [east, 0.0, 0.0, -south, x - column * east, y + row * south]
        }
        (_, _, &[a, b, _, x, c, d, _, y, ..]) => [a, c, b, d, x, y],
        (&[east, south, ..], ..) => [east, 0.0, 0.0, -south, 0.0, 0.0],
        _ => return Ok(None),
    };
    Ok(Some(DAffine2::from_cols_array(&transform))
        .filter(|transform| transform.is_finite() && transform.matrix2.determinant().is_normal()))
}

pub fn read(directory: &Directory, size: IVec2) -> Result<Metadata> {
    let keys = GeoKeys::read(directory)?;
    let mut metadata = Metadata::default();
    if let Some(transform) = map_from_pixel(directory)? {
        let metres_per_unit = keys.metres_per_unit(transform.transform_point2(size.as_dvec2() / 2.0));
        let cell_m = metres_per_unit.map(|metres_per_unit| cell::sides(transform, metres_per_unit).to_array());
        metadata.cell_m = cell_m.filter(|cell_m| cell_m.iter().all(|side| (1e-9..1e12).contains(side)));
        let to_centre = DAffine2::from_translation(DVec2::splat(if keys.is_pixel_a_point() { 0.0 } else { 0.5 }));
        metadata.georeference = Some(Georeference::new(keys.crs(), transform * to_centre));
    } else if directory.doubles(tags::MODEL_TIEPOINT)?.len() > TIEPOINT_NUMBERS {
        let message = "The file is placed only by ground control points, which are not read. Rectify it: gdalwarp -of COG in.tif out.tif";
        metadata.gis.warnings.push(["terrain.src".into(), message.into()]);
    }
    metadata.gis.crs = keys.crs();
    metadata.gis.vertical = keys.vertical_system();
    if keys.has_vertical_system() {
        // GDAL then keeps the scale and offset as the third axis of the georeferencing.
        let third_axis =
            |tag: u16, at: usize| Some(*directory.doubles(tag).ok()?.get(at)?).filter(|&value| value != 0.0);
        let band = metadata.gis.band_mut(0);
        (band.scale, band.offset) = (third_axis(tags::MODEL_PIXEL_SCALE, 2), third_axis(tags::MODEL_TIEPOINT, 5));
    }
    Ok(metadata)
}
