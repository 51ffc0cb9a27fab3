//! A height field with its scale and position in the world.

use super::pyramid::{HeightField, TileKey};
use glam::{DVec2, IVec2};
use std::rc::Rc;

/// How far the side walls reach below the lowest ground, as fractions of the terrain's width and of its relief.
const BASE_DEPTH_PER_WIDTH: f64 = 0.012;
const BASE_DEPTH_PER_RELIEF: f64 = 0.05;

#[derive(Clone)]
pub struct Terrain {
    pub field: Rc<HeightField>,
    pub cell_m: DVec2,
    /// Drawn Y is `y_offset + y_scale * sample`. The scale is never negative.
    pub y_offset: f64,
    pub y_scale: f64,
    /// The lowest and highest samples. For streamed heights, those of the coarsest tiles.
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

    /// The bottom of the side walls: far enough below the lowest ground that the terrain looks like a solid block.
    pub fn base_y(&self) -> f64 {
        let [low, high] = self.y_range();
        low - BASE_DEPTH_PER_WIDTH * self.extent_m().max_element() - BASE_DEPTH_PER_RELIEF * (high - low)
    }

    /// The quadtree's root.
    pub fn root(&self) -> TileKey {
        TileKey::new(self.field.samples.top_level(), IVec2::ZERO)
    }
}
