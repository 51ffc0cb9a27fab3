//! What lies between the eye and the ground.

use crate::scene::{Color, OrFalse, Scene, given_or};
use crate::terrain::Terrain;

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
        let (across_m, [low, high]) = (terrain.extent_m().length(), terrain.y_range());
        let visibility = match &scene.fog {
            Some(OrFalse(None)) => return Self::Clear,
            Some(OrFalse(Some(fog))) if fog.is_linear() => {
                let near_m = given_or(fog.near, 0.0);
                let color = fog.color.unwrap_or(Color([0xcf, 0xd9, 0xde]));
                return Self::LinearFog { color, near_m, far_m: given_or(fog.far, near_m + 2.0 * across_m) };
            }
            Some(OrFalse(Some(fog))) => fog.visibility,
            None => None,
        };
        // A small terrain gets thicker air than a large one, so that both show depth and neither drowns.
        let visibility_m = given_or(visibility, 48_000.0 * (across_m / 1000.0).sqrt().clamp(0.5, 7.0));
        Self::Haze { visibility_m, scale_height_m: (1.1 * (high - low)).max(2500.0) }
    }
}
