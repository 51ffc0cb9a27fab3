//! Reads rasters as heights.

mod band;
mod encoding;
mod fill;
mod heightmap;
mod mosaic;
mod statistics;

pub use band::{HeightBand, assume_metres};
pub use heightmap::import;
