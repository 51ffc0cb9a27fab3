//! The map projections that are built in. They are on WGS 84, or on a datum within about two metres of it.

use super::utm;
use super::wgs84::EQUATORIAL_RADIUS_M;
use glam::DVec2;
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Degrees,
    WebMercator,
    Utm { zone: u8, is_south: bool },
}

/// Runs of EPSG codes that are UTM zones: the first and last code, and the first zone, negative in the south. They are
/// on WGS 84, ETRS89, NAD83, NAD83(2011), JGD2011, SIRGAS 2000, GDA94 and GDA2020.
const UTM_CODES: [(u16, u16, i8); 10] = [
    (32601, 32660, 1),
    (32701, 32760, -1),
    (25828, 25837, 28),
    (26907, 26923, 7),
    (6336, 6348, 7),
    (6688, 6692, 51),
    (31965, 31976, 11),
    (31977, 31985, -17),
    (28348, 28358, -48),
    (7846, 7859, -46),
];

/// The latitude in radians at a Mercator northing, given in Earth radii.
pub fn mercator_latitude(northing: f64) -> f64 {
    northing.sinh().atan()
}

impl Projection {
    /// `crs` is as in a `Georeference`.
    pub fn built_in(crs: &str) -> Option<Self> {
        match crs.strip_prefix("EPSG:")?.parse::<u32>().ok()? {
            4326 | 4258 | 4269 | 4979 => Some(Self::Degrees),
            3857 => Some(Self::WebMercator),
            code => {
                let (first, _, zone) =
                    UTM_CODES.into_iter().find(|run| (run.0.into()..=run.1.into()).contains(&code))?;
                Some(Self::Utm { zone: zone.unsigned_abs() + (code - u32::from(first)) as u8, is_south: zone < 0 })
            }
        }
    }

    pub fn project(self, lon_lat: DVec2) -> DVec2 {
        let radians = lon_lat * (PI / 180.0);
        match self {
            Self::Degrees => lon_lat,
            Self::WebMercator => DVec2::new(radians.x, radians.y.tan().asinh()) * EQUATORIAL_RADIUS_M,
            Self::Utm { zone, is_south } => {
                let (meridian, origin) = utm::origin(zone, is_south);
                origin + utm::project(radians - meridian)
            }
        }
    }

    pub fn unproject(self, map: DVec2) -> DVec2 {
        let radians = match self {
            Self::Degrees => return map,
            Self::WebMercator => {
                DVec2::new(map.x / EQUATORIAL_RADIUS_M, mercator_latitude(map.y / EQUATORIAL_RADIUS_M))
            }
            Self::Utm { zone, is_south } => {
                let (meridian, origin) = utm::origin(zone, is_south);
                meridian + utm::unproject(map - origin)
            }
        };
        radians * (180.0 / PI)
    }
}
