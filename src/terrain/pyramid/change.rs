//! The record of an edit.

use glam::IVec2;

/// More than the largest raster has.
const MAX_LEVELS: usize = 24;

/// What an edit did, for the caches of whatever is baked from the pyramid.
#[derive(Clone, Copy)]
pub struct Change {
    /// The first and the last sample.
    pub bounds: [IVec2; 2],
    /// Of heights: the highest sample there, before or after.
    pub highest: f32,
    /// Of heights: the largest change of a sample, at each level.
    pub largest: [f32; MAX_LEVELS],
}

impl Change {
    pub(super) fn new(bounds: [IVec2; 2]) -> Self {
        Self { bounds, highest: f32::MIN, largest: [0.0; MAX_LEVELS] }
    }
}
