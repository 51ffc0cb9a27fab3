//! Where a raster's samples are on a map: a projection and an affine transform.

use super::projection::{Projection, mercator_latitude};
use super::wgs84::EQUATORIAL_RADIUS_M;
use glam::{DAffine2, DVec2, IVec2};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    pub projection: Projection,
    /// Map coordinates from a column and a row. Whole numbers are the centres of samples.
    map_from_sample: [f64; 6],
}

impl Georeference {
    pub fn new(projection: Projection, map_from_sample: DAffine2) -> Self {
        Self { projection, map_from_sample: map_from_sample.to_cols_array() }
    }

    /// `first` is the north-west sample's position on the map.
    pub fn north_up(projection: Projection, first: DVec2, cell: DVec2) -> Self {
        Self { projection, map_from_sample: [cell.x, 0.0, 0.0, -cell.y, first.x, first.y] }
    }

    /// For a raster that starts at the pixel `first` of a Web Mercator world that is `world_px` pixels wide.
    pub fn of_map_tiles(first: DVec2, world_px: f64) -> Self {
        let width_m = 2.0 * PI * EQUATORIAL_RADIUS_M;
        let position = ((first + 0.5) / world_px - 0.5) * DVec2::new(width_m, -width_m);
        Self::north_up(Projection::WebMercator, position, DVec2::splat(width_m / world_px))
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
        // The terrain may cross the antimeridian or use 0..360, so the longitude is wrapped to be nearest to it.
        let centre_longitude = self.projection.unproject(self.map_from_sample().transform_point2(centre))?.x;
        let longitude = lon_lat.x - 360.0 * ((lon_lat.x - centre_longitude) / 360.0).round();
        let map = self.projection.project(DVec2::new(longitude, lon_lat.y)).filter(|_| lon_lat.y.abs() <= 90.0)?;
        Some(self.map_from_sample().inverse().transform_point2(map)).filter(|sample| sample.is_finite())
    }

    pub fn to_lon_lat(&self, sample: DVec2) -> Option<DVec2> {
        let position = self.projection.unproject(self.map_from_sample().transform_point2(sample))?;
        Some(DVec2::new(position.x - 360.0 * (position.x / 360.0).round(), position.y))
            .filter(|position| position.is_finite())
    }
}
