//! Reads a `Raster` from any decoder of the `image` crate.

use super::orientation;
use crate::error::{Error, Result};
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use image::{ImageDecoder, ImageResult};

/// `format` names the format in error messages.
pub fn read(format: &str, decoder: ImageResult<impl ImageDecoder>) -> Result<Raster> {
    let damaged = |cause| Error::damaged(format, cause);
    let mut decoder = decoder.map_err(damaged)?;
    let orientation = orientation::of_exif(decoder.exif_metadata().ok().flatten().as_deref());
    let (columns, rows) = decoder.dimensions();
    let color = decoder.color_type();
    let size = check_size(columns.into(), rows.into(), color.bytes_per_pixel().into())?;
    let channels = usize::from(color.channel_count());
    let count = columns as usize * rows as usize * channels;
    let sample_bytes = color.bytes_per_pixel() / color.channel_count();
    let number_type =
        if sample_bytes <= 2 { NumberType::Unsigned { bits: 8 * u32::from(sample_bytes) } } else { NumberType::Float };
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
    Ok(Raster { size, channels, samples, number_type, metadata: Metadata { orientation, ..Metadata::default() } })
}
