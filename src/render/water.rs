//! Water, drawn with the terrain's grid over the patches that have some.

use super::drawable::{Drawable, ViewContext};
use super::gpu::{Depth, Draw, Phase, Pipeline, shaders};
use super::lighting::mirror::MIRROR_GROUP;
use super::terrain::WaterKind;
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
        let world = context.world;
        self.is_animated = false;
        let Some(mirror) = context.mirror.filter(|_| world.view_mode() == ViewMode::Shaded) else { return };
        // It is the last of the surface's maps.
        let plane = world.surface.maps().into_iter().flatten().count() as i32 - 1;
        for kind in [WaterKind::Lakes, WaterKind::Flood] {
            let has_water = patches.has_water(kind);
            self.is_animated |= has_water && world.animates_water();
            // Dry land has the flood's pipeline too, so that adding water does not stall a frame.
            if has_water || (kind == WaterKind::Flood && !context.frame.is_preview()) {
                let is_mapped = kind == WaterKind::Lakes || world.flood_level() != world.water_level();
                let constants = (context
                    .backdrop_constants()
                    .and(context.fill_constants())
                    .flag("LAKES", kind == WaterKind::Lakes))
                .integer("WATER_MAP", if is_mapped { plane } else { -1 });
                let pipeline = Pipeline {
                    depth: DEPTH,
                    own_group: Some(&MIRROR_GROUP),
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..Pipeline::new("water", &shaders::WATER, constants)
                };
                draws.push(Draw { own_group: Some(mirror), ..patches.draw_water(kind, Phase::Water, pipeline) });
            }
        }
    }

    fn is_animated(&self) -> bool {
        self.is_animated
    }
}
