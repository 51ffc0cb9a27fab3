//! The formats that the `image` crate decodes.

use super::raster::{Kind, Metadata, Raster, Samples, check_size};
use crate::error::{Error, Result};
use image::codecs::{hdr::HdrDecoder, jpeg::JpegDecoder, png::PngDecoder};
use image::{ImageDecoder, ImageResult};
use std::io::Cursor;

pub fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::format(format!("the {format} is damaged or cut short ({cause}). Export or download it again."))
}

/// The commonest formats, or `None` if the file is in none of them.
pub fn decode(bytes: &[u8]) -> Option<Result<Raster>> {
    let reader = Cursor::new(bytes);
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(read("PNG", PngDecoder::new(reader))),
        [0xff, 0xd8, 0xff, ..] => Some(read("JPEG", JpegDecoder::new(reader)).and_then(|raster| {
            let metadata = Metadata { is_lossy: true, ..Metadata::default() };
            if jpeg_has_end(bytes) { Ok(Raster { metadata, ..raster }) } else { Err(damaged("JPEG", "it has no end")) }
        })),
        [b'#', b'?', b'R', b'A' | b'G', ..] => Some(read("Radiance HDR", HdrDecoder::with_strictness(reader, false))),
        _ => None,
    }
}

/// The decoder fills a truncated image with grey and says nothing. Segments are skipped up to the first scan,
/// because a thumbnail has an end marker of its own.
fn jpeg_has_end(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match *bytes {
            [0xff, 0xda, ..] | [] => return bytes.windows(2).any(|pair| pair == [0xff, 0xd9]),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => &bytes[1..],
        };
    }
}

pub fn read(format: &str, decoder: ImageResult<impl ImageDecoder>) -> Result<Raster> {
    let damaged = |cause| damaged(format, cause);
    let decoder = decoder.map_err(damaged)?;
    let ((columns, rows), color) = (decoder.dimensions(), decoder.color_type());
    let size = check_size(columns.into(), rows.into(), color.bytes_per_pixel().into())?;
    let channels = usize::from(color.channel_count());
    let count = columns as usize * rows as usize * channels;
    let sample_bytes = color.bytes_per_pixel() / color.channel_count();
    let kind = if sample_bytes <= 2 { Kind::Unsigned { bits: 8 * u32::from(sample_bytes) } } else { Kind::Float };
    let mut samples = match sample_bytes {
        1 => Samples::U8(vec![0; count]),
        2 => Samples::U16(vec![0; count]),
        _ => Samples::F32(vec![0.0; count]),
    };
    let target = match &mut samples {
        Samples::U8(samples) => samples,
        Samples::U16(samples) => bytemuck::cast_slice_mut(samples),
        Samples::F32(samples) => bytemuck::cast_slice_mut(samples),
    };
    decoder.read_image(target).map_err(damaged)?;
    Ok(Raster { size, channels, samples, kind, metadata: Metadata::default() })
}
