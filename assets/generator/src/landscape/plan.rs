//! Where the main ridges and glacial troughs run.
//!
//! They are drawn as lines with heights, after Hnaidi et al. 2010, "Feature based terrain generation using diffusion
//! equation". Noise alone cannot guarantee a lake in front of a horseshoe of peaks that hides the map's edge.

use super::WIDTH_M;
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{FloatExt, Vec2, Vec4, Vec4Swizzles};

/// Metres: x, z, height above the lake, and half the width of the flat ground.
type Line = &'static [[i16; 4]];

#[rustfmt::skip]
const VALLEYS: &[Line] = &[
    // The trunk, from the south edge through the lake to the north-west cirque.
    &[[1500, 6500, 16, 220], [2300, 5400, 9, 240], [2900, 4500, 4, 380], [3100, 3700, 4, 380], [3000, 3150, 25, 200],
      [2650, 2550, 170, 70], [2400, 2200, 400, 60], [2100, 1850, 500, 150]],
    &[[3150, 3500, 6, 200], [3750, 2950, 110, 90], [4100, 2400, 330, 50], [4350, 1900, 540, 150]],
    &[[2700, 4250, 6, 120], [2050, 3900, 200, 50], [1450, 3400, 370, 140]],
    &[[3000, 4700, 6, 180], [4000, 4900, 60, 150], [5000, 4900, 150, 120], [6500, 4400, 240, 100]],
    &[[2400, -200, 520, 50], [2250, 450, 640, 60]],
    &[[4300, -400, 480, 50], [4050, 450, 640, 60]],
    &[[-300, 1800, 420, 50], [550, 1900, 560, 60]],
    &[[6600, 2000, 390, 50], [5900, 2050, 540, 60]],
    // Valleys beyond the edges, so that the outer flanks fall away.
    &[[1500, 6500, 16, 100], [-300, 5700, 120, 50], [-700, 3500, 330, 0], [-200, 1700, 420, 50], [300, -200, 450, 50],
      [2500, -200, 520, 50], [4500, -400, 480, 50], [6400, 200, 420, 50], [6700, 2600, 380, 0], [6500, 4400, 240, 0]],
];

#[rustfmt::skip]
const RIDGES: &[Line] = &[
    // The horseshoe, from west to east.
    &[[1650, 4850, 330, 0], [950, 4550, 720, 0], [600, 3800, 780, 0], [650, 2900, 1080, 0], [1150, 2250, 900, 0],
      [1400, 1300, 1290, 0], [2250, 1000, 1000, 0], [2780, 1300, 1270, 0], [3200, 1450, 1430, 0],
      [3900, 1050, 1040, 0], [4800, 1100, 1330, 0], [5300, 1950, 960, 0], [5200, 2850, 1150, 0], [4850, 3600, 690, 0],
      [4200, 4000, 360, 0]],
    &[[3200, 1450, 1430, 0], [3300, 1950, 980, 0], [3250, 2450, 520, 0]],
    &[[1150, 2250, 900, 0], [1750, 2750, 860, 0], [2250, 3200, 420, 0]],
    &[[5200, 2850, 1150, 0], [4700, 2950, 760, 0], [4250, 3200, 400, 0]],
    &[[1400, 1300, 1290, 0], [900, 800, 900, 0], [700, 350, 640, 0]],
    &[[3200, 1450, 1430, 0], [3150, 850, 1080, 0], [3350, 350, 780, 0]],
    &[[4800, 1100, 1330, 0], [5350, 750, 950, 0], [5700, 450, 640, 0]],
    &[[5200, 2850, 1150, 0], [5750, 3250, 780, 0], [6000, 3650, 520, 0]],
    &[[3200, 5800, 260, 0], [4300, 5900, 620, 0], [5000, 6000, 560, 0], [5800, 5800, 780, 0]],
];

pub struct Plan {
    valleys: Vec<Vec4>,
    ridges: Vec<Vec4>,
    meander: Fbm,
    shoulders: Fbm,
}

impl Plan {
    pub fn new(random: &mut Random) -> Self {
        Self {
            valleys: points_along(VALLEYS),
            ridges: points_along(RIDGES),
            meander: Fbm::new(6, 3, 0.65, random),
            shoulders: Fbm::new(4, 2, 0.5, random),
        }
    }

    pub fn height_m(&self, uv: Vec2) -> f32 {
        let position = uv * WIDTH_M + 150.0 * self.meander.vector(uv);
        let (to_valley_m, floor_m) = distance_and_height(&self.valleys, position);
        let (to_ridge_m, crest_m) = distance_and_height(&self.ridges, position);
        let climb = to_valley_m / (to_valley_m + to_ridge_m);
        // Ice leaves a parabolic trough, and in places a steep wall with a bench of pasture above it.
        let trough = 0.3 * climb + 0.7 * climb.powf(1.7);
        let benched = 0.15 * climb + 0.17 * smoothstep(0.08, 0.4, climb) + 0.68 * climb.powf(2.3);
        floor_m.lerp(crest_m, trough.lerp(benched, smoothstep(-0.3, 0.3, self.shoulders.at(uv))))
    }
}

fn points_along(lines: &[Line]) -> Vec<Vec4> {
    const SPACING_M: f32 = 25.0;
    let between = |ends: &[[i16; 4]]| {
        let [from, to] = [ends[0], ends[1]].map(|end| Vec4::from_array(end.map(f32::from)));
        let count = (from.xy().distance(to.xy()) / SPACING_M) as u32;
        (0..=count).map(move |step| from.lerp(to, step as f32 / count as f32))
    };
    lines.iter().flat_map(|line| line.windows(2)).flat_map(between).collect()
}

/// The distance to the nearest point's flat ground, and the points' height by inverse distance (Shepard 1968).
fn distance_and_height(points: &[Vec4], position: Vec2) -> (f32, f32) {
    let mut nearest_m = f32::MAX;
    let mut weighted_m = 0.0;
    let mut total = 0.0;
    for point in points {
        let distance_m = point.xy().distance(position);
        // The offset keeps the weight finite on the line itself.
        let weight = (distance_m + 20.0).powi(-5);
        nearest_m = nearest_m.min(distance_m - point.w);
        weighted_m += weight * point.z;
        total += weight;
    }
    (nearest_m.max(0.0), weighted_m / total)
}
