//! JPEG. It uses `jpeg-decoder`, because the decoder of the `image` crate would be a third of the wasm file.

use super::orientation;
use crate::error::{Error, Result};
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use jpeg_decoder::PixelFormat;

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let damaged = |cause| Error::damaged("JPEG", cause);
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().map_err(damaged)?;
    let info = decoder.info().filter(|info| info.pixel_format != PixelFormat::L16);
    let info =
        info.ok_or_else(|| Error::format("the JPEG has more than 8 bits a sample. Export it as PNG or TIFF."))?;
    let size = check_size(info.width.into(), info.height.into(), info.pixel_format.pixel_bytes() as u64)?;
    let mut samples = decoder.decode().map_err(damaged)?;
    if info.pixel_format == PixelFormat::CMYK32 {
        let rgb_from_ink = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
        samples =
            samples.as_chunks().0.iter().flat_map(|&[c, m, y, k]| [c, m, y].map(|ink| rgb_from_ink(ink, k))).collect();
    }
    Ok(Raster {
        size,
        channels: info.pixel_format.pixel_bytes().min(3),
        samples: Samples::U8(samples),
        number_type: NumberType::Unsigned { bits: 8 },
        metadata: Metadata {
            is_lossy: true,
            orientation: orientation::of_exif(decoder.exif_data()),
            ..Metadata::default()
        },
    })
}

/// The columns and rows in the header. `None` if an orientation tag may swap them.
#[cfg(feature = "import-extended")]
pub fn stated_size(bytes: &[u8]) -> Option<[u64; 2]> {
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().ok()?;
    let is_upright = !orientation::is_turned(orientation::of_exif(decoder.exif_data()));
    decoder.info().filter(|_| is_upright).map(|info| [info.width.into(), info.height.into()])
}

/// Decodes the components as they are, for a container that gives them their meaning. Three may be YCbCr.
#[cfg(feature = "import-extended")]
pub fn decode_components(bytes: &[u8], is_ycbcr: bool) -> Result<Raster> {
    let damaged = |cause| Error::damaged("JPEG", cause);
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    decoder.read_info().map_err(damaged)?;
    let (info, transform) = match decoder.info().map(|info| (info, info.pixel_format)) {
        Some((info, PixelFormat::CMYK32)) => (info, jpeg_decoder::ColorTransform::CMYK),
        Some((info, PixelFormat::RGB24)) if !is_ycbcr => (info, jpeg_decoder::ColorTransform::RGB),
        _ => return decode(bytes),
    };
    let channels = info.pixel_format.pixel_bytes();
    let size = check_size(info.width.into(), info.height.into(), channels as u64)?;
    decoder.set_color_transform(transform);
    let mut samples = decoder.decode().map_err(damaged)?;
    if channels == 4 {
        // The library inverts four components, as Photoshop's CMYK needs.
        samples.iter_mut().for_each(|sample| *sample = !*sample);
    }
    let metadata = Metadata { is_lossy: true, ..Metadata::default() };
    Ok(Raster {
        size,
        channels,
        samples: Samples::U8(samples),
        number_type: NumberType::Unsigned { bits: 8 },
        metadata,
    })
}
