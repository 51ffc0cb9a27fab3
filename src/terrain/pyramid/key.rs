//! Addresses in the pyramid, and the sizes of its tiles and nodes.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

/// Cells along a side of a quadtree node, and of the one grid that draws it.
pub const NODE_CELLS: i32 = 16;
/// Cells along a side of a tile.
pub const TILE_CELLS: i32 = 256;
/// A tile covers the same ground as a node this many levels coarser.
pub const TILE_NODE_LEVELS: i32 = 4;
pub const NODES_ACROSS_TILE: i32 = TILE_CELLS / NODE_CELLS;
/// Texels of border before a baked tile's first sample, so that filtering shows no seam.
pub const APRON: i32 = 4;
/// Texels along a side of a baked tile. It halves evenly three times, for mipmaps.
pub const BAKED_SIZE: usize = (TILE_CELLS + 2 * APRON) as usize;

/// The address of a tile or a node. Each of its cells is 2^level of the file's cells wide, so a negative level is
/// finer than the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    pub level: i32,
    pub x: i32,
    pub y: i32,
}

/// The distance between a level's samples, in the file's cells: 2^level.
pub fn spacing(level: i32) -> f64 {
    f64::from_bits(((1023 + level) as u64) << 52)
}

impl TileKey {
    pub fn new(level: i32, index: IVec2) -> Self {
        Self { level, x: index.x, y: index.y }
    }

    pub fn index(self) -> IVec2 {
        IVec2::new(self.x, self.y)
    }

    pub fn children(self) -> [Self; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| Self::new(self.level - 1, self.index() * 2 + corner))
    }

    /// The tile or node at `level` that contains this one, or this one if it is already as coarse.
    pub fn ancestor(self, level: i32) -> Self {
        let steps = (level - self.level).max(0);
        Self::new(self.level + steps, self.index() >> steps)
    }

    /// The tile that covers the same ground as this node.
    pub fn node_tile(self) -> Self {
        Self { level: self.level - TILE_NODE_LEVELS, ..self }
    }

    /// The north-west corner, in the file's cells. `side_cells` is `TILE_CELLS` or `NODE_CELLS`.
    pub fn corner(self, side_cells: i32) -> DVec2 {
        self.index().as_dvec2() * f64::from(side_cells) * spacing(self.level)
    }
}
