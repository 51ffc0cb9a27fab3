//! Bakes the shape of the land for one tile: what shading and automatic materials need to know per pixel.

use super::occlusion::find_horizons;
use super::window::Window;
use super::{BAKED_SIZE, Key, Terrain};
use crate::color::{Rgba, snorm, unorm};

/// `helpers/relief.wgsl` unpacks these.
pub struct Relief {
    /// The normal (stereographic x and z), sky visibility, and convexity over two texels.
    pub shape: Vec<Rgba>,
    /// Height within `y_range` (high and low byte), the steepest rise nearby, and convexity over twelve texels.
    pub setting: Vec<Rgba>,
    pub y_range: [f32; 2],
}

/// A central difference, or a one-sided one at the rim, where a clamped central difference would halve the slope.
#[inline]
fn rise_per_cell(before: f32, here: f32, after: f32) -> f32 {
    let (behind, ahead) = (here - before, after - here);
    let (behind, ahead) = (if behind.is_nan() { ahead } else { behind }, if ahead.is_nan() { behind } else { ahead });
    let rise = 0.5 * (behind + ahead);
    if rise.is_nan() { 0.0 } else { rise }
}

fn slopes(window: &Window, step_x: i32, step_y: i32, cell_m: f32) -> Vec<f32> {
    let mut slopes = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    for y in 0..BAKED_SIZE as i32 {
        let [before, here, after] = [-1, 0, 1].map(|side| window.run(side * step_x, y + side * step_y, BAKED_SIZE));
        let triples = before.iter().zip(here).zip(after);
        slopes.extend(triples.map(|((&before, &here), &after)| rise_per_cell(before, here, after) / cell_m));
    }
    slopes
}

/// The mean fall per metre to the ground `reach` texels away: positive on ridges, negative in hollows.
fn convexity(window: &Window, y: i32, reach: i32) -> [f32; BAKED_SIZE] {
    let here = window.run(0, y, BAKED_SIZE);
    let mut sums = [0.0; BAKED_SIZE];
    for (x_step, y_step) in [(reach, 0), (0, reach), (reach, reach), (reach, -reach)] {
        let [before, after] = [-1, 1].map(|side| window.run(side * x_step, y + side * y_step, BAKED_SIZE));
        let per_metre = 0.125 / (x_step as f32 * window.cell_m.x).hypot(y_step as f32 * window.cell_m.y);
        for x in 0..BAKED_SIZE {
            let fall = 2.0 * here[x] - before[x] - after[x];
            sums[x] += if fall.is_nan() { 0.0 } else { fall * per_metre };
        }
    }
    sums
}

pub fn bake_relief(terrain: &Terrain, tile: Key) -> Relief {
    let window = Window::for_tile(terrain, tile);
    let slopes = [slopes(&window, 1, 0, window.cell_m.x), slopes(&window, 0, 1, window.cell_m.y)];
    let horizons = find_horizons(terrain, tile, &window, &slopes);
    let (low, high) = window.heights.iter().fold((f32::MAX, 0.0), |(low, high), &height| {
        (if height < low { height } else { low }, if height > high { height } else { high })
    });
    let low = low.min(high);
    let steps_per_metre = 65535.0 / (high - low).max(f32::MIN_POSITIVE * 1e6);

    let mut shape = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    let mut setting = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    for y in 0..BAKED_SIZE {
        let (fine, broad) = (convexity(&window, y as i32, 2), convexity(&window, y as i32, 12));
        for (x, &height) in window.run(0, y as i32, BAKED_SIZE).iter().enumerate() {
            let texel = y * BAKED_SIZE + x;
            let (east, south) = (slopes[0][texel], slopes[1][texel]);
            let projection = -1.0 / (1.0 + (1.0 + east * east + south * south).sqrt());
            shape.push([
                snorm(east * projection),
                snorm(south * projection),
                unorm(horizons.sky[texel]),
                snorm(fine[x] * 2.0),
            ]);
            let [upper, lower] = (((height - low) * steps_per_metre) as u16).to_be_bytes();
            setting.push([upper, lower, unorm(horizons.steepest_rise[texel] / 2.0), snorm(broad[x] * 2.0)]);
        }
    }
    window.spread_over_rim(&mut shape);
    window.spread_over_rim(&mut setting);
    Relief { shape, setting, y_range: [low, high].map(|height| height + terrain.y_range()[0] as f32) }
}
