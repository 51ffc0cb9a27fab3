//! The device, its limits, and resources that are counted while they live and freed as they are dropped.

use crate::error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::rc::Rc;

/// No stage of a pipeline reads more textures than this.
const TEXTURE_UNITS: u32 = 8;
const MIN_LIMITS: Limits = Limits { max_texture_size: 1024, max_texture_units: TEXTURE_UNITS, max_array_layers: 32 };

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_texture_size: u32,
    pub max_texture_units: u32,
    pub max_array_layers: u32,
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: Limits,
    bytes: Rc<Cell<u64>>,
}

struct Allocation {
    bytes: u64,
    total: Rc<Cell<u64>>,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}

pub struct Texture {
    label: &'static str,
    pub raw: wgpu::Texture,
    pub view: wgpu::TextureView,
    _allocation: Allocation,
}

pub struct Buffer {
    pub raw: wgpu::Buffer,
    _allocation: Allocation,
}

impl Texture {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    /// One mip level of one layer, to draw into.
    pub fn attachment(&self, level: u32, layer: u32) -> wgpu::TextureView {
        self.raw.create_view(&wgpu::TextureViewDescriptor {
            label: Some(self.label),
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

impl Buffer {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.raw.as_entire_binding()
    }
}

// On WebGPU, dropping frees nothing until JavaScript collects the object.
impl Drop for Texture {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.device.destroy();
    }
}

#[derive(Clone, Copy)]
pub struct TextureShape {
    pub size: [u32; 2],
    /// `Some` makes an array, even of one layer.
    pub layers: Option<u32>,
    pub levels: u32,
    pub samples: u32,
    pub format: wgpu::TextureFormat,
    pub usage: wgpu::TextureUsages,
}

impl TextureShape {
    /// One level, filled by the CPU and read by shaders.
    pub fn sampled(size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { size, layers: None, levels: 1, samples: 1, format, usage }
    }

    pub fn bytes(&self) -> u64 {
        let texels = |level: u32| self.size.iter().map(|&side| u64::from((side >> level).max(1))).product::<u64>();
        let per_texel = self.format.block_copy_size(None).unwrap_or(4) * self.samples * self.layers.unwrap_or(1);
        (0..self.levels).map(texels).sum::<u64>() * u64::from(per_texel)
    }
}

impl Gpu {
    /// `caps` lower the adapter's own limits.
    pub async fn new(adapter: &wgpu::Adapter, caps: Option<Limits>, features: wgpu::Features) -> Result<Self> {
        let own = adapter.limits();
        let lower = |own: u32, cap: fn(Limits) -> u32| caps.map_or(own, |caps| own.min(cap(caps)));
        let limits = Limits {
            max_texture_size: lower(own.max_texture_dimension_2d, |caps| caps.max_texture_size),
            max_texture_units: lower(own.max_sampled_textures_per_shader_stage, |caps| caps.max_texture_units),
            max_array_layers: lower(own.max_texture_array_layers, |caps| caps.max_array_layers),
        };
        for (name, has, needs) in [
            ("maxTextureSize", limits.max_texture_size, MIN_LIMITS.max_texture_size),
            ("maxTextureUnits", limits.max_texture_units, MIN_LIMITS.max_texture_units),
            ("maxArrayLayers", limits.max_array_layers, MIN_LIMITS.max_array_layers),
        ] {
            if has < needs {
                let message =
                    format!("limits.{name} is {has}, and Fellscape needs {needs}. Raise it, or use another device.");
                return Err(Error::new(Code::UnsupportedDevice, message));
            }
        }
        let required_limits = wgpu::Limits {
            max_texture_dimension_2d: own.max_texture_dimension_2d,
            max_sampled_textures_per_shader_stage: limits.max_texture_units,
            max_texture_array_layers: limits.max_array_layers,
            ..wgpu::Limits::downlevel_webgl2_defaults()
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("Fellscape"),
            required_limits,
            required_features: features,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(unsupported)?;
        Ok(Self { device, queue, limits, bytes: Rc::default() })
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }

    fn allocate(&self, bytes: u64) -> Allocation {
        self.bytes.set(self.bytes.get() + bytes);
        Allocation { bytes, total: self.bytes.clone() }
    }

    pub fn texture(&self, label: &'static str, shape: TextureShape) -> Texture {
        let dimension =
            Some(shape.layers.map_or(wgpu::TextureViewDimension::D2, |_| wgpu::TextureViewDimension::D2Array));
        let raw = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: shape.size[0],
                height: shape.size[1],
                depth_or_array_layers: shape.layers.unwrap_or(1),
            },
            mip_level_count: shape.levels,
            sample_count: shape.samples,
            dimension: wgpu::TextureDimension::D2,
            format: shape.format,
            usage: shape.usage,
            view_formats: &[],
            texture_binding_view_dimension: dimension,
        });
        let view =
            raw.create_view(&wgpu::TextureViewDescriptor { label: Some(label), dimension, ..Default::default() });
        Texture { label, raw, view, _allocation: self.allocate(shape.bytes()) }
    }

    pub fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> Buffer {
        let (size, usage) = (size as u64, usage | wgpu::BufferUsages::COPY_DST);
        let raw = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        Buffer { raw, _allocation: self.allocate(size) }
    }

    pub fn filled_buffer<T: bytemuck::Pod>(&self, label: &str, contents: &[T], usage: wgpu::BufferUsages) -> Buffer {
        let buffer = self.buffer(label, size_of_val(contents), usage);
        self.write(&buffer, contents);
        buffer
    }

    pub fn write<T: bytemuck::Pod>(&self, buffer: &Buffer, contents: &[T]) {
        self.queue.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(contents));
    }

    /// For quads whose four corners are in the order of a triangle strip.
    pub fn quad_indices(&self, label: &str, quads: u32) -> Buffer {
        let indices: Vec<u16> =
            (0..quads as u16).flat_map(|quad| [0, 1, 2, 1, 2, 3].map(|corner| 4 * quad + corner)).collect();
        self.filled_buffer(label, &indices, wgpu::BufferUsages::INDEX)
    }

    /// Writes rows of `width` texels at a column, row and layer.
    pub fn upload<T: bytemuck::Pod>(
        &self,
        texture: &Texture,
        level: u32,
        [x, y, z]: [u32; 3],
        width: u32,
        texels: &[T],
    ) {
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level: level,
                origin: wgpu::Origin3d { x, y, z },
                ..texture.raw.as_image_copy()
            },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(width * size_of::<T>() as u32),
                rows_per_image: None,
            },
            wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        );
    }

    /// Trilinear. `wrap` is across, then down.
    pub fn sampler(&self, label: &str, wrap: [wgpu::AddressMode; 2], anisotropy: u16) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some(label),
            address_mode_u: wrap[0],
            address_mode_v: wrap[1],
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: anisotropy,
            ..Default::default()
        })
    }

    /// For a texture with no mipmaps. A trilinear sampler may fetch its one level twice.
    pub fn bilinear_sampler(&self, label: &str) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some(label),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        })
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
    }

    /// Copies the top rows of a texture's first layer, so that the CPU can read them.
    pub fn copy_rows(&self, texture: &Texture, rows: u32, buffer: &Buffer, row_bytes: u32) {
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let mut encoder = self.encoder("readback");
        encoder.copy_texture_to_buffer(
            texture.raw.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer.raw, layout },
            wgpu::Extent3d { width: texture.raw.width(), height: rows, depth_or_array_layers: 1 },
        );
        self.submit(encoder);
    }
}

pub fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::UnsupportedDevice, format!("The graphics device did not start: {cause}."))
}
