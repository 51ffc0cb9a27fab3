//! Decodes files into heights, maps, materials and environment maps. In the browser this runs in a worker.
//!
//! `formats` turns a file's bytes into a `Raster`. The other modules give a raster its meaning, whatever its format.

mod chunks;
mod file;
mod formats;
mod heights;
mod maps;
mod material;
mod raster;
mod rgba_image;
mod task;

pub use file::File;
pub use task::run;
