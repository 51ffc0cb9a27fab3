//! Leaves out the vertices of a patch that its shape does not need, as a right-triangulated irregular network (Evans,
//! Kirkpatrick and Townsend 2001).
//!
//! A node is refined for its roughest spot, so most of its grid is finer than it need be. Triangles of a pixel or two
//! cost several times the shading of the pixels that they cover.

use crate::terrain::NODE_CELLS;

const SIDE: usize = NODE_CELLS as usize + 1;
/// Haze is worked out at vertices, so no triangle spans more cells than this.
const BLOCK_CELLS: usize = 4;
/// A block's two triangles are halved this many times to make halves of cells.
const MAX_DEPTH: u32 = 4;

/// For each vertex, the most that leaving it out, with those that depend on it, moves the surface up or down.
pub struct VertexErrors([f32; SIDE * SIDE]);

impl VertexErrors {
    pub const KEEP_ALL: Self = Self([f32::INFINITY; SIDE * SIDE]);

    /// Each vertex has the two heights that it morphs between. The `locked` ones are never left out.
    pub fn new(heights: &[[f32; 2]; SIDE * SIDE], locked: &[u16]) -> Self {
        let mut errors = [0.0_f32; SIDE * SIDE];
        // Between the middles of two lines of vertices.
        let gap = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
            let [own, parent] = [0, 1].map(|at| heights[a][at] + heights[b][at] - heights[c][at] - heights[d][at]);
            0.5 * own.abs().max(parent.abs())
        };
        locked.iter().for_each(|&vertex| errors[usize::from(vertex)] = f32::INFINITY);
        // The network splits every other cell along the diagonal that the grid does not use.
        for corner in (0..SIDE * (SIDE - 1)).step_by(2).filter(|corner| corner % SIDE < SIDE - 1) {
            let twist = gap([corner, corner + SIDE + 1], [corner + 1, corner + SIDE]);
            for vertex in [corner + 1, corner + SIDE] {
                errors[vertex] = errors[vertex].max(twist);
            }
        }
        for step in [1, 2] {
            let centres = || (step..SIDE).step_by(2 * step);
            // The middles of the sides of each square of twice this step, and then its centre.
            for (across, along) in (0..SIDE).step_by(2 * step).flat_map(|across| centres().map(move |at| (across, at)))
            {
                for (vertex, reach) in [(across * SIDE + along, step), (along * SIDE + across, step * SIDE)] {
                    errors[vertex] += gap([vertex; 2], [vertex - reach, vertex + reach]);
                }
            }
            for (x, y) in centres().flat_map(|y| centres().map(move |x| (x, y))) {
                let vertex = y * SIDE + x;
                let sides = [vertex - step, vertex + step, vertex - step * SIDE, vertex + step * SIDE];
                let reach = if step == 1 && (x / 2 + y / 2) % 2 == 0 { SIDE + 1 } else { step * (SIDE - 1) };
                errors[vertex] = sides.iter().fold(0.0, |most: f32, &side| most.max(errors[side]))
                    + gap([vertex; 2], [vertex - reach, vertex + reach]);
                if step == 1 {
                    for corner in [vertex - SIDE - 1, vertex - SIDE + 1, vertex + SIDE - 1, vertex + SIDE + 1] {
                        errors[corner] = errors[corner].max(errors[vertex]);
                    }
                }
            }
        }
        for row in errors.chunks_exact_mut(SIDE).step_by(BLOCK_CELLS) {
            row.iter_mut().step_by(BLOCK_CELLS).for_each(|corner| *corner = f32::INFINITY);
        }
        Self(errors)
    }

    pub fn keeps(&self, vertex: usize, tolerance: f32) -> bool {
        self.0[vertex] > tolerance
    }

    /// Adds triangles that are within `tolerance` of the grid's, counter-clockwise from above.
    /// A negative tolerance gives the grid itself, whose cells are split from south-west to north-east.
    pub fn triangulate(&self, tolerance: f32, indices: &mut Vec<u16>) {
        let starts = || (0..SIDE - 1).step_by(BLOCK_CELLS);
        for north_west in starts().flat_map(|y| starts().map(move |x| y * SIDE + x)) {
            let [north_east, south_west] = [north_west + BLOCK_CELLS, north_west + BLOCK_CELLS * SIDE];
            self.split([south_west, north_east, north_west], 0, tolerance, indices);
            self.split([north_east, south_west, south_west + BLOCK_CELLS], 0, tolerance, indices);
        }
    }

    /// The hypotenuse is from `a` to `b`.
    fn split(&self, [a, b, apex]: [usize; 3], depth: u32, tolerance: f32, indices: &mut Vec<u16>) {
        let middle = (a + b) / 2;
        if depth < MAX_DEPTH && self.keeps(middle, tolerance) {
            self.split([apex, a, middle], depth + 1, tolerance, indices);
            return self.split([b, apex, middle], depth + 1, tolerance, indices);
        }
        // Where both halves of a cell are drawn, they are turned to the grid's diagonal.
        let is_turned = depth == MAX_DEPTH && a.abs_diff(b) == SIDE + 1 && self.keeps(a + b - apex, tolerance);
        indices.extend([a, if is_turned { a + b - apex } else { b }, apex].map(|vertex| vertex as u16));
    }
}
