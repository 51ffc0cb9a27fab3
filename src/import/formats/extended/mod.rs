//! The less common formats, which are in a wasm file of their own.

pub mod ascii_grid;
pub mod exr;
pub mod foreign;
pub mod gain_map;
pub mod hgt;
pub mod raw;
pub mod raw_image;
pub mod sidecars;
pub mod tga;
pub mod tiff;
pub mod webp;
pub mod xyz;
