//! Bare soil: clods and crumbs, half-buried pebbles and bits of dead stalk.

use super::Material;
use super::canvas::{Canvas, Texel};
use super::grass::Blade;
use super::stone::{self, Stone};
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::Vec3;

pub const DIRT: Material =
    Material { name: "dirt", model, mean_albedo: [0.15, 0.11, 0.07], normal_strength: 0.9, budget_bytes: 150_000 };

const DAMP: Vec3 = Vec3::new(0.128, 0.09, 0.056);
const DRY: Vec3 = Vec3::new(0.19, 0.142, 0.092);

fn model(random: &mut Random) -> Canvas {
    let lumps = Fbm::new(5, 7, 0.58, random);
    let moisture = Fbm::new(4, 6, 0.8, random);
    let crumbs = Fbm::new(110, 3, 0.8, random);
    let clods = Fbm::new(30, 3, 0.6, random);
    let gravel = Fbm::new(5, 3, 0.8, random);
    let soil = |uv| DAMP.lerp(DRY, smoothstep(-0.9, 0.9, moisture.at(uv) + 0.6 * lumps.at(uv)));
    let mut canvas = Canvas::new(2.5, |uv| Texel {
        height_m: 0.016 * lumps.at(uv)
            + 0.0015 * crumbs.at(uv)
            + 0.004 * smoothstep(-0.4, 0.4, gravel.at(uv)) * (4.0 * clods.at(uv)).tanh(),
        albedo: soil(uv) * (1.0 + 0.3 * crumbs.at(uv)),
        roughness: 0.95,
    });
    let ground_m = canvas.height_m.clone();
    for _ in 0..26_000 {
        let centre_uv = random.point();
        if !random.chance(0.25 + 0.75 * smoothstep(-0.3, 0.5, gravel.at(centre_uv))) {
            continue;
        }
        let radius_m = random.fragment_size(0.006, 0.06);
        let is_clod = radius_m < 0.025 && random.chance(0.65);
        let albedo = soil(centre_uv).lerp(stone::random_albedo(random), if is_clod { 0.04 } else { 0.4 });
        let base_m = ground_m.sample(centre_uv) - radius_m * random.range(0.0, 0.2);
        Stone { centre_uv, radius_m, base_m, albedo, wear: random.unit() }.draw(&mut canvas, random);
    }
    for _ in 0..260 {
        let root_uv = random.point();
        Blade {
            root_uv,
            root_m: ground_m.sample(root_uv) + 0.002,
            reach_m: random.direction() * random.range(0.02, 0.09),
            rise_m: 0.003,
            width_m: 0.004,
            albedo: Vec3::new(0.3, 0.23, 0.13) * random.range(0.25, 1.1),
        }
        .draw(&mut canvas, random);
    }
    canvas.darken_cavities(0.012, 0.01);
    canvas
}
