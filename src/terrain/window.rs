//! A square of heights copied out of the pyramid, for the bakers to sweep row by row.

use super::{APRON, BAKED_SIZE, Key, TILE_CELLS, Terrain, spacing};
use glam::{IVec2, Vec2};

/// Samples kept around the baked area: how far the bakers can look at the tile's own level.
pub(super) const MARGIN: usize = 32;

pub(super) struct Window {
    pub level: i32,
    /// The first sample's place in its level.
    pub first: IVec2,
    pub side: usize,
    pub cell_m: Vec2,
    /// Drawn metres above the lowest ground; NaN in holes and outside the terrain.
    pub heights: Vec<f32>,
}

impl Window {
    /// `inner` samples from `first`, and the margin all round.
    pub fn new(terrain: &Terrain, level: i32, first: IVec2, inner: usize) -> Self {
        let (first, side) = (first - MARGIN as i32, inner + 2 * MARGIN);
        let mut heights = vec![f32::NAN; side * side];
        for (y, row) in (0..).zip(heights.chunks_exact_mut(side)) {
            terrain.field.samples.read_row(level, first + IVec2::new(0, y), row);
        }
        let (lowest, scale) = (terrain.sample_range[0], terrain.y_scale as f32);
        heights.iter_mut().for_each(|height| *height = (*height - lowest) * scale);
        Self { level, first, side, cell_m: (terrain.cell_m * spacing(level)).as_vec2(), heights }
    }

    /// The heights that light a tile: the file's, without the terraces of its rounding.
    pub fn for_tile(terrain: &Terrain, tile: Key) -> Self {
        let mut window = Self::new(terrain, tile.level, tile.index() * TILE_CELLS - APRON, BAKED_SIZE);
        let noise_m = terrain.sample_noise * terrain.y_scale as f32;
        // Steps under a hundredth of a cell tilt the normal by less than the bake can store.
        if noise_m > 0.01 * window.cell_m.min_element() {
            window.remove_terraces(noise_m);
        }
        window
    }

    /// Finds a smooth surface within `noise_m` of the samples, by relaxing at ever shorter reaches and clamping.
    /// A plain blur would either leave the wide terraces or round off the ridges.
    fn remove_terraces(&mut self, noise_m: f32) {
        let original = self.heights.clone();
        let mut scratch = original.clone();
        for reach in [8, 5, 3, 2, 1].into_iter().map(|reach| reach >> self.level).filter(|&reach| reach > 0) {
            blur(&self.heights, &mut scratch, reach);
            blur(&scratch, &mut self.heights, reach * self.side);
            for (height, &given) in self.heights.iter_mut().zip(&original) {
                let change = *height - given;
                let change = if change > noise_m { noise_m } else { change };
                *height = given + if change < -noise_m { -noise_m } else { change };
            }
        }
        if self.level == 0 {
            // The clamp leaves faint creases of its own.
            blur(&self.heights, &mut scratch, 1);
            blur(&scratch, &mut self.heights, self.side);
        }
    }

    /// A run of `length` heights, `x` and `y` being counted from the inner area's corner.
    #[inline]
    pub fn run(&self, x: i32, y: i32, length: usize) -> &[f32] {
        let start = (y + MARGIN as i32) as usize * self.side + (x + MARGIN as i32) as usize;
        &self.heights[start..start + length]
    }

    /// Gives texels without a height a neighbour's value, so that filtering at the rim reads nothing false.
    pub fn spread_over_rim<T: Copy>(&self, texels: &mut [T]) {
        let inner = BAKED_SIZE as i32;
        let is_known =
            |at: IVec2| at.min_element() >= 0 && at.max_element() < inner && !self.run(at.x, at.y, 1)[0].is_nan();
        for y in 0..inner {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| self.run(-1, y, BAKED_SIZE + 2));
            for x in 0..BAKED_SIZE {
                let lone = || [above[x + 1], row[x], row[x + 2], below[x + 1]].iter().all(|height| height.is_nan());
                if !row[x + 1].is_nan() || lone() {
                    continue;
                }
                let at = IVec2::new(x as i32, y);
                let beside = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| at + step);
                if let Some(from) = beside.into_iter().find(|&at| is_known(at)) {
                    texels[(y * inner) as usize + x] = texels[(from.y * inner + from.x) as usize];
                }
            }
        }
    }
}

/// A tent filter with taps `stride` apart. Where a row's end wraps round, only the margin is affected.
fn blur(from: &[f32], to: &mut [f32], stride: usize) {
    to.copy_from_slice(from);
    for ((centre, &before), &after) in to[stride..].iter_mut().zip(from).zip(&from[2 * stride..]) {
        let around = before + after;
        *centre = if around.is_nan() { *centre } else { 0.5 * *centre + 0.25 * around };
    }
}
