//! Samples that a script gave from memory. The host puts a TIFF's header before them, so that they can be saved as they
//! are. That header starts with a summary, which spares the extended decoder. `www/lib/scene/samples.ts` writes it.

use crate::error::{Error, Result};
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};

/// A tool that edits the TIFF moves its directory, and so changes these bytes.
pub const SIGNATURE: &[u8] = b"II*\0 \0\0\0Samples\0";
const HEADER_BYTES: usize = 512;

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let damaged = || Error::damaged("TIFF", "its samples are incomplete");
    let (header, data) = bytes.split_at_checked(HEADER_BYTES).ok_or_else(damaged)?;
    let [columns, rows, channels, bits]: [u32; 4] = bytemuck::pod_read_unaligned(&header[SIGNATURE.len()..][..16]);
    let pixel_bytes = u64::from(channels) * u64::from(bits / 8);
    let size = check_size(columns.into(), rows.into(), pixel_bytes)?;
    if !matches!(channels, 1 | 4) || data.len() as u64 != u64::from(columns) * u64::from(rows) * pixel_bytes {
        return Err(damaged());
    }
    let mut metadata = Metadata::default();
    let (samples, number_type) = match bits {
        8 => (Samples::U8(data.to_vec()), NumberType::Unsigned { bits }),
        16 => (Samples::U16(bytemuck::pod_collect_to_vec(data)), NumberType::Unsigned { bits }),
        32 => {
            (metadata.length_from_sample, metadata.vertical_unit_m) = (Some([0.0, 1.0]), Some(1.0));
            (Samples::F32(bytemuck::pod_collect_to_vec(data)), NumberType::Float)
        }
        _ => return Err(damaged()),
    };
    Ok(Raster { size, channels: channels as usize, samples, number_type, metadata })
}
