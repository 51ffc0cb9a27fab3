//! The buffers that a picture is drawn into, and reading one back.

use super::gpu::{Buffer, Gpu, Texture, TextureShape};
use super::timing::Timer;
use crate::error::{Error, Result};
use crate::scene::Color;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

fn attachment(size: [u32; 2], samples: u32, format: wgpu::TextureFormat) -> TextureShape {
    TextureShape { size, layers: None, levels: 1, samples, format, usage: wgpu::TextureUsages::RENDER_ATTACHMENT }
}

pub struct Attachments {
    pub size: [u32; 2],
    pub depth: Texture,
    pub multisampled: Option<Texture>,
}

impl Attachments {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32, format: wgpu::TextureFormat) -> Self {
        let depth = gpu.texture("depth", attachment(size, samples, DEPTH_FORMAT));
        Self {
            size,
            depth,
            multisampled: (samples > 1).then(|| gpu.texture("samples", attachment(size, samples, format))),
        }
    }

    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: Option<Color>,
        timer: Option<&Timer>,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b] = background.map_or([0; 3], |color| color.0).map(|value| f64::from(value) / 255.0);
        let samples = self.multisampled.as_ref().map(|texture| &texture.view);
        let store = if samples.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.unwrap_or(target),
                depth_slice: None,
                resolve_target: samples.and(Some(target)),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            timestamp_writes: timer.and_then(|timer| timer.span("frame")),
            ..Default::default()
        })
    }
}

/// A pass that fills two textures.
pub fn begin_bake<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    views: &[wgpu::TextureView; 2],
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations::default();
    let attachments = views
        .each_ref()
        .map(|view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &attachments,
        timestamp_writes,
        ..Default::default()
    })
}

/// An off-screen picture.
pub struct Capture {
    pub texture: Texture,
    buffer: Buffer,
    row_bytes: u32,
}

impl Capture {
    pub fn new(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let row_bytes = (4 * size[0]).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer("capture", (row_bytes * size[1]) as usize, wgpu::BufferUsages::MAP_READ);
        Self {
            texture: gpu.texture("capture", TextureShape { usage, ..attachment(size, 1, format) }),
            buffer,
            row_bytes,
        }
    }

    /// `pixels` can be called once the GPU has finished the work that this submits.
    pub fn request(&self, gpu: &Gpu, on_ready: impl FnOnce() + wgpu::WasmNotSend + 'static) {
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(self.row_bytes), rows_per_image: None };
        let mut encoder = gpu.encoder();
        let to = wgpu::TexelCopyBufferInfo { buffer: &self.buffer.raw, layout };
        encoder.copy_texture_to_buffer(self.texture.raw.as_image_copy(), to, self.texture.raw.size());
        gpu.queue.submit([encoder.finish()]);
        self.buffer.raw.map_async(wgpu::MapMode::Read, .., |_| on_ready());
    }

    /// RGBA, top row first.
    pub fn pixels(&self) -> Result<Vec<u8>> {
        let mapped = self.buffer.raw.get_mapped_range(..).map_err(Error::internal)?;
        let width = 4 * self.texture.raw.width() as usize;
        let mut pixels =
            mapped.chunks_exact(self.row_bytes as usize).map(|row| &row[..width]).collect::<Vec<_>>().concat();
        if self.texture.raw.format() == wgpu::TextureFormat::Bgra8Unorm {
            pixels.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        drop(mapped);
        self.buffer.raw.unmap();
        Ok(pixels)
    }
}
