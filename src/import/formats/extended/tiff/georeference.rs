//! A GeoTIFF's scale: the OGC GeoTIFF 1.1 keys, and GDAL's tags for nodata, scale, offset and unit.

use super::directory::Directory;
use super::tags;
use crate::error::Result;
use crate::geo::{EQUATORIAL_RADIUS_M, Georeference, Projection, mercator_latitude, metres_per_degree};
use crate::import::formats::extended::cell_unit::guess_cell_m;
use crate::import::raster::{Metadata, NumberType};
use crate::scene::Assumption;
use glam::{DAffine2, DVec2, IVec2};

// The numbers of GeoKeys.
const MODEL_TYPE: u64 = 1024;
const RASTER_TYPE: u64 = 1025;
const ANGULAR_UNITS: u64 = 2054;
const PROJECTED_CRS: u64 = 3072;
const PROJECTION: u64 = 3074;
const LINEAR_UNITS: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const VERTICAL_CRS: u64 = 4096;
const VERTICAL_UNITS: u64 = 4099;

// Values of `MODEL_TYPE` and `RASTER_TYPE`.
const MODEL_PROJECTED: u64 = 1;
const MODEL_GEOGRAPHIC: u64 = 2;
const PIXEL_IS_POINT: u64 = 2;

const FOOT_M: f64 = 0.3048;
const US_FOOT_M: f64 = 1200.0 / 3937.0;

/// Ranges of EPSG codes that are UTM zones: the first and last code, and the first zone, negative in the south.
const UTM_CODES: [(u64, u64, i64); 10] = [
    (32601, 32660, 1),
    (32701, 32760, -1),
    (16001, 16060, 1),
    (16101, 16160, -1),
    (25828, 25837, 28),
    (26901, 26923, 1),
    (6330, 6348, 1),
    (6688, 6692, 51),
    (31965, 31976, 11),
    (31977, 31985, -17),
];

struct GeoKeys {
    /// Key, where its value is, count, and the value or its index.
    entries: Vec<u64>,
    doubles: Vec<f64>,
    citations: String,
}

impl GeoKeys {
    fn entry(&self, key: u64) -> Option<&[u64]> {
        self.entries.chunks_exact(4).skip(1).find(|entry| entry[0] == key)
    }

    fn code(&self, key: u64) -> Option<u64> {
        self.entry(key).filter(|entry| entry[1] == 0).map(|entry| entry[3])
    }

    fn double(&self, key: u64) -> Option<f64> {
        self.doubles.get(self.entry(key)?[3] as usize).copied()
    }

    /// The names of the horizontal and the vertical system. A compound system is named "horizontal + vertical".
    fn names(&self) -> (&str, &str) {
        self.citations.split_once(" + ").unwrap_or((&self.citations, ""))
    }

    fn linear_unit_m(&self) -> f64 {
        let stated = self.code(LINEAR_UNITS).and_then(coded_unit_m).or(self.double(LINEAR_UNIT_SIZE));
        stated.or_else(|| unit_in_name_m(self.names().0)).unwrap_or(1.0)
    }

    fn utm(&self) -> Option<Projection> {
        let by_code = [PROJECTED_CRS, PROJECTION].into_iter().filter_map(|key| self.code(key)).find_map(|code| {
            let (first, _, zone) = UTM_CODES.into_iter().find(|run| (run.0..=run.1).contains(&code))?;
            Some(Projection::Utm { zone: (zone.unsigned_abs() + code - first) as u8, is_south: zone < 0 })
        });
        // Australia calls its zones MGA.
        let by_name = || {
            let (system, rest) = self.names().0.split_once(" zone ")?;
            let (zone, hemisphere) =
                rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
            let is_south = system.ends_with("MGA") || hemisphere.starts_with('S');
            (system.ends_with("UTM") || system.ends_with("MGA"))
                .then_some(Projection::Utm { zone: zone.parse().ok()?, is_south })
        };
        by_code.or_else(by_name).filter(|_| self.linear_unit_m() == 1.0)
    }

    fn vertical_unit_m(&self) -> Option<f64> {
        let by_system = self.code(VERTICAL_CRS).map(|system| match system {
            5702 | 6358 | 6360 => US_FOOT_M,
            8228 | 5754 | 6130..=6132 => FOOT_M,
            _ => 1.0,
        });
        self.code(VERTICAL_UNITS).and_then(coded_unit_m).or_else(|| unit_in_name_m(self.names().1)).or(by_system)
    }

    fn is_world_mercator(&self) -> bool {
        let is_named = ["Pseudo-Mercator", "Web_Mercator", "Google Maps", "Popular Visualisation"]
            .iter()
            .any(|name| self.citations.contains(name));
        is_named || matches!(self.code(PROJECTED_CRS), Some(3857 | 3785 | 3395))
    }
}

/// By its EPSG code.
fn coded_unit_m(code: u64) -> Option<f64> {
    [(9001, 1.0), (9002, FOOT_M), (9003, US_FOOT_M), (9005, 0.304_797_265_4), (9014, 1.8288), (9036, 1000.0)]
        .into_iter()
        .find(|unit| unit.0 == code)
        .map(|unit| unit.1)
}

/// GeoTIFF 1.1 lets a file give only its system's code, but EPSG's names say when they are in feet.
fn unit_in_name_m(name: &str) -> Option<f64> {
    [("(ftUS)", US_FOOT_M), ("(ft)", FOOT_M)].into_iter().find(|unit| name.contains(unit.0)).map(|unit| unit.1)
}

fn named_unit_m(name: &str) -> Option<f64> {
    match name.to_lowercase().as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" => Some(FOOT_M),
        "us survey foot" | "us survey feet" | "ftus" | "us-ft" | "foot_us" => Some(US_FOOT_M),
        "dm" => Some(0.1),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        "km" => Some(1000.0),
        _ => None,
    }
}

/// From `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn band_item<'a>(xml: &'a str, band: u32, role: &str) -> Option<&'a str> {
    let attributes = [format!("sample=\"{band}\""), format!("role=\"{role}\"")];
    let mut elements = xml.split('<').filter_map(|element| element.split_once('>'));
    elements.find(|(tag, _)| attributes.iter().all(|attribute| tag.contains(attribute))).map(|(_, text)| text.trim())
}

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

pub fn read(directory: &Directory, size: IVec2, number_type: NumberType, band: u32) -> Result<Metadata> {
    let keys = GeoKeys {
        entries: directory.integers(tags::GEO_KEY_DIRECTORY)?,
        doubles: directory.doubles(tags::GEO_DOUBLE_PARAMS)?,
        citations: directory.text(tags::GEO_ASCII_PARAMS)?,
    };
    let mut metadata =
        Metadata { nodata: directory.text(tags::GDAL_NODATA)?.trim().parse().ok(), ..Metadata::default() };
    if let Some(transform) = map_from_pixel(directory)? {
        let centre = transform.transform_point2(size.as_dvec2() / 2.0);
        let axes = transform.matrix2;
        let cell_at = |metres_per_unit: DVec2| [axes.x_axis, axes.y_axis].map(|axis| (axis * metres_per_unit).length());
        let other = Projection::Other(keys.code(PROJECTED_CRS).unwrap_or(0) as u16);
        let (cell_m, projection) = if keys.code(MODEL_TYPE) == Some(MODEL_GEOGRAPHIC) {
            let unit = [(9101, 1_f64.to_degrees()), (9103, 1.0 / 60.0), (9104, 1.0 / 3600.0), (9105, 0.9)]
                .into_iter()
                .find(|unit| Some(unit.0) == keys.code(ANGULAR_UNITS));
            let degrees = unit.map_or(1.0, |unit| unit.1);
            (
                cell_at(metres_per_degree(centre.y * degrees) * degrees),
                if degrees == 1.0 { Projection::Degrees } else { other },
            )
        } else if keys.is_world_mercator() {
            let is_ellipsoidal = keys.code(PROJECTED_CRS) == Some(3395);
            let shrink = mercator_latitude(centre.y / EQUATORIAL_RADIUS_M).cos();
            (cell_at(DVec2::splat(shrink)), if is_ellipsoidal { other } else { Projection::WebMercator })
        } else if keys.code(MODEL_TYPE) == Some(MODEL_PROJECTED) || keys.code(LINEAR_UNITS).is_some() {
            let cell_m = cell_at(DVec2::splat(keys.linear_unit_m()));
            if keys.utm().is_none() && keys.code(LINEAR_UNITS).is_none() && keys.citations.is_empty() {
                let message = "The file gives only its projection's code. Cells are read as metres: for feet, multiply by 0.3048.";
                metadata.assumptions.push(Assumption::new(
                    "terrain.cellSize",
                    format!("[{},{}]", cell_m[0], cell_m[1]),
                    message,
                ));
            }
            (cell_m, keys.utm().unwrap_or(other))
        } else {
            let (cell_m, projection, assumption) = guess_cell_m(cell_at(DVec2::ONE).into(), centre, size.as_dvec2());
            metadata.assumptions.push(assumption);
            (cell_m, projection)
        };
        metadata.cell_m = Some(cell_m).filter(|cell_m| cell_m.iter().all(|side| (1e-9..1e12).contains(side)));
        let to_centre = DAffine2::from_translation(DVec2::splat(if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
            0.0
        } else {
            0.5
        }));
        metadata.georeference = Some(Georeference::new(projection, transform * to_centre));
        metadata.is_south_up = axes.determinant() > 0.0;
    }

    let xml = directory.text(tags::GDAL_METADATA)?;
    let item = |role: &str| band_item(&xml, band, role).and_then(|text| text.parse::<f64>().ok());
    // With a vertical system, GDAL keeps the scale and offset as the third axis of the georeferencing.
    let third_axis = |tag: u16, at: usize| {
        Some(*directory.doubles(tag).ok()?.get(at)?).filter(|&value| value != 0.0 && keys.entry(VERTICAL_CRS).is_some())
    };
    let scale =
        item("scale").or(third_axis(tags::MODEL_PIXEL_SCALE, 2)).filter(|scale| (1e-12..1e12).contains(&scale.abs()));
    let offset = item("offset").or(third_axis(tags::MODEL_TIEPOINT, 5)).filter(|offset| offset.abs() < 1e12);
    let unit_m = band_item(&xml, band, "unittype").and_then(named_unit_m).or(keys.vertical_unit_m());
    if metadata.cell_m.is_some() || scale.or(offset).or(unit_m).is_some() {
        let metres = [offset.unwrap_or(0.0), scale.unwrap_or(1.0)].map(|value| value * unit_m.unwrap_or(1.0));
        metadata.metres_from_sample = Some(metres);
        if unit_m.is_none() && keys.linear_unit_m() != 1.0 {
            let range = format!("[{},{}]", metres[0], metres[0] + metres[1] * number_type.full_scale());
            let message = "The map is not in metres, and its heights have no unit. They are read as metres: for feet, multiply the range by 0.3048.";
            metadata.assumptions.push(Assumption::new("terrain.heightRange", range, message));
        }
    }
    Ok(metadata)
}
