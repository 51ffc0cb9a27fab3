//! One small tiling texture of noise: three fractal channels, and a smooth one for the no-tile lookup.

use super::device::{Gpu, Texture, TextureShape};
use crate::color::unorm;
use crate::random::Random;
use glam::{DVec2, DVec3, Vec3Swizzles, Vec4};

/// A multiple of the period of every noise that is looked up by phase.
pub const PERIOD_M: f64 = 4096.0;
const SIZE: usize = 256;
/// Of the coarsest octave, which has 8 cells a side.
const AMPLITUDE: f32 = 0.42;
/// Each finer octave is weaker by 2 to this power.
const FALLOFF: f32 = 0.36;
/// The finest octave is not smoothed, so it is made weaker.
const FINEST_OCTAVE_GAIN: f32 = 0.45;
/// The smooth channel is one octave, with this many cells a side.
const SMOOTH_CHANNEL_SIDE: usize = 64;

/// Doubles a tiling grid by corner cutting (Chaikin 1974), which tends to a smooth surface.
fn upsample(grid: &[Vec4], side: usize) -> Vec<Vec4> {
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
        grid = upsample(&grid, side);
        side *= 2;
        let fractal =
            AMPLITUDE * (8.0 / side as f32).powf(FALLOFF) * if side == SIZE { FINEST_OCTAVE_GAIN } else { 1.0 };
        let amplitudes = Vec4::new(fractal, fractal, fractal, f32::from(side == SMOOTH_CHANNEL_SIDE));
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

/// A position less whole periods, which f32 can hold exactly enough.
pub fn phase(position: DVec3) -> [f32; 2] {
    position.xz().rem_euclid(DVec2::splat(PERIOD_M)).as_vec2().to_array()
}
