//! Resamples a raster whose grid is turned or bent against the terrain's.

use super::tiles::Texel;
use glam::{DVec2, IVec2};

/// The warp is worked out this many times across a tile, and interpolated linearly in between.
const MESH_CELLS: usize = 8;
/// In pixels. A raster covers a sample that lies exactly on its outer edge.
const EDGE_TOLERANCE: f64 = 1e-3;

/// Where a tile's samples lie among a raster's pixels.
pub struct WarpMesh {
    points: [[DVec2; MESH_CELLS + 1]; MESH_CELLS + 1],
    /// The first and last of the tile's samples that are on the terrain. Those beyond repeat them.
    inside: [DVec2; 2],
}

impl WarpMesh {
    /// `place` takes a position among the tile's samples.
    pub fn new(inside: [DVec2; 2], place: &dyn Fn(DVec2) -> DVec2) -> Self {
        let mut points = [[DVec2::ZERO; MESH_CELLS + 1]; MESH_CELLS + 1];
        for (y, row) in points.iter_mut().enumerate() {
            for (x, point) in row.iter_mut().enumerate() {
                *point =
                    place(inside[0] + (inside[1] - inside[0]) * DVec2::new(x as f64, y as f64) / MESH_CELLS as f64);
            }
        }
        Self { points, inside }
    }

    /// The first and last pixel that it reads of a raster of `size`, whose pixels are `step` of the mesh's wide.
    pub fn pixel_range(&self, size: IVec2, step: f64) -> [IVec2; 2] {
        let mut bounds = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for &point in self.points.as_flattened().iter().filter(|point| point.is_finite()) {
            bounds = [bounds[0].min(point), bounds[1].max(point)];
        }
        let first = (bounds[0] / step).floor().as_ivec2().clamp(IVec2::ZERO, size - 1);
        [first, (bounds[1] / step).ceil().as_ivec2().clamp(first, size - 1)]
    }

    /// Sets each of `values`, in rows of `width`, that a raster of `size` covers. `sample` takes a position in it.
    pub fn fill<T>(&self, size: IVec2, width: usize, values: &mut [T], sample: &dyn Fn(DVec2) -> Option<T>) {
        let locate = |at: usize, axis: usize| {
            let [first, last] = self.inside.map(|end| end[axis]);
            let cells = ((at as f64 - first) / (last - first).max(1e-9)).clamp(0.0, 1.0) * MESH_CELLS as f64;
            let cell = (cells as usize).min(MESH_CELLS - 1);
            (cell, cells - cell as f64)
        };
        let columns: Vec<_> = (0..width).map(|x| locate(x, 0)).collect();
        let (low, high) = (DVec2::splat(-0.5 - EDGE_TOLERANCE), size.as_dvec2() - 0.5 + EDGE_TOLERANCE);
        for (y, row) in values.chunks_exact_mut(width).enumerate() {
            let (cell, down) = locate(y, 1);
            let line: [DVec2; MESH_CELLS + 1] =
                std::array::from_fn(|x| self.points[cell][x].lerp(self.points[cell + 1][x], down));
            for (value, &(cell, across)) in row.iter_mut().zip(&columns) {
                let at = line[cell].lerp(line[cell + 1], across);
                if let Some(found) = (at.cmpge(low) & at.cmple(high)).all().then(|| sample(at)).flatten() {
                    *value = found;
                }
            }
        }
    }
}

/// Interpolates the four pixels around a position, which is clamped to those from `first` to `last`.
pub fn bilinear<T: Texel>(at: DVec2, [first, last]: [IVec2; 2], pixel: impl Fn(IVec2) -> Option<T>) -> Option<T> {
    let at = at.clamp(first.as_dvec2(), last.as_dvec2());
    let low = at.as_ivec2();
    let (high, fraction) = ((low + 1).min(last), (at - low.as_dvec2()).as_vec2());
    let along = |y: i32| Some(pixel(low.with_y(y))?.mix_present(pixel(high.with_y(y))?, fraction.x));
    Some(along(low.y)?.mix_present(along(high.y)?, fraction.y))
}
