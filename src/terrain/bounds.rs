//! What is known of a quadtree node without reading its samples.

use super::{Key, NODE_CELLS, Terrain, spacing};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

/// In sample units, and conservative for the node and all below it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct NodeBounds {
    pub min: f32,
    pub max: f32,
    /// The farthest that the node's triangles are from the file's samples, vertically.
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

    pub(super) fn take_in(&mut self, samples: &[f32]) {
        for &sample in samples {
            self.min = if sample < self.min { sample } else { self.min };
            self.max = if sample > self.max { sample } else { self.max };
            self.holes |= u32::from(sample.is_nan());
        }
    }

    pub(super) fn around(self, child: Self) -> Self {
        Self {
            min: self.min.min(child.min),
            max: self.max.max(child.max),
            error: self.error.max(child.error * Self::ERROR_GROWTH),
            holes: self.holes | child.holes,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub fn distance(&self, point: DVec3) -> f64 {
        point.clamp(self.min, self.max).distance(point)
    }

    pub fn grown(self, aside_m: f64, above_m: f64) -> Self {
        Self {
            min: self.min - DVec3::new(aside_m, 0.0, aside_m),
            max: self.max + DVec3::new(aside_m, above_m, aside_m),
        }
    }

    /// Whether all of the box is behind the plane through `origin`.
    pub fn is_behind(&self, origin: DVec3, normal: DVec3) -> bool {
        (DVec3::select(normal.cmpgt(DVec3::ZERO), self.max, self.min) - origin).dot(normal) < 0.0
    }

    /// The stretch of a ray that is inside the box (the slab method).
    pub fn clip_ray(&self, origin: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [self.min, self.max].map(|side| (side[axis] - origin[axis]) / direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(self.min[axis]..=self.max[axis]).contains(&origin[axis]) {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}

impl Terrain {
    /// `None` until the node's tile has arrived. Nodes outside the terrain are empty.
    pub fn node_bounds(&self, node: Key) -> Option<NodeBounds> {
        if node.corner(NODE_CELLS).cmpge(self.cells().as_dvec2()).any() {
            return Some(NodeBounds::EMPTY);
        }
        self.field.bounds(node.ancestor(0))
    }

    /// The node's bounds, or those of its nearest ancestor that has arrived.
    pub fn resident_bounds(&self, node: Key) -> Option<NodeBounds> {
        (node.level..=self.root().level).find_map(|level| self.node_bounds(node.ancestor(level)))
    }

    /// `None` until all four have arrived.
    pub fn children_bounds(&self, node: Key) -> Option<[(Key, NodeBounds); 4]> {
        let [a, b, c, d] = node.children().map(|child| Some((child, self.node_bounds(child)?)));
        Some([a?, b?, c?, d?])
    }

    /// The node's size in its own cells: less than the full grid at the east and south edges.
    pub fn node_cells(&self, node: Key) -> DVec2 {
        ((self.cells().as_dvec2() - node.corner(NODE_CELLS)) / spacing(node.level)).min(DVec2::splat(NODE_CELLS.into()))
    }

    pub fn node_box(&self, node: Key, bounds: &NodeBounds) -> Aabb {
        let near = node.corner(NODE_CELLS) * self.cell_m;
        let far = near + self.node_cells(node) * spacing(node.level) * self.cell_m;
        Aabb { min: DVec3::new(near.x, self.y(bounds.min), near.y), max: DVec3::new(far.x, self.y(bounds.max), far.y) }
    }

    /// Whether the node's north, east, south and west sides are the terrain's own.
    pub fn outer_sides(&self, node: Key) -> [bool; 4] {
        let end = Key::new(node.level, node.index() + 1).corner(NODE_CELLS).cmpge(self.cells().as_dvec2());
        [node.y == 0, end.x, end.y, node.x == 0]
    }
}
