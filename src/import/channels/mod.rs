//! Reads the channels of an image as an artist has packed them.

mod grey;
mod normals;

pub use grey::{grey, mask, roughness};
pub use normals::normals;
