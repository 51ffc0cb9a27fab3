//! Horizon culling. For each direction around the eye, this keeps the elevation of the ground selected so far.
//! A box that is farther away and below that horizon is hidden.

use crate::terrain::Aabb;
use glam::{DVec2, DVec3, Vec3Swizzles};

const SECTORS: usize = 1024;
const FULL_TURN: f64 = SECTORS as f64;

/// Boxes must be given front to back along every bearing.
pub struct Horizon {
    eye: DVec3,
    /// In each sector, a rise per metre below which every ray meets the ground.
    slopes: [f32; SECTORS],
}

/// A box's horizontal extent, in polar coordinates around the eye.
struct Footprint {
    /// Its first and last bearings, in sectors. They may be over one turn, but are never negative.
    bearings: [f64; 2],
    nearest_m: f64,
    farthest_m: f64,
}

/// A pseudo-angle in sectors (the diamond angle), which orders directions as an angle does and needs no arc tangent.
fn bearing(direction: DVec2) -> f64 {
    let across = direction.x / direction.abs().element_sum();
    (if direction.y < 0.0 { 3.0 + across } else { 1.0 - across }) * (FULL_TURN / 4.0)
}

impl Footprint {
    /// `None` if the eye is directly above or below the box, or inside it.
    fn new(eye: DVec3, aabb: &Aabb) -> Option<Self> {
        let [low, high] = [aabb.min.xz() - eye.xz(), aabb.max.xz() - eye.xz()];
        let nearest = DVec2::ZERO.clamp(low, high);
        if nearest == DVec2::ZERO {
            return None;
        }
        let middle = bearing(nearest);
        let mut bearings = [middle + FULL_TURN; 2];
        for corner in [low, high, low.with_x(high.x), high.with_x(low.x)] {
            let bearing = bearing(corner);
            let unwrapped = bearing + FULL_TURN * (1.0 + ((middle - bearing) / FULL_TURN).round_ties_even());
            bearings = [bearings[0].min(unwrapped), bearings[1].max(unwrapped)];
        }
        Some(Self { bearings, nearest_m: nearest.length(), farthest_m: low.abs().max(high.abs()).length() })
    }
}

impl Horizon {
    pub fn new(eye: DVec3) -> Self {
        Self { eye, slopes: [f32::NEG_INFINITY; SECTORS] }
    }

    pub fn occludes(&self, aabb: &Aabb) -> bool {
        Footprint::new(self.eye, aabb).is_some_and(|Footprint { bearings: [first, last], nearest_m, farthest_m }| {
            let rise = aabb.max.y - self.eye.y;
            let max_slope = (rise / if rise > 0.0 { nearest_m } else { farthest_m }) as f32;
            (first as usize..last as usize + 1).all(|sector| self.slopes[sector % SECTORS] > max_slope)
        })
    }

    /// Adds an occluder: ground that covers the box's whole footprint, and is nowhere below the box.
    pub fn add_occluder(&mut self, aabb: &Aabb) {
        let Some(Footprint { bearings: [first, last], nearest_m, farthest_m }) = Footprint::new(self.eye, aabb) else {
            return;
        };
        let rise = aabb.min.y - self.eye.y;
        let min_slope = (rise / if rise > 0.0 { farthest_m } else { nearest_m }) as f32;
        for sector in first.ceil() as usize..last as usize {
            let slope = &mut self.slopes[sector % SECTORS];
            *slope = if min_slope > *slope { min_slope } else { *slope };
        }
    }
}
