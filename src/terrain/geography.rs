//! Where a terrain is on the Earth. Datums are all taken for WGS 84, which modern ones match to a metre or two.

use glam::{DAffine2, DVec2, IVec2};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// WGS 84's, which Web Mercator uses as a sphere's.
pub const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    Degrees,
    WebMercator,
    Utm {
        zone: u8,
        is_south: bool,
    },
    /// Its EPSG code, or 0. Two files in it can be laid over each other, but not placed on the globe.
    Other(u16),
}

/// The latitude in radians at a Mercator northing, given in Earth radii.
pub fn mercator_latitude(northing: f64) -> f64 {
    northing.sinh().atan()
}

/// Krüger's series to the third order (Karney, "Transverse Mercator with an accuracy of a few nanometers", 2011),
/// which is good to a millimetre within a zone. Points are (η, ξ): east and north, in rectifying radii.
mod utm {
    use super::{DVec2, EQUATORIAL_RADIUS_M};

    /// The third flattening.
    const N: f64 = 1.0 / (2.0 * 298.257_223_563 - 1.0);
    const N2: f64 = N * N;
    const N3: f64 = N2 * N;
    const SCALE_M: f64 = 0.9996 * EQUATORIAL_RADIUS_M / (1.0 + N) * (1.0 + N2 / 4.0);
    const OUT: [f64; 3] = [N / 2.0 - N2 * 2.0 / 3.0 + N3 * 5.0 / 16.0, N2 * 13.0 / 48.0 - N3 * 0.6, N3 * 61.0 / 240.0];
    const BACK: [f64; 3] = [N / 2.0 - N2 * 2.0 / 3.0 + N3 * 37.0 / 96.0, N2 / 48.0 + N3 / 15.0, N3 * 17.0 / 480.0];
    const GEODETIC: [f64; 3] = [2.0 * N - N2 * 2.0 / 3.0 - 2.0 * N3, N2 * 7.0 / 3.0 - N3 * 1.6, N3 * 56.0 / 15.0];

    fn series(terms: [f64; 3], at: DVec2) -> DVec2 {
        let term = |(factor, at): (f64, DVec2)| factor * DVec2::new(at.y.cos() * at.x.sinh(), at.y.sin() * at.x.cosh());
        terms.into_iter().zip([2.0 * at, 4.0 * at, 6.0 * at]).map(term).sum()
    }

    /// Takes radians from the central meridian and the equator.
    pub fn project(place: DVec2) -> DVec2 {
        let (eccentricity, sin) = (2.0 * N.sqrt() / (1.0 + N), place.y.sin());
        let conformal = (sin.atanh() - eccentricity * (eccentricity * sin).atanh()).sinh();
        let sphere = DVec2::new((place.x.sin() / conformal.hypot(1.0)).atanh(), conformal.atan2(place.x.cos()));
        (sphere + series(OUT, sphere)) * SCALE_M
    }

    pub fn unproject(metres: DVec2) -> DVec2 {
        let sphere = metres / SCALE_M - series(BACK, metres / SCALE_M);
        let conformal = (sphere.y.sin() / sphere.x.cosh()).asin();
        DVec2::new(sphere.x.sinh().atan2(sphere.y.cos()), conformal + series(GEODETIC, DVec2::Y * conformal).y)
    }
}

/// A zone's central meridian in radians, and the false easting and northing of its origin.
fn utm_origin(zone: u8, is_south: bool) -> (DVec2, DVec2) {
    (DVec2::X * (f64::from(zone) * 6.0 - 183.0).to_radians(), DVec2::new(5e5, if is_south { 1e7 } else { 0.0 }))
}

impl Projection {
    pub fn project(self, lon_lat: DVec2) -> Option<DVec2> {
        let radians = lon_lat * (PI / 180.0);
        match self {
            Self::Degrees => Some(lon_lat),
            Self::WebMercator => Some(DVec2::new(radians.x, radians.y.tan().asinh()) * EQUATORIAL_RADIUS_M),
            Self::Utm { zone, is_south } => {
                let (meridian, origin) = utm_origin(zone, is_south);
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
                let (meridian, origin) = utm_origin(zone, is_south);
                meridian + utm::unproject(map - origin)
            }
            Self::Other(_) => return None,
        };
        Some(radians * (180.0 / PI))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    pub projection: Projection,
    /// From column and row, whole at the samples themselves.
    map_from_sample: [f64; 6],
}

impl Georeference {
    pub fn new(projection: Projection, map_from_sample: DAffine2) -> Self {
        Self { projection, map_from_sample: map_from_sample.to_cols_array() }
    }

    /// `first` is the north-west sample's place.
    pub fn north_up(projection: Projection, first: DVec2, cell: DVec2) -> Self {
        Self { projection, map_from_sample: [cell.x, 0.0, 0.0, -cell.y, first.x, first.y] }
    }

    /// From the pixel `first` on, in a Web Mercator world that is `across` pixels wide.
    pub fn of_map_tiles(first: DVec2, across: f64) -> Self {
        let width_m = 2.0 * PI * EQUATORIAL_RADIUS_M;
        let place = ((first + 0.5) / across - 0.5) * DVec2::new(width_m, -width_m);
        Self::north_up(Projection::WebMercator, place, DVec2::splat(width_m / across))
    }

    pub fn map_from_sample(&self) -> DAffine2 {
        DAffine2::from_cols_array(&self.map_from_sample)
    }

    /// A Web Mercator cell's true width at the centre of `size` samples.
    pub fn mercator_cell_m(&self, size: IVec2) -> f64 {
        let centre = self.map_from_sample().transform_point2((size - 1).as_dvec2() / 2.0);
        self.map_from_sample[0] * mercator_latitude(centre.y / EQUATORIAL_RADIUS_M).cos()
    }

    /// West, south, east and north of `size` Web Mercator pixels. East is past 180 across the antimeridian.
    pub fn mercator_bounds(&self, size: IVec2) -> Option<[f64; 4]> {
        let corner = |sample: DVec2| self.projection.unproject(self.map_from_sample().transform_point2(sample - 0.5));
        let (a, b) = (corner(DVec2::ZERO)?, corner(size.as_dvec2())?);
        (self.projection == Projection::WebMercator).then(|| [a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y)])
    }

    /// The same ground, with its `rows` in the opposite order.
    pub fn flipped(self, rows: i32) -> Self {
        let flip = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y * f64::from(rows - 1));
        Self::new(self.projection, self.map_from_sample() * flip)
    }

    /// `centre` is the terrain's middle sample.
    pub fn to_sample(&self, lon_lat: DVec2, centre: DVec2) -> Option<DVec2> {
        // Of a longitude's many names, the one nearest the terrain, which may cross the antimeridian or run to 360.
        let own = self.projection.unproject(self.map_from_sample().transform_point2(centre))?.x;
        let longitude = lon_lat.x - 360.0 * ((lon_lat.x - own) / 360.0).round();
        let map = self.projection.project(DVec2::new(longitude, lon_lat.y)).filter(|_| lon_lat.y.abs() <= 90.0)?;
        Some(self.map_from_sample().inverse().transform_point2(map)).filter(|sample| sample.is_finite())
    }

    pub fn to_lon_lat(&self, sample: DVec2) -> Option<DVec2> {
        let place = self.projection.unproject(self.map_from_sample().transform_point2(sample))?;
        Some(DVec2::new(place.x - 360.0 * (place.x / 360.0).round(), place.y)).filter(|place| place.is_finite())
    }
}
