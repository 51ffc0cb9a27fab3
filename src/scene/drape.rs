//! Rasters that are laid over the ground.

use super::{Fraction, Number, OrFalse, Ramp, Sources, Zoom, scene_types};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

pub const MAX_DRAPES: usize = 8;

scene_types! {
    /// A picture, or values shown through a colour ramp.
    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct Drape {
        /// A raster or a tile set; or georeferenced files, which join by where they lie.
        #[cfg_attr(feature = "schema", schemars(extend("x-source" = "grid")))]
        pub src: Sources,
        pub opacity: Option<Fraction>,
        /// Whether the sun and the sky light it, as they do the ground. Otherwise its colours show exactly.
        pub lit: Option<bool>,
        /// A higher one lies on top. Among equals, a later one does.
        pub order: Option<Number>,
        /// The colours of its values, from the lowest to the highest.
        pub ramp: Option<Ramp>,
        /// The values at the ends of the ramp.
        pub range: Option<[Number; 2]>,
        /// The title of its legend. Without one, no legend is shown.
        pub legend: Option<String>,
        /// The band that holds its values, counted from 1.
        pub band: Option<NonZeroU32>,
        /// The value that is left transparent, in place of the file's own, or false for none.
        pub nodata: Option<OrFalse<f64>>,
        /// The lowest and highest zooms that a tile set has.
        pub zoom_range: Option<[Zoom; 2]>,
    }
}
