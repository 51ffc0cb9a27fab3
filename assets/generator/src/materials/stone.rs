//! A loose stone: a convex solid bounded by random planes, as fracture leaves it.

use super::canvas::{Canvas, Texel};
use crate::noise::Fbm;
use crate::random::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

pub struct Stone {
    pub centre_uv: Vec2,
    pub radius_m: f32,
    /// The height of its widest part.
    pub base_m: f32,
    pub albedo: Vec3,
    /// 0 for fresh edges, 1 for a worn pebble.
    pub wear: f32,
}

impl Stone {
    pub fn draw(&self, canvas: &mut Canvas, random: &mut Random) {
        let axis = random.direction();
        let narrowness = Vec2::new(1.0, random.range(1.0, 1.9));
        let tilt = random.direction() * random.range(0.0, 0.45);
        let side_count = 4 + random.bits() % 3;
        let sides: Vec<(Vec2, f32, f32)> = (0..side_count)
            .map(|side| {
                let outward = Vec2::from_angle((side as f32 + random.range(-0.3, 0.3)) / side_count as f32 * TAU);
                (outward, random.range(0.5, 0.85), random.range(1.0, 4.0))
            })
            .collect();
        let tops: [(Vec2, f32); 3] =
            std::array::from_fn(|_| (random.direction() * random.range(0.1, 0.6), random.range(0.3, 0.5)));
        let grain = Fbm::new(8, 4, 0.7, random);

        canvas.stamp(self.centre_uv, 1.4 * self.radius_m, |offset_m| {
            let local = axis.rotate(offset_m) * narrowness / self.radius_m;
            let flanks = sides.iter().map(|&(outward, reach, steepness)| (reach - outward.dot(local)) * steepness);
            let flank = flanks.fold(f32::MAX, f32::min);
            if flank < -0.15 {
                return None;
            }
            let grain = grain.at(local / 8.0);
            let angular = tops.iter().map(|&(slope, top)| top + slope.dot(local)).fold(flank + 0.15 * grain, f32::min);
            let rounded = 0.7 * (0.6 - local.length_squared());
            let rise = angular + self.wear * (rounded - angular).min(0.0);
            (rise > 0.0).then(|| Texel {
                height_m: self.base_m + self.radius_m * (rise + 0.03 * grain) + tilt.dot(offset_m),
                albedo: self.albedo * (1.0 + 0.35 * grain),
                roughness: 0.78,
            })
        });
    }
}

/// Grey, from cool and dark to warm and pale.
pub fn random_albedo(random: &mut Random) -> Vec3 {
    let hue = Vec3::new(0.25, 0.25, 0.25).lerp(Vec3::new(0.275, 0.24, 0.198), random.unit().powi(3));
    hue * (random.range(-0.3, 0.3) + random.range(-0.2, 0.2)).exp()
}
