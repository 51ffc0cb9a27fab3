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
use crate::noise::Fractal;
use crate::random::Random;
use bedrock::Bedrock;
use rivers::Carving;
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

/// Twice the resolution, bent by a few cells so that valleys which followed the coarse grid no longer do.
fn refined(height: &Grid, random: &mut Random) -> Grid {
    let fine = height.doubled();
    let bend = Fractal::new(fine.size as i32 / 20, 2, 0.4, random);
    fine.map(|index, _| fine.sample(fine.uv(index) + 1.3 / fine.cells() * bend.vector(fine.uv(index))))
}

pub fn write(folder: &Path, seed: u32) -> crate::Result<()> {
    let random = &mut Random::new(seed);
    let plan = plan::Plan::new(random);
    let bedrock = Bedrock::new(random);

    let mut height = Grid::from_fn(65, Edge::Clamp, |uv| plan.height_m(uv));
    bedrock.roughen(&mut height, 7, 70.0, random);
    rivers::carve(&mut height, &bedrock, Carving { steps: 90, strength: 0.016, keep_m: 460.0, steepest: 1.15 });

    height = refined(&height, random);
    bedrock.roughen(&mut height, 14, 18.0, random);
    rivers::carve(&mut height, &bedrock, Carving { steps: 60, strength: 0.018, keep_m: 300.0, steepest: 1.2 });

    height = refined(&height, random);
    bedrock.roughen(&mut height, 28, 9.0, random);
    rivers::carve(&mut height, &bedrock, Carving { steps: 30, strength: 0.018, keep_m: 170.0, steepest: 1.4 });
    glaciers::scour(&mut height);

    height = refined(&height, random);
    bedrock.raise_cliffs(&mut height, 200.0, 22.0);
    bedrock.roughen(&mut height, 50, 5.0, random);
    rivers::carve(&mut height, &bedrock, Carving { steps: 16, strength: 0.024, keep_m: 70.0, steepest: 2.3 });
    sediment::wash(&mut height, 120_000, random);

    height = refined(&height, random);
    bedrock.roughen(&mut height, 110, 3.0, random);
    rivers::carve(&mut height, &bedrock, Carving { steps: 10, strength: 0.03, keep_m: 40.0, steepest: 3.0 });
    let silt_m = sediment::wash(&mut height, 120_000, random);
    bedrock.raise_cliffs(&mut height, 80.0, 10.0);
    let talus_m = sediment::shed_talus(&mut height, 3_500_000, random);
    Bedrock::shatter(&mut height, &talus_m, random);
    lake::flood(&mut height, random);
    glaciers::leave_moraines(&mut height, random);

    let splats = splats::paint(&height, &talus_m, &silt_m, random);
    export::write(folder, &height, &splats)
}
