//! Fills holes by pull-push interpolation (Gortler et al. 1996), in time linear in the samples.

use super::rows::read_all;
use crate::terrain::HeightRows;

/// Relaxation passes at each level, which smooth out the blocks that the coarser level leaves.
const SMOOTHING_PASSES: usize = 6;

/// Returns every sample, with the holes filled. At least one sample must be valid.
pub fn fill_holes(rows: &dyn HeightRows) -> Vec<f32> {
    let size = rows.size();
    let mut samples = read_all(rows);
    fill(&mut samples, size.x as usize, size.y as usize);
    samples
}

fn fill(samples: &mut [f32], width: usize, height: usize) {
    let holes: Vec<u32> = (0..samples.len() as u32).filter(|&at| samples[at as usize].is_nan()).collect();
    if holes.is_empty() || samples.len() == 1 {
        return;
    }
    let index = |x: usize, y: usize| y.min(height - 1) * width + x.min(width - 1);
    let (half_width, half_height) = (width.div_ceil(2), height.div_ceil(2));
    let mean_of_block = |at: usize| {
        let (x, y) = (at % half_width * 2, at / half_width * 2);
        let block = [index(x, y), index(x + 1, y), index(x, y + 1), index(x + 1, y + 1)].map(|at| samples[at]);
        let valid = block.iter().filter(|sample| !sample.is_nan());
        valid.clone().sum::<f32>() / valid.count() as f32
    };
    let mut coarse: Vec<f32> = (0..half_width * half_height).map(mean_of_block).collect();
    fill(&mut coarse, half_width, half_height);

    let holes = holes.iter().map(|&at| (at as usize % width, at as usize / width));
    holes.clone().for_each(|(x, y)| samples[index(x, y)] = coarse[y / 2 * half_width + x / 2]);
    for (x, y) in (0..SMOOTHING_PASSES).flat_map(|_| holes.clone()) {
        let around = [index(x.saturating_sub(1), y), index(x + 1, y), index(x, y.saturating_sub(1)), index(x, y + 1)];
        samples[index(x, y)] = around.iter().map(|&at| samples[at]).sum::<f32>() / 4.0;
    }
}
