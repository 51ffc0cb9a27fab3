//! The one instanced grid, and the cache of heights that displace it.

use super::fade::Fade;
use super::gpu::{Buffer, Gpu, Texture, TextureShape};
use super::ground::Ground;
use super::pages::Pages;
use super::slots::Slots;
use crate::terrain::{Key, NODE_CELLS, NODES_ACROSS_TILE, Patch, PatchMesh, Terrain, spacing};
use crate::view::View;
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use std::ops::Range;

/// Three patches to a row keep the atlas within 1024 texels.
const PER_ROW: usize = 3;
const SIDE: u16 = NODE_CELLS as u16 + 1;
const SURFACE_INDICES: u32 = (NODE_CELLS * NODE_CELLS * 6) as u32;
const SKIRTED_INDICES: u32 = SURFACE_INDICES + NODE_CELLS as u32 * 2 * 6;
/// The north skirt's bits. The east one's are a place higher.
const SKIRT_HANGS: u8 = 1;
const SKIRT_TURNS: u8 = 4;
/// A page may be stretched this much by the slope before its patch is shaded live.
const TOLERATED_STRETCH: f64 = 1.7;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    place: [f32; 4],
    extent: [f32; 4],
    source: [f32; 4],
    tiles: [[f32; 4]; 2],
    page: [f32; 4],
    fade: [f32; 2],
}

pub const GRID_BUFFER: Option<wgpu::VertexBufferLayout> = Some(wgpu::VertexBufferLayout {
    array_stride: 12,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
});

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    GRID_BUFFER,
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x2],
    }),
];

#[derive(Clone, Copy)]
pub enum Batch {
    Live,
    Paged,
    FadingLive,
    FadingPaged,
    Water,
}

impl Batch {
    const ALL: [Self; 5] = [Self::Live, Self::Paged, Self::FadingLive, Self::FadingPaged, Self::Water];
}

/// A patch is drawn as it was, as it is becoming, and as water.
const MAX_INSTANCES_PER_PATCH: usize = 3;

fn atlas_shape(patches: usize) -> TextureShape {
    let rows = (patches * 5 / 4).div_ceil(PER_ROW);
    TextureShape::sampled([(PER_ROW * PatchMesh::VERTICES) as u32, rows as u32], wgpu::TextureFormat::Rg32Float)
}

/// With room for the grid and the walls.
pub fn bytes(patches: usize) -> u64 {
    atlas_shape(patches).bytes() + (MAX_INSTANCES_PER_PATCH * patches * size_of::<Instance>()) as u64 + (1 << 19)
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
            let ([column, row], top) = (if skirt == 0 { [along, 0] } else { [SIDE - 1, along] }, vertices.len() as u16);
            let bits = [SKIRT_TURNS, SKIRT_TURNS | SKIRT_HANGS].map(|bits| u16::from(bits) << skirt);
            vertices.extend(bits.map(|bits| [column, row, bits].map(f32::from)));
            if along > 0 {
                indices.extend([top - 2, top, top - 1, top, top + 1, top - 1]);
            }
        }
    }
    (vertices, indices)
}

/// Only two sides of a patch can face the eye, so each skirt turns to the opposite side when it is needed there.
fn skirt_bits(corner_from_eye: DVec2, outer_sides: [bool; 4]) -> u8 {
    let bits = |skirt: usize, turns: bool| {
        let hangs = !outer_sides[skirt + 2 * usize::from(turns)];
        (u8::from(hangs) * SKIRT_HANGS + u8::from(turns) * SKIRT_TURNS) << skirt
    };
    bits(0, corner_from_eye.y < 0.0) | bits(1, corner_from_eye.x > 0.0)
}

pub struct Patches {
    pub atlas: Texture,
    pub meshes: Slots<PatchMesh>,
    vertices: Buffer,
    indices: Buffer,
    instance_buffer: Buffer,
    batches: [Vec<Instance>; Batch::ALL.len()],
    /// Each patch that is drawn, nearest first.
    pub placed: Vec<(Patch, Instance)>,
}

impl Patches {
    pub fn new(gpu: &Gpu, max_patches: usize) -> Self {
        let (shape, (vertices, indices)) = (atlas_shape(max_patches), grid());
        Self {
            atlas: gpu.texture("patch heights", shape),
            meshes: Slots::new(shape.size[1] as usize * PER_ROW),
            vertices: gpu.filled_buffer("grid", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer("grid", &indices, wgpu::BufferUsages::INDEX),
            instance_buffer: gpu.buffer(
                "patches",
                MAX_INSTANCES_PER_PATCH * max_patches * size_of::<Instance>(),
                wgpu::BufferUsages::VERTEX,
            ),
            batches: Default::default(),
            placed: Vec::new(),
        }
    }

    /// Patches beside a tile of heights end on its samples.
    pub fn notice(&mut self, tile: Key) {
        let first = tile.index() * NODES_ACROSS_TILE;
        self.meshes.mark_stale(|node| {
            let at = node.ancestor(tile.level).index() - first;
            node.level <= tile.level && at.min_element() >= -1 && at.max_element() <= NODES_ACROSS_TILE
        });
    }

    pub fn upload(&mut self, gpu: &Gpu, terrain: &Terrain, patches: &[Patch]) {
        self.meshes.keep(patches.iter().map(|patch| patch.node));
        for patch in patches {
            if !self.meshes.is_fresh(patch.node) {
                let mesh = PatchMesh::new(terrain, patch.node);
                let heights = mesh.heights;
                let slot = self.meshes.insert(patch.node, mesh);
                let place = [slot % PER_ROW * PatchMesh::VERTICES, slot / PER_ROW, 0].map(|value| value as u32);
                gpu.upload(&self.atlas, 0, place, PatchMesh::VERTICES as u32, &heights);
            }
        }
    }

    /// Whether a page would be sharp enough, `texel_rad` being the widest angle that a texel may span.
    pub fn suits_page(&self, terrain: &Terrain, patch: &Patch, texel_rad: f64) -> bool {
        let stretch = self.meshes.get(patch.node).map_or(1.0, |(_, mesh)| f64::from(mesh.stretch) / TOLERATED_STRETCH);
        terrain.cell_m.max_element() * spacing(patch.tile.level) * stretch.max(0.999) <= patch.distance_m * texel_rad
    }

    /// Sorts the patches into batches, each nearest first.
    pub fn arrange(
        &mut self,
        gpu: &Gpu,
        world: &World,
        view: &View,
        patches: &[Patch],
        caches: (&Ground, &Pages, &Fade),
        texel_rad: f64,
    ) {
        let (terrain, (ground, pages, fade)) = (&world.terrain, caches);
        self.batches.iter_mut().for_each(Vec::clear);
        self.placed.clear();
        for patch in patches {
            let (node, Some((slot, _))) = (patch.node, self.meshes.get(patch.node)) else { continue };
            let corner = node.corner(NODE_CELLS) * terrain.cell_m - view.eye.xz();
            let (cell, cells) = (terrain.cell_m * spacing(node.level), terrain.node_cells(node));
            let skirts = skirt_bits(corner, terrain.outer_sides(node));
            let suits_page = self.suits_page(terrain, patch, texel_rad);
            let [place, extent, source] = [
                [corner.x, corner.y, cell.x, cell.y],
                [cells.x, cells.y, 1.0 / patch.parent_range_m, patch.morph_limit],
                [slot as f64, skirts.into(), node.level.into(), patch.min_y],
            ]
            .map(|values| values.map(|value| value as f32));
            let look = |born_by_s: f64| {
                let (tiles, born_s) = ground.place_patch(node, patch.tile, born_by_s)?;
                let paged = suits_page.then(|| pages.place_patch(node, patch.tile, born_by_s)).flatten();
                let (page, page_born_s) = paged.unwrap_or_default();
                let fade = [1.0, fade.min_morph(node) as f32];
                Some((Instance { place, extent, source, tiles, page, fade }, paged.is_some(), born_s.max(page_born_s)))
            };
            let Some((mut instance, is_paged, born_s)) = look(f64::INFINITY) else { continue };
            let opaque = |is_paged| if is_paged { Batch::Paged } else { Batch::Live } as usize;
            if let Some((before, was_paged, _)) = (born_s > fade.born_by_s).then(|| look(fade.born_by_s)).flatten() {
                self.batches[opaque(was_paged)].push(before);
                instance.fade[0] = fade.opacity(born_s) as f32;
                self.batches[if is_paged { Batch::FadingPaged } else { Batch::FadingLive } as usize].push(instance);
            } else {
                self.batches[opaque(is_paged)].push(instance);
            }
            self.placed.push((*patch, instance));
            if world.water_level().is_some_and(|level| patch.min_y < level) {
                self.batches[Batch::Water as usize].push(instance);
            }
        }
        for batch in Batch::ALL {
            let bytes = self.bytes_of(batch);
            if !bytes.is_empty() {
                gpu.queue.write_buffer(
                    &self.instance_buffer.raw,
                    bytes.start,
                    bytemuck::cast_slice(&self.batches[batch as usize]),
                );
            }
        }
    }

    fn bytes_of(&self, batch: Batch) -> Range<u64> {
        let before = |end: usize| self.batches[..end].iter().map(|batch| size_of_val(&batch[..]) as u64).sum();
        before(batch as usize)..before(batch as usize + 1)
    }

    pub fn count(&self, batch: Batch) -> usize {
        self.batches[batch as usize].len()
    }

    /// Where a point is in the relief tile of the patch that it is on.
    pub fn relief_at(&self, offset_from_eye: Vec2) -> Option<Vec3> {
        self.placed.iter().find_map(|(_, Instance { place, extent, tiles: [[u, v, step, layer], _], .. })| {
            let cell = (offset_from_eye - Vec2::from_slice(place)) / Vec2::from_slice(&place[2..]);
            let is_inside = cell.min_element() >= 0.0 && cell.cmple(Vec2::from_slice(extent)).all();
            is_inside.then(|| (Vec2::new(*u, *v) + cell * step).extend(*layer))
        })
    }

    /// Returns the number of triangles.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, batch: Batch) -> u32 {
        let indices = if matches!(batch, Batch::Water) { SURFACE_INDICES } else { SKIRTED_INDICES };
        pass.set_vertex_buffer(0, self.vertices.raw.slice(..));
        pass.set_vertex_buffer(1, self.instance_buffer.raw.slice(self.bytes_of(batch)));
        pass.set_index_buffer(self.indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..indices, 0, 0..self.count(batch) as u32);
        indices / 3 * self.count(batch) as u32
    }
}
