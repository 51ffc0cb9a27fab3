//! Scree: angular stones dropped on one another, sorted into coarse and fine patches.

use super::Material;
use super::canvas::{Canvas, Texel};
use super::stone::{self, Stone};
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::Vec3;

pub const SCREE: Material =
    Material { name: "scree", model, mean_albedo: [0.26, 0.245, 0.225], normal_strength: 0.7, budget_bytes: 215_000 };

fn model(random: &mut Random) -> Canvas {
    let grit = Fbm::new(120, 3, 0.8, random);
    let sorting = Fbm::new(4, 3, 0.7, random);
    let mut canvas = Canvas::new(3.0, |uv| Texel {
        height_m: 0.003 * grit.at(uv),
        albedo: Vec3::new(0.2, 0.18, 0.155) * (1.0 + 0.6 * grit.at(uv)),
        roughness: 0.95,
    });
    // Chips come last as well as first, so that some lodge on the blocks.
    for (count, smallest_m, largest_m) in
        [(22_000, 0.01, 0.03), (5_000, 0.028, 0.08), (850, 0.065, 0.21), (2_500, 0.014, 0.05)]
    {
        let bed_m = canvas.height_m.blurred(5.0);
        for _ in 0..count {
            let centre_uv = random.point();
            let radius_m = random.fragment_size(smallest_m, largest_m);
            if radius_m > 0.04 && !random.chance(0.2 + 0.8 * smoothstep(-0.4, 0.3, sorting.at(centre_uv))) {
                continue;
            }
            let base_m = 0.8 * bed_m.sample(centre_uv) + radius_m * random.range(-0.05, 0.3);
            Stone { centre_uv, radius_m, base_m, albedo: stone::random_albedo(random), wear: 0.0 }
                .draw(&mut canvas, random);
        }
    }
    canvas.darken_cavities(0.012, 0.016);
    canvas.darken_cavities(0.05, 0.07);
    canvas
}
