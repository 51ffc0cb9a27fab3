//! The formats that most pages never meet, and so are in a wasm file of their own.

mod ascii;
mod degrees;
mod exr;
mod hgt;
mod raw;
mod tiff;

pub use tiff::cog;

use super::raster::Raster;
use super::{File, picture};
use crate::error::{Error, Result};
use crate::protocol::HeightOptions;
use image::codecs::{tga::TgaDecoder, webp::WebPDecoder};
use std::io::Cursor;

/// TGA has no signature, but few other files begin with a header that makes sense as one.
fn is_tga(bytes: &[u8]) -> bool {
    let Some(header) = bytes.first_chunk::<18>() else { return false };
    let has_palette =
        matches!(header[1..3], [1, 1 | 2 | 9 | 10]) && matches!(header[7], 15 | 16 | 24 | 32) && header[3..5] == [0, 0];
    let has_none = matches!(header[1..3], [0, 2 | 3 | 10 | 11]) && header[3..7] == [0; 4];
    (has_palette || has_none)
        && header[12..14] != [0, 0]
        && header[14..16] != [0, 0]
        && matches!(header[16], 8 | 15 | 16 | 24 | 32)
        && header[17] < 64
}

/// Names what a file is, where it is something that people mistake for an image.
fn mistaken_for_image(bytes: &[u8], opening: &str) -> Option<&'static str> {
    let is_text = opening.len() >= 8 && opening.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    Some(match bytes {
        [] => "the file is empty. Export or download it again",
        _ if is_text && opening.starts_with('<') && opening.contains('>') => {
            "this is a web page or XML, not an image. The server may have sent an error page: check the address"
        }
        _ if opening.starts_with("version https://git-lfs") => {
            "this is a Git LFS pointer. Run `git lfs pull` to get the file"
        }
        [0x1f, 0x8b, 8, ..] => "the file is compressed with gzip. Unpack it, or use a zip",
        [b'G', b'I', b'F', b'8', ..]
        | [b'8', b'B', b'P', b'S', ..]
        | [b'%', b'P', b'D', b'F', ..]
        | [b'D', b'D', b'S', b' ', ..] => UNREAD,
        [_, _, _, _, b'f', b't', b'y', b'p', ..] | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => UNREAD,
        _ => return None,
    })
}

const UNREAD: &str = "this is not a format that Fellscape reads. Export it as PNG, TIFF or OpenEXR";

pub fn decode(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let bytes = &file.bytes[..];
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(512)]);
    let opening = opening.trim_start_matches('\u{feff}').trim_start();
    if let Some(problem) = mistaken_for_image(bytes, opening) {
        return Err(Error::format(format!("{problem}.")));
    }
    let stated_raw = heights.and_then(|reading| reading.raw.as_ref());
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(bytes, heights),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::decode(bytes),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            picture::read("WebP", WebPDecoder::new(Cursor::new(bytes)))
        }
        _ if let Some(stated) = stated_raw => raw::decode(file, stated, true),
        _ if is_tga(bytes) => picture::read("TGA", TgaDecoder::new(Cursor::new(bytes))),
        _ if heights.is_none() => Err(Error::format(format!("{UNREAD}."))),
        _ if ascii::is_grid(opening) => ascii::decode(bytes),
        _ => hgt::decode(file).unwrap_or_else(|| raw::decode(file, &Default::default(), false)),
    }
}

/// Without its folders, in lower case.
fn base_name(file: &File) -> String {
    file.name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}
