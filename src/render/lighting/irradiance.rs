//! The skylight for each direction of a normal, as a small texture. One fetch costs less than its 27 coefficients.

use crate::light::{Lighting, pack_rgb9e5};
use crate::render::gpu::{Gpu, Texture, TextureShape};
use glam::{Vec2, Vec3};

/// Texels across each hemisphere, in stereographic projection. `lighting/environment.wgsl` has the same number.
const SIDE: u32 = 33;

pub struct IrradianceTexture(pub Texture);

impl IrradianceTexture {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.texture("irradiance", TextureShape::sampled([SIDE, 2 * SIDE], wgpu::TextureFormat::Rgb9e5Ufloat)))
    }

    /// The upper hemisphere is above the lower one.
    pub fn write(&self, gpu: &Gpu, lighting: &Lighting) {
        let texel = |at: u32| {
            let projected = Vec2::new((at % SIDE) as f32, (at / SIDE % SIDE) as f32) * (2.0 / (SIDE - 1) as f32) - 1.0;
            let (squared, up) = (projected.length_squared(), if at < SIDE * SIDE { 1.0 } else { -1.0 });
            let normal = Vec3::new(2.0 * projected.x, up * (1.0 - squared), 2.0 * projected.y) / (1.0 + squared);
            pack_rgb9e5(lighting.skylight(normal))
        };
        gpu.upload(&self.0, 0, [0; 3], SIDE, &(0..2 * SIDE * SIDE).map(texel).collect::<Vec<_>>());
    }
}
