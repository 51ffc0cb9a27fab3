//! TIFF, BigTIFF, GeoTIFF and COG.
//!
//! The container is read here and only the codecs come from libraries. The `tiff` crate needs a C compiler for ZSTD,
//! refuses palettes, and cannot decode one block from bytes that were fetched on their own.

mod bands;
mod block;
mod cog;
mod directory;
mod geo_keys;
mod georeference;
mod lerc;
mod pixels;
mod tags;

pub use bands::make_black_zero;
pub use cog::{cog_levels, decode_cog_block};
pub use pixels::decode;
