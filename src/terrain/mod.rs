//! The terrain on the CPU: tile pyramids, queries, level-of-detail selection, and what is baked from the heights.

mod aabb;
mod bake;
mod lod;
mod model;
mod pyramid;
mod query;

pub use crate::geo::{EQUATORIAL_RADIUS_M, Georeference, Projection, mercator_latitude};
pub use aabb::Aabb;
pub use bake::{Relief, bake_relief, bake_shadow};
pub use lod::{Detail, MISSING_VERTEX, Margin, Patch, PatchMesh, Selection};
pub use model::Terrain;
pub use pyramid::{
    APRON, BAKED_SIZE, HeightField, HeightRows, HeightTile, Key, Map, NODE_CELLS, NODES_ACROSS_TILE, NodeBounds,
    Pyramid, TILE_CELLS, TILE_NODE_LEVELS, Texel, Tile, build_height_tiles, build_map_tiles, spacing,
};
