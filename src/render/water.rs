//! A level water surface, drawn with the terrain's grid over the patches that reach below it.

use super::drawable::{Drawable, ViewContext};
use super::gpu::{Depth, Draw, Phase, Pipeline, shaders};
use crate::scene::ViewMode;

/// Far away, shallow water and its bed would round to the same depth.
const DEPTH: Depth = Depth { bias: 4, ..Depth::READ };

#[derive(Default)]
pub struct Water {
    is_animated: bool,
}

impl Drawable for Water {
    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let patches = &context.terrain.instances;
        let is_shaded = context.world.view_mode() == ViewMode::Shaded;
        self.is_animated = is_shaded && patches.has_submerged() && context.world.animates_water();
        // Dry land has the pipeline too, so that adding water does not stall a frame.
        if is_shaded && (patches.has_submerged() || !context.frame.is_preview()) {
            let pipeline = Pipeline {
                depth: DEPTH,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..Pipeline::new("water", &shaders::WATER, context.constants())
            };
            draws.push(patches.draw_submerged(Phase::Water, pipeline));
        }
    }

    fn is_animated(&self) -> bool {
        self.is_animated
    }
}
