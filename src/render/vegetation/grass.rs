//! Tufts of grass, with curved blades in the nearest ring and straight ones beyond.

use super::mesh_batch::MeshBatch;
use super::scatter::{INSTANCE_GROUP, Scatter};
use crate::render::drawable::ViewContext;
use crate::render::gpu::{Draw, Gpu, Phase, Pipeline, shaders};
use crate::vegetation::{curved_tuft, straight_tuft};
use crate::world::ScatterGroup;

pub struct Grass {
    near: MeshBatch,
    far: MeshBatch,
}

impl Grass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            near: MeshBatch::new(gpu, "near grass", [&curved_tuft(); 2], 64),
            far: MeshBatch::new(gpu, "far grass", [&straight_tuft(); 2], 128),
        }
    }

    pub fn draw<'a>(&'a self, context: &ViewContext, scatter: &'a Scatter, draws: &mut Vec<Draw<'a>>) {
        for (ring, slots) in scatter.rings_of(ScatterGroup::Grass) {
            let pipeline = Pipeline {
                own_group: Some(&INSTANCE_GROUP),
                ..Pipeline::new(
                    "grass",
                    &shaders::VEGETATION_GRASS,
                    context.shadow_constants().and(context.fill_constants()),
                )
            };
            let mesh = if ring.index == 0 { &self.near } else { &self.far };
            draws.push(mesh.draw(Phase::Occluders, pipeline, &scatter.group, slots));
        }
    }
}
