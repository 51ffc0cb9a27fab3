//! The small files that lie beside a raster and describe it.

mod apply;
mod aux_xml;
mod binary_grid;
mod envi;
mod esri;
pub mod xml;

pub use apply::{apply, decode_with_header};
