//! WebP, lossy and lossless.

use crate::error::Result;
use crate::import::formats::image_decoder;
use crate::import::raster::Raster;
use image::codecs::webp::WebPDecoder;
use std::io::Cursor;

/// Whether the image is in a `VP8 ` chunk, and not in a `VP8L` one.
pub fn is_lossy(bytes: &[u8]) -> bool {
    let chunks = std::iter::successors(bytes.get(12..), |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk.get(8..)?.get(length..)?.get(length % 2..)
    });
    chunks.take(16).any(|chunk| chunk.starts_with(b"VP8 "))
}

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let mut raster = image_decoder::read("WebP", WebPDecoder::new(Cursor::new(bytes)))?;
    raster.metadata.is_lossy = is_lossy(bytes);
    Ok(raster)
}
