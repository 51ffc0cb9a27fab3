//! A cliff face, with the top of the image uphill: buttresses and beds, broken along joints at five scales.

use super::Material;
use super::canvas::{Canvas, Texel};
use crate::facets::Facets;
use crate::noise::{Fbm, smoothstep};
use crate::random::Random;
use glam::{Vec2, Vec3};

pub const ROCK: Material =
    Material { name: "rock", model, mean_albedo: [0.2, 0.185, 0.17], normal_strength: 1.0, budget_bytes: 225_000 };

const GREY: Vec3 = Vec3::new(0.2, 0.195, 0.19);
const OCHRE: Vec3 = Vec3::new(0.245, 0.205, 0.16);
const PALE_LICHEN: Vec3 = Vec3::new(0.33, 0.34, 0.27);
const DARK_LICHEN: Vec3 = Vec3::new(0.08, 0.08, 0.07);

/// Cells across and down, and relief in metres. Tall buttresses alternate with flat beds.
const JOINTS: [([i32; 2], f32); 5] =
    [([5, 3], 0.42), ([7, 11], 0.2), ([21, 15], 0.1), ([27, 48], 0.045), ([80, 90], 0.017)];

fn model(random: &mut Random) -> Canvas {
    let joints = JOINTS.map(|(cells, relief_m)| (Facets::new(cells, random), relief_m));
    let openings = JOINTS.map(|(cells, _)| Fbm::new(cells[0] + cells[1], 2, 0.5, random));
    let folds = Fbm::new(2, 2, 0.5, random);
    let chipping = Fbm::new(14, 5, 0.6, random);
    let beds = Fbm::stretched([2, 13], 4, 0.65, random);
    let shatter = Fbm::new(5, 3, 0.6, random);
    let grain = Fbm::new(50, 4, 0.85, random);
    let iron = Fbm::new(6, 6, 0.85, random);
    let seepage = Fbm::stretched([22, 3], 4, 0.7, random);
    let colonies = Fbm::new(6, 3, 0.7, random);
    let lichen = Fbm::new(44, 4, 0.7, random);

    let mut canvas = Canvas::new(8.0, |uv| {
        let mut p = uv + Vec2::new(0.02, 0.04) * folds.vector(uv) + 0.0035 * chipping.vector(uv);
        let broken = smoothstep(-0.5, 0.4, shatter.at(uv));
        let mut height_m = 0.0;
        let mut tone = 0.0;
        let mut bedding_uv = p;
        for (level, (facets, relief_m)) in joints.iter().enumerate() {
            let facet = facets.at(p);
            let presence = if level < 3 { 1.0 } else { 0.3 + 0.9 * broken };
            // A joint opens for a stretch and closes again; one that ran all round its block would look like paving.
            let opening = smoothstep(-0.05, 0.6, openings[level].at(uv));
            let step_m = (0.55 * relief_m).min(0.06) * opening * facet.tone;
            height_m += presence * (relief_m * facet.height + step_m);
            tone += 0.07 * presence * facet.tone;
            // Each block has slipped a little, so finer joints and beds stop at its edge.
            p.y += 0.008 * opening * relief_m * facet.tone;
            if level == 1 {
                bedding_uv = p;
            }
        }
        let bed = beds.at(bedding_uv);
        let grain = grain.at(uv);
        let parting = smoothstep(0.05, 0.0, bed.abs()) * (1.0 - broken);
        height_m += 0.03 * (1.0 - 0.65 * broken) * (9.0 * bed).tanh() - 0.012 * parting + 0.004 * grain;

        let mut albedo = GREY.lerp(OCHRE, smoothstep(-0.1, 0.9, iron.at(uv) + 1.5 * tone));
        albedo *= (tone + 0.13 * bed + 0.22 * grain - 0.3 * parting).exp();
        albedo *= 1.0 - 0.25 * smoothstep(0.0, 0.7, seepage.at(uv));
        let colony = colonies.at(uv);
        let spots = lichen.at(uv);
        albedo = albedo.lerp(PALE_LICHEN, 0.65 * smoothstep(0.55, 0.68, spots + 0.55 * colony));
        albedo = albedo.lerp(DARK_LICHEN, 0.5 * smoothstep(0.5, 0.75, -spots - 0.45 * colony));
        Texel { height_m, albedo, roughness: 0.82 + 0.1 * colony }
    });
    canvas.darken_cavities(0.025, 0.04);
    canvas.darken_cavities(0.14, 0.3);
    canvas
}
