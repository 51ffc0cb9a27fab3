//! The environment map on the GPU.

use super::gpu::{Gpu, Texture, TextureShape};
use crate::light::EnvironmentMap;

/// Leaves out the levels that are wider than `max_width`.
pub fn upload(gpu: &Gpu, environment_map: &EnvironmentMap, max_width: u32) -> Texture {
    let levels: Vec<_> = environment_map.levels.iter().filter(|level| level.width <= max_width).collect();
    let widest = TextureShape::sampled([levels[0].width, levels[0].width / 2], wgpu::TextureFormat::Rgb9e5Ufloat);
    let texture = gpu.texture("environment_map", TextureShape { levels: levels.len() as u32, ..widest });
    for (number, level) in (0..).zip(levels) {
        gpu.upload(&texture, number, [0; 3], level.width, &level.texels);
    }
    texture
}
