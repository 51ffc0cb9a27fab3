//! PNG, with up to 16 bits a sample.

use super::image_decoder;
use crate::error::Result;
use crate::import::raster::{Raster, check_size};
use image::codecs::png::PngDecoder;
use std::io::Cursor;

/// The columns and rows in the header.
pub fn stated_size(bytes: &[u8]) -> Option<[u64; 2]> {
    let [[b'I', b'H', b'D', b'R'], columns, rows] = bytes.get(12..24)?.as_chunks().0 else { return None };
    Some([columns, rows].map(|side| u32::from_be_bytes(*side).into()))
}

/// Whether it has Exif data, whose orientation tag may swap the columns and rows.
#[cfg(feature = "import-extended")]
pub fn has_exif(bytes: &[u8]) -> bool {
    use image::ImageDecoder;
    PngDecoder::new(Cursor::new(bytes)).and_then(|mut decoder| decoder.exif_metadata()).is_ok_and(|exif| exif.is_some())
}

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    // The library takes a header whose image would not fit in 32 bits of memory for a damaged one.
    if let Some([columns, rows]) = stated_size(bytes) {
        check_size(columns, rows, 1)?;
    }
    image_decoder::read("PNG", PngDecoder::new(Cursor::new(bytes)))
}
