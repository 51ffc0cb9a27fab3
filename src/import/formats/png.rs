//! PNG, with up to 16 bits a sample.

use super::image_decoder;
use crate::error::Result;
use crate::import::raster::Raster;
use image::codecs::png::PngDecoder;
use std::io::Cursor;

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    image_decoder::read("PNG", PngDecoder::new(Cursor::new(bytes)))
}
