//! File formats. Each has a module that decodes bytes into a `Raster`, and a line in `detect.rs` that recognises it.
//!
//! The common formats are here. Those in `extended` are built only with the `import-extended` feature, so that most
//! pages never download them.

mod detect;
#[cfg(feature = "import-extended")]
mod extended;
mod hdr;
mod image_decoder;
mod jpeg;
mod orientation;
mod png;
mod samples;

pub use detect::decode;
#[cfg(feature = "import-extended")]
pub use detect::outline;
#[cfg(feature = "import-extended")]
pub use extended::gain_map::GainMap;
#[cfg(feature = "import-extended")]
pub use extended::tiff::{cog_levels, decode_cog_block, make_black_zero};
