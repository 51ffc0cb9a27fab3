//! Truevision TGA.

use crate::error::Result;
use crate::import::formats::image_decoder;
use crate::import::raster::{NumberType, Raster, Samples};
use image::codecs::tga::TgaDecoder;
use std::borrow::Cow;
use std::io::Cursor;

/// The part of the header's last byte that counts the bits of alpha.
const ALPHA_BITS: u8 = 0xf;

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

/// The file has a valid header.
pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let mut bytes = Cow::Borrowed(bytes);
    // The library reads two bytes of grey only as grey and alpha.
    let is_16_bit_grey = matches!(bytes[2], 3 | 11) && bytes[16] == 16 && bytes[17] & ALPHA_BITS == 0;
    if is_16_bit_grey {
        bytes.to_mut()[17] |= 8;
    }
    let raster = image_decoder::read("TGA", TgaDecoder::new(Cursor::new(bytes)))?;
    let (Samples::U8(pairs), true) = (&raster.samples, is_16_bit_grey) else { return Ok(raster) };
    let samples = Samples::U16(pairs.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect());
    Ok(Raster { channels: 1, samples, number_type: NumberType::Unsigned { bits: 16 }, ..raster })
}
