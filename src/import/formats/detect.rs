//! Recognises a file's format from its content, and calls that format's decoder.

#[cfg(feature = "import-extended")]
use super::extended;
use super::{hdr, jpeg, orientation, png, samples};
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::Raster;
#[cfg(feature = "import-extended")]
use crate::import::{
    gis::cell,
    raster::{Detail, Metadata, NumberType, check_size},
};
use crate::protocol::HeightOptions;

fn decode_common(bytes: &[u8]) -> Option<Result<Raster>> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(png::decode(bytes)),
        [0xff, 0xd8, 0xff, ..] => Some(jpeg::decode(bytes)),
        [b'#', b'?', b'R', b'A' | b'G', ..] => Some(hdr::decode(bytes)),
        _ if bytes.starts_with(samples::SIGNATURE) => Some(samples::decode(bytes)),
        _ => None,
    }
}

/// A georeference is for the rows as they are stored, so GIS tools ignore the orientation of a map.
fn upright(mut raster: Raster, file: &File) -> Raster {
    let metadata = &raster.metadata;
    if orientation::is_turned(metadata.orientation) && metadata.georeference.is_none() && file.declarations.obey() {
        orientation::turn_upright(&mut raster);
    }
    raster
}

#[cfg(not(feature = "import-extended"))]
pub fn decode(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let raster = decode_common(&file.bytes).unwrap_or_else(|| {
        Err(Error::format(format!("this is not a PNG, JPEG or HDR {}.", heights.map_or("image", |_| "heightmap"))))
    })?;
    Ok(upright(raster, file))
}

/// `heights` is given where the samples are numbers. The file may then be headerless, and a palette is ignored.
#[cfg(feature = "import-extended")]
pub fn decode(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let raster = decode_common(&file.bytes).unwrap_or_else(|| decode_extended(file, heights, Detail::Pixels))?;
    with_sidecars(raster, file, heights)
}

/// As `decode`, but it leaves out the pixels if the format allows. A PNG or a JPEG then tells only its size.
#[cfg(feature = "import-extended")]
pub fn outline(file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    let bytes = &file.bytes[..];
    let size = match bytes {
        [0x89, b'P', b'N', b'G', ..] if !png::has_exif(bytes) => png::stated_size(bytes),
        [0xff, 0xd8, 0xff, ..] => jpeg::stated_size(bytes),
        _ => None,
    };
    let raster = match size {
        Some([columns, rows]) => {
            Raster::outline(check_size(columns, rows, 1)?, 1, NumberType::Unsigned { bits: 8 }, Metadata::default())
        }
        None => decode_common(bytes).unwrap_or_else(|| decode_extended(file, heights, Detail::Outline))?,
    };
    with_sidecars(raster, file, heights)
}

#[cfg(feature = "import-extended")]
fn with_sidecars(mut raster: Raster, file: &File, heights: Option<&HeightOptions>) -> Result<Raster> {
    extended::sidecars::apply(file, &mut raster);
    match &mut raster.metadata.georeference {
        Some(georeference) if heights.is_some() => cell::check(georeference)?,
        // A picture can still span the terrain.
        georeference => _ = georeference.take_if(|georeference| cell::check(georeference).is_err()),
    }
    // The samples of a map are measurements, however they are to be shaded.
    if heights.is_some() && raster.metadata.georeference.is_none() {
        extended::tiff::make_black_zero(&mut raster, file);
    }
    Ok(upright(raster, file))
}

/// Formats with a signature come first. Those without one follow, from the most certain guess to the least.
#[cfg(feature = "import-extended")]
fn decode_extended(file: &File, heights: Option<&HeightOptions>, detail: Detail) -> Result<Raster> {
    let bytes = &file.bytes[..];
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    let head = head.trim_start_matches('\u{feff}').trim_start();
    let raw_layout = heights.and_then(|options| options.raw.as_ref());
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            return extended::tiff::decode(bytes, heights.is_some(), detail);
        }
        [0x76, 0x2f, 0x31, 0x01, ..] => return extended::exr::decode(file, heights.is_some()),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => return extended::webp::decode(bytes),
        _ => {}
    }
    if raw_layout.is_none() {
        if let Some(raster) = extended::sidecars::decode_with_header(file, detail) {
            return raster;
        }
        if let Some(text) = utf_16_grid(bytes) {
            return decode_extended(&File::new(file.name.clone(), text.into()), heights, detail);
        }
        extended::foreign::refuse(file, head)?;
    }
    if let Some(problem) = common_mistake(bytes, head) {
        return Err(Error::format(format!("{problem}.")));
    }
    match bytes {
        _ if raw_layout.is_some() => extended::raw::decode(file, raw_layout),
        _ if extended::tga::has_valid_header(bytes) => extended::tga::decode(bytes),
        _ if extended::ascii_grid::has_valid_header(head) => extended::ascii_grid::decode(bytes, detail),
        _ if extended::xyz::has_valid_start(head) => extended::xyz::decode(bytes),
        _ => extended::hgt::decode(file, detail).unwrap_or_else(|| match (&*file.extension(), heights) {
            ("flt" | "bil" | "bip" | "bsq", _) => Err(Error::format(
                "its layout is in the .hdr file of the same name, which is needed. Give them together.",
            )),
            (_, Some(_)) => extended::raw::decode(file, None),
            ("raw" | "r8" | "r16" | "r32" | "f32", None) => extended::raw_image::decode(file),
            (_, None) => Err(Error::format(format!("{UNSUPPORTED_FORMAT}."))),
        }),
    }
}

#[cfg(feature = "import-extended")]
const UNSUPPORTED_FORMAT: &str = "this is not a format that Fellscape reads. Export it as PNG, TIFF or OpenEXR";

/// The text of a grid that was saved as UTF-16, as Windows PowerShell does.
#[cfg(feature = "import-extended")]
fn utf_16_grid(bytes: &[u8]) -> Option<String> {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => u16::from_be_bytes,
        _ => return None,
    };
    let text = |bytes: &[u8]| {
        let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units).trim_start_matches('\u{feff}').trim_start().to_owned()
    };
    let head = text(&bytes[..bytes.len().min(2048)]);
    (extended::ascii_grid::has_valid_header(&head) || extended::xyz::has_valid_start(&head)).then(|| text(bytes))
}

/// Whether text is HTML or XML. Samples of 8 bits can be printable too, and may start with a bracket.
#[cfg(feature = "import-extended")]
fn is_markup(head: &str) -> bool {
    let head = head.to_ascii_lowercase();
    let closes_tag = head.split("</").skip(1).any(|rest| rest.starts_with(|letter: char| letter.is_ascii_alphabetic()));
    ["<!doctype", "<!--", "<?xml", "<html", "<head", "<svg"].iter().any(|start| head.starts_with(start))
        || (head.starts_with('<') && closes_tag)
}

/// Explains a file that is often given by mistake for a readable image. `head` is the start of the file, as text.
#[cfg(feature = "import-extended")]
fn common_mistake(bytes: &[u8], head: &str) -> Option<&'static str> {
    let is_text = head.len() >= 8 && head.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    Some(match bytes {
        [] => "the file is empty. Export or download it again",
        _ if is_text && is_markup(head) => {
            "this is a web page or XML, not an image. The server may have sent an error page: check the address"
        }
        _ if head.starts_with("version https://git-lfs") => {
            "this is a Git LFS pointer. Run `git lfs pull` to get the file"
        }
        [0x1f, 0x8b, 8, ..] => "the file is compressed with gzip. Unpack it, or use a zip",
        _ => return None,
    })
}
