//! The bind groups: what every pass shares; then the pages or the plants, bound only while they are not being baked.

use super::frame::FrameUniform;
use super::gpu::{Buffer, Gpu, Texture};
use super::noise;
use super::surface::{AnchorUniform, SurfaceUniform};
use wgpu::{AddressMode, BindingResource, BindingType, ShaderStages, TextureViewDimension};

pub struct Bindings {
    pub frame: Buffer,
    pub surface: Buffer,
    pub anchor: Buffer,
    pub layouts: [wgpu::BindGroupLayout; 3],
    noise: Texture,
    clamped: wgpu::Sampler,
    tiling: wgpu::Sampler,
    repeated: wgpu::Sampler,
    around: wgpu::Sampler,
    paging: wgpu::Sampler,
    foliage: wgpu::Sampler,
}

pub struct Textures<'a> {
    pub patch_heights: &'a Texture,
    pub ground: &'a Texture,
    pub layers: &'a [Texture; 2],
    pub environment_map: &'a Texture,
    pub pages: &'a [Texture; 2],
}

fn layout(gpu: &Gpu, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn group(gpu: &Gpu, layout: &wgpu::BindGroupLayout, resources: Vec<BindingResource>) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl Bindings {
    pub fn new(gpu: &Gpu, anisotropy: u16) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |view_dimension, filterable| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension,
            multisampled: false,
        };
        let (plain, array) = (texture(TextureViewDimension::D2, true), texture(TextureViewDimension::D2Array, true));
        let (heights, filter) =
            (texture(TextureViewDimension::D2, false), BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
        let whole_numbers = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        let sampler = |address_mode_u, address_mode_v, anisotropy_clamp| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                ..Default::default()
            })
        };
        let (clamp, repeat) = (AddressMode::ClampToEdge, AddressMode::Repeat);
        Self {
            frame: gpu.buffer("frame", FrameUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            surface: gpu.buffer("surface", SurfaceUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            anchor: gpu.buffer("anchor", AnchorUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            layouts: [
                layout(
                    gpu,
                    &[
                        uniform, uniform, uniform, heights, array, array, array, plain, plain, filter, filter, filter,
                        filter,
                    ],
                ),
                layout(gpu, &[array, array, filter]),
                layout(gpu, &[whole_numbers, array, filter]),
            ],
            noise: noise::upload(gpu),
            clamped: sampler(clamp, clamp, 1),
            tiling: sampler(repeat, repeat, anisotropy),
            repeated: sampler(repeat, repeat, 1),
            around: sampler(repeat, clamp, 1),
            paging: sampler(clamp, clamp, anisotropy),
            foliage: sampler(clamp, clamp, 1),
        }
    }

    pub fn plant_group(&self, gpu: &Gpu, sown: &Texture, foliage: &Texture) -> wgpu::BindGroup {
        let views = [sown, foliage].map(|texture| BindingResource::TextureView(&texture.view));
        group(gpu, &self.layouts[2], views.into_iter().chain([BindingResource::Sampler(&self.foliage)]).collect())
    }

    pub fn groups(&self, gpu: &Gpu, textures: &Textures) -> [wgpu::BindGroup; 2] {
        let Textures { patch_heights, ground, layers: [colors, normals], environment_map, pages } = *textures;
        let buffers = [&self.frame, &self.surface, &self.anchor].map(|buffer| buffer.raw.as_entire_binding());
        let views = [patch_heights, ground, colors, normals, &self.noise, environment_map]
            .map(|texture| BindingResource::TextureView(&texture.view));
        let samplers = [&self.clamped, &self.tiling, &self.repeated, &self.around].map(BindingResource::Sampler);
        let pages = pages.iter().map(|texture| BindingResource::TextureView(&texture.view));
        [
            group(gpu, &self.layouts[0], buffers.into_iter().chain(views).chain(samplers).collect()),
            group(gpu, &self.layouts[1], pages.chain([BindingResource::Sampler(&self.paging)]).collect()),
        ]
    }
}
