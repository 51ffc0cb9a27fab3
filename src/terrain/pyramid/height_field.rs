//! The height pyramid, and the bounds of its quadtree's nodes.

use super::height_tiles::HeightTile;
use super::key::{NODE_CELLS, NODES_ACROSS_TILE, TileKey};
use super::node_bounds::NodeBounds;
use super::tiles::{Pyramid, Tile};
use glam::IVec2;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

const SIDE: usize = NODE_CELLS as usize + 1;
/// Estimates the error of a streamed level whose finer levels are not loaded. Terrain is self-similar, so that error
/// is about this fraction of the level's difference from its parent.
const ESTIMATED_ERROR_RATIO: f32 = 0.75;

/// Samples as the file holds them, NaN where missing, so that a new scale needs no new decode.
#[derive(Clone)]
pub struct HeightField {
    pub samples: Pyramid<f32>,
    /// Grouped by the tile that holds each node's first sample.
    nodes: RefCell<FxHashMap<TileKey, Vec<NodeBounds>>>,
}

/// The tile that stores a node's bounds, and their index in it.
fn address(node: TileKey) -> (TileKey, usize) {
    let within = node.index() % NODES_ACROSS_TILE;
    (TileKey::new(node.level, node.index() / NODES_ACROSS_TILE), (within.y * NODES_ACROSS_TILE + within.x) as usize)
}

impl HeightField {
    pub fn new(size: IVec2) -> Self {
        Self { samples: Pyramid::new(size), nodes: RefCell::default() }
    }

    pub fn insert(&self, tile: HeightTile) {
        self.nodes.borrow_mut().insert(tile.samples.key, tile.nodes);
        self.samples.insert(tile.samples);
    }

    pub fn remove(&self, tile: TileKey) {
        self.nodes.borrow_mut().remove(&tile);
        self.samples.remove(tile);
    }

    pub(in crate::terrain) fn bounds(&self, node: TileKey) -> Option<NodeBounds> {
        let (tile, number) = address(node);
        self.nodes.borrow().get(&tile)?.get(number).copied()
    }

    pub(super) fn set_bounds(&self, node: TileKey, bounds: NodeBounds) {
        let (tile, number) = address(node);
        if let Some(nodes) = self.nodes.borrow_mut().get_mut(&tile) {
            nodes[number] = bounds;
        }
    }

    /// The lowest and the highest sample, unless all are missing.
    pub fn range(&self) -> Option<[f32; 2]> {
        let root = self.bounds(TileKey::new(self.samples.top_level(), IVec2::ZERO))?;
        (!root.is_empty()).then_some([root.min, root.max])
    }

    /// Adds a tile whose finer levels are not loaded. Its bounds are estimates, which widen as those arrive.
    pub fn insert_streamed(&self, samples: Tile<f32>) {
        let tile = samples.key;
        self.insert(HeightTile { samples, nodes: vec![NodeBounds::EMPTY; NODES_ACROSS_TILE.pow(2) as usize] });
        // The nodes to the west and north end on this tile's first samples.
        let mut first = (tile.index() * NODES_ACROSS_TILE - 1).max(IVec2::ZERO);
        let mut last = (tile.index() + 1) * NODES_ACROSS_TILE - 1;
        for level in tile.level..=self.samples.top_level() {
            for index in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                let node = TileKey::new(level, index);
                let Some(known) = self.bounds(node) else { continue };
                let own = if level == tile.level { self.estimate_bounds(node) } else { known };
                let bounds = node
                    .children()
                    .into_iter()
                    .filter_map(|child| self.bounds(child))
                    .fold(own, NodeBounds::include_child);
                self.set_bounds(node, bounds);
            }
            first /= 2;
            last /= 2;
        }
    }

    fn estimate_bounds(&self, node: TileKey) -> NodeBounds {
        let first = node.index() * NODE_CELLS;
        let extent = (self.samples.level_size(node.level) - first).clamp(IVec2::ZERO, IVec2::splat(SIDE as i32));
        let mut grid = [[f32::NAN; SIDE]; SIDE];
        let mut bounds = NodeBounds::EMPTY;
        for (y, row) in (0..extent.y).zip(&mut grid).filter(|_| extent.min_element() > 1) {
            self.samples.read_row(node.level, first + IVec2::new(0, y), row);
            bounds.include_samples(&row[..extent.x as usize]);
        }
        let mut parent_deviation = 0.0_f32;
        for (along, odd) in (0..SIDE).flat_map(|along| (1..SIDE).step_by(2).map(move |odd| (along, odd))) {
            let across = grid[along][odd] - 0.5 * (grid[along][odd - 1] + grid[along][odd + 1]);
            let down = grid[odd][along] - 0.5 * (grid[odd - 1][along] + grid[odd + 1][along]);
            parent_deviation = parent_deviation.max(across.abs()).max(down.abs());
        }
        let error = if node.level > 0 { ESTIMATED_ERROR_RATIO * parent_deviation } else { 0.0 };
        NodeBounds { min: bounds.min - error, max: bounds.max + error, error, ..bounds }
    }
}
