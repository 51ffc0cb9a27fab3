//! The walker's avatar and its blob shadow. The mesh is built again for each frame.

use crate::avatar::{AvatarMesh, AvatarVertex};
use crate::render::drawable::{Drawable, ViewContext};
use crate::render::frame::Frame;
use crate::render::gpu::{Buffer, Depth, Draw, DrawPart, Phase, Pipeline, shaders};
use crate::terrain::CullingPadding;
use crate::view::View;
use glam::Vec3Swizzles;

/// The avatar is lit through the tile under its feet, so that ground must be selected.
const CULLING_PADDING: CullingPadding = CullingPadding { aside_m: 1.0, above_m: 3.5, within_m: 50.0, around_m: 0.0 };
/// No part of the body is farther than this from the feet.
const RADIUS_M: f64 = 2.0;

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<AvatarVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32,
    ],
})];

struct Buffers {
    vertices: Buffer,
    indices: Buffer,
    /// The shadow, and the body.
    parts: [[DrawPart; 1]; 2],
}

#[derive(Default)]
pub struct AvatarRenderer {
    mesh: AvatarMesh,
    /// Made when the avatar is first seen. Its indices never change.
    buffers: Option<Buffers>,
}

impl Drawable for AvatarRenderer {
    fn culling_padding(&self, frame: &Frame) -> CullingPadding {
        frame.avatar.map_or(CullingPadding::default(), |_| CULLING_PADDING)
    }

    fn distance_m(&self, frame: &Frame, view: &View) -> f64 {
        frame.avatar.map_or(f64::INFINITY, |avatar| avatar.feet.distance(view.eye) - RADIUS_M)
    }

    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let ViewContext { gpu, world, view, .. } = *context;
        let Some(avatar) = context.frame.avatar else { return };
        let feet = (avatar.feet - view.eye).as_vec3();
        let Some(tile) = context.terrain.instances.tile_coords_at(feet.xz()) else { return };
        avatar.build(&world.terrain, world.lighting.to_sun(), &mut self.mesh);
        let AvatarMesh { vertices, indices, body_indices } = &mut self.mesh;
        let feet_height_m = world.terrain.height_at(avatar.feet.xz()).map_or(0.0, |y| (avatar.feet.y - y) as f32);
        for vertex in vertices.iter_mut() {
            vertex.height_m = feet_height_m + vertex.position.y;
            vertex.position += feet;
            vertex.tile = tile;
        }
        let buffers = self.buffers.get_or_insert_with(|| Buffers {
            vertices: gpu.buffer("avatar vertices", size_of_val(&vertices[..]), wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer("avatar indices", indices, wgpu::BufferUsages::INDEX),
            parts: [*body_indices..indices.len() as u32, 0..*body_indices]
                .map(|indices| [DrawPart { indices, instances: 0..1 }]),
        });
        gpu.write(&buffers.vertices, vertices);
        for (depth, parts) in [Depth::READ, Depth::WRITE].into_iter().zip(&buffers.parts) {
            let pipeline = Pipeline {
                vertex_buffers: VERTEX_BUFFERS,
                depth,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..Pipeline::new("avatar", &shaders::OBJECTS_AVATAR, context.shadow_constants())
            };
            draws.push(Draw {
                vertex_buffers: [Some(buffers.vertices.raw.slice(..)), None],
                ..Draw::in_parts(Phase::Blended, pipeline, &buffers.indices, parts)
            });
        }
    }
}
