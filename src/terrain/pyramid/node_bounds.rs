//! A quadtree node's height range and geometric error, for culling and LOD selection.

use bytemuck::{Pod, Zeroable};

/// In sample units, and conservative for the node and all its descendants.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct NodeBounds {
    pub min: f32,
    pub max: f32,
    /// The largest vertical distance between the node's triangles and the file's samples.
    pub error: f32,
    /// Non-zero if any sample is missing.
    pub holes: u32,
}

impl NodeBounds {
    pub const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY, error: 0.0, holes: 0 };
    /// A node's error is at least this many times its children's, which leaves them room to morph.
    pub const ERROR_GROWTH: f32 = 1.25;

    pub fn is_empty(&self) -> bool {
        self.min > self.max
    }

    pub(super) fn include_samples(&mut self, samples: &[f32]) {
        for &sample in samples {
            self.min = if sample < self.min { sample } else { self.min };
            self.max = if sample > self.max { sample } else { self.max };
            self.holes |= u32::from(sample.is_nan());
        }
    }

    pub(super) fn include_child(self, child: Self) -> Self {
        Self {
            min: self.min.min(child.min),
            max: self.max.max(child.max),
            error: self.error.max(child.error * Self::ERROR_GROWTH),
            holes: self.holes | child.holes,
        }
    }
}
