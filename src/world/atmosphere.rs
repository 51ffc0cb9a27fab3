//! The haze or fog between the eye and the ground.

use crate::scene::defaults::filled;
use crate::scene::{Color, OrFalse, Scene};
use crate::terrain::Terrain;

/// Haze thins by a factor of e over its scale height, which is this times the relief, so that peaks keep some of it.
const SCALE_HEIGHT_PER_RELIEF: f64 = 1.1;
const MIN_SCALE_HEIGHT_M: f64 = 2500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atmosphere {
    Clear,
    /// Thins with height above the lowest ground.
    Haze {
        visibility_m: f64,
        scale_height_m: f64,
    },
    LinearFog {
        color: Color,
        near_m: f64,
        far_m: f64,
    },
}

impl Atmosphere {
    pub(super) fn new(scene: &Scene, terrain: &Terrain) -> Self {
        let OrFalse(Some(fog)) = filled(scene.fog.as_ref()) else { return Self::Clear };
        if fog.is_linear() {
            return Self::LinearFog { color: filled(fog.color), near_m: filled(fog.near).0, far_m: filled(fog.far).0 };
        }
        let [low, high] = terrain.y_range();
        let scale_height_m = (SCALE_HEIGHT_PER_RELIEF * (high - low)).max(MIN_SCALE_HEIGHT_M);
        Self::Haze { visibility_m: filled(fog.visibility).0, scale_height_m }
    }
}
