//! One pipeline for each pass, compiled when it is first needed and kept while its constants stay the same.

use super::bindings::Bindings;
use super::gpu::Gpu;
use super::shaders::Pass;
use super::target::DEPTH_FORMAT;
use super::{Settings, figure, models, pages, patches, plants, walls};
use crate::world::World;
use std::cell::OnceCell;

const MULTIPLY: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Dst,
        dst_factor: wgpu::BlendFactor::Zero,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent::REPLACE,
};

#[derive(Default)]
struct Variant {
    constants: String,
    has_holes: bool,
    fades: bool,
    module: OnceCell<wgpu::ShaderModule>,
    pipeline: OnceCell<wgpu::RenderPipeline>,
}

pub struct Pipelines {
    device: wgpu::Device,
    /// With the shared group alone, with the pages too, and with the plants in their place.
    layouts: [wgpu::PipelineLayout; 3],
    format: wgpu::TextureFormat,
    settings: Settings,
    variants: [Variant; Pass::ALL.len()],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, bindings: &Bindings, format: wgpu::TextureFormat, settings: Settings) -> Self {
        let [shared, pages, plants] = bindings.layouts.each_ref().map(Some);
        let layouts = [&[shared][..], &[shared, pages], &[shared, plants]].map(|groups| {
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: groups,
                immediate_size: 0,
            })
        });
        Self { device: gpu.device.clone(), layouts, format, settings, variants: Default::default() }
    }

    /// Returns whether pages would now be baked by a different shader.
    pub fn adapt(&mut self, world: &World) -> bool {
        let changes = Pass::ALL.map(|pass| {
            let variant = &mut self.variants[pass as usize];
            let constants = pass.constants(world, &self.settings);
            let is_changed = variant.constants != constants;
            if is_changed {
                let fades = !world.streams.is_empty() && pass.is_ground();
                *variant = Variant { constants, fades, ..Variant::default() };
            }
            is_changed
        });
        changes[Pass::PageBake as usize]
    }

    /// A stream may bring the terrain's first hole at any time.
    pub fn follow_holes(&mut self, world: &World) {
        let has_holes = world.terrain.has_holes();
        for pass in Pass::ALL.into_iter().filter(|pass| pass.is_ground()) {
            let variant = &mut self.variants[pass as usize];
            if std::mem::replace(&mut variant.has_holes, has_holes) != has_holes {
                variant.pipeline.take();
            }
        }
    }

    pub fn has(&self, pass: Pass) -> bool {
        self.variants[pass as usize].pipeline.get().is_some()
    }

    pub fn get(&self, pass: Pass) -> &wgpu::RenderPipeline {
        let variant = &self.variants[pass as usize];
        variant.pipeline.get_or_init(|| self.compile(pass, variant))
    }

    /// Does about half of the work of a first `get`.
    pub fn advance(&self, pass: Pass) {
        let variant = &self.variants[pass as usize];
        match variant.module.get() {
            None => _ = self.module(pass, variant),
            Some(_) => _ = self.get(pass),
        }
    }

    fn module<'a>(&self, pass: Pass, variant: &'a Variant) -> &'a wgpu::ShaderModule {
        variant.module.get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(pass.source(&variant.constants).into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        })
    }

    fn compile(&self, pass: Pass, variant: &Variant) -> wgpu::RenderPipeline {
        let module = self.module(pass, variant);
        let baked: &[_] = match pass {
            Pass::PageBake => &pages::FORMATS.map(|format| Some(format.into())),
            Pass::Sowing => &[plants::SOWN_FORMAT; 2].map(|format| Some(format.into())),
            _ => &[],
        };
        let (is_bake, is_foliage) = (!baked.is_empty(), matches!(pass, Pass::TreeMeshes | Pass::Impostors));
        let blend = match pass {
            Pass::TreeShadows => Some(MULTIPLY),
            _ if variant.fades || matches!(pass, Pass::Water | Pass::Figure) => {
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
            _ => None,
        };
        // The foliage's alpha is its coverage, and the picture stays opaque.
        let write_mask = if is_foliage { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL };
        let screen = [Some(wgpu::ColorTargetState { blend, write_mask, format: self.format })];
        let (buffers, layout): (&[_], usize) = match pass {
            Pass::Draft | Pass::Live | Pass::Paged | Pass::Water => (&patches::VERTEX_BUFFERS, 1),
            Pass::Walls => (&walls::VERTEX_BUFFERS, 1),
            Pass::Sky => (&[], 1),
            Pass::PageBake => (&[], 0),
            Pass::Sowing => (&plants::SOWING_BUFFERS, 0),
            Pass::Figure => (&figure::VERTEX_BUFFERS, 0),
            _ => (&models::VERTEX_BUFFERS, 2),
        };
        let depth = wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(!matches!(pass, Pass::Water | Pass::Sky | Pass::TreeShadows)),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            // Far away, shallow water and its bed round to the same depth.
            bias: wgpu::DepthBiasState { constant: if pass == Pass::Water { 4 } else { 0 }, ..Default::default() },
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layouts[layout]),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: if matches!(pass, Pass::Walls | Pass::Sowing) {
                    wgpu::PrimitiveTopology::TriangleStrip
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                cull_mode: (pass.is_ground() || pass == Pass::Lumps).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (!is_bake).then_some(depth),
            multisample: wgpu::MultisampleState {
                count: if is_bake { 1 } else { self.settings.samples },
                alpha_to_coverage_enabled: is_foliage && self.settings.samples > 1,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if variant.has_holes { "fragment_with_holes" } else { "fragment" }),
                compilation_options: Default::default(),
                targets: if is_bake { baked } else { &screen },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
