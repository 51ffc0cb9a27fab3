//! Finds where in a raster's channels the heights are: in one of them, or spread over red, green and blue.

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::import::raster::{NumberType, Raster, Samples};
use crate::protocol::HeightOptions;
use crate::scene::{Assumption, Encoding};
use glam::UVec2;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;

/// The red values that each encoding gives to heights on Earth, from 11 km below sea level to 9 km above.
const TERRARIUM_RED: RangeInclusive<u8> = 85..=163;
const MAX_TERRAIN_RGB_RED: u8 = 2;

/// Recognises an encoding by the range of its red channel.
fn detect_encoding(bytes: &[u8], channels: usize) -> Encoding {
    let opaque = || bytes.chunks_exact(channels).filter(|pixel| pixel.get(3) != Some(&0));
    if opaque().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]) {
        return Encoding::Grey;
    }
    let uses = |channel: usize| opaque().any(|pixel| pixel[channel] != 0);
    if opaque().all(|pixel| pixel[0] <= MAX_TERRAIN_RGB_RED) && uses(1) && (uses(0) || uses(2)) {
        return Encoding::TerrainRgb;
    }
    // In Terrarium, green wraps round where red steps, so that the height changes by less than red alone says.
    let metres = |pixel: &[u8]| i32::from(pixel[0]) * 256 + i32::from(pixel[1]);
    let steps = opaque().zip(opaque().skip(1)).filter(|(a, b)| a[0].abs_diff(b[0]) == 1);
    let votes: i64 = steps.map(|(a, b)| if (metres(a) - metres(b)).abs() < 250 { 1 } else { -2 }).sum();
    if opaque().all(|pixel| TERRARIUM_RED.contains(&pixel[0])) && uses(1) && votes >= 0 {
        Encoding::Terrarium
    } else {
        Encoding::Grey
    }
}

/// A map tile's colours are always encoded heights, so this decides by majority. It works on tiles that are too flat
/// or too steep for `detect_encoding`.
fn detect_tile_encoding(bytes: &[u8], channels: usize) -> Encoding {
    let colored = bytes.chunks_exact(channels).filter(|pixel| pixel[0] != pixel[1] || pixel[1] != pixel[2]);
    let vote = |pixel: &[u8]| i64::from(TERRARIUM_RED.contains(&pixel[0])) - i64::from(pixel[0] <= MAX_TERRAIN_RGB_RED);
    match colored.map(vote).sum() {
        1.. => Encoding::Terrarium,
        0 => Encoding::Grey,
        _ => Encoding::TerrainRgb,
    }
}

/// The zoom and the tile, if the name ends in them: 10/552/343.webp, 10-552-343@2x.png.
fn map_tile_in_name(name: &str) -> Option<(u32, UVec2)> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut numbers = stem.trim_end_matches("@2x").rsplit(['/', '-', '_']).map(|part| part.parse::<u32>().ok());
    let [y, x, zoom] = [numbers.next()??, numbers.next()??, numbers.next()??];
    (x.max(y) < 1_u32.checked_shl(zoom)?).then_some((zoom, UVec2::new(x, y)))
}

/// Turns RGB into one channel of 24-bit numbers, which f32 holds exactly. Transparent pixels are holes.
fn decode_rgb(mut raster: Raster, encoding: Encoding, options: &HeightOptions, name: &str) -> Result<Raster> {
    let (Samples::U8(bytes), 3..) = (&raster.samples, raster.channels) else {
        return Err(Error::format(
            "terrain.encoding needs an 8-bit colour image, and this is not one. Remove that key.",
        ));
    };
    let code = |pixel: &[u8]| {
        if pixel.get(3) == Some(&0) { f32::NAN } else { u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]) as f32 }
    };
    let codes = bytes.chunks_exact(raster.channels).map(code).collect();
    let [offset, scale] = if encoding == Encoding::Terrarium { [-32768.0, 1.0 / 256.0] } else { [-10000.0, 0.1] };
    let metadata = &mut raster.metadata;
    metadata.metres_from_sample = Some([offset, scale]);
    metadata.nodata = options.nodata.map(|metres| ((metres - offset) / scale).round());
    metadata.assumptions.retain(|assumption| assumption.key != "terrain.heightRange");
    if metadata.cell_m.is_none()
        && let Some((zoom, tile @ UVec2 { x, y })) = map_tile_in_name(name)
    {
        let side = f64::from(raster.size.x);
        let georeference = Georeference::of_map_tiles(tile.as_dvec2() * side, side * f64::from(1_u32 << zoom));
        let cell_m = georeference.mercator_cell_m(raster.size);
        metadata.cell_m = Some([cell_m; 2]);
        metadata.georeference = Some(georeference);
        let message = format!("By its name this is map tile {zoom}/{x}/{y}, whose cells are {cell_m:.2} m wide.");
        metadata.assumptions.push(Assumption::new("terrain.cellSize", format!("[{cell_m},{cell_m}]"), message));
    }
    Ok(Raster::from_floats(raster.size, NumberType::Unsigned { bits: 24 }, codes, raster.metadata))
}

/// The first channel that is not constant, and whether the channels differ.
fn first_varying_channel(raster: &Raster) -> (usize, bool) {
    let width = raster.size.x as usize;
    let bands = raster.channels - usize::from(raster.has_alpha());
    let mut rows = vec![vec![0.0; width]; bands];
    let mut first_pixel = Vec::new();
    let mut varies = vec![false; bands];
    let mut differ = false;
    for first in (0..raster.pixel_count()).step_by(width).filter(|_| bands > 1) {
        rows.iter_mut().enumerate().for_each(|(channel, row)| raster.read(first, channel, row));
        if first_pixel.is_empty() {
            first_pixel = rows.iter().map(|row| row[0].to_bits()).collect();
        }
        for (channel, row) in rows.iter().enumerate() {
            varies[channel] |= row.iter().any(|sample| sample.to_bits() != first_pixel[channel]);
            differ |= row.iter().zip(&rows[0]).any(|(a, b)| a.to_bits() != b.to_bits());
        }
    }
    (varies.iter().position(|&varies| varies).unwrap_or(0), differ)
}

/// Returns the raster and the channel that holds its heights. It also sets the raster's nodata value, and records
/// its choices in `options`, so that later files are read in the same way.
pub fn choose_channel(mut raster: Raster, options: &mut HeightOptions, name: &str) -> Result<(Raster, usize)> {
    let may_be_encoded = options.band.is_none() && raster.has_color() && !raster.metadata.is_lossy;
    let encoding = options.encoding.unwrap_or_else(|| match &raster.samples {
        Samples::U8(bytes) if may_be_encoded && raster.metadata.is_map_tile => {
            detect_tile_encoding(bytes, raster.channels)
        }
        Samples::U8(bytes) if may_be_encoded => detect_encoding(bytes, raster.channels),
        _ => Encoding::Grey,
    });
    let is_recognised = options.encoding.replace(encoding).is_none();
    if encoding != Encoding::Grey {
        if is_recognised {
            let (value, title) = if encoding == Encoding::Terrarium {
                ("terrarium", "Terrarium")
            } else {
                ("terrain-rgb", "Terrain-RGB")
            };
            let message = format!("The colours look like {title} heights, and are read so.");
            raster.metadata.assumptions.push(Assumption::new("terrain.encoding", format!("\"{value}\""), message));
        }
        return Ok((decode_rgb(raster, encoding, options, name)?, 0));
    }
    raster.metadata.nodata = options.nodata.or(raster.metadata.nodata);
    if let Some(band) = options.band.map(|band| band.get() as usize) {
        let message = format!("terrain.band is {band}, and the file has {}. Choose one of those.", raster.channels);
        return if band <= raster.channels { Ok((raster, band - 1)) } else { Err(Error::format(message)) };
    }
    let (channel, is_a_guess) = first_varying_channel(&raster);
    if is_a_guess {
        let message = format!("The file's channels differ. Channel {} is read as the heights.", channel + 1);
        raster.metadata.assumptions.push(Assumption::new("terrain.band", (channel + 1).to_string(), message));
    }
    options.band = NonZeroU32::new(channel as u32 + 1);
    Ok((raster, channel))
}
