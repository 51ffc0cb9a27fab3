//! Blocks in Esri's LERC, as libtiff stores them: one blob each, which may be compressed again.

use super::directory::damaged;
use crate::error::Result;
use lerc_core::PixelData;
use std::io::Read;

const OUTER_NONE: u64 = 0;
const OUTER_DEFLATE: u64 = 1;
/// A blob is never larger than twice its pixels and this.
const MAX_HEADER_BYTES: usize = 4096;

/// Of a full block.
pub struct Shape {
    pub columns: usize,
    pub rows: usize,
    pub channels: usize,
    pub bits: usize,
}

fn unwrap_blob(packed: &[u8], outer_codec: u64, max_bytes: usize) -> Result<Vec<u8>> {
    let reader: Box<dyn Read> = match outer_codec {
        OUTER_NONE => Box::new(packed),
        OUTER_DEFLATE => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        _ => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(damaged)?),
    };
    let mut blob = Vec::new();
    reader.take(max_bytes as u64).read_to_end(&mut blob).map_err(damaged)?;
    Ok(blob)
}

/// Fills `out`, which is a whole number of rows.
pub fn decode(packed: &[u8], outer_codec: u64, shape: &Shape, out: &mut [u8]) -> Result<()> {
    let sample_bytes = shape.bits / 8;
    let pixel_bytes = sample_bytes * shape.channels;
    let blob = unwrap_blob(packed, outer_codec, 2 * shape.columns * shape.rows * pixel_bytes + MAX_HEADER_BYTES)?;
    let mismatch = || damaged("a LERC block does not match the image");
    if !blob.starts_with(b"Lerc2 ") {
        return Err(mismatch());
    }
    let info = lerc_reader::inspect_first(&blob).map_err(damaged)?;
    let (depth, pixels) = (info.depth as usize, shape.columns * info.height as usize);
    // Alpha that is only 0 or 255 is stored as the blob's mask.
    let has_alpha_as_mask = shape.bits == 8 && depth > 0 && depth + 1 == shape.channels;
    let fits = info.width as usize == shape.columns && info.height as usize <= shape.rows;
    if !fits || (depth != shape.channels && !has_alpha_as_mask) || pixels * pixel_bytes < out.len() {
        return Err(mismatch());
    }
    let decoded = lerc_reader::decode_first(&blob).map_err(damaged)?;
    let (values, missing): (&[u8], &[u8]) = match &decoded.pixels {
        PixelData::I8(values) => (bytemuck::cast_slice(values), &[0]),
        PixelData::U8(values) => (values, &[0]),
        PixelData::I16(values) => (bytemuck::cast_slice(values), &[0]),
        PixelData::U16(values) => (bytemuck::cast_slice(values), &[0]),
        PixelData::I32(values) => (bytemuck::cast_slice(values), &[0]),
        PixelData::U32(values) => (bytemuck::cast_slice(values), &[0]),
        PixelData::F32(values) => (bytemuck::cast_slice(values), &f32::NAN.to_le_bytes()),
        PixelData::F64(values) => (bytemuck::cast_slice(values), &f64::NAN.to_le_bytes()),
    };
    if sample_bytes == 0 || values.len() != pixels * depth * sample_bytes {
        return Err(mismatch());
    }
    let mask = decoded.mask.as_deref().unwrap_or_default();
    for (pixel, (to, from)) in
        out.chunks_exact_mut(pixel_bytes).zip(values.chunks_exact(depth * sample_bytes)).enumerate()
    {
        if mask.get(pixel) == Some(&0) || info.valid_pixel_count == 0 {
            to.iter_mut().zip(missing.iter().cycle()).for_each(|(to, &byte)| *to = byte);
        } else {
            to.fill(255);
            to[..from.len()].copy_from_slice(from);
        }
    }
    Ok(())
}
