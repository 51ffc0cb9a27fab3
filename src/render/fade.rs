//! Streamed detail fades in: new tiles are blended over the old, and new heights grow out of their parent's.

use crate::terrain::{Key, NODES_ACROSS_TILE};

const FADE_S: f64 = 0.3;

#[derive(Default)]
pub struct Fade {
    pub clock_s: f64,
    /// Whatever was born by this time has finished fading.
    pub born_by_s: f64,
    /// Height tiles, and when they came.
    growing: Vec<(Key, f64)>,
}

impl Fade {
    /// With no time, every fade ends, and none starts.
    pub fn advance(&mut self, clock_s: Option<f64>) {
        // Strictly forward, so that what is born now is younger than what was finished by force.
        self.clock_s = clock_s.unwrap_or(0.0).max(self.clock_s + 1e-6);
        self.born_by_s = self.born_by_s.max(self.clock_s - clock_s.map_or(0.0, |_| FADE_S));
        self.growing.retain(|(_, born_s)| *born_s > self.born_by_s);
    }

    pub fn grow(&mut self, tile: Key) {
        self.growing.extend((self.clock_s > self.born_by_s).then_some((tile, self.clock_s)));
    }

    pub fn is_growing(&self) -> bool {
        !self.growing.is_empty()
    }

    pub fn opacity(&self, born_s: f64) -> f64 {
        if born_s > self.born_by_s { (self.clock_s - born_s) / FADE_S } else { 1.0 }
    }

    pub fn min_morph(&self, node: Key) -> f64 {
        let holder = Key::new(node.level, node.index() / NODES_ACROSS_TILE);
        self.growing.iter().find(|(tile, _)| *tile == holder).map_or(0.0, |(_, born_s)| 1.0 - self.opacity(*born_s))
    }
}
