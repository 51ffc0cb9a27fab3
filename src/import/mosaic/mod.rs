//! Joins several files into one raster, by where they lie or by their names, and crops heights to a window.

mod by_name;
mod heights;
mod layout;
mod paint;
mod sheet;

pub use heights::open_heights;
pub use layout::{Footprint, Layout};
pub use paint::{Canvas, Edge};
pub use sheet::{Heights, report_progress};
