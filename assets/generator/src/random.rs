//! Seeded randomness, kept in the crate so that no dependency update can change the committed outputs.

use glam::Vec2;
use std::f32::consts::TAU;

/// SplitMix64 (Steele, Lea and Flood 2014, "Fast splittable pseudorandom number generators").
pub struct Random(u64);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(seed.into())
    }

    /// A stream that belongs to one lattice point.
    pub fn at(x: i32, y: i32, seed: u32) -> Self {
        Self(u64::from(seed) << 40 ^ (y as u64 & 0xf_ffff) << 20 ^ x as u64 & 0xf_ffff)
    }

    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z >> 32) as u32
    }

    /// Uniform in 0..1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// Uniform in the unit square.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * TAU)
    }

    /// A size whose count falls as 1 / size², the usual law for broken rock.
    pub fn fragment_size(&mut self, smallest: f32, largest: f32) -> f32 {
        self.range(largest.powi(-2), smallest.powi(-2)).powf(-0.5)
    }
}
