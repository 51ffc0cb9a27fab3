//! SRTM tiles: one degree square of big-endian metres, north first, named for the south-west corner.

use crate::error::{Error, Result};
use crate::geo::{DEGREES, Georeference, metres_per_degree};
use crate::import::file::File;
use crate::import::raster::{Detail, Metadata, NumberType, Raster};
use crate::scene::Assumption;
use glam::{DVec2, IVec2};

const SIZES: [IVec2; 4] =
    [IVec2::new(1201, 1201), IVec2::new(3601, 3601), IVec2::new(1801, 3601), IVec2::new(601, 1201)];
const VOID: f64 = -32768.0;
/// Assumed for a tile whose name gives no position.
const DEFAULT_LATITUDE: f64 = 45.0;

/// From "n42e001" anywhere in the name.
fn south_west_corner(name: &str) -> Option<DVec2> {
    let degrees = |text: &[u8], positive: u8, negative: u8| {
        let sign = [(positive, 1.0), (negative, -1.0)].into_iter().find(|side| side.0 == text[0])?.1;
        text[1..]
            .iter()
            .try_fold(0.0, |sum, &digit| Some(10.0 * sum + sign * f64::from(char::from(digit).to_digit(10)?)))
    };
    name.as_bytes().windows(7).find_map(|text| {
        let corner = DVec2::new(degrees(&text[3..], b'e', b'w')?, degrees(&text[..3], b'n', b's')?);
        (corner.x.abs() <= 180.0 && corner.y.abs() < 90.0).then_some(corner)
    })
}

/// `None` if the file's name and size do not mark it as an SRTM tile.
pub fn decode(file: &File, detail: Detail) -> Option<Result<Raster>> {
    let name = file.base_name();
    let corner = south_west_corner(&name);
    let has_extension = name.ends_with(".hgt");
    let size = SIZES.into_iter().find(|size| 2 * size.element_product() as usize == file.bytes.len());
    let Some(size) = size.filter(|_| has_extension || corner.is_some()) else {
        let message = format!(
            "{} bytes is not the size of an SRTM tile. It may be cut short: download it again.",
            file.bytes.len()
        );
        return has_extension.then(|| Err(Error::format(message)));
    };
    let cell_m = metres_per_degree(corner.map_or(DEFAULT_LATITUDE, |corner| corner.y + 0.5)) / (size - 1).as_dvec2();
    let mut metadata = Metadata {
        nodata: Some(VOID),
        vertical_unit_m: Some(1.0),
        is_cell_final: corner.is_none(),
        cell_m: Some(cell_m.to_array()),
        georeference: corner
            .map(|corner| Georeference::north_up(Some(DEGREES.into()), corner + DVec2::Y, 1.0 / (size - 1).as_dvec2())),
        ..Metadata::default()
    };
    if corner.is_none() {
        let message = "The name does not give the tile's corner, as N42E001.hgt does. It is placed at latitude 45.";
        metadata.assumptions.push(Assumption::new("terrain.cellSize", format!("[{},{}]", cell_m.x, cell_m.y), message));
    }
    if detail == Detail::Outline {
        return Some(Ok(Raster::outline(size, 1, NumberType::Signed { bits: 16 }, metadata)));
    }
    let samples = file.bytes.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair).into()).collect();
    Some(Ok(Raster::from_floats(size, NumberType::Signed { bits: 16 }, samples, metadata)))
}
