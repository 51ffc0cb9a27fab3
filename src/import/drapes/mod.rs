//! Rasters that lie on the ground: pictures, as colour maps and drapes, and drapes of measured values.

mod colors;
mod header;
mod stretch;
mod values;
mod whole;

pub use colors::picture;
pub use header::{choose_content, describe, holds_values, placed_header};
pub use values::ValueBand;
pub use whole::import;
