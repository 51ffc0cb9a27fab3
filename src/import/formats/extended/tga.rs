//! Truevision TGA.

use crate::error::Result;
use crate::import::formats::image_decoder;
use crate::import::raster::Raster;
use image::codecs::tga::TgaDecoder;
use std::io::Cursor;

/// TGA has no signature, but few other files begin with a header that is valid for TGA.
pub fn has_valid_header(bytes: &[u8]) -> bool {
    let Some(header) = bytes.first_chunk::<18>() else { return false };
    let has_palette =
        matches!(header[1..3], [1, 1 | 2 | 9 | 10]) && matches!(header[7], 15 | 16 | 24 | 32) && header[3..5] == [0, 0];
    let has_no_palette = matches!(header[1..3], [0, 2 | 3 | 10 | 11]) && header[3..7] == [0; 4];
    (has_palette || has_no_palette)
        && header[12..14] != [0, 0]
        && header[14..16] != [0, 0]
        && matches!(header[16], 8 | 15 | 16 | 24 | 32)
        && header[17] < 64
}

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    image_decoder::read("TGA", TgaDecoder::new(Cursor::new(bytes)))
}
