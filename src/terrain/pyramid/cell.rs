//! Interpolation within a grid cell, which is split into two triangles from north-east to south-west.

/// The cell of width `step` that holds `at`, and how far across it. The last cell ends at `end`, so may be narrower.
#[inline]
pub fn locate_cell(at: f64, end: f64, step: f64) -> (usize, f32) {
    let cell = (at / step).floor().min((end / step).ceil() - 1.0);
    let start = cell * step;
    (cell as usize, ((at - start) / step.min(end - start)) as f32)
}

/// Interpolates north-west, north-east, south-west and south-east over the cell's two triangles.
#[inline]
pub fn interpolate_triangles([nw, ne, sw, se]: [f32; 4], east: f32, south: f32) -> f32 {
    if east + south <= 1.0 {
        nw + (ne - nw) * east + (sw - nw) * south
    } else {
        se + (sw - se) * (1.0 - east) + (ne - se) * (1.0 - south)
    }
}
