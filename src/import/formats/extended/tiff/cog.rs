//! Cloud Optimized GeoTIFF: tiled, with overviews, and with every directory in its first bytes.

use super::directory::{Directory, damaged};
use super::pixels::{
    BlockGrid, MASK, apply_mask, apply_palette, find_mask, image_size, planes, read_image, read_metadata,
};
use super::tags;
use crate::error::Result;
use crate::import::formats::orientation::is_turned;
use crate::import::gis::ColorModel;
use crate::import::raster::{Metadata, Raster};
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

fn tiling(image: &Directory) -> Option<CogLevel> {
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
        mask: None,
    })
}

fn mask_of<'a>(start: &'a [u8], number: usize, image: &Directory) -> Option<Directory<'a>> {
    find_mask(start, if number == 0 { MASK } else { MASK | REDUCED_RESOLUTION }, image_size(image).ok()?)
}

fn level(start: &[u8], number: usize, image: &Directory) -> Option<CogLevel> {
    let mut level = tiling(image)?;
    if let Some(mask) = mask_of(start, number, image) {
        let mask = tiling(&mask).filter(|mask| mask.chunk == level.chunk && mask.planes == 1)?;
        level.mask = Some([mask.offsets, mask.lengths]);
    }
    Some(level)
}

/// Whether the image must be turned or inverted, which is done only to a whole one that is not a map.
fn is_shown_otherwise(start: &[u8]) -> bool {
    Directory::first(start).and_then(|image| read_metadata(&image)).is_ok_and(|metadata| {
        metadata.georeference.is_none()
            && (is_turned(metadata.orientation) || metadata.gis.color_model == ColorModel::MinIsWhite)
    })
}

/// Finest first. There are none if the file cannot be streamed.
pub fn cog_levels(start: &[u8]) -> Vec<CogLevel> {
    if is_shown_otherwise(start) {
        return Vec::new();
    }
    let levels: Option<Vec<_>> = images(start)
        .ok()
        .and_then(|images| images.enumerate().map(|(number, image)| level(start, number, &image)).collect());
    levels.filter(|levels| levels.len() > 1 && IVec2::from(levels[0].size).min_element() > 1).unwrap_or_default()
}

fn read_block(image: &Directory, size: [i32; 2], blocks: &[Vec<u8>], metadata: Metadata) -> Result<Raster> {
    let lengths = blocks.iter().map(|block| block.len() as u64);
    let byte_ranges = lengths.scan(0, |at, length| Some((std::mem::replace(at, *at + length), length))).collect();
    let grid = BlockGrid { size: size.map(|side| side as usize), across: 1, down: 1, byte_ranges };
    read_image(&blocks.concat(), image, size.map(|side| side as u64), metadata, |_, _| Ok(grid))
}

/// `blocks` has a block of level `number` for each plane, and then the mask's. A block that has no bytes was never
/// written, and is all nodata. The metadata is that of the full image. With `are_numbers`, a palette is ignored.
pub fn decode_cog_block(start: &[u8], number: usize, blocks: &[Vec<u8>], are_numbers: bool) -> Result<Raster> {
    let (full, image) = (Directory::first(start)?, images(start)?.nth(number));
    let image = image.ok_or_else(|| damaged("an overview is missing"))?;
    let level = level(start, number, &image).ok_or_else(|| damaged("an overview is not tiled"))?;
    let (planes, rest) = blocks.split_at(level.planes.min(blocks.len()));
    let mut raster = read_block(&image, level.chunk, planes, read_metadata(&full)?)?;
    if Some(raster.channels as u64) != full.integer(tags::SAMPLES_PER_PIXEL, 1).ok() {
        return Err(damaged("an overview has other bands than the image"));
    }
    if let (Some(mask), Some(block)) = (mask_of(start, number, &image), rest.get(..1)) {
        apply_mask(&mut raster, read_block(&mask, level.chunk, block, Metadata::default())?);
    }
    if are_numbers { Ok(raster) } else { apply_palette(raster, &full) }
}
