//! WebP, lossy and lossless.

use crate::error::Result;
use crate::import::formats::image_decoder;
use crate::import::raster::Raster;
use image::codecs::webp::WebPDecoder;
use std::io::Cursor;

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    image_decoder::read("WebP", WebPDecoder::new(Cursor::new(bytes)))
}
