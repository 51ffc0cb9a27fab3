//! One pipeline for each pass, compiled when it is first drawn and kept while its constants stay the same.

use super::bindings::Bindings;
use super::gpu::Gpu;
use super::shaders::Pass;
use super::target::DEPTH_FORMAT;
use super::{Settings, pages, patches, walls};
use crate::world::World;
use std::cell::OnceCell;

#[derive(Default)]
struct Variant {
    constants: String,
    has_holes: bool,
    fades: bool,
    pipeline: OnceCell<wgpu::RenderPipeline>,
}

pub struct Pipelines {
    device: wgpu::Device,
    /// With the shared group alone, and with the pages too.
    layouts: [wgpu::PipelineLayout; 2],
    format: wgpu::TextureFormat,
    settings: Settings,
    variants: [Variant; Pass::ALL.len()],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, bindings: &Bindings, format: wgpu::TextureFormat, settings: Settings) -> Self {
        let groups = bindings.layouts.each_ref().map(Some);
        let layouts = [1, 2].map(|count| {
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &groups[..count],
                immediate_size: 0,
            })
        });
        Self { device: gpu.device.clone(), layouts, format, settings, variants: Default::default() }
    }

    /// Returns whether pages would now be baked by a different shader.
    pub fn adapt(&mut self, world: &World) -> bool {
        let changes = Pass::ALL.map(|pass| {
            let variant = &mut self.variants[pass as usize];
            let constants = pass.constants(world, self.settings.anisotropy > 1);
            let is_changed = variant.constants != constants;
            if is_changed {
                let fades = !world.streams.is_empty() && matches!(pass, Pass::Live | Pass::Paged);
                *variant = Variant { constants, fades, ..Variant::default() };
            }
            is_changed
        });
        changes[Pass::PageBake as usize]
    }

    /// A stream may bring the terrain's first hole at any time.
    pub fn follow_holes(&mut self, world: &World) {
        let has_holes = world.terrain.has_holes();
        for pass in [Pass::Live, Pass::Paged] {
            let variant = &mut self.variants[pass as usize];
            if std::mem::replace(&mut variant.has_holes, has_holes) != has_holes {
                variant.pipeline.take();
            }
        }
    }

    pub fn get(&self, pass: Pass) -> &wgpu::RenderPipeline {
        let variant = &self.variants[pass as usize];
        variant.pipeline.get_or_init(|| self.compile(pass, variant))
    }

    fn compile(&self, pass: Pass, variant: &Variant) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(pass.source(&variant.constants).into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let (is_bake, is_water) = (pass == Pass::PageBake, pass == Pass::Water);
        let blend = (is_water || variant.fades).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let screen = [Some(wgpu::ColorTargetState { blend, ..self.format.into() })];
        let page = pages::FORMATS.map(|format| Some(format.into()));
        let buffers: &[_] = match pass {
            Pass::Live | Pass::Paged | Pass::Water => &patches::VERTEX_BUFFERS,
            Pass::Walls => &walls::VERTEX_BUFFERS,
            Pass::Sky | Pass::PageBake => &[],
        };
        let depth = wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!is_water && pass != Pass::Sky),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            // Far away, shallow water and its bed round to the same depth.
            bias: wgpu::DepthBiasState { constant: if is_water { 4 } else { 0 }, ..Default::default() },
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layouts[usize::from(!is_bake)]),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: if pass == Pass::Walls {
                    wgpu::PrimitiveTopology::TriangleStrip
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                cull_mode: matches!(pass, Pass::Live | Pass::Paged).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!is_bake).then_some(depth),
            multisample: wgpu::MultisampleState {
                count: if is_bake { 1 } else { self.settings.samples },
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if variant.has_holes { "fragment_with_holes" } else { "fragment" }),
                compilation_options: Default::default(),
                targets: if is_bake { &page } else { &screen },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
