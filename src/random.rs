//! Repeatable random numbers.

use glam::Vec3;

/// Hashes a counter, with Wellons's "lowbias32" constants.
pub struct Random(pub u32);

impl Random {
    /// From -0.5 to 0.5.
    pub fn centred(&mut self) -> f32 {
        self.0 += 1;
        let mixed = (self.0 ^ self.0 >> 16).wrapping_mul(0x7feb_352d);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x846c_a68b);
        (mixed ^ mixed >> 16) as f32 / u32::MAX as f32 - 0.5
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.centred() + 0.5)
    }

    pub fn direction(&mut self) -> Vec3 {
        let (up, (sine, cosine)) = (2.0 * self.centred(), (std::f32::consts::TAU * self.centred()).sin_cos());
        let across = (1.0 - up * up).sqrt();
        Vec3::new(across * cosine, up, across * sine)
    }
}
