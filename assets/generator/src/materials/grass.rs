//! Alpine turf: tufts of single blades over thatch, with dry straw and patches of clover.

use super::Material;
use super::canvas::{Canvas, Texel};
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

pub const GRASS: Material =
    Material { name: "grass", model, mean_albedo: [0.085, 0.125, 0.035], normal_strength: 0.22, budget_bytes: 240_000 };

const LUSH: Vec3 = Vec3::new(0.072, 0.125, 0.026);
const PARCHED: Vec3 = Vec3::new(0.115, 0.145, 0.032);
const STRAW: Vec3 = Vec3::new(0.26, 0.215, 0.1);
const CLOVER: Vec3 = Vec3::new(0.072, 0.135, 0.034);

pub struct Blade {
    pub root_uv: Vec2,
    pub root_m: f32,
    /// From root to tip, seen from above.
    pub reach_m: Vec2,
    pub rise_m: f32,
    pub width_m: f32,
    pub albedo: Vec3,
}

impl Blade {
    /// An arch that tapers and curls to one side, swept as a row of discs.
    pub fn draw(&self, canvas: &mut Canvas, random: &mut Random) {
        let curl_m = self.reach_m.perp() * random.range(-0.4, 0.4);
        let steps = (1.5 * self.reach_m.length() / canvas.texel_m()).ceil() as u32;
        for step in 0..=steps {
            let t = step as f32 / steps as f32;
            let uv = self.root_uv + (self.reach_m * t + curl_m * t * t) / canvas.width_m;
            let radius_m = 0.5 * self.width_m * (1.0 - 0.65 * t * t);
            let height_m = self.root_m + self.rise_m * t * (2.4 - 1.5 * t);
            let albedo = self.albedo * (0.75 + 0.45 * t);
            canvas.stamp(uv, radius_m, |offset_m| {
                (offset_m.length() < radius_m).then_some(Texel { height_m, albedo, roughness: 0.7 })
            });
        }
    }
}

fn model(random: &mut Random) -> Canvas {
    let dryness = Fbm::new(6, 4, 0.9, random);
    let vigour = Fbm::new(7, 3, 0.9, random);
    let wind = Fbm::new(4, 2, 0.6, random);
    let clover = Fbm::new(6, 3, 0.7, random);
    let mut canvas =
        Canvas::new(2.0, |_| Texel { height_m: 0.0, albedo: Vec3::new(0.06, 0.058, 0.026), roughness: 0.95 });

    // Short grass first, then the tufts that stand above it.
    for (tufts, blades, length_m) in [(9_000, 6, 0.04), (900, 36, 0.06), (150, 110, 0.095)] {
        for _ in 0..tufts {
            let centre_uv = random.point();
            let dry = smoothstep(-0.7, 0.7, dryness.at(centre_uv) + random.range(-0.3, 0.3));
            let green = LUSH.lerp(PARCHED, dry) * (1.0 - 0.3 * vigour.at(centre_uv)) * random.range(0.8, 1.2);
            let length_m = length_m * (1.0 + 0.5 * vigour.at(centre_uv)) * random.range(0.75, 1.25);
            let lean = 0.6 * wind.vector(centre_uv);
            for _ in 0..blades {
                let outward = random.direction();
                let is_dead = random.chance(0.02 + 0.27 * dry.powi(3));
                Blade {
                    root_uv: centre_uv
                        + (outward + random.direction()) * random.range(0.0, 0.4 * length_m) / canvas.width_m,
                    root_m: 0.0,
                    reach_m: (outward + lean + 0.55 * random.direction()) * length_m * random.range(0.4, 1.0),
                    rise_m: length_m.sqrt() * random.range(0.1, 0.24),
                    width_m: random.range(0.004, 0.0065) * if is_dead { 0.75 } else { 1.0 },
                    albedo: if is_dead { STRAW } else { green } * random.range(0.75, 1.3),
                }
                .draw(&mut canvas, random);
            }
        }
    }
    for _ in 0..7_000 {
        let centre_uv = random.point();
        if random.chance(smoothstep(0.15, 0.6, clover.at(centre_uv)) + 0.01) {
            draw_clover(&mut canvas, centre_uv, random);
        }
    }
    canvas.darken_cavities(0.012, 0.04);
    canvas.darken_cavities(0.04, 0.05);
    canvas
}

fn draw_clover(canvas: &mut Canvas, centre_uv: Vec2, random: &mut Random) {
    let radius_m = random.range(0.005, 0.009);
    let stalk_m = random.range(0.04, 0.065);
    let turn = random.unit();
    let albedo = CLOVER * random.range(0.8, 1.35);
    for leaflet in 0..3 {
        let outward = Vec2::from_angle((turn + leaflet as f32 / 3.0) * TAU);
        canvas.stamp(centre_uv + outward * 1.1 * radius_m / canvas.width_m, radius_m, |offset_m| {
            let height_m = stalk_m + 0.5 * outward.dot(offset_m);
            (offset_m.length() < radius_m).then_some(Texel { height_m, albedo, roughness: 0.6 })
        });
    }
}
