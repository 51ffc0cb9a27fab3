//! Reads rasters as heights.

mod band;
pub mod encoding;
mod fill;
mod heightmap;
pub mod nodata;
#[cfg(feature = "import-extended")]
pub mod outliers;
pub mod rows;
#[cfg(feature = "import-extended")]
mod smoothing;
pub mod statistics;

pub use band::{HeightBand, assume_metres, orient};
pub use heightmap::import;
