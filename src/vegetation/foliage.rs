//! Paints the trees' textures. They hold no colour, so that one set serves trees of every tint.

use crate::color::{Rgba, unorm};
use crate::random::Random;
use glam::{Vec2, Vec4};

pub const FOLIAGE_SIZE: usize = 256;
pub const FOLIAGE_LEVELS: u32 = 7;
/// Averaging thins whatever is cut out at half coverage, so each smaller level is given this much more.
const COVERAGE_GAIN: f32 = 1.09;

/// Brightness; 1 on wood; how far the crown faces right, from 0 to 1; and coverage, which multiplies the others.
pub struct FoliageImage(pub(super) Vec<Vec4>);

impl FoliageImage {
    pub(super) fn blank() -> Self {
        Self(vec![Vec4::ZERO; FOLIAGE_SIZE * FOLIAGE_SIZE])
    }

    pub(super) fn at(&self, uv: Vec2) -> Vec4 {
        let texel = (uv * FOLIAGE_SIZE as f32).min(Vec2::splat(FOLIAGE_SIZE as f32 - 1.0)).as_usizevec2();
        self.0[texel.y * FOLIAGE_SIZE + texel.x]
    }

    /// A shape that is widest in the middle and pointed at both ends.
    fn stroke(&mut self, from: Vec2, along: Vec2, width: f32, brightness: f32, wood: f32) {
        let size = FOLIAGE_SIZE as f32;
        let texel = |at: Vec2| (at * size).clamp(Vec2::ZERO, Vec2::splat(size - 2.0)).as_usizevec2();
        let (first, last) = (texel(from.min(from + along) - width), texel(from.max(from + along) + width));
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let offset = (Vec2::new(x as f32, y as f32) + 0.5) / size - from;
            let (part, aside) = (offset.dot(along) / along.length_squared(), along.perp_dot(offset) / along.length());
            if aside.abs() < width * (4.0 * part * (1.0 - part)).sqrt() * (1.15 - 0.5 * part) {
                self.0[y * FOLIAGE_SIZE + x] = Vec4::new(brightness * (1.0 + 0.08 * aside.signum()), wood, 0.5, 1.0);
            }
        }
    }

    /// From the largest to the smallest.
    pub fn levels(&self) -> impl Iterator<Item = Vec<Rgba>> {
        let halve = |texels: &Vec<Vec4>| {
            let side = texels.len().isqrt();
            let vertices = (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| 2 * y * side + 2 * x));
            let means =
                vertices.map(|at| (texels[at] + texels[at + 1] + texels[at + side] + texels[at + side + 1]) / 4.0);
            Some(means.map(|mean| mean * COVERAGE_GAIN / (mean.w * COVERAGE_GAIN).max(1.0)).collect())
        };
        let levels = std::iter::successors(Some(self.0.clone()), halve).take(FOLIAGE_LEVELS as usize);
        levels.map(|texels| texels.iter().map(|texel| texel.to_array().map(unorm)).collect())
    }
}

/// One side of a bough, which runs along the top edge from the trunk on the left.
pub(super) fn needles() -> FoliageImage {
    const TWIGS: usize = 15;
    let (mut texture_layer, mut random) = (FoliageImage::blank(), Random(1));
    texture_layer.stroke(Vec2::new(-0.8, 0.0), Vec2::X * 1.7, 0.03, 0.5, 1.0);
    for twig in 0..TWIGS {
        let out = (twig as f32 + random.centred()) / TWIGS as f32;
        let from = Vec2::new(0.03 + 0.87 * out, 0.0);
        let length = (0.55 + 1.4 * out).min(2.1 - 1.95 * out).min(0.92) * random.between(0.55, 1.0);
        let along = Vec2::new(0.1 + 0.12 * random.centred(), length);
        let brightness = random.between(0.55, 0.85);
        for _ in 0..(40.0 + 230.0 * length) as usize {
            let part = random.between(0.0, 0.95);
            let needle = Vec2::new(0.075 * random.centred(), random.between(0.03, 0.08));
            texture_layer.stroke(
                from + along * part,
                needle,
                0.0036,
                brightness * (0.8 + 0.35 * part + 0.7 * random.centred()),
                0.0,
            );
        }
    }
    texture_layer
}

/// Sprays of leaves that fill a disc.
pub(super) fn leaves() -> FoliageImage {
    const SPRAYS: usize = 22;
    let (mut texture_layer, mut random) = (FoliageImage::blank(), Random(50_000));
    for spray in 0..SPRAYS {
        let middle = Vec2::from_angle(spray as f32 * 2.4) * 0.36 * ((spray as f32 + 0.5) / SPRAYS as f32).sqrt();
        texture_layer.stroke(middle * 0.2 + 0.5, middle * 0.9, 0.003, 0.4, 1.0);
        let brightness = random.between(0.6, 0.85);
        for leaf in 0..20 {
            let offset = random.direction().truncate();
            let along = (offset + middle * 2.0 + random.direction().truncate() * 0.6).normalize_or(Vec2::X) * 0.052;
            let lit = 0.7 + 0.02 * leaf as f32 + 0.3 * random.centred();
            texture_layer.stroke(middle + 0.5 + offset * 0.08, along, 0.015, brightness * lit, 0.0);
        }
    }
    texture_layer
}

pub(super) fn bark() -> FoliageImage {
    let (mut texture_layer, mut random) =
        (FoliageImage(vec![Vec4::new(0.45, 1.0, 0.5, 1.0); FOLIAGE_SIZE.pow(2)]), Random(90_000));
    for _ in 0..900 {
        let from = Vec2::new(random.between(0.0, 1.0), random.between(-0.15, 1.0));
        let along = Vec2::new(0.03 * random.centred(), random.between(0.05, 0.2));
        texture_layer.stroke(from, along, random.between(0.005, 0.016), random.between(0.45, 0.9), 1.0);
    }
    texture_layer
}
