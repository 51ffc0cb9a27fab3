//! Finds where in a raster's channels the heights are: in one of them, or spread over red, green and blue.

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::import::raster::{Metadata, NumberType, Raster, Samples};
use crate::protocol::HeightOptions;
use crate::scene::{Assumption, Encoding};
use glam::{IVec2, UVec2};
use std::num::NonZeroU32;
use std::ops::RangeInclusive;

/// The red values that each encoding gives to heights on Earth, from 11 km below sea level to 9 km above.
const TERRARIUM_RED: RangeInclusive<u8> = 85..=163;
const MAX_TERRAIN_RGB_RED: u8 = 2;

/// GSI's red values, for heights up to Mount Fuji's, and for depths down to 11 km.
const MAX_GSI_RED: u8 = 5;
const MIN_GSI_SEABED_RED: u8 = 238;
/// The red and green of 164 m below sea level. Colours that are read as lower are more likely those of a picture.
const GSI_LOWEST_LAND: [u8; 2] = [255, 192];
const GSI_MISSING: [u8; 3] = [128, 0, 0];
/// Lossy compression tints a grey pixel by less than this.
const MAX_GREY_TINT: u8 = 8;

/// The largest second difference, of 65,535, that counts as evidence for heights in red and green.
const MAX_RED_GREEN_BEND: i64 = 4096;

fn is_black(pixel: &[u8]) -> bool {
    pixel[..3] == [0; 3]
}

/// Whether green wraps round where red steps, as the digits of one number do.
fn green_carries_into_red(bytes: &[u8], channels: usize) -> bool {
    let opaque = || bytes.chunks_exact(channels).filter(|pixel| pixel.get(3) != Some(&0));
    let number = |pixel: &[u8]| i32::from(pixel[0]) * 256 + i32::from(pixel[1]);
    let steps = opaque().zip(opaque().skip(1)).filter(|(a, b)| a[0].abs_diff(b[0]) == 1);
    steps.map(|(a, b)| if (number(a) - number(b)).abs() < 250 { 1 } else { -2 }).sum::<i64>() >= 0
}

/// Recognises an encoding by the range of its red channel. Black is left out, because it may mark holes.
fn detect_encoding(bytes: &[u8], channels: usize) -> Encoding {
    let opaque = || bytes.chunks_exact(channels).filter(|pixel| pixel.get(3) != Some(&0) && !is_black(pixel));
    if opaque().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]) {
        return Encoding::Grey;
    }
    let uses = |channel: usize| opaque().any(|pixel| pixel[channel] != 0);
    if opaque().all(|pixel| pixel[0] <= MAX_TERRAIN_RGB_RED) && uses(1) && (uses(0) || uses(2)) {
        Encoding::TerrainRgb
    } else if opaque().all(|pixel| TERRARIUM_RED.contains(&pixel[0]))
        && uses(1)
        && green_carries_into_red(bytes, channels)
    {
        Encoding::Terrarium
    } else {
        Encoding::Grey
    }
}

/// Whether green is the low byte of red, with nothing in blue. Red alone is then a smooth surface less green, so
/// adding green takes about as much roughness away as green has itself. Any other green adds roughness.
fn is_red_green(bytes: &[u8], channels: usize) -> bool {
    let (mut removed, mut of_green) = (0_i64, 0_i64);
    for three in bytes.windows(3 * channels).step_by(channels) {
        if three[2] != bytes[2] {
            return false;
        }
        let bend = |at: usize| {
            i64::from(three[at]) - 2 * i64::from(three[channels + at]) + i64::from(three[2 * channels + at])
        };
        let (red, green) = (256 * bend(0), bend(1));
        // A cliff, or the end of a row, would drown the rest.
        if red.abs() <= MAX_RED_GREEN_BEND {
            removed += red.pow(2) - (red + green).pow(2);
            of_green += green.pow(2);
        }
    }
    of_green > 0 && (of_green / 4..4 * of_green).contains(&removed)
}

/// The server of Japan's Geospatial Information Authority, or one of its sets, such as dem_png and dem5a_png.
fn has_gsi_name(name: &str) -> bool {
    name.split('/').any(|part| part.ends_with("gsi.go.jp") || (part.starts_with("dem") && part.ends_with("_png")))
}

/// Land below 1966 m has the same colours as Terrain-RGB. Then only the sea, or the name, tells them apart.
fn is_gsi(bytes: &[u8], channels: usize, name: &str) -> bool {
    let [mut has_land, mut is_unlike_terrain_rgb, mut is_deep] = [false; 3];
    for pixel in bytes.chunks_exact(channels).filter(|pixel| pixel.get(3) != Some(&0)) {
        match pixel[0] {
            _ if pixel[..3] == GSI_MISSING => {}
            ..=MAX_GSI_RED => has_land |= pixel[1] != pixel[2] && pixel[2] != 0,
            MIN_GSI_SEABED_RED.. => is_deep |= [pixel[0], pixel[1]] < GSI_LOWEST_LAND,
            _ => return false,
        }
        is_unlike_terrain_rgb |= pixel[0] > MAX_TERRAIN_RGB_RED;
    }
    has_gsi_name(name) || (has_land && is_unlike_terrain_rgb && !is_deep && green_carries_into_red(bytes, channels))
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
pub fn map_tile_in_name(name: &str) -> Option<(u32, UVec2)> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut numbers = stem.trim_end_matches("@2x").rsplit(['/', '-', '_']).map(|part| part.parse::<u32>().ok());
    let [y, x, zoom] = [numbers.next()??, numbers.next()??, numbers.next()??];
    (x.max(y) < 1_u32.checked_shl(zoom)?).then_some((zoom, UVec2::new(x, y)))
}

/// Gives a file that has no georeference that of the map tile in its name, if there is one.
pub fn place_by_name(metadata: &mut Metadata, size: IVec2, name: &str) {
    if metadata.georeference.is_none()
        && let Some((zoom, tile @ UVec2 { x, y })) = map_tile_in_name(name)
    {
        let side = f64::from(size.x);
        let georeference = Georeference::of_map_tiles(tile.as_dvec2() * side, side * f64::from(1_u32 << zoom));
        let cell_m = georeference.mercator_cell_m(size);
        metadata.cell_m = Some([cell_m; 2]);
        metadata.is_cell_final = true;
        metadata.georeference = Some(georeference);
        let message = format!("By its name this is map tile {zoom}/{x}/{y}, whose cells are {cell_m:.2} m wide.");
        metadata.assumptions.push(Assumption::new("terrain.cellSize", format!("[{cell_m},{cell_m}]"), message));
    }
}

/// The encoding's value in a scene, its name, and its offset and scale to metres.
fn properties(encoding: Encoding) -> (&'static str, &'static str, [f64; 2]) {
    match encoding {
        Encoding::Grey => ("\"grey\"", "grey", [0.0, 1.0]),
        Encoding::TerrainRgb => ("\"terrain-rgb\"", "Terrain-RGB", [-10000.0, 0.1]),
        Encoding::Terrarium => ("\"terrarium\"", "Terrarium", [-32768.0, 1.0 / 256.0]),
        Encoding::Gsi => ("\"gsi\"", "GSI", [0.0, 0.01]),
        Encoding::RedGreen => ("\"red-green\"", "16-bit red and green", [0.0, 1.0]),
    }
}

/// Guesses the encoding from the pixels and the name, and notes the guess in the metadata.
pub fn recognise(raster: &mut Raster, name: &str) -> Encoding {
    let (Samples::U8(bytes), channels @ 3..) = (&raster.samples, raster.channels) else { return Encoding::Grey };
    let metadata = &mut raster.metadata;
    if metadata.is_lossy {
        return Encoding::Grey;
    }
    let by_red =
        if metadata.is_map_tile { detect_tile_encoding(bytes, channels) } else { detect_encoding(bytes, channels) };
    let encoding = match by_red {
        _ if is_gsi(bytes, channels, name) => Encoding::Gsi,
        Encoding::Grey if !metadata.is_map_tile && is_red_green(bytes, channels) => Encoding::RedGreen,
        other => other,
    };
    // Scene version 1 knew no GSI, no red-green, and no Terrarium file with black in it.
    let was_missed =
        by_red == Encoding::Terrarium && !metadata.is_map_tile && bytes.chunks_exact(channels).any(is_black);
    let in_version_1 = if was_missed { Encoding::Grey } else { by_red };
    if in_version_1 != encoding {
        metadata.version_1_keys += &format!("\"encoding\":{},", properties(in_version_1).0);
    }
    if encoding != Encoding::Grey {
        let (value, title, _) = properties(encoding);
        let message = format!("The colours look like {title} heights, and are read so.");
        metadata.assumptions.push(Assumption::new("terrain.encoding", value, message));
    }
    encoding
}

/// Whether a lossy file was meant to hold heights as RGB.
fn is_spoilt(raster: &Raster, options: &HeightOptions, name: &str) -> bool {
    let (Samples::U8(bytes), 3.., true) = (&raster.samples, raster.channels, raster.metadata.is_lossy) else {
        return false;
    };
    let is_tinted = |pixel: &&[u8]| pixel[0].abs_diff(pixel[1]).max(pixel[1].abs_diff(pixel[2])) > MAX_GREY_TINT;
    let is_colored = || bytes.chunks_exact(raster.channels).filter(is_tinted).count() > raster.pixel_count() / 4;
    let is_tile = raster.metadata.is_map_tile || map_tile_in_name(name).is_some();
    options.encoding.map_or_else(|| options.band.is_none() && is_tile && is_colored(), |given| given != Encoding::Grey)
}

/// Turns RGB into one channel of 16-bit or 24-bit numbers, which f32 holds exactly. Transparent pixels are holes.
fn decode_rgb(mut raster: Raster, encoding: Encoding, options: &HeightOptions, name: &str) -> Result<Raster> {
    let (Samples::U8(bytes), 3..) = (&raster.samples, raster.channels) else {
        return Err(Error::format(
            "terrain.encoding needs an 8-bit colour image, and this is not one. Remove that key.",
        ));
    };
    let is_gsi = encoding == Encoding::Gsi;
    let code = |pixel: &[u8]| {
        let high = if is_gsi && pixel[0] >= 128 { 255 } else { 0 };
        let is_missing = pixel.get(3) == Some(&0) || (is_gsi && pixel[..3] == GSI_MISSING);
        if is_missing { f32::NAN } else { i32::from_be_bytes([high, pixel[0], pixel[1], pixel[2]]) as f32 }
    };
    let mut codes: Vec<f32> = bytes.chunks_exact(raster.channels).map(code).collect();
    if encoding == Encoding::RedGreen {
        codes.iter_mut().for_each(|code| *code = (*code / 256.0).floor());
        let metadata = Metadata { nodata: options.nodata, ..raster.metadata };
        return Ok(Raster::from_floats(raster.size, NumberType::Unsigned { bits: 16 }, codes, metadata));
    }
    let [offset, scale] = properties(encoding).2;
    let metadata = &mut raster.metadata;
    metadata.length_from_sample = Some([offset, scale]);
    metadata.vertical_unit_m = Some(1.0);
    metadata.nodata = options.nodata.map(|metres| ((metres - offset) / scale).round());
    place_by_name(metadata, raster.size, name);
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
    if is_spoilt(&raster, options, name) {
        return Err(Error::format(
            "lossy compression has spoilt the heights that its colours encode. Use PNG or lossless WebP.",
        ));
    }
    let encoding = match (options.encoding, options.band) {
        (None, None) => recognise(&mut raster, name),
        (given, _) => given.unwrap_or(Encoding::Grey),
    };
    options.encoding = Some(encoding);
    if encoding != Encoding::Grey {
        return Ok((decode_rgb(raster, encoding, options, name)?, 0));
    }
    raster.metadata.nodata = options.nodata.or(raster.metadata.nodata);
    if let Some(band) = options.band.map(|band| band.get() as usize) {
        let message = format!("terrain.band is {band}, and the file has {}. Choose one of those.", raster.channels);
        return if band <= raster.channels { Ok((raster, band - 1)) } else { Err(Error::format(message)) };
    }
    let (channel, is_a_guess) = first_varying_channel(&raster);
    #[cfg(feature = "import-extended")]
    let (channel, is_a_guess) = match raster.metadata.gis.elevation_band().filter(|&named| named < raster.channels) {
        Some(named) if named != channel => {
            raster.metadata.version_1_keys += &format!("\"band\":{},", channel + 1);
            (named, false)
        }
        named => (channel, is_a_guess && named.is_none()),
    };
    if is_a_guess {
        let message = format!("The file's channels differ. Channel {} is read as the heights.", channel + 1);
        raster.metadata.assumptions.push(Assumption::new("terrain.band", (channel + 1).to_string(), message));
    }
    options.band = NonZeroU32::new(channel as u32 + 1);
    Ok((raster, channel))
}
