//! Grass, ground clutter and trees.

mod clutter;
mod grass;
mod mesh_batch;
mod plants;
mod scatter;
mod trees;
mod visibility;

pub use plants::Vegetation;
