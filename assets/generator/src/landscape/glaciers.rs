//! Glacial troughs: where the snow of many summits gathers, the river's V is widened to a parabola (Svensson 1959,
//! "Is the cross-section of a glacial valley a parabola?"). Neighbouring troughs meet in arêtes.

use super::{cell_m, drainage, slopes};
use crate::grid::Grid;
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{FloatExt, Vec2};

/// The snowfield that it takes to feed a glacier.
const MIN_SNOWFIELD_KM2: f32 = 0.12;
/// How far a trough's wall has risen at one half-width from its axis.
const WALL_M: f32 = 70.0;
/// The rest of the old relief survives as knolls on the floor.
const SCOURED_SHARE: f32 = 0.8;

pub fn scour(height: &mut Grid) {
    drainage::fill_depressions(height, 0.0);
    let cell_m = cell_m(height);
    let snow_km2 = height.map(|_, height_m| smoothstep(400.0, 800.0, height_m) * (cell_m / 1000.0).powi(2));
    let snowfield_km2 = drainage::accumulate_flow(height, &drainage::ascending_order(height), snow_km2);
    let mut trough = height.clone();
    for axis in (0..height.values.len()).filter(|&index| snowfield_km2[index] > MIN_SNOWFIELD_KM2) {
        let half_width_m = (210.0 * snowfield_km2[axis].powf(0.3)).min(260.0);
        let radius = (3.0 * half_width_m / cell_m) as i32;
        let [x, y] = height.position(axis).as_ivec2().to_array();
        for (dx, dy) in (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy))) {
            let across = Vec2::new(dx as f32, dy as f32) * cell_m / half_width_m;
            let index = height.index_of(x + dx, y + dy);
            trough[index] = trough[index].min(height[axis] + WALL_M * across.length_squared());
        }
    }
    *height = height.map(|index, height_m| height_m.lerp(trough[index], SCOURED_SHARE));
}

/// Scatters low mounds over the dry valley floors, which filling their hollows has left perfectly level.
pub fn add_moraines(height: &mut Grid, random: &mut Random) {
    let mounds = Fbm::stretched([26, 18], 5, 0.45, random);
    let slope = slopes(height).blurred(6.0);
    let inland = height.map(|_, height_m| smoothstep(0.0, 1.2, height_m)).blurred(5.0);
    *height = height.map(|index, height_m| {
        let mask =
            smoothstep(0.2, 0.02, slope[index]) * smoothstep(0.5, 1.0, inland[index]) * smoothstep(0.0, 1.0, height_m);
        // Softplus: mounds rise from the plain, and nothing is dug below the lake.
        height_m + mask * 2.5 * (4.0 * mounds.at(height.uv(index))).exp().ln_1p()
    });
}
