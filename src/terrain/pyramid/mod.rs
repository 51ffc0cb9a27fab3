//! Rasters stored as tiles at every level of detail, and the bounds of the quadtree over the heights.

mod cell;
mod change;
mod editing;
mod height_field;
mod height_tiles;
mod key;
mod map;
mod node_bounds;
mod placed;
mod tiles;
mod value_tiles;
mod warped;

pub(super) use cell::{interpolate_triangles, locate_cell};
pub use change::Change;
pub use height_field::HeightField;
pub use height_tiles::{HeightRows, HeightTile, build_height_tiles};
pub use key::{APRON, BAKED_SIZE, NODE_CELLS, NODES_ACROSS_TILE, TILE_CELLS, TILE_NODE_LEVELS, TileKey, spacing};
pub use map::{Map, build_map_tiles};
pub use node_bounds::NodeBounds;
pub use placed::{PlacedMap, Texels};
pub use tiles::{Pyramid, Texel, Tile};
pub use value_tiles::build_value_tiles;
pub use warped::{WarpMesh, bilinear};
