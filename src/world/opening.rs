//! The camera of a scene that gives none.

use super::{World, nature};
use crate::light::direction;
use crate::scene::defaults::FOV;
use crate::view::Camera;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// A block is seen from this angle above, in degrees.
const BLOCK_PITCH: f32 = 33.0;
/// Its target, as shares of the terrain's width, relief and length. South of the middle, perspective centres the whole.
const BLOCK_TARGET: DVec3 = DVec3::new(0.5, 0.1, 0.58);
/// How much further back it stands than it must to fit the terrain.
const BLOCK_MARGIN: f64 = 1.04;
/// Land that fades out is seen from these angles: as a map if its relief is the first share of its width, and with its
/// skyline against the horizon if that is the second.
const PITCHES: [f64; 2] = [50.0, 16.0];
const RELIEF_SHARES: [f64; 2] = [0.004, 0.02];
/// The picture holds this many standard deviations of the relief to each side, in each of those cases.
const FRAMED_SPREADS: [f64; 2] = [1.7, 0.8];
/// And at least this many times the height of the relief. In the second case, no more than the last.
const FRAMED_RELIEFS: [f64; 2] = [1.3, 3.6];
/// Degrees from the sun's bearing to the camera's. Light from the side shows relief best.
const SUN_OFFSETS: [f32; 4] = [-65.0, 65.0, -115.0, 115.0];
/// Of those, it takes the one that has most land before the relief, or if that is about even, the most southerly.
const SOUTH_PREFERENCE: f64 = 0.2;
/// It looks at ground that is at least this share of the terrain from each edge.
const MARGIN: f64 = 0.27;
/// A volcano is known by its outline.
const CONE_PITCH: f64 = 5.0;
/// The camera stays this share of the relief above the ground under it, and above what lies before it.
const CLEARANCE: f64 = 0.25;

/// How far behind `target` a camera must be, to show all of a box.
fn distance_to_fit([low, high]: [DVec3; 2], target: DVec3, back: DVec3, aspect: f64) -> f64 {
    let right = DVec3::Y.cross(back).normalize();
    let half_view = DVec2::new(aspect, 1.0) * (FOV / 2.0).to_radians().tan();
    let for_corner = |corner: u32| {
        let offset =
            DVec3::select(glam::BVec3::new(corner & 1 == 0, corner & 2 == 0, corner & 4 == 0), low, high) - target;
        offset.dot(back)
            + (DVec2::new(offset.dot(right), offset.dot(back.cross(right))).abs() / half_view).max_element()
    };
    (0..8).map(for_corner).fold(0.0, f64::max)
}

impl World {
    /// For a picture of this shape.
    pub fn opening_camera(&self, aspect: f64) -> Camera {
        if self.fades_at_edge() { self.relief_camera(aspect) } else { self.block_camera(aspect) }
    }

    /// All of the terrain, from the south.
    fn block_camera(&self, aspect: f64) -> Camera {
        let (extent, [low, high]) = (self.terrain.extent_m(), self.terrain.y_range());
        let target = DVec3::Y * low + BLOCK_TARGET * DVec3::new(extent.x, high - low, extent.y);
        let back = direction(180.0, BLOCK_PITCH).as_dvec3();
        let distance = distance_to_fit([DVec3::Y * low, extent.extend(high).xzy()], target, back, aspect);
        Camera::new(target + back * distance * BLOCK_MARGIN, target, FOV)
    }

    /// The main relief, lit from the side.
    fn relief_camera(&self, aspect: f64) -> Camera {
        let terrain = &self.terrain;
        let (landform, [low, high]) = (nature::landform(&self.heights, terrain.cell_m), terrain.y_range());
        let extent = terrain.extent_m();
        let [flat, steep] = RELIEF_SHARES.map(f64::ln);
        let ruggedness = ((((high - low) / extent.max_element()).ln() - flat) / (steep - flat)).clamp(0.0, 1.0);
        let mix = |[flat, steep]: [f64; 2]| flat + (steep - flat) * ruggedness;

        let centre = (landform.centre * terrain.cell_m).clamp(MARGIN * extent, (1.0 - MARGIN) * extent);
        let pitch = if landform.is_cone { CONE_PITCH } else { mix(PITCHES) } as f32;
        let backs =
            SUN_OFFSETS.map(|offset| direction(self.lighting.sun_angles[0] + self.north() as f32 + offset, pitch));
        let preferred = ((0.5 - centre / extent) * ruggedness + DVec2::Y * SOUTH_PREFERENCE).as_vec2();
        let better = |a: Vec3, b: Vec3| if b.xz().dot(preferred) > a.xz().dot(preferred) { b } else { a };
        let back = backs.into_iter().fold(backs[0], better).as_dvec3();
        let reach = landform.spread * terrain.cell_m * mix(FRAMED_SPREADS);
        let [least, most] = FRAMED_RELIEFS.map(|reliefs| DVec2::splat(reliefs * (high - low)));
        let reach = reach.lerp(reach.clamp(least, most), ruggedness);
        let y = terrain.y(landform.sample);
        let target = centre.extend(y).xzy();
        let corners = [(centre - reach).max(DVec2::ZERO).extend(y), (centre + reach).min(extent).extend(high)];
        let mut eye = target + back * distance_to_fit(corners.map(DVec3::xzy), target, back, aspect);
        for step in 0..8 {
            let part = f64::from(step) / 16.0;
            let ground = terrain.height_at(eye.lerp(target, part).xz()).unwrap_or(low).min(high);
            eye.y = eye.y.max((ground + CLEARANCE * (high - low) - part * y) / (1.0 - part));
        }
        Camera::new(eye, target, FOV)
    }
}
