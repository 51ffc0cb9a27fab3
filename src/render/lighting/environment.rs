//! The environment map on the GPU.

use crate::light::{EnvironmentLevel, EnvironmentMap};
use crate::render::gpu::{Gpu, Texture, TextureShape};
use crate::render::settings::Settings;

/// With its mipmaps, a map of width w takes under this many times w² bytes.
const BYTES_PER_SQUARED_WIDTH: u64 = 3;
/// The map may take the memory budget divided by this.
const BUDGET_DIVISOR: u64 = 8;
/// That of the built-in sky, which is never reduced.
const MIN_WIDTH_LIMIT: u32 = 256;

pub struct EnvironmentTexture {
    pub texture: Texture,
}

/// Leaves out the levels that are too wide for the device or the budget.
fn usable_levels<'a>(gpu: &Gpu, settings: &Settings, map: &'a EnvironmentMap) -> &'a [EnvironmentLevel] {
    let affordable = (settings.budget_bytes / BUDGET_DIVISOR / BYTES_PER_SQUARED_WIDTH).isqrt() as u32;
    let max_width =
        settings.max_environment_width.min(gpu.limits.max_texture_size).min(affordable.max(MIN_WIDTH_LIMIT));
    &map.levels[map.levels.partition_point(|level| level.width > max_width)..]
}

impl EnvironmentTexture {
    pub fn new(gpu: &Gpu, settings: &Settings, map: &EnvironmentMap) -> Self {
        let levels = usable_levels(gpu, settings, map);
        let widest = TextureShape::sampled([levels[0].width, levels[0].width / 2], wgpu::TextureFormat::Rgb9e5Ufloat);
        let environment =
            Self { texture: gpu.texture("environment map", TextureShape { levels: levels.len() as u32, ..widest }) };
        environment.overwrite(gpu, settings, map);
        environment
    }

    /// Returns false, and does nothing, if the map needs a texture of another size.
    pub fn overwrite(&self, gpu: &Gpu, settings: &Settings, map: &EnvironmentMap) -> bool {
        let levels = usable_levels(gpu, settings, map);
        let fits = levels[0].width == self.texture.raw.width();
        for (number, level) in (0..).zip(levels).filter(|_| fits) {
            gpu.upload(&self.texture, number, [0; 3], level.width, &level.texels);
        }
        fits
    }

    pub fn last_level(&self) -> u32 {
        self.texture.raw.mip_level_count() - 1
    }

    pub fn reserved_bytes(&self) -> u64 {
        BYTES_PER_SQUARED_WIDTH * u64::from(self.texture.raw.width()).pow(2)
    }
}
