//! The index buffer that holds the triangles of a view's patches. An index names a patch and one of its vertices.

use crate::render::gpu::{Buffer, DrawPart, Gpu};
use crate::terrain::{NODE_CELLS, PatchMesh, VertexErrors};
use std::ops::Range;

const SIDE: usize = NODE_CELLS as usize + 1;
/// The grid's vertices, and one below each for a skirt's hem. `terrain/patch_table.wgsl` has the same number.
const IDS_PER_PATCH: usize = 2 * PatchMesh::VERTICES;
/// As many as 16-bit indices can name.
const PATCHES_PER_PART: usize = u16::MAX as usize / IDS_PER_PATCH;
/// The whole grid comes first in the buffer.
const GRID_INDICES: usize = (NODE_CELLS * NODE_CELLS * 6) as usize;
const MAX_PATCH_INDICES: usize = GRID_INDICES + NODE_CELLS as usize * 2 * 6;

/// All that decides a patch's triangles.
#[derive(Clone, Copy, PartialEq)]
pub struct Triangulation {
    /// Of its mesh in the height atlas.
    pub slot: usize,
    pub mesh_version: u64,
    pub tolerance_m: f32,
    /// North, east, south and west. Two at most, because only two can face the eye.
    pub skirts: [bool; 4],
}

impl Triangulation {
    fn write(&self, errors: &VertexErrors, indices: &mut Vec<u16>) {
        errors.triangulate(self.tolerance_m, indices);
        // Clockwise from above.
        let sides = [(0, 1), (SIDE - 1, SIDE as isize), (SIDE * SIDE - 1, -1), (SIDE * (SIDE - 1), -(SIDE as isize))];
        for ((first, step), _) in sides.into_iter().zip(self.skirts).filter(|(_, is_lowered)| *is_lowered) {
            let mut last = first;
            for top in (1..SIDE as isize).map(|along| first.wrapping_add_signed(along * step)) {
                if errors.keeps(top, self.tolerance_m) {
                    let [last_hem, hem] = [last, top].map(|vertex| vertex + PatchMesh::VERTICES);
                    indices.extend([last, top, last_hem, top, hem, last_hem].map(|vertex| vertex as u16));
                    last = top;
                }
            }
        }
    }
}

pub struct PatchIndices {
    pub buffer: Buffer,
    /// By slot in the height atlas.
    cached: Vec<(Option<Triangulation>, Vec<u16>)>,
    /// The patches that have been added, each with its place in its part.
    added: Vec<(Triangulation, usize)>,
    /// Those that the buffer holds.
    uploaded: Vec<(Triangulation, usize)>,
    count: usize,
    staging: Vec<u16>,
}

impl PatchIndices {
    pub fn new(gpu: &Gpu, max_patches: usize) -> Self {
        let buffer = gpu.buffer("patch indices", Self::bytes(max_patches), wgpu::BufferUsages::INDEX);
        let mut staging = Vec::new();
        VertexErrors::KEEP_ALL.triangulate(0.0, &mut staging);
        gpu.write(&buffer, &staging);
        Self { buffer, cached: Vec::new(), added: Vec::new(), uploaded: Vec::new(), count: GRID_INDICES, staging }
    }

    /// Enough for each patch to be drawn once, with none simplified.
    pub fn bytes(max_patches: usize) -> usize {
        size_of::<u16>() * (GRID_INDICES + max_patches * MAX_PATCH_INDICES)
    }

    /// Draws these entries of the patch table with all of their vertices, and no skirts.
    pub fn whole_grids(entries: Range<usize>) -> DrawPart {
        DrawPart { indices: 0..GRID_INDICES as u32, instances: entries.start as u32..entries.end as u32 }
    }

    pub fn clear(&mut self) {
        self.added.clear();
        self.count = GRID_INDICES;
    }

    /// Adds an entry of the patch table to `parts`, which must end with the entry before it, or be empty.
    /// Does nothing if the buffer is full.
    pub fn add(&mut self, entry: usize, wanted: Triangulation, mesh: &PatchMesh, parts: &mut Vec<DrawPart>) {
        self.cached.resize(self.cached.len().max(wanted.slot + 1), (None, Vec::new()));
        let (known, indices) = &mut self.cached[wanted.slot];
        if known.replace(wanted) != Some(wanted) {
            indices.clear();
            wanted.write(&mesh.errors, indices);
        }
        let end = self.count + indices.len();
        if (size_of::<u16>() * end) as u64 > self.buffer.raw.size() {
            return;
        }
        let place_in = |part: &DrawPart| entry - part.instances.start as usize;
        match parts.last_mut().filter(|part| place_in(part) < PATCHES_PER_PART) {
            Some(part) => part.indices.end = end as u32,
            None => parts
                .push(DrawPart { indices: self.count as u32..end as u32, instances: entry as u32..entry as u32 + 1 }),
        }
        self.added.push((wanted, parts.last().map_or(0, place_in)));
        self.count = end;
    }

    /// A view that has not changed, or hardly, uploads nothing.
    pub fn upload(&mut self, gpu: &Gpu) {
        if self.added == self.uploaded || self.added.is_empty() {
            return;
        }
        self.uploaded.clone_from(&self.added);
        self.staging.clear();
        for (triangulation, place) in &self.added {
            let first_id = (place * IDS_PER_PATCH) as u16;
            self.staging.extend(self.cached[triangulation.slot].1.iter().map(|id| first_id + id));
        }
        // A write is a whole number of 32-bit words.
        self.staging.resize(self.staging.len().next_multiple_of(2), 0);
        let offset = (size_of::<u16>() * GRID_INDICES) as u64;
        gpu.queue.write_buffer(&self.buffer.raw, offset, bytemuck::cast_slice(&self.staging));
    }
}
