//! The plants' meshes on the GPU, each repeated to make a batch.

use super::gpu::{Buffer, Gpu};
use crate::vegetation::{Corner, Mesh};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    kinds: [Corner; 2],
    member: [u32; 2],
}

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Float32x4, 4 => Float32x4, 5 => Float32x2, 6 => Uint32x2],
})];

pub struct Model {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
    pub members: u32,
}

impl Model {
    /// The kinds' triangles must join up alike, as far as the smaller goes.
    pub fn new(gpu: &Gpu, kinds: [&Mesh; 2], members: u32) -> Self {
        let larger = kinds[usize::from(kinds[1].corners.len() > kinds[0].corners.len())];
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for member in 0..members {
            indices.extend(larger.indices.iter().map(|index| index + vertices.len() as u16));
            vertices.extend((0..larger.corners.len()).map(|at| Vertex {
                kinds: kinds.map(|kind| kind.corners.get(at).copied().unwrap_or_default()),
                member: [member, members],
            }));
        }
        Self {
            vertices: gpu.filled_buffer("plants", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer("plants", &indices, wgpu::BufferUsages::INDEX),
            index_count: indices.len() as u32,
            members,
        }
    }

    /// `slots` starts on a whole batch. Returns the number of triangles.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, slots: &Range<u32>) -> u32 {
        let batches = slots.start / self.members..slots.end.div_ceil(self.members);
        pass.set_vertex_buffer(0, self.vertices.raw.slice(..));
        pass.set_index_buffer(self.indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..self.index_count, 0, batches.clone());
        self.index_count / 3 * batches.len() as u32
    }
}
