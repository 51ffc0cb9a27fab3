//! The mesh of one node. Each vertex has its own height, and its parent's height there, for geomorphing.

use super::selection::Patch;
use super::simplification::VertexErrors;
use crate::terrain::pyramid::{interpolate_triangles, locate_cell};
use crate::terrain::{NODE_CELLS, Terrain, TileKey, spacing};
use glam::{DVec2, IVec2, USizeVec2, Vec2};

const SIDE: usize = NODE_CELLS as usize + 1;
/// Marks a missing sample on the GPU, where NaN is not dependable.
pub const MISSING_VERTEX: f32 = 1e30;
/// A hole that is within this many cells of the terrain's edge is a notch in the block's side.
const MAX_NOTCH_CELLS: f32 = 6.0;
/// A page may be stretched this much by the slope before its patch is shaded live.
const TOLERATED_STRETCH: f64 = 1.7;

pub struct PatchMesh {
    /// Row by row: the drawn Y at this level, and at the parent's.
    pub heights: [[f32; 2]; SIDE * SIDE],
    /// Boundary edges, which have ground on one side only, as pairs of vertices with the ground on their right.
    pub boundary_edges: Vec<[u16; 2]>,
    /// For each of those: the angle in radians from its own direction to that of the side that it notches, or 0.
    pub boundary_turns: Vec<f32>,
    /// The factor by which a texture projected from above is stretched on the steeper part of this ground.
    stretch: f32,
    /// The lowest and highest of `heights`.
    pub y_bounds: [f64; 2],
    pub has_holes: bool,
    pub errors: VertexErrors,
}

impl PatchMesh {
    pub const VERTICES: usize = SIDE * SIDE;

    pub fn new(terrain: &Terrain, node: TileKey) -> Self {
        let own = Neighbourhood::new(terrain, node);
        let parent = (node.level >= 0 && node != terrain.root())
            .then(|| Neighbourhood::new(terrain, node.ancestor(node.level + 1)));
        let cells = terrain.node_cells(node);
        let offset = (node.index() % 2 * NODE_CELLS).as_dvec2();
        let parent_end = terrain.node_cells(node.ancestor(node.level + 1)) * 2.0;
        let last = cells.ceil().as_ivec2();

        let heights: [[f32; 2]; Self::VERTICES] = std::array::from_fn(|vertex| {
            let at = Self::grid_position(vertex).min(last);
            let sample = own.get(at);
            if sample.is_nan() {
                return [MISSING_VERTEX; 2];
            }
            let coarse = parent.as_ref().map_or(sample, |parent| {
                let within = offset + at.as_dvec2().min(cells);
                let (x, east) = locate_cell(within.x, parent_end.x, 2.0);
                let (y, south) = locate_cell(within.y, parent_end.y, 2.0);
                interpolate_triangles(parent.corners(IVec2::new(x as i32, y as i32)), east, south)
            });
            [sample, if coarse.is_nan() { sample } else { coarse }].map(|sample| terrain.y(sample) as f32)
        });
        let has_boundary = terrain.has_holes() || terrain.outer_sides(node).contains(&true);
        let boundary_edges = if has_boundary { own.boundary_edges(last) } else { Vec::new() };
        let has_holes = heights.iter().any(|&[y, _]| y == MISSING_VERTEX);
        let is_whole = !has_holes && cells == DVec2::splat(NODE_CELLS.into());
        let mut mesh = Self {
            heights,
            y_bounds: [0.0; 2],
            has_holes,
            // The walls hang from the boundary's vertices.
            errors: if is_whole {
                VertexErrors::new(&heights, boundary_edges.as_flattened())
            } else {
                VertexErrors::KEEP_ALL
            },
            boundary_turns: boundary_edges.iter().map(|&edge| notch_turn(terrain, node, edge)).collect(),
            boundary_edges,
            stretch: own.stretch(terrain, node, last),
        };
        mesh.y_bounds = mesh.y_range(DVec2::ZERO, cells);
        mesh
    }

    /// Whether a page would be sharp enough, `texel_rad` being the widest angle that a texel may span.
    pub fn suits_page(&self, terrain: &Terrain, patch: &Patch, texel_rad: f64) -> bool {
        // Just under 1, so that rounding does not refuse the tile that was chosen for this distance.
        let stretch = (f64::from(self.stretch) / TOLERATED_STRETCH).max(0.999);
        terrain.cell_m.max_element() * spacing(patch.tile.level) * stretch <= patch.distance_m * texel_rad
    }

    /// The range of drawn Y between two positions in the grid, at any morph factor.
    pub fn y_range(&self, from: DVec2, to: DVec2) -> [f64; 2] {
        let [first, last] = [from.floor(), to.ceil()].map(|at| at.as_usizevec2().min(USizeVec2::splat(SIDE - 1)));
        let rows = (first.y..=last.y).flat_map(|y| self.heights[y * SIDE..][first.x..=last.x].as_flattened());
        let known = rows.filter(|&&y| y < MISSING_VERTEX);
        known.fold([f32::MAX, f32::MIN], |[low, high], &y| [low.min(y), high.max(y)]).map(f64::from)
    }

    pub fn grid_position(vertex: usize) -> IVec2 {
        IVec2::new((vertex % SIDE) as i32, (vertex / SIDE) as i32)
    }
}

/// An edge that is in a notch turns to the nearest side of the block.
fn notch_turn(terrain: &Terrain, node: TileKey, edge: [u16; 2]) -> f32 {
    let [from, to] = edge.map(|vertex| (node.index() * NODE_CELLS + PatchMesh::grid_position(vertex.into())).as_vec2());
    let (middle, last) = (from.midpoint(to), (terrain.cells().as_dvec2() / spacing(node.level)).ceil().as_vec2());
    let sides =
        [(middle.x, -Vec2::X), (middle.y, -Vec2::Y), (last.x - middle.x, Vec2::X), (last.y - middle.y, Vec2::Y)];
    let own = -(to - from).perp();
    let nearer = |a: (f32, Vec2), b: (f32, Vec2)| if b.0 < a.0 { b } else { a };
    let (_, outward) = sides.into_iter().fold((MAX_NOTCH_CELLS, own), nearer);
    own.perp_dot(outward).atan2(own.dot(outward))
}

/// A node's samples with a border of one sample, NaN outside the terrain.
struct Neighbourhood([[f32; SIDE + 2]; SIDE + 2]);

impl Neighbourhood {
    fn new(terrain: &Terrain, node: TileKey) -> Self {
        let mut rows = [[f32::NAN; SIDE + 2]; SIDE + 2];
        for (y, row) in (0..).zip(&mut rows) {
            let first = node.index() * NODE_CELLS + IVec2::new(-1, y - 1);
            if node.level >= 0 {
                terrain.field.samples.read_row(node.level, first, row);
                continue;
            }
            for (x, sample) in (0..).zip(row) {
                let at = (first + IVec2::new(x, 0)).as_dvec2() * spacing(node.level);
                *sample = terrain.sample_at(at).map_or(f32::NAN, |sample| sample as f32);
            }
        }
        Self(rows)
    }

    fn get(&self, at: IVec2) -> f32 {
        self.0[(at.y + 1) as usize][(at.x + 1) as usize]
    }

    fn corners(&self, cell: IVec2) -> [f32; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| self.get(cell + corner))
    }

    fn boundary_edges(&self, cells: IVec2) -> Vec<[u16; 2]> {
        let mut edges = Vec::new();
        for cell in (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| IVec2::new(x, y))) {
            // Clockwise from above.
            for triangle in [[IVec2::ZERO, IVec2::X, IVec2::Y], [IVec2::X, IVec2::ONE, IVec2::Y]] {
                let [a, b, c] = triangle.map(|corner| cell + corner);
                if [a, b, c].iter().any(|&corner| self.get(corner).is_nan()) {
                    continue;
                }
                for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
                    // The triangle across the edge completes a parallelogram.
                    if self.get(from + to - opposite).is_nan() {
                        edges.push([from, to].map(|at| (at.y * SIDE as i32 + at.x) as u16));
                    }
                }
            }
        }
        edges
    }

    /// A fourth-power mean of the slope, which a cliff dominates and one steep cell does not.
    fn stretch(&self, terrain: &Terrain, node: TileKey, cells: IVec2) -> f32 {
        let per_sample = (DVec2::splat(terrain.y_scale) / (terrain.cell_m * spacing(node.level))).as_vec2();
        let mut sum = 0.0;
        for cell in (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| IVec2::new(x, y))) {
            let [nw, ne, sw, _] = self.corners(cell);
            let squared = ((ne - nw) * per_sample.x).powi(2) + ((sw - nw) * per_sample.y).powi(2);
            sum += if squared.is_nan() { 0.0 } else { squared * squared };
        }
        (1.0 + (sum / cells.element_product() as f32).sqrt()).sqrt()
    }
}
