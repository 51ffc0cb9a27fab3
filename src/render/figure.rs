//! The walker's buffers, filled anew for each frame.

use super::gpu::{Buffer, Gpu};
use super::patches::Patches;
use crate::figure::{Figure, FigureMesh, FigureVertex};
use crate::world::World;
use glam::{DVec3, Vec3Swizzles};

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<FigureVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3],
})];

#[derive(Default)]
pub struct FigureBuffers {
    mesh: FigureMesh,
    /// Made at the first sight of the figure, whose triangles always join up alike.
    buffers: Option<[Buffer; 2]>,
}

impl FigureBuffers {
    /// Returns whether the ground under it is in view.
    pub fn arrange(&mut self, gpu: &Gpu, world: &World, eye: DVec3, figure: &Figure, patches: &Patches) -> bool {
        let feet = (figure.feet - eye).as_vec3();
        let Some(relief) = patches.relief_at(feet.xz()) else { return false };
        figure.build(&world.terrain, world.lighting.to_sun(), &mut self.mesh);
        let FigureMesh { vertices, indices } = &mut self.mesh;
        vertices.iter_mut().for_each(|vertex| (vertex.position, vertex.relief) = (vertex.position + feet, relief));
        let [buffer, _] = self.buffers.get_or_insert_with(|| {
            let vertices = gpu.buffer("figure", size_of_val(&vertices[..]), wgpu::BufferUsages::VERTEX);
            [vertices, gpu.filled_buffer("figure", indices, wgpu::BufferUsages::INDEX)]
        });
        gpu.write(buffer, vertices);
        true
    }

    /// Returns the number of triangles.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> u32 {
        let Some([vertices, indices]) = &self.buffers else { return 0 };
        pass.set_vertex_buffer(0, vertices.raw.slice(..));
        pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..self.mesh.indices.len() as u32, 0, 0..1);
        self.mesh.indices.len() as u32 / 3
    }
}
