//! A square of heights copied out of the pyramid, so that the bakers can read whole rows.

use crate::terrain::{APRON, BAKED_SIZE, TILE_CELLS, Terrain, TileKey, spacing};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Samples kept around the baked area: how far the bakers can look at the tile's own level.
pub(super) const PADDING: usize = 32;
/// The same, from a tile's own samples.
pub const NEAR_REACH: i32 = PADDING as i32 + APRON;
/// Terraces are removed if the quantisation error is above this fraction of a cell's width. Lower steps tilt the
/// normal by less than the bake can store.
const MIN_TERRACE_SLOPE: f32 = 0.01;
/// The radius of each smoothing pass that removes terraces, in the file's cells.
const TERRACE_BLUR_RADII: [usize; 5] = [8, 5, 3, 2, 1];

#[derive(Serialize, Deserialize)]
pub(super) struct HeightRegion {
    pub level: i32,
    /// The first sample's position in its level.
    #[serde(with = "crate::pod_bytes::one")]
    pub first: IVec2,
    pub side: usize,
    #[serde(with = "crate::pod_bytes::one")]
    pub cell_m: Vec2,
    /// Drawn metres above the lowest ground; NaN in holes and outside the terrain.
    #[serde(with = "crate::pod_bytes")]
    pub heights: Vec<f32>,
}

impl HeightRegion {
    /// A square of `inner` samples a side that starts at `first`, with `PADDING` around it.
    pub fn new(terrain: &Terrain, level: i32, first: IVec2, inner: usize) -> Self {
        let first = first - PADDING as i32;
        let side = inner + 2 * PADDING;
        let mut heights = vec![f32::NAN; side * side];
        for (y, row) in (0..).zip(heights.chunks_exact_mut(side)) {
            terrain.field.samples.read_row(level, first + IVec2::new(0, y), row);
        }
        let lowest = terrain.sample_range[0];
        let scale = terrain.y_scale as f32;
        heights.iter_mut().for_each(|height| *height = (*height - lowest) * scale);
        Self { level, first, side, cell_m: (terrain.cell_m * spacing(level)).as_vec2(), heights }
    }

    pub fn for_tile(terrain: &Terrain, tile: TileKey) -> Self {
        Self::new(terrain, tile.level, tile.index() * TILE_CELLS - APRON, BAKED_SIZE)
    }

    /// The first sample of the inner area.
    pub fn inner_first(&self) -> IVec2 {
        self.first + PADDING as i32
    }

    /// Finds a smooth surface within `noise_m` of the samples, by blurring with shrinking radii and clamping.
    /// A plain blur would either leave the wide terraces or round off the ridges.
    pub fn remove_terraces(&mut self, noise_m: f32) {
        if noise_m <= MIN_TERRACE_SLOPE * self.cell_m.min_element() {
            return;
        }
        let original = self.heights.clone();
        let mut scratch = original.clone();
        for radius in TERRACE_BLUR_RADII.into_iter().map(|radius| radius >> self.level).filter(|&radius| radius > 0) {
            blur(&self.heights, &mut scratch, radius);
            blur(&scratch, &mut self.heights, radius * self.side);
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

    /// `length` heights of one row. `x` and `y` are counted from the inner area's corner.
    #[inline]
    pub fn row(&self, x: i32, y: i32, length: usize) -> &[f32] {
        let start = (y + PADDING as i32) as usize * self.side + (x + PADDING as i32) as usize;
        &self.heights[start..start + length]
    }

    /// Copies a neighbour's value into each texel beside the ground's boundary, so that filtering reads valid data.
    pub fn dilate<T: Copy>(&self, texels: &mut [T]) {
        let inner = BAKED_SIZE as i32;
        let has_height =
            |at: IVec2| at.min_element() >= 0 && at.max_element() < inner && !self.row(at.x, at.y, 1)[0].is_nan();
        for y in 0..inner {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| self.row(-1, y, BAKED_SIZE + 2));
            for x in 0..BAKED_SIZE {
                let is_isolated =
                    || [above[x + 1], row[x], row[x + 2], below[x + 1]].iter().all(|height| height.is_nan());
                if !row[x + 1].is_nan() || is_isolated() {
                    continue;
                }
                let at = IVec2::new(x as i32, y);
                let beside = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| at + step);
                if let Some(from) = beside.into_iter().find(|&at| has_height(at)) {
                    texels[(y * inner) as usize + x] = texels[(from.y * inner + from.x) as usize];
                }
            }
        }
    }
}

/// A tent filter with taps `stride` apart. Where a row's end wraps round, only the padding is affected.
fn blur(from: &[f32], to: &mut [f32], stride: usize) {
    to.copy_from_slice(from);
    for ((centre, &before), &after) in to[stride..].iter_mut().zip(from).zip(&from[2 * stride..]) {
        let around = before + after;
        *centre = if around.is_nan() { *centre } else { 0.5 * *centre + 0.25 * around };
    }
}
