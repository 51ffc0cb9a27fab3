//! Radiance HDR (RGBE).

use super::image_decoder;
use crate::error::Result;
use crate::import::raster::Raster;
use image::codecs::hdr::HdrDecoder;
use std::io::Cursor;

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    image_decoder::read("Radiance HDR", HdrDecoder::new_nonstrict(Cursor::new(bytes)))
}
