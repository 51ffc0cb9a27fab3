//! Bakes one tile's normals, ambient occlusion, curvature and heights, for shading and automatic materials.

use super::occlusion::find_horizons;
use super::region::HeightRegion;
use crate::color::{Rgba, snorm, unorm};
use crate::terrain::BAKED_SIZE;
use serde::{Deserialize, Serialize};

/// The distances over which convexity is measured, in texels: one for crests and gullies, one for spurs and hollows.
const FINE_CONVEXITY_RADIUS: i32 = 2;
const BROAD_CONVEXITY_RADIUS: i32 = 12;
/// The largest magnitudes that a byte stores, as rise over run. `unpack_relief` in the shaders has the same values.
const MAX_CONVEXITY: f32 = 0.5;
const MAX_STEEPEST_RISE: f32 = 2.0;

/// Two RGBA textures, which `unpack_relief` reads in the shaders.
#[derive(Serialize, Deserialize)]
pub struct Relief {
    /// The normal (stereographic x and z), sky visibility, and fine convexity.
    #[serde(with = "crate::pod_bytes")]
    pub normal_plane: Vec<Rgba>,
    /// Height within `y_range` (high and low byte), the steepest rise nearby, and broad convexity.
    #[serde(with = "crate::pod_bytes")]
    pub height_plane: Vec<Rgba>,
    pub y_range: [f32; 2],
}

/// A central difference, or a one-sided one at a boundary, where a clamped central difference would halve the slope.
#[inline]
fn rise_per_cell(before: f32, here: f32, after: f32) -> f32 {
    let (behind, ahead) = (here - before, after - here);
    let (behind, ahead) = (if behind.is_nan() { ahead } else { behind }, if ahead.is_nan() { behind } else { ahead });
    let rise = 0.5 * (behind + ahead);
    if rise.is_nan() { 0.0 } else { rise }
}

fn slopes(region: &HeightRegion, step_x: i32, step_y: i32, cell_m: f32) -> Vec<f32> {
    let mut slopes = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    for y in 0..BAKED_SIZE as i32 {
        let [before, here, after] = [-1, 0, 1].map(|side| region.row(side * step_x, y + side * step_y, BAKED_SIZE));
        let triples = before.iter().zip(here).zip(after);
        slopes.extend(triples.map(|((&before, &here), &after)| rise_per_cell(before, here, after) / cell_m));
    }
    slopes
}

/// The mean fall per metre to the ground `radius` texels away: positive on ridges, negative in hollows.
fn convexity(region: &HeightRegion, y: i32, radius: i32) -> [f32; BAKED_SIZE] {
    let here = region.row(0, y, BAKED_SIZE);
    let mut sums = [0.0; BAKED_SIZE];
    for (x_step, y_step) in [(radius, 0), (0, radius), (radius, radius), (radius, -radius)] {
        let [before, after] = [-1, 1].map(|side| region.row(side * x_step, y + side * y_step, BAKED_SIZE));
        // The mean is over eight neighbours.
        let per_metre = 0.125 / (x_step as f32 * region.cell_m.x).hypot(y_step as f32 * region.cell_m.y);
        for x in 0..BAKED_SIZE {
            let fall = 2.0 * here[x] - before[x] - after[x];
            sums[x] += if fall.is_nan() { 0.0 } else { fall * per_metre };
        }
    }
    sums
}

/// The regions' heights are measured from `lowest_y`.
pub(super) fn bake_relief(region: &HeightRegion, cascades: &[HeightRegion], lowest_y: f32) -> Relief {
    let slopes = [slopes(region, 1, 0, region.cell_m.x), slopes(region, 0, 1, region.cell_m.y)];
    let horizons = find_horizons(region, cascades, &slopes);
    let (low, high) = region.heights.iter().fold((f32::MAX, 0.0), |(low, high), &height| {
        (if height < low { height } else { low }, if height > high { height } else { high })
    });
    let low = low.min(high);
    let steps_per_metre = 65535.0 / (high - low).max(f32::MIN_POSITIVE * 1e6);

    let mut normal_plane = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    let mut height_plane = Vec::with_capacity(BAKED_SIZE * BAKED_SIZE);
    for y in 0..BAKED_SIZE {
        let fine = convexity(region, y as i32, FINE_CONVEXITY_RADIUS);
        let broad = convexity(region, y as i32, BROAD_CONVEXITY_RADIUS);
        for (x, &height) in region.row(0, y as i32, BAKED_SIZE).iter().enumerate() {
            let texel = y * BAKED_SIZE + x;
            let (east, south) = (slopes[0][texel], slopes[1][texel]);
            let projection = -1.0 / (1.0 + (1.0 + east * east + south * south).sqrt());
            normal_plane.push([
                snorm(east * projection),
                snorm(south * projection),
                unorm(horizons.sky[texel]),
                snorm(fine[x] / MAX_CONVEXITY),
            ]);
            let [upper, lower] = (((height - low) * steps_per_metre) as u16).to_be_bytes();
            height_plane.push([
                upper,
                lower,
                unorm(horizons.steepest_rise[texel] / MAX_STEEPEST_RISE),
                snorm(broad[x] / MAX_CONVEXITY),
            ]);
        }
    }
    region.dilate(&mut normal_plane);
    region.dilate(&mut height_plane);
    Relief { normal_plane, height_plane, y_range: [low, high].map(|height| height + lowest_y) }
}
