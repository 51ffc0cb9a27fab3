//! How high the ground that has been chosen so far stands, all round the eye. What lies lower behind it is hidden.

use super::Aabb;
use glam::{DVec2, DVec3, Vec3Swizzles};

const SECTORS: usize = 1024;
const TURN: f64 = SECTORS as f64;

/// Boxes must come in order along every bearing, nearest first.
pub struct Horizon {
    eye: DVec3,
    /// In each sector, a rise per metre below which every ray meets the ground.
    slopes: [f32; SECTORS],
}

/// A box as it is seen from above.
struct Sight {
    /// Its first and last bearings, in sectors. They may be over one turn, but are never negative.
    bearings: [f64; 2],
    nearest_m: f64,
    farthest_m: f64,
}

/// In sectors, measured round a diamond, which orders directions as an angle does and needs no arc tangent.
fn bearing(direction: DVec2) -> f64 {
    let across = direction.x / direction.abs().element_sum();
    (if direction.y < 0.0 { 3.0 + across } else { 1.0 - across }) * (TURN / 4.0)
}

impl Sight {
    /// `None` if the eye is over it.
    fn new(eye: DVec3, aabb: &Aabb) -> Option<Self> {
        let [low, high] = [aabb.min.xz() - eye.xz(), aabb.max.xz() - eye.xz()];
        let nearest = DVec2::ZERO.clamp(low, high);
        if nearest == DVec2::ZERO {
            return None;
        }
        let middle = bearing(nearest);
        let mut bearings = [middle + TURN; 2];
        for corner in [low, high, low.with_x(high.x), high.with_x(low.x)] {
            let bearing = bearing(corner);
            let unwrapped = bearing + TURN * (1.0 + ((middle - bearing) / TURN).round_ties_even());
            bearings = [bearings[0].min(unwrapped), bearings[1].max(unwrapped)];
        }
        Some(Self { bearings, nearest_m: nearest.length(), farthest_m: low.abs().max(high.abs()).length() })
    }
}

impl Horizon {
    pub fn new(eye: DVec3) -> Self {
        Self { eye, slopes: [f32::NEG_INFINITY; SECTORS] }
    }

    pub fn hides(&self, aabb: &Aabb) -> bool {
        Sight::new(self.eye, aabb).is_some_and(|Sight { bearings: [first, last], nearest_m, farthest_m }| {
            let rise = aabb.max.y - self.eye.y;
            let steepest = (rise / if rise > 0.0 { nearest_m } else { farthest_m }) as f32;
            (first as usize..last as usize + 1).all(|sector| self.slopes[sector % SECTORS] > steepest)
        })
    }

    /// Takes in ground that fills the box's outline, and is nowhere lower than the box.
    pub fn raise(&mut self, aabb: &Aabb) {
        let Some(Sight { bearings: [first, last], nearest_m, farthest_m }) = Sight::new(self.eye, aabb) else { return };
        let rise = aabb.min.y - self.eye.y;
        let gentlest = (rise / if rise > 0.0 { farthest_m } else { nearest_m }) as f32;
        for sector in first.ceil() as usize..last as usize {
            let slope = &mut self.slopes[sector % SECTORS];
            *slope = if gentlest > *slope { gentlest } else { *slope };
        }
    }
}
