//! Maps (splats, colour, normals), of any size.

use super::key::{APRON, BAKED_SIZE, TILE_CELLS, TileKey, spacing};
use super::tiles::{Pyramid, Tile, cut_level, level_size, top_level};
use crate::color::{ColorSpace, Rgba, linear_from_srgb, mix_texels, srgb_from_linear};
use glam::{DVec2, IVec2};

pub type Map = Pyramid<Rgba>;

pub(super) fn tent([before, centre, after]: [Rgba; 3], space: ColorSpace) -> Rgba {
    // Colours are premultiplied as they are stored, so those that are not opaque must be averaged in that form too.
    if space == ColorSpace::Linear || before[3] & centre[3] & after[3] != 255 {
        let sum =
            |channel: usize| u16::from(before[channel]) + 2 * u16::from(centre[channel]) + u16::from(after[channel]);
        return std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
    }
    let linear = |[red, green, blue, _]: Rgba| linear_from_srgb([red, green, blue]);
    let [red, green, blue] = srgb_from_linear(0.5 * linear(centre) + 0.25 * (linear(before) + linear(after)));
    [red, green, blue, centre[3]]
}

/// The three of a level's `count` rows or columns that one of the next level is filtered from.
pub(super) fn taps(at: i32, count: i32) -> [usize; 3] {
    let at = (2 * at).min(count - 1) as usize;
    if at == 0 || at == count as usize - 1 { [at; 3] } else { [at - 1, at, at + 1] }
}

/// Emits every tile of a map, finest level first.
pub fn build_map_tiles(size: IVec2, mut texels: Vec<Rgba>, space: ColorSpace, mut emit: impl FnMut(Tile<Rgba>)) {
    for level in 0..=top_level(size) {
        let (from, to) = (level_size(size, level), level_size(size, level + 1));
        let row = |y: usize| &texels[y * from.x as usize..][..from.x as usize];
        let read = |first: IVec2, out: &mut [Rgba]| {
            out.copy_from_slice(&row(first.y as usize)[first.x as usize..][..out.len()])
        };
        cut_level(level, from, read).for_each(&mut emit);

        let mut halved = Vec::with_capacity(to.x as usize * to.y as usize);
        for y in 0..to.y {
            let rows = taps(y, from.y).map(row);
            let merged: Vec<Rgba> = (0..from.x as usize).map(|x| tent(rows.map(|row| row[x]), space)).collect();
            halved.extend((0..to.x).map(|x| tent(taps(x, from.x).map(|x| merged[x]), space)));
        }
        texels = halved;
    }
}

impl Map {
    /// Resamples a map that spans the terrain onto a baked tile's texels.
    pub fn resample(&self, cells: IVec2, tile: TileKey) -> Vec<Rgba> {
        let step = (self.size - 1).as_dvec2() / cells.as_dvec2() * spacing(tile.level);
        let level = ((step.min_element().log2() + 0.5).floor() as i32).clamp(0, self.top_level());
        let step = step / spacing(level);
        let last = self.level_size(level) - 1;
        let tap = |texel: usize| {
            let at = (tile.index() * TILE_CELLS + (texel as i32 - APRON)).as_dvec2() * step;
            let at = at.clamp(DVec2::ZERO, last.as_dvec2());
            (at.as_ivec2(), (at.fract() * 256.0).round().as_uvec2())
        };
        let taps: Vec<_> = (0..BAKED_SIZE).map(tap).collect();
        let first_x = taps[0].0.x;
        let width = (taps[BAKED_SIZE - 1].0.x - first_x + 2) as usize;

        let (mut upper, mut lower) = (vec![[0; 4]; width], vec![[0; 4]; width]);
        let mut texels = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
        for (row, weight) in &taps {
            self.read_row(level, IVec2::new(first_x, row.y), &mut upper);
            if weight.y > 0 {
                self.read_row(level, IVec2::new(first_x, row.y + 1), &mut lower);
                upper.iter_mut().zip(&lower).for_each(|(upper, &lower)| *upper = mix_texels(*upper, lower, weight.y));
            }
            texels.extend(taps.iter().map(|(column, weight)| {
                let x = (column.x - first_x) as usize;
                mix_texels(upper[x], upper[x + 1], weight.x)
            }));
        }
        texels
    }
}
