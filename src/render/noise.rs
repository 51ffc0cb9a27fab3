//! One small tiling texture of noise: three fractal channels, and a smooth one for the no-tile lookup.

use super::gpu::{Gpu, Texture, TextureShape};
use crate::color::unorm;
use crate::random::Random;
use glam::Vec4;

const SIZE: usize = 256;

/// Doubles a tiling grid by corner cutting (Chaikin 1974), which tends to a smooth surface.
fn double(grid: &[Vec4], side: usize) -> Vec<Vec4> {
    let taps = |at: usize| [at / 2, (at / 2 + if at.is_multiple_of(2) { side - 1 } else { 1 }) % side];
    let texel = |at: usize| {
        let (columns, rows) = (taps(at % (2 * side)), taps(at / (2 * side)));
        let [near, far] = rows.map(|row| grid[row * side + columns[0]].lerp(grid[row * side + columns[1]], 0.25));
        near.lerp(far, 0.25)
    };
    (0..4 * side * side).map(texel).collect()
}

pub fn upload(gpu: &Gpu) -> Texture {
    let (mut side, mut random) = (4, Random(0));
    let mut grid = vec![Vec4::splat(0.5); side * side];
    while side < SIZE {
        (grid, side) = (double(&grid, side), side * 2);
        let fractal = 0.42 * (8.0 / side as f32).powf(0.36) * if side == SIZE { 0.45 } else { 1.0 };
        let amplitudes = Vec4::new(fractal, fractal, fractal, f32::from(side == 64));
        for texel in &mut grid {
            *texel += Vec4::from([(); 4].map(|()| random.centred())) * amplitudes;
        }
    }
    let shape = TextureShape::sampled([SIZE as u32; 2], wgpu::TextureFormat::Rgba8Unorm);
    let texture = gpu.texture("noise", TextureShape { levels: SIZE.ilog2() + 1, ..shape });
    // Centred, so that far ground, which sees only the mean, gets no variation at all.
    let bias = grid.iter().sum::<Vec4>() / grid.len() as f32 - 0.5;
    for level in 0..=SIZE.ilog2() {
        let texels: Vec<_> = grid.iter().map(|&texel| (texel - bias).to_array().map(unorm)).collect();
        gpu.upload(&texture, level, [0; 3], side as u32, &texels);
        let corners = (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| 2 * y * side + 2 * x));
        grid = corners.map(|at| (grid[at] + grid[at + 1] + grid[at + side] + grid[at + side + 1]) / 4.0).collect();
        side /= 2;
    }
    texture
}
