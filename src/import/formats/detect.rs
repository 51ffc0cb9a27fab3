//! Recognises a file's format from its content, and calls that format's decoder. All file signatures are here.

#[cfg(feature = "import-extended")]
use super::extended;
use super::{hdr, jpeg, png};
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::Raster;
use crate::protocol::HeightOptions;

/// `heights` is given for a heightmap, which may be in more formats than an image.
pub fn decode(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let bytes = &file.bytes[..];
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::decode(bytes),
        [0xff, 0xd8, 0xff, ..] => jpeg::decode(bytes),
        [b'#', b'?', b'R', b'A' | b'G', ..] => hdr::decode(bytes),
        _ => decode_extended(file, heights),
    }
}

#[cfg(not(feature = "import-extended"))]
fn decode_extended(_: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    Err(Error::format(format!("this is not a PNG, JPEG or HDR {}.", heights.map_or("image", |_| "heightmap"))))
}

/// Formats with a signature come first. Those without one follow, from the most certain guess to the least.
#[cfg(feature = "import-extended")]
fn decode_extended(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let bytes = &file.bytes[..];
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(512)]);
    let head = head.trim_start_matches('\u{feff}').trim_start();
    if let Some(problem) = common_mistake(bytes, head) {
        return Err(Error::format(format!("{problem}.")));
    }
    let raw_layout = heights.and_then(|options| options.raw.as_ref());
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => extended::tiff::decode(bytes, heights),
        [0x76, 0x2f, 0x31, 0x01, ..] => extended::exr::decode(bytes),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => extended::webp::decode(bytes),
        _ if raw_layout.is_some() => extended::raw::decode(file, raw_layout),
        _ if extended::tga::has_valid_header(bytes) => extended::tga::decode(bytes),
        _ if heights.is_none() => Err(Error::format(format!("{UNSUPPORTED_FORMAT}."))),
        _ if extended::ascii_grid::has_valid_header(head) => extended::ascii_grid::decode(bytes),
        _ => extended::hgt::decode(file).unwrap_or_else(|| extended::raw::decode(file, None)),
    }
}

#[cfg(feature = "import-extended")]
const UNSUPPORTED_FORMAT: &str = "this is not a format that Fellscape reads. Export it as PNG, TIFF or OpenEXR";

/// Explains a file that is often given by mistake for a readable image. `head` is the start of the file, as text.
#[cfg(feature = "import-extended")]
fn common_mistake(bytes: &[u8], head: &str) -> Option<&'static str> {
    let is_text = head.len() >= 8 && head.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    Some(match bytes {
        [] => "the file is empty. Export or download it again",
        _ if is_text && head.starts_with('<') && head.contains('>') => {
            "this is a web page or XML, not an image. The server may have sent an error page: check the address"
        }
        _ if head.starts_with("version https://git-lfs") => {
            "this is a Git LFS pointer. Run `git lfs pull` to get the file"
        }
        [0x1f, 0x8b, 8, ..] => "the file is compressed with gzip. Unpack it, or use a zip",
        // GIF, Photoshop, PDF and DDS.
        [b'G', b'I', b'F', b'8', ..]
        | [b'8', b'B', b'P', b'S', ..]
        | [b'%', b'P', b'D', b'F', ..]
        | [b'D', b'D', b'S', b' ', ..] => UNSUPPORTED_FORMAT,
        // AVIF or HEIC, and BMP.
        [_, _, _, _, b'f', b't', b'y', b'p', ..] | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => UNSUPPORTED_FORMAT,
        _ => return None,
    })
}
