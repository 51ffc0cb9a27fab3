//! Drapes: the ground's patches are drawn again, with the drapes' planes of their map tiles blended over them.

use crate::color::{Rgba, mix_texels};
use crate::render::drawable::{Drawable, ViewContext};
use crate::render::gpu::{
    Binding, Buffer, Depth, Draw, Gpu, GroupLayout, Phase, Pipeline, Texture, TextureShape, shaders, uniform,
};
use crate::render::settings::Settings;
use crate::scene::{Color, MAX_DRAPES, ViewMode};
use crate::sort::sort_by_number;
use crate::world::World;
use bytemuck::Zeroable;

/// `terrain/drapes.wgsl` has the same number.
const RAMP_TEXELS: usize = 256;

static GROUP: GroupLayout = GroupLayout { label: "drapes", bindings: &[Binding::Uniform, Binding::Texture] };

uniform! {
    pub struct DrapeUniform {
        plane: i32,
        opacity: f32,
        lit: f32,
        ramp_v: f32,
    }
}

struct Resources {
    uniforms: Buffer,
    /// One row for each drape.
    ramps: Texture,
    group: wgpu::BindGroup,
}

#[derive(Default)]
pub struct Drapes {
    /// `None` while no drape shows.
    resources: Option<Resources>,
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let uniforms = gpu.buffer("drapes", MAX_DRAPES * DrapeUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM);
        let shape = TextureShape::sampled([RAMP_TEXELS as u32, MAX_DRAPES as u32], wgpu::TextureFormat::Rgba8Unorm);
        let ramps = gpu.texture("ramps", shape);
        Self { group: GROUP.bind(gpu, &[uniforms.binding(), ramps.binding()]), uniforms, ramps }
    }
}

/// `stops` has at least two colours.
fn ramp_texel(stops: &[Color], texel: usize) -> Rgba {
    let at = texel * (stops.len() - 1) * 256 / (RAMP_TEXELS - 1);
    let stop = |index: usize| {
        let Color([red, green, blue]) = stops[index.min(stops.len() - 1)];
        [red, green, blue, 255]
    };
    mix_texels(stop(at / 256), stop(at / 256 + 1), at as u32 % 256)
}

impl Drawable for Drapes {
    fn set_world(&mut self, gpu: &Gpu, _: &Settings, world: &World) {
        let mut shown: Vec<_> = world.drapes.iter().enumerate().filter(|(_, drape)| drape.opacity > 0.0).collect();
        if shown.is_empty() || !matches!(world.view_mode(), ViewMode::Shaded | ViewMode::Albedo) {
            self.resources = None;
            return;
        }
        sort_by_number(&mut shown, |(_, drape)| drape.order);
        let resources = self.resources.get_or_insert_with(|| Resources::new(gpu));
        let first_plane = world.surface.maps().into_iter().flatten().count();
        let mut uniforms = [DrapeUniform::zeroed(); MAX_DRAPES];
        let mut ramps = vec![[0; 4]; RAMP_TEXELS * MAX_DRAPES];
        for (row, (index, drape)) in shown.into_iter().enumerate() {
            let has_ramp = !drape.ramp.is_empty();
            uniforms[row] = DrapeUniform {
                plane: (first_plane + index) as i32,
                opacity: drape.opacity as f32,
                lit: drape.is_lit.into(),
                ramp_v: if has_ramp { (row as f32 + 0.5) / MAX_DRAPES as f32 } else { -1.0 },
            };
            for texel in (0..RAMP_TEXELS).filter(|_| has_ramp) {
                ramps[row * RAMP_TEXELS + texel] = ramp_texel(&drape.ramp, texel);
            }
        }
        gpu.write(&resources.uniforms, &uniforms);
        gpu.upload(&resources.ramps, 0, [0; 3], RAMP_TEXELS as u32, &ramps);
    }

    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let Some(resources) = &self.resources else { return };
        let patches = &context.terrain.instances;
        for batch in patches.batches().filter(|batch| !batch.is_fading) {
            let constants = context
                .constants()
                .and(context.fill_constants())
                .flag("SHADED", context.world.view_mode() == ViewMode::Shaded);
            let pipeline = Pipeline {
                own_group: Some(&GROUP),
                cull_mode: Some(wgpu::Face::Back),
                depth: Depth::DECAL,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..Pipeline::new("drapes", &shaders::TERRAIN_DRAPES, constants)
            };
            draws.push(Draw { own_group: Some(&resources.group), ..patches.draw(batch, Phase::Decals, pipeline) });
        }
    }
}
