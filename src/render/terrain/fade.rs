//! Streamed detail fades in: new tiles are blended over the old, and new heights morph out of their parent's.

use crate::terrain::{NODES_ACROSS_TILE, TileKey};

const FADE_S: f64 = 0.3;

#[derive(Default)]
pub struct Fade {
    pub clock_s: f64,
    /// Whatever had arrived by this time has finished fading.
    pub fade_cutoff_s: f64,
    /// Height tiles, and when they arrived.
    morphing: Vec<(TileKey, f64)>,
}

impl Fade {
    /// With no time, every fade ends, and none starts.
    pub fn advance(&mut self, clock_s: Option<f64>) {
        // Strictly forward, so that what arrives now is newer than the fades that were ended early.
        self.clock_s = clock_s.unwrap_or(0.0).max(self.clock_s + 1e-6);
        self.fade_cutoff_s = self.fade_cutoff_s.max(self.clock_s - clock_s.map_or(0.0, |_| FADE_S));
        self.morphing.retain(|(_, arrived_s)| *arrived_s > self.fade_cutoff_s);
    }

    pub fn start_morph(&mut self, tile: TileKey) {
        self.morphing.extend((self.clock_s > self.fade_cutoff_s).then_some((tile, self.clock_s)));
    }

    pub fn is_morphing(&self) -> bool {
        !self.morphing.is_empty()
    }

    pub fn opacity(&self, arrived_s: f64) -> f64 {
        if arrived_s > self.fade_cutoff_s { (self.clock_s - arrived_s) / FADE_S } else { 1.0 }
    }

    /// 1 draws the node with its parent's heights.
    pub fn min_morph(&self, node: TileKey) -> f64 {
        let own_tile = TileKey::new(node.level, node.index() / NODES_ACROSS_TILE);
        let found = self.morphing.iter().find(|(tile, _)| *tile == own_tile);
        found.map_or(0.0, |(_, arrived_s)| 1.0 - self.opacity(*arrived_s))
    }
}
