//! Trees: meshes in the nearest ring, impostors beyond, and a projected silhouette as each near one's shadow.

use super::mesh_batch::MeshBatch;
use super::scatter::{RING_ALIGNMENT, Scatter};
use crate::render::drawable::ViewContext;
use crate::render::gpu::{Binding, Depth, Draw, Gpu, GroupLayout, Phase, Pipeline, Texture, TextureShape, shaders};
use crate::vegetation::{self, FOLIAGE_LAYERS, FOLIAGE_LEVELS, FOLIAGE_SIZE, IMPOSTOR_VIEWS};
use crate::world::ScatterGroup;

static GROUP: GroupLayout =
    GroupLayout { label: "trees", bindings: &[Binding::IntegerTextureArray, Binding::TextureArray, Binding::Sampler] };

const MESH_RING: u32 = 0;
const SHADOW_RING: u32 = 1;

const MULTIPLY: wgpu::BlendComponent = wgpu::BlendComponent {
    src_factor: wgpu::BlendFactor::Dst,
    dst_factor: wgpu::BlendFactor::Zero,
    operation: wgpu::BlendOperation::Add,
};

/// `vegetation/trees.wgsl` has the same numbers.
#[derive(Clone, Copy)]
enum Form {
    Mesh,
    Impostor,
    Shadow,
}

pub struct Trees {
    meshes: MeshBatch,
    billboards: MeshBatch,
    group: wgpu::BindGroup,
    _foliage: Texture,
}

fn foliage_shape() -> TextureShape {
    let largest = TextureShape::sampled([FOLIAGE_SIZE as u32; 2], wgpu::TextureFormat::Rgba8Unorm);
    TextureShape { layers: Some(FOLIAGE_LAYERS as u32), levels: FOLIAGE_LEVELS, ..largest }
}

fn pipeline(context: &ViewContext, form: Form) -> Pipeline {
    let is_multisampled = context.settings.samples > 1;
    let constants = (context.constants().flag("MULTISAMPLED", is_multisampled))
        .integer("FORM", form as i32)
        .integer("IMPOSTOR_VIEWS", IMPOSTOR_VIEWS as i32);
    // Foliage's alpha is only for alpha-to-coverage, and a shadow covers nothing, so neither writes alpha.
    let common = Pipeline {
        own_group: Some(&GROUP),
        write_mask: wgpu::ColorWrites::COLOR,
        ..Pipeline::new("trees", &shaders::VEGETATION_TREES, constants)
    };
    match form {
        Form::Mesh | Form::Impostor => Pipeline { alpha_to_coverage: is_multisampled, ..common },
        Form::Shadow => Pipeline {
            blend: Some(wgpu::BlendState { color: MULTIPLY, alpha: MULTIPLY }),
            depth: Depth::READ,
            ..common
        },
    }
}

impl Trees {
    pub fn new(gpu: &Gpu, scatter: &Scatter) -> Self {
        let foliage = gpu.texture("foliage", foliage_shape());
        for (layer, image) in (0..).zip(vegetation::foliage_layers()) {
            for (level, texels) in (0..).zip(image.levels()) {
                gpu.upload(&foliage, level, [0, 0, layer], FOLIAGE_SIZE as u32 >> level, &texels);
            }
        }
        let sampler = gpu.sampler("foliage", [wgpu::AddressMode::ClampToEdge; 2], 1);
        let resources = [scatter.instances.binding(), foliage.binding(), wgpu::BindingResource::Sampler(&sampler)];
        Self {
            meshes: MeshBatch::new(gpu, "trees", [&vegetation::conifer(), &vegetation::broadleaf()], 4),
            billboards: MeshBatch::new(gpu, "impostors", [&vegetation::billboard(); 2], RING_ALIGNMENT),
            group: GROUP.bind(gpu, &resources),
            _foliage: foliage,
        }
    }

    pub fn bytes() -> u64 {
        foliage_shape().bytes()
    }

    pub fn draw<'a>(&'a self, context: &ViewContext, scatter: &Scatter, draws: &mut Vec<Draw<'a>>) {
        for (ring, slots) in scatter.rings_of(ScatterGroup::Trees) {
            let (mesh, form) =
                if ring == MESH_RING { (&self.meshes, Form::Mesh) } else { (&self.billboards, Form::Impostor) };
            draws.push(mesh.draw(Phase::AlphaTested, pipeline(context, form), &self.group, slots));
            if ring == SHADOW_RING {
                let slots = if context.world.casts_shadows() { slots } else { &(0..0) };
                draws.push(mesh.draw(Phase::Decals, pipeline(context, Form::Shadow), &self.group, slots));
            }
        }
    }
}
