//! Coordinate reference systems, and where a raster lies on the ground.

mod georeference;
mod grid;
mod projection;
mod system;
mod utm;
mod warp;
mod wgs84;

pub use georeference::{DEGREES, Georeference, WEB_MERCATOR, flip_rows};
pub use grid::{GeoGrid, outline_bounds, wrap_longitude};
pub use projection::{Projection, mercator_latitude};
pub use system::{Direction, System};
pub use warp::Warp;
pub use wgs84::{EQUATORIAL_RADIUS_M, metres_per_degree};
