//! What GIS files say about their samples: bands, coordinate systems and units. No projection is known here.

pub mod cell;
pub mod crs;
mod extent;
mod heights;
mod metadata;
pub mod vertical;

pub use extent::{SharedExtent, outer_bounds};
pub use heights::{apply_crs, read_as_heights};
pub use metadata::{Alpha, ColorModel, GisMetadata};
