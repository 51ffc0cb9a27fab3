//! The faded edge: the patches near it are drawn again, with the surroundings blended over them.

use crate::render::drawable::{Drawable, ViewContext};
use crate::render::gpu::{Depth, Draw, Phase, Pipeline, shaders};

pub struct EdgeFade;

impl Drawable for EdgeFade {
    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let patches = &context.terrain.instances;
        for batch in patches.batches().filter(|batch| batch.is_at_edge && !batch.is_fading) {
            let pipeline = Pipeline {
                cull_mode: Some(wgpu::Face::Back),
                depth: Depth::DECAL,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..Pipeline::new(
                    "edge",
                    &shaders::TERRAIN_EDGE,
                    context.backdrop_constants().and(context.fill_constants()),
                )
            };
            draws.push(patches.draw(batch, Phase::Decals, pipeline));
        }
    }
}
