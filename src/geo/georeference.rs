//! Where a raster's samples are on a map: a coordinate reference system, and an affine transform.

use super::projection::mercator_latitude;
use super::wgs84::EQUATORIAL_RADIUS_M;
use glam::{DAffine2, DVec2, IVec2};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

pub const DEGREES: &str = "EPSG:4326";
pub const WEB_MERCATOR: &str = "EPSG:3857";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    /// As `EPSG:27700`, a PROJ string, WKT, or a GeoTIFF's keys in JSON. `None` if the file names no system.
    pub crs: Option<String>,
    /// Map coordinates from a column and a row. Whole numbers are the centres of samples.
    map_from_sample: [f64; 6],
}

/// Turns `rows` rows upside down.
pub fn flip_rows(rows: i32) -> DAffine2 {
    DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y * f64::from(rows - 1))
}

impl Georeference {
    pub fn new(crs: Option<String>, map_from_sample: DAffine2) -> Self {
        Self { crs, map_from_sample: map_from_sample.to_cols_array() }
    }

    /// `first` is the north-west sample's position on the map.
    pub fn north_up(crs: Option<String>, first: DVec2, cell: DVec2) -> Self {
        Self { crs, map_from_sample: [cell.x, 0.0, 0.0, -cell.y, first.x, first.y] }
    }

    /// For a raster that starts at the pixel `first` of a Web Mercator world that is `world_px` pixels wide.
    pub fn of_map_tiles(first: DVec2, world_px: f64) -> Self {
        let width_m = 2.0 * PI * EQUATORIAL_RADIUS_M;
        let position = ((first + 0.5) / world_px - 0.5) * DVec2::new(width_m, -width_m);
        Self::north_up(Some(WEB_MERCATOR.into()), position, DVec2::splat(width_m / world_px))
    }

    pub fn map_from_sample(&self) -> DAffine2 {
        DAffine2::from_cols_array(&self.map_from_sample)
    }

    /// The map coordinates of the middle of `size` samples.
    pub fn centre(&self, size: IVec2) -> DVec2 {
        self.map_from_sample().transform_point2((size - 1).as_dvec2() / 2.0)
    }

    /// A Web Mercator cell's width at the centre of `size` samples, on the sphere that map tiles are defined on.
    pub fn mercator_cell_m(&self, size: IVec2) -> f64 {
        self.map_from_sample[0] * mercator_latitude(self.centre(size).y / EQUATORIAL_RADIUS_M).cos()
    }

    /// Of another grid on the same map.
    pub fn resampled(&self, source_from_sample: DAffine2) -> Self {
        Self::new(self.crs.clone(), self.map_from_sample() * source_from_sample)
    }
}
