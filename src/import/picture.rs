//! Ordinary image formats.

use super::raster::{Kind, Metadata, Raster, Samples, check_size};
use crate::error::{Error, Result};
use image::codecs::{hdr::HdrDecoder, png::PngDecoder};
use image::{ImageDecoder, ImageResult};
use jpeg_decoder::PixelFormat;
use std::io::Cursor;

pub fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::format(format!("the {format} is damaged or cut short ({cause}). Export or download it again."))
}

/// The commonest formats, or `None` if the file is in none of them.
pub fn decode(bytes: &[u8]) -> Option<Result<Raster>> {
    let reader = Cursor::new(bytes);
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(read("PNG", PngDecoder::new(reader))),
        [0xff, 0xd8, 0xff, ..] => Some(jpeg(bytes)),
        [b'#', b'?', b'R', b'A' | b'G', ..] => Some(read("Radiance HDR", HdrDecoder::with_strictness(reader, false))),
        _ => None,
    }
}

/// Not by `image`, whose JPEG decoder is a third of this file's download.
pub fn jpeg(bytes: &[u8]) -> Result<Raster> {
    let damaged = |cause| damaged("JPEG", cause);
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().filter(|info| info.pixel_format != PixelFormat::L16);
    let info =
        info.ok_or_else(|| Error::format("the JPEG has more than 8 bits a sample. Export it as PNG or TIFF."))?;
    let size = check_size(info.width.into(), info.height.into(), info.pixel_format.pixel_bytes() as u64)?;
    let mut samples = decoder.decode().map_err(damaged)?;
    if info.pixel_format == PixelFormat::CMYK32 {
        let light = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
        samples = samples.as_chunks().0.iter().flat_map(|&[c, m, y, k]| [c, m, y].map(|ink| light(ink, k))).collect();
    }
    Ok(Raster {
        size,
        channels: info.pixel_format.pixel_bytes().min(3),
        samples: Samples::U8(samples),
        kind: Kind::Unsigned { bits: 8 },
        metadata: Metadata { is_lossy: true, ..Metadata::default() },
    })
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
