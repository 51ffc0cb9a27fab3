//! TIFF, BigTIFF, GeoTIFF and COG.
//!
//! The container is read here and only the codecs come from libraries. The `tiff` crate needs a C compiler for ZSTD,
//! refuses palettes, and cannot decode one block from bytes that were fetched on their own.

mod block;
mod cog;
mod directory;
mod georeference;
mod pixels;
mod tags;

pub use cog::{decode_cog_block, describe_cog};
pub use pixels::decode;
