//! The two trees. Both are made of quads alone, so that one index buffer draws either.

use super::mesh::{Mesh, Vertex};
use crate::random::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const NEEDLES: f32 = 0.0;
const LEAVES: f32 = 1.0;
const BARK: f32 = 2.0;
const QUAD: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The trunk goes on below the ground, so that it meets it on the downhill side too.
const ROOT_DEPTH: f32 = 0.04;

fn outward(angle: f32) -> Vec3 {
    Vec3::new(angle.cos(), 0.0, angle.sin())
}

/// `joints` are points on the axis, each with its radius.
fn limb(mesh: &mut Mesh, joints: &[(Vec3, f32)], sides: usize) {
    for (pair, side) in joints.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair, side))) {
        mesh.strip(QUAD.map(|at| {
            let ((centre, radius), turn) = (pair[at.y as usize], (side as f32 + at.x) / sides as f32);
            let normal = outward(turn * TAU);
            let (position, uv) = (centre + normal * radius, Vec2::new(turn, at.y));
            Vertex {
                position,
                occlusion: 0.55 - 0.35 * (centre.y * 2.5).clamp(0.0, 1.0),
                normal,
                texture_layer: BARK,
                uv,
            }
        }));
    }
}

/// A spruce: a spiral of drooping boughs, each a tent of two cards, so that none is ever seen edge-on.
pub fn conifer() -> Mesh {
    const BOUGHS: usize = 84;
    let (mut mesh, mut random) = (Mesh::default(), Random(100));
    let trunk =
        [(-ROOT_DEPTH, 0.022), (0.03, 0.0125), (0.2, 0.01), (0.97, 0.001)].map(|(y, radius)| (Vec3::Y * y, radius));
    limb(&mut mesh, &trunk, 6);
    for bough in 0..BOUGHS {
        let up = bough as f32 / (BOUGHS - 1) as f32;
        let out = outward(bough as f32 * GOLDEN_ANGLE + 0.7 * random.centred());
        let length = (0.045 + 0.175 * (1.0 - up).powf(0.85)) * random.between(0.72, 1.12) * (0.75 + 4.0 * up).min(1.0);
        let base = Vec3::Y * (0.19 + 0.765 * up.powf(0.9));
        let rise = -0.5 + 0.5 * up + 1.6 * up.powi(14) + 0.25 * random.centred();
        let along = (out + Vec3::Y * rise).normalize() * length;
        for side in [-1.0, 1.0] {
            let hanging = (out.cross(Vec3::Y) * side - Vec3::Y * random.between(0.6, 1.3)).normalize();
            mesh.strip(QUAD.map(|uv| {
                let position = base + along * uv.x + hanging * (0.012 + 0.4 * length) * uv.y;
                let occlusion = (0.25 + 0.75 * uv.x) * (1.0 - 0.35 * uv.y) * (0.72 + 0.28 * up);
                let normal = (out + Vec3::Y * (0.75 - 0.5 * uv.y) + hanging.with_y(0.0) * 0.4).normalize();
                Vertex { position, occlusion, normal, texture_layer: NEEDLES, uv }
            }));
        }
    }
    mesh
}

/// A beech: limbs that each carry a cluster of leaf cards.
pub fn broadleaf() -> Mesh {
    const CLUSTERS: usize = 12;
    let (mut mesh, mut random) = (Mesh::default(), Random(900));
    let (fork, crown_centre) = (Vec3::new(0.01, 0.27, 0.0), Vec3::Y * 0.56);
    limb(&mut mesh, &[(Vec3::Y * -ROOT_DEPTH, 0.04), (Vec3::Y * 0.04, 0.022), (fork, 0.017), (crown_centre, 0.006)], 6);
    for cluster in 0..CLUSTERS {
        let up = 1.0 - 1.7 * (cluster as f32 / (CLUSTERS - 1) as f32);
        let direction = outward(cluster as f32 * GOLDEN_ANGLE) * (1.0 - up * up).sqrt() + Vec3::Y * up;
        let centre = crown_centre + direction * Vec3::new(0.22, 0.29, 0.22) * random.between(0.8, 1.1);
        if cluster % 2 == 1 {
            limb(&mut mesh, &[(fork - Vec3::Y * 0.06 * random.between(0.0, 1.0), 0.011), (centre, 0.002)], 3);
        }
        for _ in 0..12 {
            let offset = (random.direction() + direction * 0.4).normalize_or(Vec3::Y);
            let middle = centre + offset * Vec3::new(0.1, 0.075, 0.1) * random.between(0.5, 1.0);
            let facing = (offset + random.direction() * 0.8).normalize_or(Vec3::Y);
            let across = facing.cross(random.direction()).normalize_or(Vec3::X);
            let size = random.between(0.14, 0.19);
            mesh.strip(QUAD.map(|uv| {
                let position = middle + (across * (uv.x - 0.5) + facing.cross(across) * (uv.y - 0.5)) * size;
                let (from_crown, from_cluster) = ((position - crown_centre) / 0.36, (position - centre) / 0.13);
                let occlusion =
                    (0.1 + 0.62 * from_crown.length() + 0.2 * from_crown.y + 0.17 * from_cluster.y).clamp(0.15, 1.0);
                let normal = (from_crown + from_cluster * 0.55 + Vec3::Y * 0.35).normalize();
                Vertex { position, occlusion, normal, texture_layer: LEAVES, uv }
            }));
        }
    }
    mesh
}
