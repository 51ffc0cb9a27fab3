//! Trees: meshes in the nearest ring and impostors beyond. Near ones cast into the shadow map, and those past its range
//! lay their silhouettes on the ground.

use super::foliage::Foliage;
use super::scatter::Scatter;
use crate::render::drawable::ViewContext;
use crate::render::gpu::{Binding, Buffer, Depth, Draw, Gpu, GroupLayout, Phase, Pipeline, shaders};
use crate::render::lighting::shadow_map::{CASTER_REACH, GREATEST, SHADOW_FORMAT};
use crate::render::settings::Settings;
use crate::vegetation::{IMPOSTOR_VIEWS, TREE_QUADS, TreeRing};
use crate::world::ScatterGroup;
use std::ops::Range;

static GROUP: GroupLayout = GroupLayout {
    label: "trees",
    bindings: &[
        Binding::IntegerTextureArray,
        Binding::FragmentTextureArray,
        Binding::Sampler,
        Binding::VertexUnfilteredTexture,
    ],
};

const MULTIPLY: wgpu::BlendComponent = wgpu::BlendComponent {
    src_factor: wgpu::BlendFactor::Dst,
    dst_factor: wgpu::BlendFactor::Zero,
    operation: wgpu::BlendOperation::Add,
};

/// `vegetation/trees.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Mesh,
    Impostor,
    Silhouette,
    Caster,
    /// An impostor that is beyond the meshes and the shadow map, and so is cheaper to shade.
    Distant,
}

pub struct Trees {
    pub foliage: Foliage,
    /// Of `TREE_QUADS` quads: one mesh, or that many billboards.
    indices: Buffer,
    group: wgpu::BindGroup,
}

fn pipeline(context: &ViewContext, form: Form) -> Pipeline {
    let is_multisampled = context.settings.samples > 1;
    let constants = (context.shadow_constants().and(context.fill_constants()).flag("MULTISAMPLED", is_multisampled))
        .integer("FORM", form as i32)
        .integer("IMPOSTOR_VIEWS", IMPOSTOR_VIEWS as i32);
    let common = Pipeline { own_group: Some(&GROUP), ..Pipeline::new("trees", &shaders::VEGETATION_TREES, constants) };
    let multiply = Some(wgpu::BlendState { color: MULTIPLY, alpha: MULTIPLY });
    // Foliage's alpha is only for alpha-to-coverage, and a shadow covers nothing, so none of them writes alpha.
    let common = Pipeline { write_mask: wgpu::ColorWrites::COLOR, ..common };
    match form {
        Form::Mesh | Form::Impostor | Form::Distant => Pipeline { alpha_to_coverage: is_multisampled, ..common },
        Form::Silhouette => Pipeline { blend: multiply, depth: Depth::READ, ..common },
        Form::Caster => {
            Pipeline { fragment_entry: "cast_shadow", blend: Some(GREATEST), bake_formats: &[SHADOW_FORMAT], ..common }
        }
    }
}

impl Trees {
    pub fn new(gpu: &Gpu, settings: &Settings, scatter: &Scatter) -> Self {
        let foliage = Foliage::new(gpu, settings);
        let sampler = gpu.sampler("foliage", [wgpu::AddressMode::ClampToEdge; 2], 1);
        let resources = [
            scatter.instances.binding(),
            foliage.textures.binding(),
            wgpu::BindingResource::Sampler(&sampler),
            foliage.meshes.binding(),
        ];
        Self { group: GROUP.bind(gpu, &resources), indices: gpu.quad_indices("trees", TREE_QUADS as u32), foliage }
    }

    fn draw_as(&self, context: &ViewContext, form: Form, phase: Phase, slots: &Range<u32>) -> Draw<'_> {
        let per_instance = if form == Form::Mesh { 1 } else { TREE_QUADS as u32 };
        Draw {
            own_group: Some(&self.group),
            index_buffer: Some(&self.indices),
            instances: slots.start / per_instance..slots.end.div_ceil(per_instance),
            ..Draw::new(phase, pipeline(context, form), 6 * TREE_QUADS as u32)
        }
    }

    /// With no casters, this only clears the map.
    pub fn draw_shadow_map<'a>(&'a self, context: &ViewContext<'a>, scatter: &Scatter) -> Draw<'a> {
        let slots = scatter.slots_of(TreeRing::Casters);
        let prepass_targets = context.shadow_map.map_or(&[][..], |map| &map.targets[..1]);
        Draw { prepass_targets, ..self.draw_as(context, Form::Caster, Phase::Prepass, &slots) }
    }

    pub fn draw<'a>(&'a self, context: &ViewContext, scatter: &Scatter, draws: &mut Vec<Draw<'a>>) {
        let near_m = context.shadow_volume.map_or(0.0, |volume| CASTER_REACH * volume.range_m);
        for (ring, slots) in scatter.rings_of(ScatterGroup::Trees).filter(|(ring, _)| !ring.is(TreeRing::Casters)) {
            let mut draw = |form, phase, slots| draws.push(self.draw_as(context, form, phase, slots));
            if ring.has_meshes() {
                draw(Form::Mesh, Phase::AlphaTested, slots);
                continue;
            }
            if ring.range_m[0] < near_m {
                draw(Form::Impostor, Phase::AlphaTested, slots);
            }
            draw(Form::Distant, Phase::AlphaTested, slots);
            if ring.is(TreeRing::Near) && !context.is_mirror {
                draw(Form::Silhouette, Phase::Decals, if context.world.casts_shadows() { slots } else { &(0..0) });
            }
        }
    }
}
