//! A draw call as a value, and the phases that put a view's draws in order.

use super::device::Buffer;
use super::pipelines::Pipeline;
use std::ops::Range;

/// A view's draws run in this order, and within a phase in the order that they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Fills textures that later phases read, each draw in a pass of its own.
    Prepass,
    /// Small opaque things that cost less to shade than the ground that they hide.
    Occluders,
    Opaque,
    /// Darkens or colours what is opaque.
    Decals,
    /// Cut out by `discard`, which is slow, so it comes when the depth buffer can reject most of it.
    AlphaTested,
    /// Whatever the phases so far have left uncovered.
    Sky,
    /// Blended, and may be seen through water.
    Blended,
    Water,
    #[expect(dead_code, reason = "lines and labels go here")]
    Overlay,
}

/// One draw call.
pub struct Draw<'a> {
    pub phase: Phase,
    pub pipeline: Pipeline,
    /// Bind group 1.
    pub own_group: Option<&'a wgpu::BindGroup>,
    pub vertex_buffers: [Option<wgpu::BufferSlice<'a>>; 2],
    /// Of 16-bit indices.
    pub index_buffer: Option<&'a Buffer>,
    /// Of indices, or without an index buffer, of vertices.
    pub count: u32,
    pub instances: Range<u32>,
    /// Only in `Phase::Prepass`.
    pub prepass_targets: &'a [wgpu::TextureView],
}

impl Draw<'_> {
    /// One instance, with no buffers.
    pub fn new(phase: Phase, pipeline: Pipeline, count: u32) -> Self {
        Self {
            phase,
            pipeline,
            own_group: None,
            vertex_buffers: [None, None],
            index_buffer: None,
            count,
            instances: 0..1,
            prepass_targets: &[],
        }
    }

    pub fn triangles(&self) -> u32 {
        let is_strip = self.pipeline.topology == wgpu::PrimitiveTopology::TriangleStrip;
        self.instances.len() as u32 * if is_strip { self.count - 2 } else { self.count / 3 }
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        if let Some(group) = self.own_group {
            pass.set_bind_group(1, group, &[]);
        }
        for (slot, &buffer) in (0..).zip(self.vertex_buffers.iter().flatten()) {
            pass.set_vertex_buffer(slot, buffer);
        }
        match self.index_buffer {
            Some(indices) => {
                pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(0..self.count, 0, self.instances.clone());
            }
            None => pass.draw(0..self.count, self.instances.clone()),
        }
    }
}
