//! Decodes files into heights, maps, materials and environment maps. In the browser this runs in a worker.
//!
//! `formats` turns a file's bytes into a `Raster`. The other modules give a raster its meaning, whatever its format.
//! What only map data needs is built with the `import-extended` feature, which a plain heightmap never downloads.

mod channels;
mod chunks;
#[cfg(feature = "import-extended")]
mod cog;
#[cfg(feature = "import-extended")]
mod drapes;
mod file;
mod formats;
#[cfg(feature = "import-extended")]
mod gis;
mod heights;
#[cfg(feature = "import-extended")]
mod inspect;
mod maps;
#[cfg(feature = "import-extended")]
mod mosaic;
mod raster;
mod reading;
mod rgba_image;
mod task;
mod textures;

pub use file::File;
#[cfg(feature = "import-extended")]
pub use inspect::{inspect, survey};
pub use task::run;
