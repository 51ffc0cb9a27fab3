//! Axis-aligned bounding boxes, in world metres.

use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub fn distance(&self, point: DVec3) -> f64 {
        point.clamp(self.min, self.max).distance(point)
    }

    /// Expands the box horizontally and upward.
    pub fn expanded(self, aside_m: f64, above_m: f64) -> Self {
        Self {
            min: self.min - DVec3::new(aside_m, 0.0, aside_m),
            max: self.max + DVec3::new(aside_m, above_m, aside_m),
        }
    }

    /// Whether all of the box is behind the plane through `origin`.
    pub fn is_behind(&self, origin: DVec3, normal: DVec3) -> bool {
        (DVec3::select(normal.cmpgt(DVec3::ZERO), self.max, self.min) - origin).dot(normal) < 0.0
    }

    /// The distances at which a ray enters and leaves the box (the slab method).
    pub fn clip_ray(&self, origin: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [self.min, self.max].map(|side| (side[axis] - origin[axis]) / direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(self.min[axis]..=self.max[axis]).contains(&origin[axis]) {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}
