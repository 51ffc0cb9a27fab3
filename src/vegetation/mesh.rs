//! A plant's triangles, one unit tall and standing on the origin.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Corner {
    pub position: Vec3,
    /// 1 in the open, and less where the plant shades itself.
    pub openness: f32,
    /// Foliage has the crown's normal, not its own, so that it is lit as one soft body.
    pub normal: Vec3,
    /// Its layer of the foliage texture.
    pub sheet: f32,
    pub uv: Vec2,
}

#[derive(Default)]
pub struct Mesh {
    pub corners: Vec<Corner>,
    pub indices: Vec<u16>,
}

impl Mesh {
    /// In the order of a triangle strip.
    pub(super) fn strip(&mut self, corners: impl IntoIterator<Item = Corner>) {
        let first = self.corners.len() as u16;
        self.corners.extend(corners);
        self.indices.extend((first..self.corners.len() as u16 - 2).flat_map(|at| [at, at + 1, at + 2]));
    }
}
