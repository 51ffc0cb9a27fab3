//! The one grid that draws every patch, and one view's instances of it.

use super::fade::Fade;
use super::heights::HeightAtlas;
use super::pages::PageCache;
use super::tiles::{TileCache, TileTransform};
use crate::render::gpu::{Buffer, Draw, Gpu, Phase, Pipeline};
use crate::terrain::{NODE_CELLS, Patch, spacing};
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use std::ops::Range;

const SIDE: u16 = NODE_CELLS as u16 + 1;
const SURFACE_INDICES: u32 = (NODE_CELLS * NODE_CELLS * 6) as u32;
const SKIRTED_INDICES: u32 = SURFACE_INDICES + NODE_CELLS as u32 * 2 * 6;
/// The grid's vertices and indices, rounded up.
const GRID_BYTES: u64 = 1 << 13;
/// The north skirt's bits. The east one's are one place higher.
const SKIRT_LOWERED: u8 = 1;
const SKIRT_FLIPPED: u8 = 4;
/// A patch is drawn with its old tiles, with those that are fading in, and as water.
const MAX_INSTANCES_PER_PATCH: usize = 3;

/// All that places a patch's vertices and finds them in the tiles. `terrain/patches.wgsl` describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PatchGeometry {
    origin_m: Vec2,
    cell_m: Vec2,
    cells: Vec2,
    morph_per_metre: f32,
    min_morph: f32,
    max_morph: f32,
    atlas_slot: i32,
    skirt_bits: i32,
    level: i32,
    min_y: f32,
    relief: TileTransform,
    maps: TileTransform,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    geometry: PatchGeometry,
    page: TileTransform,
    opacity: f32,
}

const VERTEX_BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 3]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            1 => Float32x4, 2 => Float32x2, 3 => Float32x3, 4 => Sint32x3, 5 => Float32, 6 => Float32x4,
            7 => Float32x4, 8 => Float32x4, 9 => Float32,
        ],
    }),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Batch {
    /// The layers are blended for each pixel.
    Live,
    /// The material is read from a cached page.
    Paged,
    FadingLive,
    FadingPaged,
    /// Some of the patch is under water.
    Submerged,
}

impl Batch {
    const ALL: [Self; 5] = [Self::Live, Self::Paged, Self::FadingLive, Self::FadingPaged, Self::Submerged];
}

/// Counter-clockwise from above, split from (column + 1, row) to (column, row + 1). The north and east skirts follow.
fn grid() -> (Vec<[f32; 3]>, Vec<u16>) {
    let mut vertices: Vec<_> =
        (0..SIDE * SIDE).map(|vertex| [vertex % SIDE, vertex / SIDE, 0].map(f32::from)).collect();
    let mut indices = Vec::new();
    for corner in (0..SIDE - 1).flat_map(|row| (0..SIDE - 1).map(move |column| row * SIDE + column)) {
        indices.extend([0, SIDE, 1, 1, SIDE, SIDE + 1].map(|offset| corner + offset));
    }
    for skirt in 0..2 {
        for along in 0..SIDE {
            let [column, row] = if skirt == 0 { [along, 0] } else { [SIDE - 1, along] };
            let top = vertices.len() as u16;
            let bits = [SKIRT_FLIPPED, SKIRT_FLIPPED | SKIRT_LOWERED].map(|bits| u16::from(bits) << skirt);
            vertices.extend(bits.map(|bits| [column, row, bits].map(f32::from)));
            if along > 0 {
                indices.extend([top - 2, top, top - 1, top, top + 1, top - 1]);
            }
        }
    }
    (vertices, indices)
}

/// Only two sides of a patch can face the eye, so each skirt flips to the opposite side when it is needed there.
fn skirt_bits(corner_from_eye: DVec2, outer_sides: [bool; 4]) -> u8 {
    let bits = |skirt: usize, is_flipped: bool| {
        let is_lowered = !outer_sides[skirt + 2 * usize::from(is_flipped)];
        (u8::from(is_lowered) * SKIRT_LOWERED + u8::from(is_flipped) * SKIRT_FLIPPED) << skirt
    };
    bits(0, corner_from_eye.y < 0.0) | bits(1, corner_from_eye.x > 0.0)
}

pub struct PatchSources<'a> {
    pub heights: &'a HeightAtlas,
    pub tiles: &'a TileCache,
    pub pages: &'a PageCache,
    pub fade: &'a Fade,
}

/// A patch with the best tiles that had arrived by some time.
struct Textured {
    instance: Instance,
    is_paged: bool,
    /// When the newest of them arrived.
    arrived_s: f64,
}

pub struct PatchInstances {
    vertices: Buffer,
    indices: Buffer,
    buffer: Buffer,
    batches: [Vec<Instance>; Batch::ALL.len()],
    /// Each patch that is drawn, nearest first.
    pub drawn: Vec<(Patch, PatchGeometry)>,
}

fn buffer_size(max_patches: usize) -> usize {
    MAX_INSTANCES_PER_PATCH * max_patches * size_of::<Instance>()
}

impl PatchInstances {
    pub fn new(gpu: &Gpu, max_patches: usize) -> Self {
        let (vertices, indices) = grid();
        Self {
            vertices: gpu.filled_buffer("grid vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer("grid indices", &indices, wgpu::BufferUsages::INDEX),
            buffer: gpu.buffer("patch instances", buffer_size(max_patches), wgpu::BufferUsages::VERTEX),
            batches: Default::default(),
            drawn: Vec::new(),
        }
    }

    pub fn bytes(max_patches: usize) -> u64 {
        buffer_size(max_patches) as u64 + GRID_BYTES
    }

    /// Sorts the patches into batches, each nearest first. `texel_rad` is the widest angle that a texel may span.
    pub fn build(
        &mut self,
        gpu: &Gpu,
        world: &World,
        eye: DVec3,
        patches: &[Patch],
        texel_rad: f64,
        sources: &PatchSources,
    ) {
        let PatchSources { heights, tiles, pages, fade } = *sources;
        let terrain = &world.terrain;
        self.batches.iter_mut().for_each(Vec::clear);
        self.drawn.clear();
        for patch in patches {
            let node = patch.node;
            let Some((atlas_slot, _)) = heights.meshes.get(node) else { continue };
            let origin_m = node.corner(NODE_CELLS) * terrain.cell_m - eye.xz();
            let suits_page = heights.suits_page(terrain, patch, texel_rad);
            let textured = |arrived_by_s: f64| {
                let placed = tiles.place(node, patch.tile, arrived_by_s)?;
                let paged = suits_page.then(|| pages.place(node, patch.tile, arrived_by_s)).flatten();
                let (page, page_arrived_s) = paged.unwrap_or_default();
                let geometry = PatchGeometry {
                    origin_m: origin_m.as_vec2(),
                    cell_m: (terrain.cell_m * spacing(node.level)).as_vec2(),
                    cells: terrain.node_cells(node).as_vec2(),
                    morph_per_metre: (1.0 / patch.parent_range_m) as f32,
                    min_morph: fade.min_morph(node) as f32,
                    max_morph: patch.morph_limit as f32,
                    atlas_slot: atlas_slot as i32,
                    skirt_bits: skirt_bits(origin_m, terrain.outer_sides(node)).into(),
                    level: node.level,
                    min_y: patch.min_y as f32,
                    relief: placed.relief,
                    maps: placed.maps,
                };
                Some(Textured {
                    instance: Instance { geometry, page, opacity: 1.0 },
                    is_paged: paged.is_some(),
                    arrived_s: placed.arrived_s.max(page_arrived_s),
                })
            };
            let Some(newest) = textured(f64::INFINITY) else { continue };
            let older = (newest.arrived_s > fade.fade_cutoff_s).then(|| textured(fade.fade_cutoff_s)).flatten();
            let opaque = older.as_ref().unwrap_or(&newest);
            self.push(if opaque.is_paged { Batch::Paged } else { Batch::Live }, opaque.instance);
            if older.is_some() {
                let instance = Instance { opacity: fade.opacity(newest.arrived_s) as f32, ..newest.instance };
                self.push(if newest.is_paged { Batch::FadingPaged } else { Batch::FadingLive }, instance);
            }
            if world.water_level().is_some_and(|level| patch.min_y < level) {
                self.push(Batch::Submerged, newest.instance);
            }
            self.drawn.push((*patch, newest.instance.geometry));
        }
        for batch in Batch::ALL.into_iter().filter(|&batch| self.has(batch)) {
            let instances = bytemuck::cast_slice(&self.batches[batch as usize]);
            gpu.queue.write_buffer(&self.buffer.raw, self.byte_range(batch).start, instances);
        }
    }

    fn push(&mut self, batch: Batch, instance: Instance) {
        self.batches[batch as usize].push(instance);
    }

    fn byte_range(&self, batch: Batch) -> Range<u64> {
        let before = |end: usize| self.batches[..end].iter().map(|batch| size_of_val(&batch[..]) as u64).sum();
        before(batch as usize)..before(batch as usize + 1)
    }

    pub fn has(&self, batch: Batch) -> bool {
        !self.batches[batch as usize].is_empty()
    }

    /// Where a point is in the relief tile under it, as `sun_visibility` takes it. `None` if that ground is not drawn.
    pub fn tile_coords_at(&self, offset_from_eye: Vec2) -> Option<Vec3> {
        self.drawn.iter().find_map(|(_, patch)| {
            let cell = (offset_from_eye - patch.origin_m) / patch.cell_m;
            let is_inside = cell.min_element() >= 0.0 && cell.cmple(patch.cells).all();
            is_inside.then(|| patch.relief.apply(cell))
        })
    }

    /// The pipeline's shader must take a `PatchVertex`.
    pub fn draw(&self, batch: Batch, phase: Phase, pipeline: Pipeline) -> Draw<'_> {
        let count = if batch == Batch::Submerged { SURFACE_INDICES } else { SKIRTED_INDICES };
        Draw {
            vertex_buffers: [Some(self.vertices.raw.slice(..)), Some(self.buffer.raw.slice(self.byte_range(batch)))],
            index_buffer: Some(&self.indices),
            instances: 0..self.batches[batch as usize].len() as u32,
            ..Draw::new(phase, Pipeline { vertex_buffers: VERTEX_BUFFERS, ..pipeline }, count)
        }
    }
}
