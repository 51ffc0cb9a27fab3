//! The bounds and extents of quadtree nodes.

use crate::terrain::{Aabb, NODE_CELLS, NodeBounds, Terrain, TileKey, spacing};
use glam::{DVec2, DVec3};

impl Terrain {
    /// Whether a resident tile has missing samples. Streamed tiles may bring holes later.
    pub fn has_holes(&self) -> bool {
        self.node_bounds(self.root()).is_some_and(|bounds| bounds.holes != 0)
    }

    /// `None` until the node's tile is resident. Nodes outside the terrain are empty.
    pub fn node_bounds(&self, node: TileKey) -> Option<NodeBounds> {
        if node.corner(NODE_CELLS).cmpge(self.cells().as_dvec2()).any() {
            return Some(NodeBounds::EMPTY);
        }
        self.field.bounds(node.ancestor(0))
    }

    /// The node's bounds, or those of its nearest resident ancestor.
    pub fn resident_bounds(&self, node: TileKey) -> Option<NodeBounds> {
        (node.level..=self.root().level).find_map(|level| self.node_bounds(node.ancestor(level)))
    }

    /// `None` until all four are resident.
    pub fn children_bounds(&self, node: TileKey) -> Option<[(TileKey, NodeBounds); 4]> {
        let [a, b, c, d] = node.children().map(|child| Some((child, self.node_bounds(child)?)));
        Some([a?, b?, c?, d?])
    }

    /// The node's size in its own cells: less than the full grid at the east and south edges.
    pub fn node_cells(&self, node: TileKey) -> DVec2 {
        ((self.cells().as_dvec2() - node.corner(NODE_CELLS)) / spacing(node.level)).min(DVec2::splat(NODE_CELLS.into()))
    }

    pub fn node_box(&self, node: TileKey, bounds: &NodeBounds) -> Aabb {
        let near = node.corner(NODE_CELLS) * self.cell_m;
        let far = near + self.node_cells(node) * spacing(node.level) * self.cell_m;
        Aabb { min: DVec3::new(near.x, self.y(bounds.min), near.y), max: DVec3::new(far.x, self.y(bounds.max), far.y) }
    }

    /// Whether the node's north, east, south and west sides lie on the terrain's edge.
    pub fn outer_sides(&self, node: TileKey) -> [bool; 4] {
        let end = TileKey::new(node.level, node.index() + 1).corner(NODE_CELLS).cmpge(self.cells().as_dvec2());
        [node.y == 0, end.x, end.y, node.x == 0]
    }
}
