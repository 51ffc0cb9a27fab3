//! Beach sand: ripples that fork and fade, with dark grains in the troughs and a little gravel.

use super::Material;
use super::canvas::{Canvas, Texel};
use super::stone::{self, Stone};
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

pub const SAND: Material =
    Material { name: "sand", model, mean_albedo: [0.42, 0.36, 0.26], normal_strength: 1.0, budget_bytes: 90_000 };

/// Waves across and down one repeat. Whole numbers tile, and these are all about 7 cm long.
const WAVES: [[f32; 2]; 4] = [[6.0, 33.0], [-2.0, 36.0], [11.0, 30.0], [3.0, 40.0]];

fn model(random: &mut Random) -> Canvas {
    let trains = WAVES.map(|waves| (Vec2::from(waves), Fbm::new(5, 2, 0.5, random)));
    let sway = Fbm::new(8, 3, 0.45, random);
    let calm = Fbm::new(4, 3, 0.6, random);
    let drifts = Fbm::new(4, 6, 0.65, random);
    let grains = Fbm::new(170, 2, 0.9, random);
    let mut canvas = Canvas::new(2.5, |uv| {
        // Phasor noise (Tricard et al. 2019, "Procedural phasor noise"): crests fork where the waves cancel.
        let wave = |(waves, strength): &(Vec2, Fbm)| Vec2::from_angle(TAU * waves.dot(uv)).rotate(strength.vector(uv));
        let phasor: Vec2 = trains.iter().map(wave).sum();
        let phase = phasor.to_angle() + 2.4 * sway.at(uv);
        let strength = smoothstep(0.0, 0.5, phasor.length()) * (0.45 + 0.55 * smoothstep(-0.5, 0.3, calm.at(uv)));
        let ripple = strength * (phase + 0.5 * phase.cos()).cos();
        let drift = drifts.at(uv);
        let grain = grains.at(uv);
        Texel {
            height_m: 0.003 * ripple + 0.007 * drift + 0.0005 * grain,
            albedo: Vec3::new(0.42, 0.36, 0.26) * (0.045 * ripple + 0.13 * drift + 0.2 * grain).exp(),
            roughness: 0.88 + 0.08 * drift,
        }
    });
    for _ in 0..3_000 {
        let centre_uv = random.point();
        if random.chance(0.1 + smoothstep(0.0, -0.6, calm.at(centre_uv))) {
            let radius_m = random.fragment_size(0.005, 0.025);
            let base_m = canvas.height_m.sample(centre_uv);
            let albedo = stone::random_albedo(random) * Vec3::new(1.35, 1.25, 1.05);
            Stone { centre_uv, radius_m, base_m, albedo, wear: 1.0 }.draw(&mut canvas, random);
        }
    }
    canvas.darken_cavities(0.008, 0.008);
    canvas
}
