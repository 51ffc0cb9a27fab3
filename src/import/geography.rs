//! The sizes of things on the Earth.

use std::f64::consts::PI;

/// WGS 84's, which Web Mercator uses as a sphere's.
pub const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;

/// The latitude in radians at a Mercator northing, given in Earth radii.
pub fn mercator_latitude(northing: f64) -> f64 {
    northing.sinh().atan()
}

/// The tile's numbers and its cells' size on the ground, if the name ends in them: 10/552/343.webp, 10-552-343@2x.png.
pub fn map_tile_cell_m(name: &str, columns: i32) -> Option<([u32; 3], f64)> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut numbers = stem.trim_end_matches("@2x").rsplit(['/', '-', '_']).map(|part| part.parse::<u32>().ok());
    let [y, x, zoom] = [numbers.next()??, numbers.next()??, numbers.next()??];
    let across = f64::from(1_u32.checked_shl(zoom).filter(|&across| x < across && y < across)?);
    let latitude = mercator_latitude(PI * (1.0 - 2.0 * (f64::from(y) + 0.5) / across));
    Some(([zoom, x, y], 2.0 * PI * EQUATORIAL_RADIUS_M * latitude.cos() / across / f64::from(columns)))
}
