//! The sample landscape: a drawn plan of ridges and valleys, eroded at five resolutions.
//!
//! Each resolution cuts landforms a few cells wide, so going from coarse to fine nests gullies inside valleys
//! (Schott et al. 2024, "Terrain amplification using multi-scale erosion"). Eroding only the finest grid would take
//! thousands of steps to move a ridge. Heights are metres above the lake until they are written.

mod bedrock;
mod drainage;
mod export;
mod glaciers;
mod lake;
mod plan;
mod rivers;
mod scene;
mod sediment;
mod splats;

use crate::grid::{Edge, Grid};
use crate::noise::Fbm;
use crate::random::Random;
use bedrock::Bedrock;
use rivers::StreamPower;
use std::path::Path;

const WIDTH_M: f32 = 6144.0;
const LAKE_LEVEL_M: f32 = 1600.0;

fn cell_m(grid: &Grid) -> f32 {
    WIDTH_M / grid.cells()
}

/// Rise over run.
fn slopes(height: &Grid) -> Grid {
    height.map(|index, _| height.gradient(index).length() / cell_m(height))
}

/// Twice the resolution, with a domain warp of a few cells, so that valleys do not follow the coarse grid.
fn refined(height: &Grid, random: &mut Random) -> Grid {
    let fine = height.upsampled();
    let warp = Fbm::new(fine.size as i32 / 20, 2, 0.4, random);
    fine.map(|index, _| fine.sample(fine.uv(index) + 1.3 / fine.cells() * warp.vector(fine.uv(index))))
}

pub fn write(folder: &Path, seed: u32) -> crate::Result<()> {
    let random = &mut Random::new(seed);
    let plan = plan::Plan::new(random);
    let bedrock = Bedrock::new(random);

    let mut height = Grid::from_fn(65, Edge::Clamp, |uv| plan.height_m(uv));
    bedrock.roughen(&mut height, 7, 70.0, random);
    rivers::carve(
        &mut height,
        &bedrock,
        StreamPower { steps: 90, strength: 0.016, preserved_scale_m: 460.0, max_slope: 1.15 },
    );

    height = refined(&height, random);
    bedrock.roughen(&mut height, 14, 18.0, random);
    rivers::carve(
        &mut height,
        &bedrock,
        StreamPower { steps: 60, strength: 0.018, preserved_scale_m: 300.0, max_slope: 1.2 },
    );

    height = refined(&height, random);
    bedrock.roughen(&mut height, 28, 9.0, random);
    rivers::carve(
        &mut height,
        &bedrock,
        StreamPower { steps: 30, strength: 0.018, preserved_scale_m: 170.0, max_slope: 1.4 },
    );
    glaciers::scour(&mut height);

    height = refined(&height, random);
    bedrock.add_strata(&mut height, 200.0, 22.0);
    bedrock.roughen(&mut height, 50, 5.0, random);
    rivers::carve(
        &mut height,
        &bedrock,
        StreamPower { steps: 16, strength: 0.024, preserved_scale_m: 70.0, max_slope: 2.3 },
    );
    sediment::erode_hydraulically(&mut height, 120_000, random);

    height = refined(&height, random);
    bedrock.roughen(&mut height, 110, 3.0, random);
    rivers::carve(
        &mut height,
        &bedrock,
        StreamPower { steps: 10, strength: 0.03, preserved_scale_m: 40.0, max_slope: 3.0 },
    );
    let silt_m = sediment::erode_hydraulically(&mut height, 120_000, random);
    bedrock.add_strata(&mut height, 80.0, 10.0);
    let talus_m = sediment::erode_thermally(&mut height, 3_500_000, random);
    Bedrock::shatter(&mut height, &talus_m, random);
    lake::flood(&mut height, random);
    glaciers::add_moraines(&mut height, random);

    let splats = splats::paint(&height, &talus_m, &silt_m, random);
    export::write(folder, &height, &splats)
}
