//! The walker's avatar: a jointed body with a walk cycle, built as triangles for each frame, and its shadow on the ground.

use crate::color::linear_from_srgb;
use crate::terrain::Terrain;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::{PI, TAU};

const SIDES: u16 = 8;
/// Along a part from one end to the other: the share of its length, the rounding beyond that, and the girth.
const RINGS: [(f32, f32, f32); 6] =
    [(0.0, -1.0, 0.0), (0.0, -0.7, 0.7), (0.0, 0.0, 1.0), (1.0, 0.0, 1.0), (1.0, 0.7, 0.7), (1.0, 1.0, 0.0)];
const LEG_BONE_M: f32 = 0.43;
const BOOT_M: f32 = 0.055;
const MIN_CASTER_M: f32 = 0.2;
/// Parts' shadows overlap, so each is less than full.
const PART_SHADOW: f32 = 0.8;
/// A shadow gets no longer below this sun.
const MIN_SUN_SINE: f32 = 0.2;

const JACKET: [u8; 3] = [0xb8, 0x3c, 0x22];
const TROUSERS: [u8; 3] = [0x39, 0x44, 0x55];
const BOOTS: [u8; 3] = [0x3d, 0x2e, 0x22];
const SKIN: [u8; 3] = [0xb0, 0x80, 0x60];
const HAT: [u8; 3] = [0x24, 0x4a, 0x5c];
const PACK: [u8; 3] = [0xc0, 0x92, 0x30];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avatar {
    pub feet: DVec3,
    /// Degrees clockwise from north.
    pub heading: f64,
    /// One cycle is two steps.
    pub phase: f64,
    pub speed_m_s: f64,
    /// 0 on the ground and 1 in the air.
    pub airborne: f64,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct AvatarVertex {
    pub position: Vec3,
    /// Zero in a shadow.
    pub normal: Vec3,
    /// In a shadow: how much sun it takes away, and how much sky.
    pub color: Vec3,
    /// The renderer fills in these two, for `sun_visibility`.
    pub tile: Vec3,
    pub height_m: f32,
}

#[derive(Default)]
pub struct AvatarMesh {
    pub vertices: Vec<AvatarVertex>,
    pub indices: Vec<u16>,
    /// The body's come first, and then the shadow's.
    pub body_indices: u32,
}

/// Builds in the avatar's own space, where it faces -Z.
struct Builder<'a> {
    mesh: &'a mut AvatarMesh,
    terrain: &'a Terrain,
    feet: DVec3,
    turn: Quat,
    /// The ends and the radius of each part that is large enough to cast a shadow.
    parts: Vec<([Vec3; 2], f32)>,
}

impl Builder<'_> {
    /// Of the ground under a point, above the feet.
    fn ground(&self, offset: Vec3) -> f32 {
        self.terrain.height_at(self.feet.xz() + offset.xz().as_dvec2()).map_or(0.0, |y| (y - self.feet.y) as f32)
    }

    /// Joins rings of vertices, which `vertex` gives for a ring's number and a direction round it.
    fn rings(&mut self, count: usize, vertex: impl Fn(&Self, usize, Vec2) -> [Vec3; 3]) {
        for (ring, side) in (0..count).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
            let round = Vec2::from_angle(TAU * f32::from(side) / f32::from(SIDES));
            let ([position, normal, color], here) = (vertex(self, ring, round), self.mesh.vertices.len() as u16);
            self.mesh.vertices.push(AvatarVertex { position, normal, color, tile: Vec3::ZERO, height_m: 0.0 });
            let next = here - side + (side + 1) % SIDES;
            if ring > 0 {
                self.mesh.indices.extend([here - SIDES, here, next, here - SIDES, next, next - SIDES]);
            }
        }
    }

    /// A tapered capsule, `breadth` times as wide as it is deep.
    fn part(&mut self, ends: [Vec3; 2], radii: [f32; 2], breadth: f32, color: [u8; 3]) {
        if ends[0].distance(ends[1]) + 2.0 * radii[0] > MIN_CASTER_M {
            self.parts.push((ends.map(|end| self.turn * end), radii[0] * breadth.sqrt()));
        }
        let axis = (ends[1] - ends[0]).normalize_or(Vec3::Y);
        let across = Vec3::X.reject_from(axis).normalize_or(Vec3::Z);
        self.rings(RINGS.len(), |builder, ring, round| {
            let (end, beyond, girth) = RINGS[ring];
            let normal = (across * round.x + axis.cross(across) * round.y) * girth + axis * beyond;
            let offset = (normal + across * round.x * girth * (breadth - 1.0)) * radii[end as usize];
            [builder.turn * (ends[end as usize] + offset), builder.turn * normal, linear_from_srgb(color)]
        });
    }

    /// An ellipse on the ground that fades toward its rim. `axes` are in the world's directions.
    fn shadow(&mut self, centre: Vec2, axes: [Vec2; 2], darkness: Vec2) {
        self.rings(4, |builder, ring, round| {
            let (radius, share) = [(0.0, 1.0), (0.45, 0.9), (0.75, 0.4), (1.0, 0.0)][ring];
            let at = centre + (axes[0] * round.x + axes[1] * round.y) * radius;
            let flat = Vec3::new(at.x, 0.0, at.y);
            [flat.with_y(builder.ground(flat)), Vec3::ZERO, (darkness * share).extend(0.0)]
        });
    }
}

/// The knee of a leg whose bones are equal, bent forward.
fn knee(hip: Vec3, ankle: Vec3) -> Vec3 {
    let bend = (LEG_BONE_M.powi(2) - hip.distance_squared(ankle) / 4.0).max(0.0).sqrt();
    hip.midpoint(ankle) + (ankle - hip).cross(Vec3::NEG_X).normalize_or(Vec3::NEG_Z) * bend
}

impl Avatar {
    /// The positions are relative to the feet.
    pub fn build(&self, terrain: &Terrain, to_sun: Vec3, mesh: &mut AvatarMesh) {
        mesh.vertices.clear();
        mesh.indices.clear();
        let turn = Quat::from_rotation_y(-self.heading.to_radians() as f32);
        let mut builder = Builder { mesh, terrain, feet: self.feet, turn, parts: Vec::new() };
        let (speed, air, cycle) = (self.speed_m_s as f32, self.airborne as f32, self.phase as f32 * TAU);
        let (stride, run) = ((speed / 1.2).min(1.0), ((speed - 2.2) / 2.0).clamp(0.0, 1.0));

        // Each foot is on the ground under it, except while it swings forward.
        let ankles = [(-1.0, 0.0), (1.0, PI)].map(|(side, lag)| {
            let (swing, forward) = (cycle + lag).sin_cos();
            let flat = Vec3::new(0.1 * side, 0.0, (0.36 + 0.14 * run) * stride * forward + 0.15 * side * air);
            let lift = swing.max(0.0) * (0.11 + 0.2 * run) * stride;
            let ground = builder.ground(turn * flat).clamp(-0.45, 0.45);
            flat.with_y(BOOT_M + (ground + lift) * (1.0 - air) + (0.2 + 0.08 * side) * air)
        });
        let highest_hips = |ankle: Vec3| ankle.y + ((1.99 * LEG_BONE_M).powi(2) - ankle.z.powi(2)).sqrt();
        let hips = Vec3::Y * ankles.map(highest_hips).into_iter().fold(0.92 - 0.07 * run, f32::min);
        let spine = Quat::from_rotation_x(-0.05 * stride - 0.18 * run);
        let body = |x: f32, y: f32, z: f32| hips + spine * Vec3::new(x, y, z);

        builder.part([body(0.0, 0.0, 0.0), body(0.0, 0.06, 0.0)], [0.115, 0.11], 1.45, TROUSERS);
        builder.part([body(0.0, 0.12, 0.0), body(0.0, 0.44, 0.0)], [0.12, 0.13], 1.5, JACKET);
        builder.part([body(0.0, 0.2, 0.17), body(0.0, 0.42, 0.17)], [0.115, 0.1], 1.35, PACK);
        builder.part([body(0.0, 0.66, -0.02), body(0.0, 0.71, -0.02)], [0.082, 0.095], 0.92, SKIN);
        builder.part([body(0.0, 0.725, -0.01), body(0.0, 0.745, -0.005)], [0.098, 0.095], 0.95, HAT);
        for (side, ankle) in [-1.0, 1.0].into_iter().zip(ankles) {
            let hip = hips + Vec3::X * 0.085 * side;
            let (knee, toe) = (knee(hip, ankle), ankle + Vec3::NEG_Z * 0.14);
            let toe = toe.with_y(toe.y + (builder.ground(turn * toe) - builder.ground(turn * ankle)).clamp(-0.1, 0.1));
            builder.part([hip, knee], [0.085, 0.064], 1.0, TROUSERS);
            builder.part([knee, ankle + Vec3::Y * 0.06], [0.062, 0.05], 1.0, TROUSERS);
            builder.part([ankle, toe], [BOOT_M + 0.005, BOOT_M], 1.0, BOOTS);

            let swing = ankle.z * (1.1 + 0.5 * run);
            let bone = |angle: f32| Vec3::new((0.12 + 0.5 * air) * side, -angle.cos(), -angle.sin()).normalize() * 0.27;
            let shoulder = body(0.205 * side, 0.47, 0.0);
            let elbow = shoulder + bone(swing - 0.2 * run);
            let hand = elbow + bone(swing + 0.25 + 1.1 * run + 0.5 * air);
            builder.part([shoulder, elbow], [0.06, 0.05], 1.0, JACKET);
            builder.part([elbow, elbow.lerp(hand, 0.8)], [0.049, 0.042], 1.0, JACKET);
            builder.part([hand, hand], [0.043; 2], 0.8, SKIN);
        }

        builder.mesh.body_indices = builder.mesh.indices.len() as u32;

        // Each part's shadow is an ellipse between the points where the sun puts its ends, on level ground.
        let away = -to_sun.xz() / to_sun.y.max(MIN_SUN_SINE);
        let jump_m = -builder.ground(Vec3::ZERO);
        for (ends, radius) in std::mem::take(&mut builder.parts) {
            let [from, to] = ends.map(|end| end.xz() + away * (end.y + jump_m));
            let along = (to - from).try_normalize().or(away.try_normalize()).unwrap_or(Vec2::X);
            let length = from.distance(to) / 2.0 + 1.5 * radius * (1.0 + along.dot(away).powi(2)).sqrt();
            builder.shadow(from.midpoint(to), [along * length, along.perp() * 1.5 * radius], Vec2::X * PART_SHADOW);
        }
        for ankle in ankles.map(|ankle| turn * (ankle + Vec3::NEG_Z * 0.06)) {
            let contact = 0.6 / (1.0 + 6.0 * (ankle.y - BOOT_M - builder.ground(ankle)).max(0.0));
            builder.shadow(ankle.xz(), [Vec2::X * 0.24, Vec2::Y * 0.24], Vec2::splat(contact));
        }
    }
}
