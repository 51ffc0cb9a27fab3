//! Builds the pyramid of a raster of measured values, with the same levels as a map's.
//!
//! A coarser sample is missing exactly where the finer sample under it is, so holes keep their share of the area.

use super::tiles::{Tile, cut_level, level_size, top_level};
use glam::IVec2;

/// Leaves out missing neighbours in pairs, so that a gradient keeps its value beside a hole.
fn tent([before, centre, after]: [f32; 3]) -> f32 {
    let around = 0.5 * before + 0.5 * after;
    if around.is_nan() { centre } else { 0.5 * centre + 0.5 * around }
}

/// Emits every tile, finest level first. A missing value is NaN.
pub fn build_value_tiles(size: IVec2, mut values: Vec<f32>, mut emit: impl FnMut(Tile<f32>)) {
    let taps = |at: i32, count: i32| {
        let at = (2 * at).min(count - 1) as usize;
        if at == 0 || at == count as usize - 1 { [at; 3] } else { [at - 1, at, at + 1] }
    };
    for level in 0..=top_level(size) {
        let (from, to) = (level_size(size, level), level_size(size, level + 1));
        let row = |y: usize| &values[y * from.x as usize..][..from.x as usize];
        let read = |first: IVec2, out: &mut [f32]| {
            out.copy_from_slice(&row(first.y as usize)[first.x as usize..][..out.len()])
        };
        cut_level(level, from, read).for_each(&mut emit);

        let mut halved = Vec::with_capacity(to.x as usize * to.y as usize);
        for y in 0..to.y {
            let rows = taps(y, from.y).map(row);
            let merged: Vec<f32> = (0..from.x as usize).map(|x| tent(rows.map(|row| row[x]))).collect();
            halved.extend((0..to.x).map(|x| tent(taps(x, from.x).map(|x| merged[x]))));
        }
        values = halved;
    }
}
