//! The rock that erosion works on: tilted beds of unequal hardness, broken into crags where the ground is steep.

use super::{WIDTH_M, cell_m, slopes};
use crate::facets::Facets;
use crate::grid::Grid;
use crate::noise::{self, Fbm, smoothstep};
use crate::random::Random;
use glam::Vec2;

/// The beds' rise per metre east and south. Level beds would look like contour lines.
const DIP: Vec2 = Vec2::new(0.2, 0.12);

pub struct Bedrock {
    folds: Fbm,
    outcrops: Fbm,
    patches: Fbm,
    seed: u32,
}

impl Bedrock {
    pub fn new(random: &mut Random) -> Self {
        Self {
            folds: Fbm::new(5, 5, 0.45, random),
            outcrops: Fbm::new(7, 2, 0.6, random),
            patches: Fbm::new(12, 5, 0.85, random),
            seed: random.bits() >> 9,
        }
    }

    /// How readily each cell erodes, around 1. The variation also bends streams off the grid's eight directions.
    pub fn softness(&self, height: &Grid) -> Grid {
        let bare = rock_exposure(height);
        height.map(|index, _| (0.9 * self.patches.at(height.uv(index))).exp() * (0.5 + 0.5 * bare[index]))
    }

    /// Adds ribs and knolls, with `cells` noise cells across the map, for the next round of erosion to shape.
    pub fn roughen(&self, height: &mut Grid, cells: i32, amplitude_m: f32, random: &mut Random) {
        let crags = Fbm::new(cells, 2, 0.5, random);
        let warp = Fbm::new(cells, 2, 0.5, random);
        let bare = rock_exposure(height);
        *height = height.map(|index, height_m| {
            let uv = height.uv(index);
            let warped = uv + 0.35 / cells as f32 * warp.vector(uv);
            let knolls = 0.45 * smoothstep(0.0, 100.0, height_m) + 0.08;
            height_m + amplitude_m * (1.5 * bare[index] * crags.ridged(warped) + knolls * warp.at(warped))
        });
    }

    /// Breaks bare rock into the angular blocks that frost leaves and running water would round off.
    pub fn shatter(height: &mut Grid, talus_m: &Grid, random: &mut Random) {
        let joints =
            [(60, 10.0), (130, 8.0), (290, 5.0)].map(|(cells, relief_m)| (Facets::new([cells; 2], random), relief_m));
        let slope = slopes(height).blurred(1.5);
        let cover_m = talus_m.blurred(2.0);
        *height = height.map(|index, height_m| {
            // Turned, so that the joints do not follow the grid.
            let uv = Vec2::from_angle(0.5).rotate(height.uv(index));
            let blocks_m: f32 = joints.iter().map(|(facets, relief_m)| relief_m * facets.at(uv).height).sum();
            let bare = smoothstep(0.6, 1.15, slope[index] + height_m / 4000.0);
            height_m
                + (0.11 * smoothstep(0.0, 0.3, slope[index]) + bare) * smoothstep(3.0, 0.3, cover_m[index]) * blocks_m
        });
    }

    /// Steepens hard beds into cliff bands and flattens soft ones into ledges.
    pub fn add_strata(&self, height: &mut Grid, bed_m: f32, amplitude_m: f32) {
        const BEDS: i32 = 64;
        let slope = slopes(&height.blurred(2.0));
        *height = height.map(|index, height_m| {
            let uv = height.uv(index);
            let depth_m = height_m - DIP.dot(uv * WIDTH_M) + 70.0 * self.folds.at(uv);
            let bed = noise::gradient(Vec2::new(depth_m / bed_m / BEDS as f32, uv.x + uv.y), [BEDS, 3], self.seed);
            let exposure = smoothstep(-0.35, 0.3, self.outcrops.at(uv)) * smoothstep(0.45, 0.9, slope[index]);
            height_m + amplitude_m * exposure * (3.0 * bed).tanh()
        });
    }
}

/// 0 under the soil of low, gentle ground and 1 on high, steep rock.
fn rock_exposure(height: &Grid) -> Grid {
    let slope = slopes(height).blurred(40.0 / cell_m(height));
    slope.map(|index, slope| smoothstep(0.45, 1.25, slope + height[index] / 2500.0))
}
