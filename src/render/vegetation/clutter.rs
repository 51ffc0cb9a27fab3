//! Ground clutter: stones, and cushions of moss.

use super::mesh_batch::MeshBatch;
use super::scatter::{INSTANCE_GROUP, Scatter};
use crate::render::drawable::ViewContext;
use crate::render::gpu::{Draw, Gpu, Phase, Pipeline, shaders};
use crate::vegetation::{moss, stone};
use crate::world::ScatterGroup;

pub struct Clutter {
    mesh: MeshBatch,
}

impl Clutter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { mesh: MeshBatch::new(gpu, "clutter", [&stone(), &moss()], 128) }
    }

    pub fn draw<'a>(&'a self, context: &ViewContext, scatter: &'a Scatter, draws: &mut Vec<Draw<'a>>) {
        for (_, slots) in scatter.rings_of(ScatterGroup::Clutter) {
            let pipeline = Pipeline {
                own_group: Some(&INSTANCE_GROUP),
                cull_mode: Some(wgpu::Face::Back),
                ..Pipeline::new(
                    "clutter",
                    &shaders::VEGETATION_CLUTTER,
                    context.shadow_constants().and(context.fill_constants()),
                )
            };
            draws.push(self.mesh.draw(Phase::Occluders, pipeline, &scatter.group, slots));
        }
    }
}
