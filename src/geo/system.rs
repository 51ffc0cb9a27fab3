//! A coordinate reference system that has been read. The host reads all but the built-in ones, with a library.

use super::projection::Projection;
use super::wgs84::{EQUATORIAL_RADIUS_M, FLATTENING};
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    ToLonLat,
    FromLonLat,
}

pub struct System {
    /// An EPSG code or a PROJ string. `None` if it could not be read, and then no point has a position.
    pub name: Option<String>,
    /// Metres in a map unit. Zero if the unit is an angle, or is not known.
    pub unit_m: f64,
    pub semi_major_m: f64,
    pub flattening: f64,
    /// Empty for WGS 84. Longitudes and latitudes compare only between systems that have the same one.
    pub datum: String,
    /// Why its longitudes and latitudes are not to be shown.
    pub problem: Option<String>,
    /// Between map coordinates and degrees. It gives NaN outside the projection's domain.
    pub transform: Box<dyn Fn(DVec2, Direction) -> DVec2>,
}

impl System {
    pub fn built_in(crs: &str) -> Option<Self> {
        let projection = Projection::built_in(crs)?;
        Some(Self {
            name: Some(crs.into()),
            unit_m: f64::from(projection != Projection::Degrees),
            semi_major_m: EQUATORIAL_RADIUS_M,
            flattening: FLATTENING,
            datum: String::new(),
            problem: None,
            transform: Box::new(move |point, direction| match direction {
                Direction::ToLonLat => projection.unproject(point),
                Direction::FromLonLat => projection.project(point),
            }),
        })
    }

    /// One that cannot be read, for the reason given.
    pub fn unread(problem: &str) -> Self {
        Self {
            name: None,
            unit_m: 0.0,
            semi_major_m: 0.0,
            flattening: 0.0,
            datum: String::new(),
            problem: Some(problem.into()),
            transform: Box::new(|_, _| DVec2::NAN),
        }
    }

    /// Metres from the body's centre.
    pub fn geocentric(&self, lon_lat: DVec2) -> DVec3 {
        let (sin, cos) = lon_lat.y.to_radians().sin_cos();
        let polar_ratio = (1.0 - self.flattening).powi(2);
        let radius = self.semi_major_m / (cos * cos + polar_ratio * sin * sin).sqrt();
        (DVec2::from_angle(lon_lat.x.to_radians()) * cos).extend(polar_ratio * sin) * radius
    }
}
