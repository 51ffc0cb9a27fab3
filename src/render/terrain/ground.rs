//! The ground's surface. Near patches and cliffs blend their layers live, and the rest read a cached page.

use super::constants::{SurfaceDetail, surface_constants};
use super::layers::LAYER_GROUP;
use super::pages::PAGE_GROUP;
use super::patches::Batch;
use crate::render::drawable::{Drawable, ViewContext};
use crate::render::gpu::{Draw, Phase, Pipeline, shaders};

/// Rougher layers reflect the sky so broadly that its irradiance will do, which saves a fetch.
const GLOSSY_ROUGHNESS: f64 = 0.7;

pub struct Ground;

/// What live and paged ground have in common.
fn pipeline(label: &'static str, context: &ViewContext, batch: Batch) -> Pipeline {
    let world = context.world;
    let is_glossy =
        world.surface.layers.iter().any(|layer| layer.metalness > 0.0 || layer.roughness < GLOSSY_ROUGHNESS);
    let constants = context
        .shadow_constants()
        .and(context.fill_constants())
        .flag("GLOSSY", is_glossy)
        // Also where nothing fades yet, so that the browser finds the fading pipeline's shader in its cache.
        .flag("FADES", !world.streams.is_empty())
        .integer("VIEW_MODE", world.view_mode() as i32);
    Pipeline {
        cull_mode: Some(wgpu::Face::Back),
        blend: batch.is_fading.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..Pipeline::new(label, &shaders::TERRAIN_GROUND, constants)
    }
}

fn live<'a>(context: &ViewContext<'a>, batch: Batch) -> Draw<'a> {
    let detail = if context.frame.is_preview() { SurfaceDetail::MeanColors } else { SurfaceDetail::Textures };
    let fragment_entry = if batch.has_holes { "live_with_holes" } else { "live" };
    let mut pipeline =
        Pipeline { fragment_entry, own_group: Some(&LAYER_GROUP), ..pipeline("live ground", context, batch) };
    pipeline.constants = (pipeline.constants.and(surface_constants(context.world, detail)))
        .flag("ANISOTROPIC", detail == SurfaceDetail::Textures && context.settings.anisotropy > 1);
    Draw { own_group: Some(&context.layers.group), ..context.terrain.instances.draw(batch, Phase::Opaque, pipeline) }
}

fn paged<'a>(context: &ViewContext<'a>, batch: Batch) -> Draw<'a> {
    let fragment_entry = if batch.has_holes { "paged_with_holes" } else { "paged" };
    let mut pipeline =
        Pipeline { fragment_entry, own_group: Some(&PAGE_GROUP), ..pipeline("paged ground", context, batch) };
    pipeline.constants = pipeline.constants.flag("PAGED", true);
    let terrain = context.terrain;
    Draw { own_group: Some(&terrain.pages.group), ..terrain.instances.draw(batch, Phase::Opaque, pipeline) }
}

fn weights<'a>(context: &ViewContext<'a>, batch: Batch) -> Draw<'a> {
    let constants = surface_constants(context.world, SurfaceDetail::MeanColors);
    let pipeline =
        Pipeline { fragment_entry: "weight_columns", ..Pipeline::new("weights", &shaders::TERRAIN_GROUND, constants) };
    context.terrain.instances.draw(batch, Phase::Opaque, pipeline)
}

impl Drawable for Ground {
    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        for batch in context.terrain.instances.batches() {
            let draw = match batch.is_paged {
                _ if context.frame.shows_weights => weights,
                true => paged,
                false => live,
            };
            draws.push(draw(context, batch));
        }
    }
}
