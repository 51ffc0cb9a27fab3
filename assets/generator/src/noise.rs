//! Gradient noise (Perlin 2002, "Improving noise") that repeats over the unit square.

use crate::random::Random;
use glam::{FloatExt, Vec2};

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// One octave, within about -1..1, with `cells` lattice cells across and down the unit square.
pub fn gradient(uv: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    // Gradient noise is zero on its lattice; the shift keeps the lattices of different octaves apart.
    let p = uv * Vec2::new(cells[0] as f32, cells[1] as f32) + Random::new(seed).point();
    let corner = p.floor();
    let inside = p - corner;
    let (left, top) = ((corner.x as i32).rem_euclid(cells[0]), (corner.y as i32).rem_euclid(cells[1]));
    let ramp = |dx: i32, dy: i32| {
        let wrap = |index: i32, count: i32| if index == count { 0 } else { index };
        let bits = Random::at(wrap(left + dx, cells[0]), wrap(top + dy, cells[1]), seed).bits();
        let slope = Vec2::new((bits >> 16) as f32, (bits & 0xffff) as f32) / 32767.5 - 1.0;
        slope.dot(inside - Vec2::new(dx as f32, dy as f32))
    };
    let fade = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    2.0 * ramp(0, 0).lerp(ramp(1, 0), fade.x).lerp(ramp(0, 1).lerp(ramp(1, 1), fade.x), fade.y)
}

/// Fractal Brownian motion: a sum of octaves, each twice as fine as the last and `gain` times as strong.
/// Its standard deviation is about 0.35.
#[derive(Clone, Copy)]
pub struct Fbm {
    cells: [i32; 2],
    octaves: u32,
    gain: f32,
    seed: u32,
}

impl Fbm {
    pub fn new(cells: i32, octaves: u32, gain: f32, random: &mut Random) -> Self {
        Self::stretched([cells, cells], octaves, gain, random)
    }

    pub fn stretched(cells: [i32; 2], octaves: u32, gain: f32, random: &mut Random) -> Self {
        Self { cells, octaves, gain, seed: random.bits() >> 9 }
    }

    pub fn at(&self, uv: Vec2) -> f32 {
        self.sum(uv, |value| value)
    }

    /// Two unrelated values, for warping a position.
    pub fn vector(&self, uv: Vec2) -> Vec2 {
        Vec2::new(self.at(uv), Self { seed: self.seed + 64, ..*self }.at(uv))
    }

    /// Sharp crests between rounded hollows.
    pub fn ridged(&self, uv: Vec2) -> f32 {
        self.sum(uv, |value| 0.5 - 1.7 * value.abs())
    }

    fn sum(&self, uv: Vec2, shape: impl Fn(f32) -> f32) -> f32 {
        let mut total = 0.0;
        let mut power = 0.0;
        let mut amplitude = 1.0;
        for octave in 0..self.octaves {
            total += amplitude * shape(gradient(uv, self.cells.map(|count| count << octave), self.seed + octave));
            power += amplitude * amplitude;
            amplitude *= self.gain;
        }
        total / f32::sqrt(power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_over_the_unit_square() {
        let mut random = Random::new(1);
        let noise = Fbm::stretched([3, 5], 4, 0.5, &mut random);
        for _ in 0..100 {
            let uv = random.point();
            for step in [Vec2::X, Vec2::NEG_Y] {
                assert!((noise.at(uv) - noise.at(uv + step)).abs() < 1e-4);
            }
        }
    }
}
