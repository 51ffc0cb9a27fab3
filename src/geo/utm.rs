//! Universal Transverse Mercator.
//!
//! Krüger's series to the third order (Karney, "Transverse Mercator with an accuracy of a few nanometers", 2011),
//! which is good to a millimetre within a zone. Points are (η, ξ): east and north, in rectifying radii.

use super::wgs84::{EQUATORIAL_RADIUS_M, FLATTENING};
use glam::DVec2;

/// The third flattening.
const N: f64 = FLATTENING / (2.0 - FLATTENING);
const N2: f64 = N * N;
const N3: f64 = N2 * N;
const SCALE_M: f64 = 0.9996 * EQUATORIAL_RADIUS_M / (1.0 + N) * (1.0 + N2 / 4.0);
const FORWARD_TERMS: [f64; 3] =
    [N / 2.0 - N2 * 2.0 / 3.0 + N3 * 5.0 / 16.0, N2 * 13.0 / 48.0 - N3 * 0.6, N3 * 61.0 / 240.0];
const INVERSE_TERMS: [f64; 3] = [N / 2.0 - N2 * 2.0 / 3.0 + N3 * 37.0 / 96.0, N2 / 48.0 + N3 / 15.0, N3 * 17.0 / 480.0];
const LATITUDE_TERMS: [f64; 3] = [2.0 * N - N2 * 2.0 / 3.0 - 2.0 * N3, N2 * 7.0 / 3.0 - N3 * 1.6, N3 * 56.0 / 15.0];

fn series(terms: [f64; 3], at: DVec2) -> DVec2 {
    let term = |(factor, at): (f64, DVec2)| factor * DVec2::new(at.y.cos() * at.x.sinh(), at.y.sin() * at.x.cosh());
    terms.into_iter().zip([2.0 * at, 4.0 * at, 6.0 * at]).map(term).sum()
}

/// Takes radians from the central meridian and the equator.
pub fn project(lon_lat: DVec2) -> DVec2 {
    let eccentricity = 2.0 * N.sqrt() / (1.0 + N);
    let sin = lon_lat.y.sin();
    let conformal = (sin.atanh() - eccentricity * (eccentricity * sin).atanh()).sinh();
    let sphere = DVec2::new((lon_lat.x.sin() / conformal.hypot(1.0)).atanh(), conformal.atan2(lon_lat.x.cos()));
    (sphere + series(FORWARD_TERMS, sphere)) * SCALE_M
}

pub fn unproject(metres: DVec2) -> DVec2 {
    let sphere = metres / SCALE_M - series(INVERSE_TERMS, metres / SCALE_M);
    let conformal = (sphere.y.sin() / sphere.x.cosh()).asin();
    DVec2::new(sphere.x.sinh().atan2(sphere.y.cos()), conformal + series(LATITUDE_TERMS, DVec2::Y * conformal).y)
}

/// A zone's central meridian in radians, and the false easting and northing of its origin.
pub fn origin(zone: u8, is_south: bool) -> (DVec2, DVec2) {
    (DVec2::X * (f64::from(zone) * 6.0 - 183.0).to_radians(), DVec2::new(5e5, if is_south { 1e7 } else { 0.0 }))
}
