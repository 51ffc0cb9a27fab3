//! One triangle of the surface.

use glam::DVec2;

/// A tolerance in cells. `column * cellSize / cellSize` is not always `column`, yet must land on that sample.
pub const SNAP: f64 = 1e-7;

/// One triangle's plane, in cells and sample units.
pub struct Triangle {
    /// The right-angled corner.
    pub corner: DVec2,
    /// The two legs: positive for a cell's north-west triangle, negative for its south-east one.
    pub legs: DVec2,
    pub sample: f64,
    pub gradient: DVec2,
}

impl Triangle {
    pub fn contains(&self, at: DVec2, tolerance: f64) -> bool {
        let local = (at - self.corner) / self.legs;
        local.min_element() >= -tolerance && local.element_sum() <= 1.0 + tolerance
    }

    pub fn sample_at(&self, at: DVec2) -> f64 {
        self.sample + self.gradient.dot(at - self.corner)
    }
}
