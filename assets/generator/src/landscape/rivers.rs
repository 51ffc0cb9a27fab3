//! Valleys and gullies, cut by the stream power law: erosion = softness * area^m * slope.
//!
//! The step is implicit (Braun and Willett 2013, "A very efficient O(n), implicit and parallel method to solve the
//! stream power equation"), so a cell never sinks below the one it drains to, however strong the step.

use super::bedrock::Bedrock;
use super::{cell_m, drainage};
use crate::grid::Grid;
use crate::noise::smoothstep;

/// Below the 0.5 of lowland rivers, as in steep channels that debris flows scour.
const AREA_EXPONENT: f32 = 0.45;
/// Streams larger than this cut no faster, or they would saw slots into the glacial floors.
const LARGEST_CATCHMENT_CELLS: f32 = 250.0;
/// Ground this low is the lake's plain, where streams end.
const PLAIN_M: f32 = 8.0;

pub struct Carving {
    pub steps: u32,
    /// The share of its drop that a ridge cell loses in one step.
    pub strength: f32,
    /// Uplift restores landforms broader than this, so that the coarser result survives.
    pub keep_m: f32,
}

pub fn carve(height: &mut Grid, bedrock: &Bedrock, carving: Carving) {
    let before = height.clone();
    let softness = bedrock.softness(height);
    for step in 0..carving.steps {
        if step % 4 == 0 {
            drainage::fill_pits(height, PLAIN_M);
        }
        incise(height, &softness, carving.strength);
        let uplift = before.map(|index, was| was - height[index]).blurred(carving.keep_m / cell_m(height));
        *height = height.map(|index, now| now + uplift[index] * smoothstep(0.0, 150.0, before[index]));
    }
}

fn incise(height: &mut Grid, softness: &Grid, strength: f32) {
    let order = drainage::lowest_first(height);
    let area = drainage::catchments(height, &order);
    for index in order {
        let here = height[index];
        let steepest = drainage::neighbours(height, index)
            .map(|(other, distance)| ((here - height[other]) / distance, distance))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((drop_per_cell, distance)) = steepest.filter(|&(drop, _)| drop > 0.0) {
            let power = strength * softness[index] * area[index].min(LARGEST_CATCHMENT_CELLS).powf(AREA_EXPONENT);
            height[index] -= drop_per_cell * power / (1.0 + power / distance);
        }
    }
}
