//! One tile's bake, with a copy of all that it reads, so that it can run in a worker.

use super::occlusion::cascade_regions;
use super::region::HeightRegion;
use super::relief::{Relief, bake_relief};
use super::shadow::{ShadowInputs, Sweep, bake_shadow};
use crate::color::Rgba;
use crate::terrain::{Terrain, TileKey};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct BakeJob {
    region: HeightRegion,
    /// How far quantisation may have moved a height.
    noise_m: f32,
    lowest_y: f32,
    /// `None` if only the shadows are wanted.
    cascades: Option<Vec<HeightRegion>>,
    sweep: Option<Sweep>,
}

#[derive(Serialize, Deserialize)]
pub struct Baked {
    pub relief: Option<Relief>,
    #[serde(with = "crate::pod_bytes")]
    pub shadow: Vec<Rgba>,
}

impl BakeJob {
    /// With no inputs, every texel is sunlit.
    pub fn shadows(terrain: &Terrain, tile: TileKey, inputs: Option<ShadowInputs>) -> Self {
        let region = HeightRegion::for_tile(terrain, tile);
        Self {
            noise_m: terrain.sample_noise * terrain.y_scale as f32,
            lowest_y: terrain.y_range()[0] as f32,
            cascades: None,
            sweep: inputs.and_then(|inputs| Sweep::new(terrain, &region, inputs)),
            region,
        }
    }

    pub fn with_relief(self, terrain: &Terrain) -> Self {
        Self { cascades: Some(cascade_regions(terrain, &self.region)), ..self }
    }

    pub fn run(mut self) -> Baked {
        self.region.remove_terraces(self.noise_m);
        Baked {
            relief: self.cascades.map(|cascades| bake_relief(&self.region, &cascades, self.lowest_y)),
            shadow: bake_shadow(&self.region, self.sweep),
        }
    }
}
