//! Cloud Optimized GeoTIFF: tiled, with overviews, and with every directory in its first bytes.

use super::directory::{Directory, broken};
use super::{
    Chunks, TILE_BYTE_COUNTS, TILE_LENGTH, TILE_OFFSETS, TILE_WIDTH, image_size, planes, read_image, read_metadata,
};
use crate::error::Result;
use crate::import::raster::{Kind, Metadata, Raster, Samples};
use crate::protocol::HeightOptions;
use crate::stream::CogLevel;
use glam::IVec2;

const SUBFILE_TYPE: u16 = 254;
/// An overview that is not a mask.
const REDUCED: u64 = 1;
/// A block that is much larger is a whole image under another name.
const MAX_BLOCK_SIDE: u64 = 4096;
/// Each costs a request for every chunk.
const MAX_PLANES: usize = 4;

/// Finest first.
fn images(start: &[u8]) -> Result<impl Iterator<Item = Directory<'_>>> {
    let is_level =
        |(number, image): &(usize, Directory)| *number == 0 || image.integer(SUBFILE_TYPE, 0).ok() == Some(REDUCED);
    Ok(Directory::all(start)?.enumerate().filter(is_level).map(|(_, image)| image))
}

fn level(image: &Directory) -> Option<CogLevel> {
    let within = |sides: [u64; 2], most: u64| {
        sides.iter().all(|side| (1..=most).contains(side)).then(|| sides.map(|side| side as i32))
    };
    let chunk = [image.integer(TILE_WIDTH, 0).ok()?, image.integer(TILE_LENGTH, 0).ok()?];
    Some(CogLevel {
        size: within(image_size(image).ok()?, i32::MAX as u64)?,
        chunk: within(chunk, MAX_BLOCK_SIDE)?,
        planes: planes(image).ok().filter(|&planes| planes <= MAX_PLANES)?,
        offsets: image.place(TILE_OFFSETS)?,
        lengths: image.place(TILE_BYTE_COUNTS)?,
    })
}

/// One pixel of the file's type with its metadata, and its levels: none unless it can be streamed.
pub fn describe(start: &[u8], heights: Option<&HeightOptions>) -> Result<(Raster, Vec<CogLevel>)> {
    let levels: Option<Vec<_>> = images(start).ok().and_then(|images| images.map(|image| level(&image)).collect());
    let Some(levels) = levels.filter(|levels| levels.len() > 1 && IVec2::from(levels[0].size).min_element() > 1) else {
        return Ok((Raster::of_floats(IVec2::ONE, Kind::Float, vec![0.0], Metadata::default()), Vec::new()));
    };
    // An empty block, which also finds out whether the codec is one that can be read.
    let Raster { channels, kind, .. } = decode_block(start, 0, &[], heights)?;
    let metadata = read_metadata(&Directory::first(start)?, heights.unwrap_or(&HeightOptions::default()))?;
    // Channels that differ and look like no encoding, so that the choice of one is reported.
    let samples = Samples::U8((0..channels).map(|channel| 255 - channel as u8).collect());
    Ok((Raster { size: IVec2::ONE, channels, samples, kind, metadata }, levels))
}

/// From a block for each plane. One that is absent or has no bytes was never written, and is all nodata.
pub fn decode_block(
    start: &[u8],
    number: usize,
    blocks: &[Vec<u8>],
    heights: Option<&HeightOptions>,
) -> Result<Raster> {
    let image = images(start)?.nth(number).ok_or_else(|| broken("an overview is missing"))?;
    let size = level(&image).ok_or_else(|| broken("an overview is not tiled"))?.chunk;
    let metadata = heights.map(|reading| read_metadata(&Directory::first(start)?, reading)).transpose()?;
    let lengths = blocks.iter().take(planes(&image)?).map(|block| block.len() as u64);
    let places = lengths.scan(0, |at, length| Some((std::mem::replace(at, *at + length), length))).collect();
    let chunks = Chunks { size: size.map(|side| side as usize), across: 1, down: 1, places };
    read_image(&blocks.concat(), &image, size.map(|side| side as u64), metadata, |_, _| Ok(chunks))
}
