//! Valleys and gullies, cut by the stream power law: erosion = softness * area^m * slope.
//!
//! The step is implicit (Braun and Willett 2013, "A very efficient O(n), implicit and parallel method to solve the
//! stream power equation"), so a cell never sinks below the one it drains to, however strong the step.

use super::bedrock::Bedrock;
use super::{cell_m, drainage};
use crate::grid::Grid;
use crate::noise::smoothstep;
use glam::Vec2;
use std::f32::consts::SQRT_2;

/// Below the 0.5 of lowland rivers, as in steep channels that debris flows scour.
const AREA_EXPONENT: f32 = 0.45;
/// Streams larger than this erode no faster, or they would cut narrow slots into the glacial floors.
const MAX_CATCHMENT_CELLS: f32 = 250.0;
/// The share of an unstable slope's excess that falls in one step.
const SLIDE_RATE: f32 = 0.25;
/// Ground this low is the lake's plain, where streams end.
const PLAIN_M: f32 = 8.0;

pub struct StreamPower {
    pub steps: u32,
    /// The share of its drop that a ridge cell loses in one step.
    pub strength: f32,
    /// Uplift restores landforms broader than this, so that the coarser result survives.
    pub preserved_scale_m: f32,
    /// Rise over run beyond which rock of average softness slides, leaving flat faces and sharp crests.
    pub max_slope: f32,
}

pub fn carve(height: &mut Grid, bedrock: &Bedrock, settings: StreamPower) {
    let before = height.clone();
    let softness = bedrock.softness(height);
    for step in 0..settings.steps {
        if step % 4 == 0 {
            drainage::fill_depressions(height, PLAIN_M);
        }
        incise(height, &softness, &settings);
        let uplift = before.map(|index, was| was - height[index]).blurred(settings.preserved_scale_m / cell_m(height));
        *height = height.map(|index, now| now + uplift[index] * smoothstep(0.0, 150.0, before[index]));
    }
}

fn incise(height: &mut Grid, softness: &Grid, settings: &StreamPower) {
    let order = drainage::ascending_order(height);
    let area = drainage::accumulate_flow(height, &order, height.map(|_, _| 1.0));
    let stable_drop_m = settings.max_slope * cell_m(height);
    for index in order {
        let drop_m = drop_per_cell(height, index);
        let power = settings.strength * softness[index] * area[index].min(MAX_CATCHMENT_CELLS).powf(AREA_EXPONENT);
        let slide_m = SLIDE_RATE * (drop_m - stable_drop_m / softness[index].max(0.5).powf(0.3)).max(0.0);
        height[index] -= (drop_m * power + slide_m) / (1.0 + power);
    }
}

/// The downhill gradient's length (Rouy and Tourin 1992). The straight stencil alone lines valleys up with the rows
/// and columns, so it is mixed with the diagonal one.
fn drop_per_cell(height: &Grid, index: usize) -> f32 {
    let [x, y] = height.position(index).as_ivec2().to_array();
    let along = |dx, dy| (height[index] - height.get(x - dx, y - dy).min(height.get(x + dx, y + dy))).max(0.0);
    let straight = Vec2::new(along(1, 0), along(0, 1)).length();
    let diagonal = Vec2::new(along(1, 1), along(1, -1)).length() / SQRT_2;
    0.4 * straight + 0.6 * diagonal
}
