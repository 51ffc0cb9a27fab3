//! Wind-packed snow: soft drifts, with layers of crust cut back into low scarps.

use super::Material;
use super::canvas::{Canvas, Texel};
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::Vec3;

pub const SNOW: Material =
    Material { name: "snow", model, mean_albedo: [0.85, 0.87, 0.9], normal_strength: 1.0, budget_bytes: 75_000 };

fn model(random: &mut Random) -> Canvas {
    let gusts = Fbm::new(3, 3, 0.45, random);
    let drifts = Fbm::stretched([3, 6], 4, 0.45, random);
    let crusts: [Fbm; 4] = std::array::from_fn(|_| Fbm::stretched([5, 13], 5, 0.5, random));
    let scouring = Fbm::new(4, 2, 0.6, random);
    let flutes = Fbm::stretched([16, 48], 2, 0.6, random);
    let grains = Fbm::new(110, 3, 0.8, random);
    let mut canvas = Canvas::new(4.0, |uv| {
        let p = uv + 0.04 * gusts.vector(uv);
        let scoured = 0.3 + 0.7 * smoothstep(-0.5, 0.4, scouring.at(uv));
        // A sharp scarp where a layer breaks off, and a long tail where it thins out.
        let layer = |crust: &Fbm| {
            let level = crust.at(p);
            smoothstep(0.1, 0.17, level) * smoothstep(-0.1, 0.15, crust.at(p + 0.012) - level) + 0.8 * level
        };
        let crust = scoured * crusts.iter().map(layer).sum::<f32>();
        let grain = grains.at(uv);
        Texel {
            height_m: 0.055 * drifts.at(p) + 0.007 * crust + 0.004 * scoured * flutes.ridged(p) + 0.0013 * grain,
            albedo: Vec3::ONE + Vec3::new(0.016, 0.013, 0.008) * crust + 0.03 * grain,
            roughness: 0.7 - 0.2 * scoured,
        }
    });
    canvas.darken_cavities(0.03, 0.12);
    canvas
}
