//! The scene's plants, and the wind that moves them.

use super::{Fraction, Grey, Number, PlantSize, Rule, WindSpeed, scene_types};
use serde::{Deserialize, Serialize};

pub const MAX_VEGETATION: usize = 8;

scene_types! {
    /// One kind of cover. With none of `layer`, `mask` and `where`, it grows where that kind naturally would.
    #[serde(expecting = "an object")]
    pub struct Vegetation {
        pub kind: PlantKind,
        /// The layer that it stands on, counted from 0.
        pub layer: Option<u32>,
        /// A grey density map that spans the terrain.
        pub mask: Option<Grey>,
        /// The heights and slopes that it keeps to.
        #[serde(rename = "where")]
        pub rule: Option<Rule>,
        /// The share of the suitable ground that it takes.
        pub density: Option<Fraction>,
        /// Multiplies its natural size.
        pub size: Option<PlantSize>,
        /// Another number gives another arrangement.
        pub seed: Option<u32>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "lowercase")]
    pub enum PlantKind { Conifer, Broadleaf, Grass, Stones, Moss }

    #[derive(Copy, Default)]
    #[serde(expecting = "an object")]
    pub struct Wind {
        /// Metres a second. 0 is still.
        pub speed: Option<WindSpeed>,
        /// Degrees clockwise from north that it blows from.
        pub direction: Option<Number>,
    }
}
