//! The lake's basin. A scene has one water level, so this must be the only ground below zero.

use super::{WIDTH_M, drainage};
use crate::grid::Grid;
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{FloatExt, Vec2};

/// Overlapping discs along the trough: x, z and radius in metres.
const BASIN: [[f32; 3]; 5] = [
    [3150.0, 3560.0, 260.0],
    [3050.0, 3950.0, 430.0],
    [2900.0, 4280.0, 330.0],
    [2700.0, 4640.0, 210.0],
    [3330.0, 4560.0, 170.0],
];
const DEPTH_M: f32 = 32.0;
/// Dry land keeps this far above the water, so that it does not flicker through at a distance.
const FREEBOARD_M: f32 = 1.5;

pub fn flood(height: &mut Grid, random: &mut Random) {
    let bays = Fbm::new(10, 5, 0.52, random);
    *height = height.map(|index, height_m| {
        let uv = height.uv(index);
        let inside = |&[x, z, radius]: &[f32; 3]| radius - Vec2::new(x, z).distance(uv * WIDTH_M);
        // High ground pushes the shore back, so that spurs and fans become headlands.
        let offshore_m =
            BASIN.iter().map(inside).fold(f32::MIN, f32::max) + 140.0 * bays.at(uv) + 50.0 - 4.0 * height_m.max(0.0);
        let land_m = height_m.max(FREEBOARD_M);
        if offshore_m > 0.0 {
            -3.0 * (0.03 * offshore_m).tanh() - DEPTH_M * smoothstep(15.0, 260.0, offshore_m)
        } else {
            (-0.06 * offshore_m).lerp(land_m, smoothstep(0.0, 260.0, -offshore_m)).min(land_m)
        }
    });
    keep_one_lake(height);
    drainage::fill_depressions(height, 0.0);
}

/// Lifts the ponds that are cut off from the lake's centre.
fn keep_one_lake(height: &mut Grid) {
    let centre = (Vec2::from_slice(&BASIN[1]) / WIDTH_M * height.cells()).as_ivec2();
    let mut in_lake = vec![false; height.values.len()];
    let mut pending = vec![height.index_of(centre.x, centre.y)];
    while let Some(index) = pending.pop() {
        if height[index] < 0.0 && !std::mem::replace(&mut in_lake[index], true) {
            pending.extend(
                drainage::neighbours(height, index).filter(|&(_, distance)| distance == 1.0).map(|(other, _)| other),
            );
        }
    }
    // A margin of 5 cm survives the rounding to 16 bits.
    *height = height.map(|index, height_m| if in_lake[index] { height_m.min(-0.05) } else { height_m.max(0.05) });
}
