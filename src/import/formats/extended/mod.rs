//! The less common formats, which are in a wasm file of their own.

pub mod ascii_grid;
mod cell_unit;
pub mod exr;
pub mod hgt;
pub mod raw;
pub mod tga;
pub mod tiff;
pub mod webp;
