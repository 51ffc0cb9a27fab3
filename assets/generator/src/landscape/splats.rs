//! Which material covers each sample, read from the eroded ground and what was left on it.

use super::{cell_m, drainage, slopes};
use crate::grid::Grid;
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;

pub const LAYERS: [&str; 6] = ["grass", "rock", "scree", "dirt", "sand", "snow"];
const GRASS: usize = 0;
const ROCK: usize = 1;
const SCREE: usize = 2;
const DIRT: usize = 3;
const SAND: usize = 4;
const SNOW: usize = 5;

/// One weight for each of `LAYERS`, summing to 255.
pub type Weights = [u8; 6];

pub fn paint(height: &Grid, talus_m: &Grid, silt_m: &Grid, random: &mut Random) -> Vec<Weights> {
    let slope = slopes(height);
    let order = drainage::ascending_order(height);
    let catchment = drainage::accumulate_flow(height, &order, height.map(|_, _| 1.0));
    let rockfall = slope.map(|index, slope| smoothstep(1.0, 1.5, slope) * smoothstep(0.0, 700.0, height[index]));
    let rockfall = drainage::accumulate_flow(height, &order, rockfall);
    let (rib_m, spur_m) = (height.high_pass(2.5), height.high_pass(12.0));
    let talus_m = talus_m.blurred(1.0);
    let regions = Fbm::new(7, 3, 0.6, random);
    let patches = Fbm::new(40, 4, 0.7, random);
    let weights_at = |index: usize| {
        let uv = height.uv(index);
        let height_m = height[index];
        let slope = slope[index];
        let patch = patches.at(uv);
        let northness = (height.gradient(index).y / cell_m(height)).clamp(-1.0, 1.0);
        let climate_m = height_m + 130.0 * regions.at(uv) + 70.0 * patch + 70.0 * northness.max(0.0);
        let barren = smoothstep(450.0, 950.0, climate_m);
        let stream = catchment[index].log10();

        let mut weights = [0.0; 6];
        weights[GRASS] = 1.0;
        let mut cover = |layer: usize, opacity: f32| {
            weights = weights.map(|weight| weight * (1.0 - opacity));
            weights[layer] += opacity;
        };
        let stripped = smoothstep(0.5, 2.0, -silt_m[index] + 1.5 * patch) * smoothstep(0.45, 0.7, slope);
        cover(DIRT, 0.7 * stripped.max(smoothstep(3.1, 3.9, stream + patch) * smoothstep(0.01, 0.08, slope)));
        cover(SCREE, smoothstep(0.6, 0.9, barren - 0.01 * spur_m[index]));
        cover(SCREE, smoothstep(3.6, 4.2, stream + 1.5 * barren + patch) * smoothstep(0.06, 0.2, slope));
        let steepness = slope + 0.48 * barren + 0.06 * rib_m[index] + 0.12 * patch;
        cover(ROCK, smoothstep(1.08, 1.24, steepness));
        // Grass covers the talus, except where the cliffs above still drop stones on it.
        let fed = (1.0 + rockfall[index]).log10() + 1.3 * barren + 0.5 * patch;
        let heaped = smoothstep(0.2, 3.0, talus_m[index]);
        cover(
            SCREE,
            smoothstep(0.75, 1.05, fed * heaped * smoothstep(0.15, 0.55, slope)) * smoothstep(0.95, 0.75, slope),
        );
        cover(SAND, smoothstep(0.3, -0.1, height_m - 1.6 * patch.clamp(-0.1, 0.4)));
        // Summer snow lasts in hollows and on slopes that face north.
        let snow_altitude_m = climate_m + 30.0 * northness - 14.0 * spur_m[index].clamp(-14.0, 10.0);
        cover(
            SNOW,
            smoothstep(910.0, 960.0, snow_altitude_m)
                * smoothstep(1.2, 1.0, slope + 0.1 * rib_m[index] - 0.45 * smoothstep(950.0, 1400.0, height_m)),
        );
        quantise(weights)
    };
    (0..height.values.len()).map(weights_at).collect()
}

/// Rounds the running total, so that the sum is exact. Fifteenths are fine enough, and compress better.
fn quantise(weights: [f32; 6]) -> Weights {
    let (mut total, mut previous_total) = (0.0, 0);
    weights.map(|weight| {
        total += weight;
        let rounded_total = (total * 15.0).round() as u8 * 17;
        rounded_total - std::mem::replace(&mut previous_total, rounded_total)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_sum_to_255() {
        assert_eq!(quantise([1.0 / 6.0; 6]).map(u32::from).iter().sum::<u32>(), 255);
    }
}
