//! Map projections. Every datum is treated as WGS 84, which modern datums match within about two metres.

use super::utm;
use super::wgs84::EQUATORIAL_RADIUS_M;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    Degrees,
    WebMercator,
    Utm {
        zone: u8,
        is_south: bool,
    },
    /// Any other system, by its EPSG code or 0. Files that share it can be overlaid, but not placed on the globe.
    Other(u16),
}

/// The latitude in radians at a Mercator northing, given in Earth radii.
pub fn mercator_latitude(northing: f64) -> f64 {
    northing.sinh().atan()
}

impl Projection {
    pub fn project(self, lon_lat: DVec2) -> Option<DVec2> {
        let radians = lon_lat * (PI / 180.0);
        match self {
            Self::Degrees => Some(lon_lat),
            Self::WebMercator => Some(DVec2::new(radians.x, radians.y.tan().asinh()) * EQUATORIAL_RADIUS_M),
            Self::Utm { zone, is_south } => {
                let (meridian, origin) = utm::origin(zone, is_south);
                Some(origin + utm::project(radians - meridian))
            }
            Self::Other(_) => None,
        }
    }

    pub fn unproject(self, map: DVec2) -> Option<DVec2> {
        let radians = match self {
            Self::Degrees => return Some(map),
            Self::WebMercator => {
                DVec2::new(map.x / EQUATORIAL_RADIUS_M, mercator_latitude(map.y / EQUATORIAL_RADIUS_M))
            }
            Self::Utm { zone, is_south } => {
                let (meridian, origin) = utm::origin(zone, is_south);
                meridian + utm::unproject(map - origin)
            }
            Self::Other(_) => return None,
        };
        Some(radians * (180.0 / PI))
    }
}
