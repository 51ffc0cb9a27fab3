//! Headerless splats and masks. They are square, and have the channels that make neighbours most alike.

use super::raw;
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use crate::scene::Assumption;

/// The mean step to the next pixel across and down, as a share of the samples' range.
fn roughness(raster: &Raster) -> f32 {
    let width = raster.size.x as usize;
    let (mut above, mut steps, [mut low, mut high]) = (vec![0.0; width], 0.0, [f32::MAX, f32::MIN]);
    for channel in 0..raster.channels {
        raster.read(0, channel, &mut above);
        raster.for_each_row(channel, |_, row| {
            let pairs = row.iter().zip(&row[1..]).chain(row.iter().zip(&above));
            steps += f64::from(pairs.map(|(a, b)| (a - b).abs()).sum::<f32>());
            row.iter().for_each(|&sample| [low, high] = [low.min(sample), high.max(sample)]);
            above.copy_from_slice(row);
        });
    }
    (steps / (raster.pixel_count() * raster.channels) as f64) as f32 / (high - low).max(f32::MIN_POSITIVE)
}

fn interleaved(bytes: &[u8], channels: usize, sample_bytes: usize) -> Option<Raster> {
    let side = (bytes.len() / (channels * sample_bytes)).isqrt();
    let size = check_size(side as u64, side as u64, (channels * sample_bytes) as u64).ok()?;
    let samples = match sample_bytes {
        _ if side * side * channels * sample_bytes != bytes.len() => return None,
        1 => Samples::U8(bytes.to_vec()),
        _ => Samples::U16(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()),
    };
    let number_type = NumberType::Unsigned { bits: 8 * sample_bytes as u32 };
    Some(Raster { size, channels, samples, number_type, metadata: Metadata::default() })
}

pub fn decode(file: &File) -> Result<Raster> {
    let layouts: &[_] = if file.extension() == "raw" { &[(4, 1), (3, 1), (4, 2), (3, 2), (1, 1)] } else { &[] };
    let packed = layouts.iter().filter_map(|&(channels, bytes)| interleaved(&file.bytes, channels, bytes));
    let candidates = raw::decode(file, None).into_iter().chain(packed).map(|raster| (roughness(&raster), raster));
    // Floats that are another type's bytes are far too small to be weights or heights.
    let is_plausible = |raster: &Raster| match &raster.samples {
        Samples::F32(samples) => !samples.iter().any(|sample| sample.is_subnormal()),
        _ => true,
    };
    let best = candidates.filter(|(_, raster)| is_plausible(raster)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, mut raster) = best.ok_or_else(|| {
        Error::format("this is a RAW file, which has no header, and it is not a square image. Export it as PNG or TGA.")
    })?;
    let (name, side, channels) = (&file.name, raster.size.x, raster.channels);
    let message =
        format!("{name} has no header. It reads best as {side} x {} pixels of {channels} channels.", raster.size.y);
    raster.metadata.assumptions = vec![Assumption::new("", "\"raw\"", message)];
    Ok(raster)
}
