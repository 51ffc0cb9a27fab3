//! The sample landscape: a drawn plan of ridges and valleys, eroded at four resolutions.
//!
//! Each resolution cuts landforms a few cells wide, so going from coarse to fine nests gullies inside valleys
//! (Schott et al. 2024, "Terrain amplification using multi-scale erosion"). Eroding only the finest grid would take
//! thousands of steps to move a ridge. Heights are metres above the lake until they are written.

mod bedrock;
mod drainage;
mod export;
mod lake;
mod plan;
mod rivers;
mod scene;
mod sediment;
mod splats;

use crate::grid::{Edge, Grid};
use crate::random::Random;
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

pub fn write(folder: &Path, seed: u32) -> crate::Result<()> {
    let random = &mut Random::new(seed);
    let plan = plan::Plan::new(random);
    let bedrock = bedrock::Bedrock::new(random);

    let mut height = Grid::from_fn(129, Edge::Clamp, |uv| plan.height_m(uv));
    bedrock.roughen(&mut height, 8, 50.0, random);
    rivers::carve(&mut height, &bedrock, rivers::Carving { steps: 60, strength: 0.022, keep_m: 260.0 });

    height = height.doubled();
    bedrock.roughen(&mut height, 22, 22.0, random);
    rivers::carve(&mut height, &bedrock, rivers::Carving { steps: 30, strength: 0.022, keep_m: 130.0 });

    height = height.doubled();
    bedrock.raise_cliffs(&mut height, 170.0, 30.0);
    bedrock.roughen(&mut height, 50, 11.0, random);
    rivers::carve(&mut height, &bedrock, rivers::Carving { steps: 14, strength: 0.022, keep_m: 70.0 });
    sediment::wash(&mut height, 150_000, random);

    height = height.doubled();
    bedrock.raise_cliffs(&mut height, 55.0, 8.0);
    bedrock.roughen(&mut height, 120, 4.5, random);
    rivers::carve(&mut height, &bedrock, rivers::Carving { steps: 6, strength: 0.025, keep_m: 40.0 });
    let talus_m = sediment::shed_talus(&mut height, 2_500_000, random);
    let silt_m = sediment::wash(&mut height, 250_000, random);
    lake::flood(&mut height, random);

    let splats = splats::paint(&height, &talus_m, &silt_m, random);
    export::write(folder, &height, &splats)
}
