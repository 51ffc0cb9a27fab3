//! Reads rasters as heights.

mod band;
pub mod encoding;
mod fill;
mod heightmap;
pub mod nodata;
#[cfg(feature = "import-extended")]
pub mod outliers;
pub mod rows;
pub mod statistics;

pub use band::{HeightBand, assume_metres, orient};
pub use heightmap::import;
