//! Render pipelines, cached by their description and compiled when they are first needed.

use super::bindings::GroupLayout;
use super::device::Gpu;
use super::shader::{Constants, Shader};
use super::target::{ColorFormat, DEPTH_FORMAT};

/// Several frames' worth, so that switching a feature off and on again compiles nothing.
const MAX_PIPELINES: usize = 48;

/// Depth is reversed: 1 is the near plane and 0 is infinitely far.
#[derive(Clone, Copy, PartialEq)]
pub struct Depth {
    pub compare: wgpu::CompareFunction,
    pub is_written: bool,
    /// Toward the eye, in the smallest steps of the depth buffer.
    pub bias: i32,
}

impl Depth {
    pub const WRITE: Self = Self { compare: wgpu::CompareFunction::GreaterEqual, is_written: true, bias: 0 };
    pub const READ: Self = Self { is_written: false, ..Self::WRITE };
    /// For the same triangles again. Two shaders need not round a vertex in the same way.
    pub const DECAL: Self = Self { bias: 2, ..Self::READ };
}

/// Describes a pipeline. It is cheap to make, so drawables make theirs in every frame.
#[derive(Clone, PartialEq)]
pub struct Pipeline {
    pub label: &'static str,
    pub shader: &'static Shader,
    pub constants: Constants,
    pub fragment_entry: &'static str,
    pub vertex_buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    /// The layout of bind group 1. Group 0 is one of `SharedGroups`.
    pub own_group: Option<&'static GroupLayout>,
    pub topology: wgpu::PrimitiveTopology,
    pub cull_mode: Option<wgpu::Face>,
    pub depth: Depth,
    pub blend: Option<wgpu::BlendState>,
    pub write_mask: wgpu::ColorWrites,
    pub alpha_to_coverage: bool,
    /// For a bake, which draws into textures of its own with no depth buffer. Empty for a draw into a view.
    pub bake_formats: &'static [wgpu::TextureFormat],
}

impl Pipeline {
    /// Opaque triangles, with no buffers and no group of their own.
    pub fn new(label: &'static str, shader: &'static Shader, constants: Constants) -> Self {
        Self {
            label,
            shader,
            constants,
            fragment_entry: "fragment",
            vertex_buffers: &[],
            own_group: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull_mode: None,
            depth: Depth::WRITE,
            blend: None,
            write_mask: wgpu::ColorWrites::ALL,
            alpha_to_coverage: false,
            bake_formats: &[],
        }
    }
}

struct Entry {
    description: Pipeline,
    /// `None` for a bake.
    target: Option<ColorFormat>,
    module: Option<wgpu::ShaderModule>,
    compiled: Option<wgpu::RenderPipeline>,
}

/// The layouts of bind group 0.
pub struct SharedGroups {
    pub view: GroupLayout,
    pub bake: GroupLayout,
}

pub struct PipelineCache {
    shared_groups: &'static SharedGroups,
    /// Of every view.
    samples: u32,
    /// The most recently used is last.
    entries: Vec<Entry>,
}

impl PipelineCache {
    pub fn new(shared_groups: &'static SharedGroups, samples: u32) -> Self {
        Self { shared_groups, samples, entries: Vec::new() }
    }

    /// Returns the entry's index.
    fn touch(&mut self, description: &Pipeline, target: Option<ColorFormat>) -> usize {
        let found = self.entries.iter().position(|entry| entry.target == target && entry.description == *description);
        match found {
            Some(index) => self.entries[index..].rotate_left(1),
            None => {
                if self.entries.len() == MAX_PIPELINES {
                    self.entries.remove(0);
                }
                self.entries.push(Entry { description: description.clone(), target, module: None, compiled: None });
            }
        }
        self.entries.len() - 1
    }

    /// Returns whether the pipeline is compiled. If not, `compile_step` will work on it.
    pub fn request(&mut self, description: &Pipeline, target: Option<ColorFormat>) -> bool {
        let index = self.touch(description, target);
        self.entries[index].compiled.is_some()
    }

    /// Compiles the pipeline at once if necessary.
    pub fn get(&mut self, gpu: &Gpu, description: &Pipeline, target: Option<ColorFormat>) -> &wgpu::RenderPipeline {
        let index = self.touch(description, target);
        let Entry { module, compiled, .. } = &mut self.entries[index];
        compiled.get_or_insert_with(|| {
            let module = module.take().unwrap_or_else(|| create_module(gpu, description));
            let shared_group = if target.is_some() { &self.shared_groups.view } else { &self.shared_groups.bake };
            create_pipeline(gpu, description, &module, shared_group, target.map(|color| (color, self.samples)))
        })
    }

    pub fn has_requests(&self) -> bool {
        self.entries.iter().any(|entry| entry.compiled.is_none())
    }

    pub fn cancel_requests(&mut self) {
        self.entries.retain(|entry| entry.compiled.is_some());
    }

    /// Does about half of the work for one requested pipeline.
    pub fn compile_step(&mut self, gpu: &Gpu) {
        let Some(entry) = self.entries.iter_mut().find(|entry| entry.compiled.is_none()) else { return };
        if entry.module.is_none() {
            entry.module = Some(create_module(gpu, &entry.description));
        } else {
            let (description, target) = (entry.description.clone(), entry.target);
            self.get(gpu, &description, target);
        }
    }
}

fn create_module(gpu: &Gpu, description: &Pipeline) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(description.shader.link(&description.constants).into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(description.shader.path), source })
}

/// `view` is the format and sample count of the view that it draws into, unless it is a bake.
fn create_pipeline(
    gpu: &Gpu,
    description: &Pipeline,
    module: &wgpu::ShaderModule,
    shared_group: &GroupLayout,
    view: Option<(ColorFormat, u32)>,
) -> wgpu::RenderPipeline {
    let Pipeline { label, depth, blend, write_mask, topology, cull_mode, .. } = *description;
    let groups: Vec<_> = [shared_group].into_iter().chain(description.own_group).map(|own| own.create(gpu)).collect();
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(label),
        bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
        immediate_size: 0,
    });
    let formats = description.bake_formats.iter().copied().chain(view.map(|(color, _)| color));
    let targets: Vec<_> = formats.map(|format| Some(wgpu::ColorTargetState { format, blend, write_mask })).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: description.vertex_buffers,
        },
        primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
        depth_stencil: view.map(|_| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(depth.is_written),
            depth_compare: Some(depth.compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { constant: depth.bias, ..Default::default() },
        }),
        multisample: wgpu::MultisampleState {
            count: view.map_or(1, |(_, samples)| samples),
            alpha_to_coverage_enabled: description.alpha_to_coverage,
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(description.fragment_entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
