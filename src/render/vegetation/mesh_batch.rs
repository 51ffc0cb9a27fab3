//! A plant's mesh, repeated many times in one buffer, because instances of a few triangles waste a GPU.

use crate::render::gpu::{Buffer, Draw, Gpu, Phase, Pipeline};
use crate::vegetation::{Mesh, Vertex};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// It holds both of a group's kinds, and the shader picks one for each plant.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BatchVertex {
    kinds: [Vertex; 2],
    copy: u32,
    copies: u32,
}

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<BatchVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Float32x3,
        4 => Float32x3, 5 => Float32, 6 => Float32x3, 7 => Float32x3,
        8 => Uint32x2,
    ],
})];

pub struct MeshBatch {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
    copies: u32,
}

impl MeshBatch {
    /// The smaller kind's indices must be the first of the larger one's.
    pub fn new(gpu: &Gpu, label: &str, kinds: [&Mesh; 2], copies: u32) -> Self {
        let larger = kinds[usize::from(kinds[1].vertices.len() > kinds[0].vertices.len())];
        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        for copy in 0..copies {
            indices.extend(larger.indices.iter().map(|index| index + vertices.len() as u16));
            vertices.extend((0..larger.vertices.len()).map(|at| BatchVertex {
                kinds: kinds.map(|kind| kind.vertices.get(at).copied().unwrap_or_default()),
                copy,
                copies,
            }));
        }
        Self {
            vertices: gpu.filled_buffer(label, &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer(label, &indices, wgpu::BufferUsages::INDEX),
            index_count: indices.len() as u32,
            copies,
        }
    }

    /// One copy for each slot. The slots must start on a whole batch, and the shader must take a `PlantVertex`.
    pub fn draw<'a>(
        &'a self,
        phase: Phase,
        pipeline: Pipeline,
        group: &'a wgpu::BindGroup,
        slots: &Range<u32>,
    ) -> Draw<'a> {
        Draw {
            own_group: Some(group),
            vertex_buffers: [Some(self.vertices.raw.slice(..)), None],
            index_buffer: Some(&self.indices),
            instances: slots.start / self.copies..slots.end.div_ceil(self.copies),
            ..Draw::new(phase, Pipeline { vertex_buffers: VERTEX_BUFFERS, ..pipeline }, self.index_count)
        }
    }
}
