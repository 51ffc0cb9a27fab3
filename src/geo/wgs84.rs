//! The WGS 84 ellipsoid.

use glam::DVec2;

/// Web Mercator uses this as the radius of its sphere.
pub const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;
pub const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// Metres in a degree of longitude and in a degree of latitude.
pub fn metres_per_degree(latitude: f64) -> DVec2 {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let flattened = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    DVec2::new(cos.abs().max(1e-6), (1.0 - ECCENTRICITY_SQUARED) / flattened) * EQUATORIAL_RADIUS_M.to_radians()
        / flattened.sqrt()
}
