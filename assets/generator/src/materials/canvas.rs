//! One repeat of a material seen from above: a depth buffer that wraps at its edges.

use crate::grid::{Edge, Grid};
use glam::{Vec2, Vec3};

/// Twice the panel's size, so that blades and stone edges are antialiased.
const SIZE: usize = 1024;

pub struct Texel {
    pub height_m: f32,
    /// Linear.
    pub albedo: Vec3,
    pub roughness: f32,
}

pub struct Canvas {
    pub width_m: f32,
    pub height_m: Grid,
    pub albedo: Vec<Vec3>,
    pub roughness: Grid,
}

impl Canvas {
    pub fn new(width_m: f32, mut ground: impl FnMut(Vec2) -> Texel) -> Self {
        let blank = Grid::from_fn(SIZE, Edge::Wrap, |_| 0.0);
        let texels: Vec<Texel> = (0..SIZE * SIZE).map(|index| ground(blank.uv(index))).collect();
        Self {
            width_m,
            height_m: blank.map(|index, _| texels[index].height_m),
            albedo: texels.iter().map(|texel| texel.albedo).collect(),
            roughness: blank.map(|index, _| texels[index].roughness),
        }
    }

    pub fn texel_m(&self) -> f32 {
        self.width_m / SIZE as f32
    }

    /// Draws `shape`, a function of the offset from `centre_uv` in metres, wherever it is the highest thing.
    pub fn stamp(&mut self, centre_uv: Vec2, radius_m: f32, mut shape: impl FnMut(Vec2) -> Option<Texel>) {
        let centre = centre_uv * SIZE as f32;
        let radius = radius_m / self.texel_m();
        let (first, last) = ((centre - radius).ceil().as_ivec2(), (centre + radius).floor().as_ivec2());
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                let index = self.height_m.index_of(column, row);
                let offset_m = (Vec2::new(column as f32, row as f32) - centre) * self.texel_m();
                if let Some(texel) = shape(offset_m).filter(|texel| texel.height_m > self.height_m[index]) {
                    self.height_m[index] = texel.height_m;
                    self.albedo[index] = texel.albedo;
                    self.roughness[index] = texel.roughness;
                }
            }
        }
    }

    /// Darkens what lies below its surroundings, by a factor of e^-1 at `depth_m` (Luft, Colditz and Deussen 2006,
    /// "Image enhancement by unsharp masking the depth buffer"). It favours no direction, so it suits any sun.
    pub fn darken_cavities(&mut self, radius_m: f32, depth_m: f32) {
        let high_pass = self.height_m.high_pass(radius_m / self.texel_m());
        for (albedo, above_m) in self.albedo.iter_mut().zip(high_pass.values) {
            *albedo *= (above_m / depth_m).clamp(-1.5, 0.1).exp();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_on_the_corner_wraps_to_all_four() {
        let texel = |height_m| Texel { height_m, albedo: Vec3::ONE, roughness: 1.0 };
        let mut canvas = Canvas::new(1.0, |_| texel(0.0));
        canvas.stamp(Vec2::ZERO, 0.1, |offset| (offset.length() < 0.1).then(|| texel(1.0)));
        assert!((canvas.height_m.mean() - std::f32::consts::PI * 0.01).abs() < 1e-4);
    }
}
