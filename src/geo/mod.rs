//! Coordinate reference systems, and where a raster lies on the Earth.

mod georeference;
mod projection;
mod utm;
mod wgs84;

pub use georeference::Georeference;
pub use projection::{Projection, mercator_latitude};
pub use wgs84::{EQUATORIAL_RADIUS_M, metres_per_degree};
