//! Cloud Optimized GeoTIFF: tiled, with overviews, and with every directory in its first bytes.

use super::directory::{Directory, damaged};
use super::pixels::{BlockGrid, image_size, planes, read_image, read_metadata};
use super::tags;
use crate::error::Result;
use crate::import::raster::{Metadata, NumberType, Raster, Samples};
use crate::protocol::HeightOptions;
use crate::stream::CogLevel;
use glam::IVec2;

/// The subfile type of an overview that is not a mask.
const REDUCED_RESOLUTION: u64 = 1;
/// With larger blocks, streaming would save nothing over reading the whole file.
const MAX_BLOCK_SIDE: u64 = 4096;
/// Each plane costs a request for every chunk.
const MAX_PLANES: usize = 4;

/// The full image and its overviews, finest first. `start` is the file's first bytes.
fn images(start: &[u8]) -> Result<impl Iterator<Item = Directory<'_>>> {
    let is_level = |(number, image): &(usize, Directory)| {
        *number == 0 || image.integer(tags::NEW_SUBFILE_TYPE, 0).ok() == Some(REDUCED_RESOLUTION)
    };
    Ok(Directory::all(start)?.enumerate().filter(is_level).map(|(_, image)| image))
}

fn level(image: &Directory) -> Option<CogLevel> {
    let within = |sides: [u64; 2], max: u64| {
        sides.iter().all(|side| (1..=max).contains(side)).then(|| sides.map(|side| side as i32))
    };
    let chunk = [image.integer(tags::TILE_WIDTH, 0).ok()?, image.integer(tags::TILE_LENGTH, 0).ok()?];
    Some(CogLevel {
        size: within(image_size(image).ok()?, i32::MAX as u64)?,
        chunk: within(chunk, MAX_BLOCK_SIDE)?,
        planes: planes(image).ok().filter(|&planes| planes <= MAX_PLANES)?,
        offsets: image.location(tags::TILE_OFFSETS)?,
        lengths: image.location(tags::TILE_BYTE_COUNTS)?,
    })
}

/// Returns a raster of one pixel with the file's sample type and metadata, and the file's levels.
/// There are no levels if the file cannot be streamed.
pub fn describe_cog(start: &[u8], heights: Option<&HeightOptions>) -> Result<(Raster, Vec<CogLevel>)> {
    let levels: Option<Vec<_>> = images(start).ok().and_then(|images| images.map(|image| level(&image)).collect());
    let Some(levels) = levels.filter(|levels| levels.len() > 1 && IVec2::from(levels[0].size).min_element() > 1) else {
        return Ok((Raster::from_floats(IVec2::ONE, NumberType::Float, vec![0.0], Metadata::default()), Vec::new()));
    };
    // Decoding an empty block gives the sample type, and checks that the codec is supported.
    let Raster { channels, number_type, .. } = decode_cog_block(start, 0, &[], heights)?;
    let metadata = read_metadata(&Directory::first(start)?, heights.unwrap_or(&HeightOptions::default()))?;
    // These channels differ and match no RGB height encoding, so the choice of a band is reported as an assumption.
    let samples = Samples::U8((0..channels).map(|channel| 255 - channel as u8).collect());
    Ok((Raster { size: IVec2::ONE, channels, samples, number_type, metadata }, levels))
}

/// `blocks` has a block of level `number` for each plane. A block that is absent or has no bytes was never written, and
/// is all nodata.
pub fn decode_cog_block(
    start: &[u8],
    number: usize,
    blocks: &[Vec<u8>],
    heights: Option<&HeightOptions>,
) -> Result<Raster> {
    let image = images(start)?.nth(number).ok_or_else(|| damaged("an overview is missing"))?;
    let size = level(&image).ok_or_else(|| damaged("an overview is not tiled"))?.chunk;
    let metadata = heights.map(|options| read_metadata(&Directory::first(start)?, options)).transpose()?;
    let lengths = blocks.iter().take(planes(&image)?).map(|block| block.len() as u64);
    let byte_ranges = lengths.scan(0, |at, length| Some((std::mem::replace(at, *at + length), length))).collect();
    let grid = BlockGrid { size: size.map(|side| side as usize), across: 1, down: 1, byte_ranges };
    read_image(&blocks.concat(), &image, size.map(|side| side as u64), metadata, |_, _| Ok(grid))
}
