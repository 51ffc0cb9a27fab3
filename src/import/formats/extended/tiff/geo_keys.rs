//! The keys of OGC GeoTIFF 1.1, which give a file's coordinate systems.

use super::directory::Directory;
use super::tags;
use crate::error::Result;
use crate::geo::{EQUATORIAL_RADIUS_M, mercator_latitude, metres_per_degree};
use crate::import::gis::vertical::{FOOT_M, US_FOOT_M, VerticalSystem, coded_unit_m};
use glam::DVec2;
use serde_json::{Map, Value};
use std::ops::Range;

const MODEL_TYPE: u64 = 1024;
const RASTER_TYPE: u64 = 1025;
const GEODETIC_CRS: u64 = 2048;
const GEODETIC_DATUM: u64 = 2050;
const PRIME_MERIDIAN: u64 = 2051;
const ANGULAR_UNITS: u64 = 2054;
const ELLIPSOID: u64 = 2056;
const SEMI_MAJOR_AXIS: u64 = 2057;
const PROJECTED_CRS: u64 = 3072;
const PROJECTION: u64 = 3074;
const PROJECTION_METHOD: u64 = 3075;
const LINEAR_UNITS: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const VERTICAL_CRS: u64 = 4096;
const VERTICAL_UNITS: u64 = 4099;

// Values of keys.
const MODEL_PROJECTED: u64 = 1;
const MODEL_GEOGRAPHIC: u64 = 2;
const PIXEL_IS_POINT: u64 = 2;
const METRE: u64 = 9001;
const DEGREE_UNITS: [u64; 2] = [9102, 9122];
const USER_DEFINED: u64 = 32767;

/// Every ellipsoid of the Earth has its semi-major axis in this range.
const EARTH_RADII_M: Range<f64> = 6.37e6..6.38e6;
/// The standard defines under a hundred keys.
const MAX_KEYS: usize = 256;

pub struct GeoKeys {
    /// Key, the tag that holds its value, count, and the value or its index.
    entries: Vec<u64>,
    doubles: Vec<f64>,
    citations: String,
}

/// GeoTIFF 1.1 lets a file give only its system's code, but EPSG's names say when they are in feet.
fn unit_in_name_m(name: &str) -> Option<f64> {
    [("(ftUS)", US_FOOT_M), ("(ft)", FOOT_M)].into_iter().find(|unit| name.contains(unit.0)).map(|unit| unit.1)
}

impl GeoKeys {
    pub fn read(directory: &Directory) -> Result<Self> {
        Ok(Self {
            entries: directory.integers(tags::GEO_KEY_DIRECTORY)?,
            doubles: directory.doubles(tags::GEO_DOUBLE_PARAMS)?,
            citations: directory.text(tags::GEO_ASCII_PARAMS)?,
        })
    }

    fn entries(&self) -> impl Iterator<Item = &[u64; 4]> {
        self.entries.as_chunks().0.iter().skip(1).take(MAX_KEYS)
    }

    fn entry(&self, key: u64) -> Option<&[u64; 4]> {
        self.entries().find(|entry| entry[0] == key)
    }

    fn code(&self, key: u64) -> Option<u64> {
        self.entry(key).filter(|entry| entry[1] == 0).map(|entry| entry[3])
    }

    fn double(&self, key: u64) -> Option<f64> {
        self.doubles.get(self.entry(key)?[3] as usize).copied()
    }

    fn value(&self, &[_, tag, count, at]: &[u64; 4]) -> Option<Value> {
        let span = usize::try_from(at).ok()?..usize::try_from(at.checked_add(count)?).ok()?;
        match u16::try_from(tag).ok()? {
            0 => Some(at.into()),
            tags::GEO_DOUBLE_PARAMS => match self.doubles.get(span)? {
                &[one] => Some(one.into()),
                many => Some(many.into()),
            },
            tags::GEO_ASCII_PARAMS => {
                let text = self.citations.as_bytes();
                let text = String::from_utf8_lossy(text.get(span.start..span.end.min(text.len()))?);
                Some(text.trim_end_matches(['|', '\0']).into())
            }
            _ => None,
        }
    }

    /// The names of the horizontal and the vertical system. A compound system is named "horizontal + vertical".
    fn names(&self) -> (&str, &str) {
        self.citations.split_once(" + ").unwrap_or((&self.citations, ""))
    }

    pub fn is_pixel_a_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    /// The system's EPSG code, if no other key overrides a part of it.
    fn code_alone(&self) -> Option<u64> {
        let has = |keys: &[u64]| keys.iter().any(|&key| self.entry(key).is_some());
        let model = self.code(MODEL_TYPE);
        let is_projected = model == Some(MODEL_PROJECTED) || (model != Some(MODEL_GEOGRAPHIC) && has(&[PROJECTED_CRS]));
        let is_overridden = if is_projected {
            has(&[PROJECTION, PROJECTION_METHOD])
                || self.code(LINEAR_UNITS).is_some_and(|unit| unit != METRE)
                || self.code(GEODETIC_CRS) == Some(USER_DEFINED)
        } else {
            self.code(ANGULAR_UNITS).is_some_and(|unit| !DEGREE_UNITS.contains(&unit))
        };
        let has_own_datum = has(&[GEODETIC_DATUM, PRIME_MERIDIAN, ELLIPSOID])
            || self.double(SEMI_MAJOR_AXIS).is_some_and(|radius| !EARTH_RADII_M.contains(&radius));
        let code = self.code(if is_projected { PROJECTED_CRS } else { GEODETIC_CRS });
        code.filter(|code| (1..USER_DEFINED).contains(code) && !is_overridden && !has_own_datum)
    }

    /// The horizontal system, as a `Georeference` holds it.
    pub fn crs(&self) -> Option<String> {
        if let Some(code) = self.code_alone() {
            return Some(format!("EPSG:{code}"));
        }
        let names_a_system = matches!(self.code(MODEL_TYPE), Some(MODEL_PROJECTED | MODEL_GEOGRAPHIC))
            || self.code(PROJECTED_CRS).or(self.code(GEODETIC_CRS)).is_some_and(|code| code != 0)
            || self.code(LINEAR_UNITS).is_some_and(|unit| unit != METRE);
        let horizontal = self.entries().filter(|entry| entry[0] < VERTICAL_CRS);
        let keys: Map<_, _> = horizontal.filter_map(|entry| Some((entry[0].to_string(), self.value(entry)?))).collect();
        names_a_system.then(|| Value::Object(keys).to_string())
    }

    fn is_world_mercator(&self) -> bool {
        let is_named = ["Pseudo-Mercator", "Web_Mercator", "Google Maps", "Popular Visualisation"]
            .iter()
            .any(|name| self.citations.contains(name));
        is_named || matches!(self.code(PROJECTED_CRS), Some(3857 | 3785 | 3395))
    }

    /// The lengths of a map unit along x and y at the point `at`, as far as the keys alone tell them.
    pub fn metres_per_unit(&self, at: DVec2) -> Option<DVec2> {
        if self.code(MODEL_TYPE) == Some(MODEL_GEOGRAPHIC) {
            let unit = [(9101, 1_f64.to_degrees()), (9103, 1.0 / 60.0), (9104, 1.0 / 3600.0), (9105, 0.9)]
                .into_iter()
                .find(|unit| Some(unit.0) == self.code(ANGULAR_UNITS));
            let degrees = unit.map_or(1.0, |unit| unit.1);
            Some(metres_per_degree(at.y * degrees) * degrees)
        } else if self.is_world_mercator() {
            Some(DVec2::splat(mercator_latitude(at.y / EQUATORIAL_RADIUS_M).cos()))
        } else if self.code(MODEL_TYPE) == Some(MODEL_PROJECTED) || self.code(LINEAR_UNITS).is_some() {
            let stated = self.code(LINEAR_UNITS).and_then(coded_unit_m).or(self.double(LINEAR_UNIT_SIZE));
            Some(DVec2::splat(stated.or_else(|| unit_in_name_m(self.names().0)).unwrap_or(1.0)))
        } else {
            None
        }
    }

    pub fn has_vertical_system(&self) -> bool {
        self.entry(VERTICAL_CRS).is_some()
    }

    pub fn vertical_system(&self) -> VerticalSystem {
        let system = self.code(VERTICAL_CRS).map(VerticalSystem::of_code).unwrap_or_default();
        match self.code(VERTICAL_UNITS).and_then(coded_unit_m).or_else(|| unit_in_name_m(self.names().1)) {
            // Scene version 1 knew no codes for centimetres and millimetres.
            Some(unit_m) => VerticalSystem { unit_m: Some(unit_m), was_metres: unit_m <= 0.01, ..system },
            None => system,
        }
    }
}
