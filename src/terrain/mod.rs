//! The terrain on the CPU: tile pyramids, queries, level-of-detail selection, and what is baked from the heights.

mod bounds;
mod build;
mod field;
mod geography;
mod horizon;
mod key;
mod map;
mod occlusion;
mod patch;
mod pyramid;
mod query;
mod relief;
mod select;
mod shadow;
mod window;

pub use bounds::{Aabb, NodeBounds};
pub use build::{HeightRows, HeightTile, build_height_tiles};
pub use field::HeightField;
pub use geography::{EQUATORIAL_RADIUS_M, Georeference, Projection, mercator_latitude};
pub use key::*;
pub use map::{Map, build_map_tiles};
pub use patch::{MISSING_VERTEX, PatchMesh};
pub use pyramid::{Pyramid, Texel, Tile};
pub use relief::{Relief, bake_relief};
pub use select::{Detail, Margin, Patch, Selection};
pub use shadow::bake_shadow;

use glam::{DVec2, IVec2};
use std::rc::Rc;

/// A height field placed in the world.
#[derive(Clone)]
pub struct Terrain {
    pub field: Rc<HeightField>,
    pub cell_m: DVec2,
    /// Drawn Y is `y_offset + y_scale * sample`. The scale is never negative.
    pub y_offset: f64,
    pub y_scale: f64,
    /// The lowest and highest samples; of the coarsest tiles, if they are streamed.
    pub sample_range: [f32; 2],
    /// How far a sample may be from the true surface because of the file's precision.
    pub sample_noise: f32,
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.field, &other.field)
            && (self.cell_m, self.y_offset, self.y_scale) == (other.cell_m, other.y_offset, other.y_scale)
    }
}

impl Terrain {
    pub fn cells(&self) -> IVec2 {
        self.field.samples.size - 1
    }

    pub fn extent_m(&self) -> DVec2 {
        self.cells().as_dvec2() * self.cell_m
    }

    pub fn y(&self, sample: f32) -> f64 {
        self.y_offset + self.y_scale * f64::from(sample)
    }

    pub fn y_range(&self) -> [f64; 2] {
        self.sample_range.map(|sample| self.y(sample))
    }

    /// Where the cut sides end: far enough below the lowest ground to read as a block.
    pub fn base_y(&self) -> f64 {
        let [low, high] = self.y_range();
        low - 0.012 * self.extent_m().max_element() - 0.05 * (high - low)
    }

    /// As far as is known: a stream may bring holes later.
    pub fn has_holes(&self) -> bool {
        self.node_bounds(self.root()).is_some_and(|bounds| bounds.holes != 0)
    }

    /// The quadtree's root.
    pub fn root(&self) -> Key {
        Key::new(self.field.samples.top_level(), IVec2::ZERO)
    }
}
