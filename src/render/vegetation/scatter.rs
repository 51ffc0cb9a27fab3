//! Scattering. For each view, the CPU gives every candidate near the eye a slot, which is one texel. A small pass then
//! works out the plant in each slot. Nothing is cached, so plants follow the ground through every morph and new tile.

use crate::render::drawable::ViewContext;
use crate::render::gpu::{Binding, Buffer, Draw, Gpu, GroupLayout, Phase, Pipeline, Texture, TextureShape, shaders};
use crate::render::settings::Settings;
use crate::render::terrain::{LAYER_GROUP, PatchGeometry, SurfaceDetail, surface_constants};
use crate::vegetation::{Cell, CellFinder, LodRing, TreeRing};
use crate::world::ScatterGroup;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3Swizzles};
use std::ops::Range;

/// `vegetation/instance.wgsl` has the same number, and says how slots are laid out.
const SLOTS_ACROSS: u32 = 512;
const SLOTS_PER_ROW_PAIR: u32 = 2 * SLOTS_ACROSS;
const SLOT_BYTES: u32 = size_of::<[u32; 4]>() as u32;
pub const ROW_BYTES: u32 = SLOTS_ACROSS * SLOT_BYTES;
/// Each ring starts on a multiple of this, which is a multiple of every mesh batch's size.
const RING_ALIGNMENT: u32 = 256;
const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Rgba32Uint; 2];
const MEAN_SLOTS_PER_SPAN: u32 = 24;

pub static INSTANCE_GROUP: GroupLayout =
    GroupLayout { label: "plant instances", bindings: &[Binding::IntegerTextureArray] };

/// The part of a cell whose slots are in one pair of rows. `vegetation/scatter.wgsl` describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Span {
    patch: PatchGeometry,
    first_slot: i32,
    slots: i32,
    first_candidate: IVec2,
    cell_width: i32,
    cell_first_slot: i32,
    group: i32,
    ring_index: i32,
    seed: i32,
    origin_m: Vec2,
    spacing_m: f32,
    ring_range_m: Vec2,
    mesh_ring_end_m: f32,
    last_ring_end_m: f32,
}

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Span>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4,
        0 => Sint32x2, 8 => Sint32x4, 9 => Sint32x3, 10 => Float32x3, 11 => Float32x4,
    ],
})];

/// Enough for a view half way round the horizon. Beyond that, the farthest trees are left out.
pub fn slots_down(settings: &Settings) -> u32 {
    2 * (20.0 + 104.0 * (settings.plant_range * settings.max_detail).powi(2)) as u32
}

/// How many rows hold the slots up to this one.
pub fn rows_for(slots: u32) -> u32 {
    2 * slots.div_ceil(SLOTS_PER_ROW_PAIR)
}

/// A plant's foot and packed size, from rows that were read back.
pub fn placement_in(rows: &[u8], slot: u32) -> [u32; 4] {
    let row = slot / SLOTS_PER_ROW_PAIR * 2 + slot % 2;
    let first = row * ROW_BYTES + slot / 2 % SLOTS_ACROSS * SLOT_BYTES;
    bytemuck::pod_read_unaligned(&rows[first as usize..][..SLOT_BYTES as usize])
}

fn shape(settings: &Settings) -> TextureShape {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT | Usage::COPY_SRC;
    TextureShape { layers: Some(2), usage, ..TextureShape::sampled([SLOTS_ACROSS, slots_down(settings)], FORMATS[0]) }
}

fn max_spans(settings: &Settings) -> usize {
    (SLOTS_ACROSS * slots_down(settings) / MEAN_SLOTS_PER_SPAN) as usize
}

pub struct Scatter {
    /// One plant to a texel, in two layers.
    pub instances: Texture,
    pub group: wgpu::BindGroup,
    targets: [wgpu::TextureView; 2],
    span_buffer: Buffer,
    /// The trees' are last.
    spans: Vec<Span>,
    first_tree_span: usize,
    /// The rings that have any slots in this view.
    rings: Vec<(LodRing, Range<u32>)>,
}

impl Scatter {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Self {
        let instances = gpu.texture("plant instances", shape(settings));
        Self {
            group: INSTANCE_GROUP.bind(gpu, &[instances.binding()]),
            targets: [0, 1].map(|layer| instances.attachment(0, layer)),
            instances,
            span_buffer: gpu.buffer("scatter", max_spans(settings) * size_of::<Span>(), wgpu::BufferUsages::VERTEX),
            spans: Vec::new(),
            first_tree_span: 0,
            rings: Vec::new(),
        }
    }

    pub fn bytes(settings: &Settings) -> u64 {
        shape(settings).bytes() + (max_spans(settings) * size_of::<Span>()) as u64
    }

    /// Nearest first within each ring.
    pub fn assign_slots(&mut self, context: &ViewContext, rings: &[LodRing]) {
        let ViewContext { gpu, settings, world, view, terrain, .. } = *context;
        let may_cast = |bounds: &_| context.shadow_volume.is_some_and(|volume| volume.may_be_shaded_by(bounds));
        let finder = CellFinder::new(&world.terrain, view, world.water_level(), &may_cast);
        let max_slots = SLOTS_ACROSS * slots_down(settings);
        let max_spans = max_spans(settings);
        let mut next_slot = 0_u32;
        self.spans.clear();
        self.rings.clear();
        for ring in rings {
            let alike = |other: &&LodRing| other.group == ring.group && other.is_understory() == ring.is_understory();
            let ends = rings.iter().filter(alike).map(|other| other.range_m[1] as f32);
            let meshes = rings.iter().filter(alike).find(|other| other.has_meshes());
            let mesh_ring_end_m = meshes.map_or(1e-6, |meshes| meshes.range_m[1] as f32);
            let last_ring_end_m = ends.fold(0.0, f32::max);
            next_slot = next_slot.next_multiple_of(RING_ALIGNMENT);
            let ring_first_slot = next_slot;
            let in_range = terrain.instances.drawn.iter().take_while(|(patch, _)| patch.distance_m < ring.range_m[1]);
            for (patch, geometry) in in_range.filter(|(patch, _)| !patch.is_hidden || ring.is(TreeRing::Casters)) {
                let Some((_, mesh)) = terrain.heights.meshes.get(patch.node) else { continue };
                finder.find(ring, patch, mesh, |Cell { first, size }| {
                    let cell_slots = next_slot..next_slot + size.element_product() as u32;
                    while next_slot < cell_slots.end.min(max_slots) && self.spans.len() < max_spans {
                        let slots =
                            (cell_slots.end - next_slot).min(SLOTS_PER_ROW_PAIR - next_slot % SLOTS_PER_ROW_PAIR);
                        self.spans.push(Span {
                            patch: *geometry,
                            first_slot: next_slot as i32,
                            slots: slots as i32,
                            first_candidate: first.as_ivec2(),
                            cell_width: size.x as i32,
                            cell_first_slot: cell_slots.start as i32,
                            group: ring.group as i32,
                            ring_index: ring.index as i32,
                            seed: ring.seed.into(),
                            origin_m: (first.as_dvec2() * ring.spacing_m - view.eye.xz()).as_vec2(),
                            spacing_m: ring.spacing_m as f32,
                            ring_range_m: ring.range_m.map(|end| end as f32).into(),
                            mesh_ring_end_m,
                            last_ring_end_m,
                        });
                        next_slot += slots;
                    }
                });
            }
            self.rings.extend((next_slot > ring_first_slot).then_some((*ring, ring_first_slot..next_slot)));
        }
        self.first_tree_span = 0;
        for at in 0..self.spans.len() {
            if self.spans[at].group != ScatterGroup::Trees as i32 {
                self.spans.swap(self.first_tree_span, at);
                self.first_tree_span += 1;
            }
        }
        if !self.spans.is_empty() {
            gpu.write(&self.span_buffer, &self.spans);
        }
    }

    /// Both pipelines are compiled once any plant is in range, so that coming down to the grass does not stall a frame.
    pub fn draw<'a>(&'a self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let surface = &context.world.surface;
        let tree_rules = surface.group(ScatterGroup::Trees).len();
        let (first_tree, end) = (self.first_tree_span as u32, self.spans.len() as u32);
        let kinds =
            [(false, surface.scatter_rules.len() - tree_rules, 0..first_tree), (true, tree_rules, first_tree..end)];
        for (is_for_trees, _, instances) in kinds.into_iter().filter(|&(_, rules, _)| rules > 0 && end > 0) {
            let constants =
                (context.backdrop_constants().and(surface_constants(context.world, SurfaceDetail::Textures)))
                    .flag("FOR_TREES", is_for_trees)
                    .integer("SLOTS_DOWN", slots_down(context.settings) as i32);
            let pipeline = Pipeline {
                vertex_buffers: VERTEX_BUFFERS,
                own_group: Some(&LAYER_GROUP),
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                bake_formats: &FORMATS,
                ..Pipeline::new("scatter", &shaders::VEGETATION_SCATTER, constants)
            };
            draws.push(Draw {
                own_group: Some(&context.layers.group),
                vertex_buffers: [Some(self.span_buffer.raw.slice(..)), None],
                instances,
                prepass_targets: &self.targets,
                ..Draw::new(Phase::Prepass, pipeline, 4)
            });
        }
    }

    /// A group's rings, nearest first, each with its slots.
    pub fn rings_of(&self, group: ScatterGroup) -> impl Iterator<Item = &(LodRing, Range<u32>)> {
        self.rings.iter().filter(move |(ring, _)| ring.group == group)
    }

    pub fn slots_of(&self, wanted: TreeRing) -> Range<u32> {
        self.rings.iter().find(|(ring, _)| ring.is(wanted)).map_or(0..0, |(_, slots)| slots.clone())
    }

    /// Those that may hold plants that the wind moves.
    pub fn swaying_slots(&self) -> Range<u32> {
        let swaying = self.rings.iter().filter(|(ring, _)| ring.sways()).map(|(_, slots)| slots.clone());
        swaying.reduce(|first, last| first.start..last.end).unwrap_or(0..0)
    }
}
