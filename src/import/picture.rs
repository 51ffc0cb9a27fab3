//! The formats that the `image` crate decodes.

use super::File;
use super::raster::{Raster, Samples, check_size};
use crate::error::{Error, Result};
use image::codecs::{hdr::HdrDecoder, jpeg::JpegDecoder, png::PngDecoder, tga::TgaDecoder};
use image::{ImageDecoder, ImageFormat, ImageResult};
use std::io::Cursor;

pub fn decode(file: &File) -> Result<Raster> {
    let bytes = Cursor::new(&file.bytes[..]);
    match image::guess_format(&file.bytes) {
        Ok(ImageFormat::Png) => read("PNG", PngDecoder::new(bytes)),
        Ok(ImageFormat::Jpeg) => {
            read("JPEG", JpegDecoder::new(bytes)).map(|raster| Raster { is_lossy: true, ..raster })
        }
        Ok(ImageFormat::Hdr) => read("Radiance HDR", HdrDecoder::with_strictness(bytes, false)),
        _ if file.name.to_lowercase().ends_with(".tga") => read("TGA", TgaDecoder::new(bytes)),
        _ => Err(Error::format("this is not an image that Fellscape can read. Use PNG, JPEG or TGA.")),
    }
}

fn read(format: &str, decoder: ImageResult<impl ImageDecoder>) -> Result<Raster> {
    let damaged = |cause| Error::format(format!("the {format} is damaged or cut short ({cause}). Export it again."));
    let decoder = decoder.map_err(damaged)?;
    let ((columns, rows), color) = (decoder.dimensions(), decoder.color_type());
    let size = check_size(columns.into(), rows.into(), color.bytes_per_pixel().into())?;
    let channels = usize::from(color.channel_count());
    let count = columns as usize * rows as usize * channels;
    let mut samples = match color.bytes_per_pixel() / color.channel_count() {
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
    Ok(Raster { size, channels, samples, is_lossy: false })
}
