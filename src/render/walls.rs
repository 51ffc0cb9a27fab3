//! The block's cut sides, at the terrain's edge and round its holes.

use super::gpu::{Buffer, Gpu};
use super::patches::Patches;
use crate::terrain::{NODE_CELLS, Patch, PatchMesh, Terrain, spacing};
use glam::{DVec3, Vec3};

/// The nearest are drawn. A coastline that needs more is then far enough for the rest to be under a pixel.
const MAX_SEGMENTS: usize = 20_000;

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 1] = [Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<[Vec3; 2]>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
})];

pub struct Walls {
    buffer: Buffer,
    segments: Vec<[Vec3; 2]>,
}

impl Walls {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            buffer: gpu.buffer("walls", MAX_SEGMENTS * size_of::<[Vec3; 2]>(), wgpu::BufferUsages::VERTEX),
            segments: Vec::new(),
        }
    }

    /// The tops follow the patches' morph, so that no gap opens under the rim.
    pub fn arrange(&mut self, gpu: &Gpu, terrain: &Terrain, eye: DVec3, selected: &[Patch], patches: &Patches) {
        self.segments.clear();
        for patch in selected {
            let Some((_, mesh)) = patches.meshes.get(patch.node).filter(|(_, mesh)| !mesh.rim.is_empty()) else {
                continue;
            };
            let (corner, cells) = (patch.node.corner(NODE_CELLS), terrain.node_cells(patch.node));
            let top = |vertex: u16| {
                let cell = PatchMesh::grid_position(vertex.into()).as_dvec2().min(cells);
                let ground = (corner + cell * spacing(patch.node.level)) * terrain.cell_m;
                let [own, parent] = mesh.heights[usize::from(vertex)].map(f64::from);
                let position = DVec3::new(ground.x, own, ground.y) - eye;
                (position + DVec3::Y * (parent - own) * patch.morph(position.length())).as_vec3()
            };
            self.segments.extend(mesh.rim.iter().map(|edge| edge.map(top)).take(MAX_SEGMENTS - self.segments.len()));
        }
        if !self.is_empty() {
            gpu.write(&self.buffer, &self.segments);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    /// Returns the number of triangles.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, has_water: bool) -> u32 {
        let triangles = if has_water { 4 } else { 2 };
        pass.set_vertex_buffer(0, self.buffer.raw.slice(..));
        pass.draw(0..triangles + 2, 0..self.segments.len() as u32);
        triangles * self.segments.len() as u32
    }
}
