//! What covers the ground near the camera, and the card that stands in for a distant tree.

use super::mesh::{Corner, Mesh};
use crate::random::Random;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Blades spread over a unit disc. Each corner's `normal` is its place on its blade, and `position` the blade's foot,
/// so that the shader can scale the two apart. `uv` is the way up the blade, and a number of the blade's own.
pub fn tuft(blades: usize, is_curved: bool) -> Mesh {
    let (mut mesh, mut random) = (Mesh::default(), Random(4000));
    let profile: &[(f32, f32)] = if is_curved {
        &[(0.0, -0.8), (0.0, 0.8), (0.6, -0.9), (0.6, 0.9), (1.0, 0.0)]
    } else {
        &[(0.0, -1.2), (0.0, 1.2), (1.0, 0.0)]
    };
    for blade in 0..blades {
        let foot = Vec2::from_angle(blade as f32 * 2.4) * ((blade as f32 + 0.5) / blades as f32).sqrt();
        let lean = Vec2::from_angle(TAU * random.centred()) * random.between(0.1, 0.75);
        let (height, own) = (random.between(0.5, 1.0), random.between(0.0, 1.0));
        mesh.strip(profile.iter().map(|&(up, side)| {
            let bent = lean * height * up * (0.25 + 0.75 * up);
            Corner {
                position: Vec3::new(foot.x, side, foot.y),
                normal: Vec3::new(bent.x, height * up * (1.0 - 0.3 * up * lean.length()), bent.y),
                uv: Vec2::new(up, own),
                ..Corner::default()
            }
        }));
    }
    mesh
}

/// A dome of two rings and a top, whose lower ring is in the ground.
fn lump(roughness: f32, shoulder: f32, seed: u32) -> Mesh {
    const SIDES: u16 = 6;
    let (mut mesh, mut random) = (Mesh::default(), Random(seed));
    let rings = [(-0.35, 1.0, 0.3), (shoulder, 0.85, 0.9)].into_iter().zip([0.0, 0.5]);
    for ((y, radius, openness), twist) in rings {
        for side in 0..SIDES {
            let out = Vec2::from_angle((f32::from(side) + twist) * TAU / f32::from(SIDES)) * radius;
            let position = Vec3::new(out.x, y, out.y) + random.direction() * roughness;
            mesh.corners.push(Corner { position, openness, normal: position.normalize(), ..Corner::default() });
        }
    }
    let top = Vec3::new(roughness, 0.75 - roughness, 0.0);
    mesh.corners.push(Corner { position: top, openness: 1.0, normal: Vec3::Y, ..Corner::default() });
    for (side, next) in (0..SIDES).map(|side| (side, (side + 1) % SIDES)) {
        mesh.indices.extend([side, SIDES + side, next, next, SIDES + side, SIDES + next]);
        mesh.indices.extend([SIDES + side, 2 * SIDES, SIDES + next]);
    }
    mesh
}

pub fn stone() -> Mesh {
    lump(0.24, 0.42, 5000)
}

pub fn cushion() -> Mesh {
    lump(0.03, 0.25, 6000)
}

pub fn card() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.strip([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| Corner { uv, ..Corner::default() }));
    mesh
}
