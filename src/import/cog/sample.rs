//! Which of a COG's chunks are looked at, and their pixels.

use super::overviews::decode_chunk;
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::{Raster, Samples};
use crate::import::reading::Reading;
use crate::stream::CogLevel;
use crate::terrain::TileKey;
use glam::IVec2;

/// The coarsest level is sampled whole if it has at most this many chunks each way.
const MAX_CHUNKS_ACROSS: i32 = 2;

/// A rectangle of chunks of one level.
#[derive(Clone, Copy)]
pub struct Sample {
    pub level: usize,
    first: IVec2,
    count: IVec2,
}

fn chunk_count(level: &CogLevel) -> IVec2 {
    (IVec2::from(level.size) - 1) / IVec2::from(level.chunk) + 1
}

/// Copies the top left `extent` pixels of `from` to `corner` in `to`. Both have `channels` values in each pixel.
fn copy<T: Copy>(
    to: &mut [T],
    to_width: i32,
    corner: IVec2,
    from: &[T],
    from_width: i32,
    extent: IVec2,
    channels: usize,
) {
    let length = extent.x as usize * channels;
    for y in 0..extent.y {
        let [target, source] = [(corner.y + y) * to_width + corner.x, y * from_width].map(|at| at as usize * channels);
        to[target..][..length].copy_from_slice(&from[source..][..length]);
    }
}

impl Sample {
    /// The whole of the coarsest level, or its middle chunk.
    pub fn coarsest(levels: &[CogLevel]) -> Self {
        let (level, count) = (levels.len() - 1, chunk_count(&levels[levels.len() - 1]));
        if count.max_element() <= MAX_CHUNKS_ACROSS {
            Self { level, first: IVec2::ZERO, count }
        } else {
            Self::middle(levels, level)
        }
    }

    /// The chunk that holds the middle of the image.
    pub fn middle(levels: &[CogLevel], level: usize) -> Self {
        Self { level, first: IVec2::from(levels[level].size) / 2 / IVec2::from(levels[level].chunk), count: IVec2::ONE }
    }

    pub fn is_whole(&self, levels: &[CogLevel]) -> bool {
        self.count == chunk_count(&levels[self.level])
    }

    /// Among the level's pixels.
    pub fn first_pixel(&self, levels: &[CogLevel]) -> IVec2 {
        self.first * IVec2::from(levels[self.level].chunk)
    }

    pub fn keys(self) -> impl Iterator<Item = TileKey> {
        (0..self.count.element_product()).map(move |at| {
            TileKey::new(self.level as i32, self.first + IVec2::new(at % self.count.x, at / self.count.x))
        })
    }

    /// Takes its chunks' blocks from the front of `blocks`. The padding beyond the image's edges is left out.
    pub fn read(self, file: &File, levels: &[CogLevel], blocks: &mut &[Vec<u8>], reading: &Reading) -> Result<Raster> {
        let level = &levels[self.level];
        let chunk_size = IVec2::from(level.chunk);
        let size = (IVec2::from(level.size) - self.first_pixel(levels)).min(self.count * chunk_size);
        let (mut joined, mut mask): (Option<Raster>, Vec<u8>) = (None, Vec::new());
        for key in self.keys() {
            let own = blocks.split_off(..level.planes + usize::from(level.mask.is_some()));
            let own = own.ok_or_else(|| Error::internal("a sample of a COG lacked blocks"))?;
            let mut chunk = decode_chunk(file, own, self.level, reading)?;
            let (corner, channels) = ((key.index() - self.first) * chunk_size, chunk.channels);
            let (extent, pixels) = (chunk_size.min(size - corner), size.element_product() as usize);
            if !chunk.metadata.gis.mask.is_empty() {
                mask.resize(pixels, 255);
                copy(&mut mask, size.x, corner, &chunk.metadata.gis.mask, chunk_size.x, extent, 1);
            }
            let raster = joined.get_or_insert_with(|| {
                let samples = match chunk.samples {
                    Samples::U8(_) => Samples::U8(vec![0; pixels * channels]),
                    Samples::U16(_) => Samples::U16(vec![0; pixels * channels]),
                    Samples::F32(_) => Samples::F32(vec![0.0; pixels * channels]),
                };
                Raster {
                    size,
                    channels,
                    samples,
                    number_type: chunk.number_type,
                    metadata: std::mem::take(&mut chunk.metadata),
                }
            });
            match (&mut raster.samples, &chunk.samples) {
                (Samples::U8(to), Samples::U8(from)) => copy(to, size.x, corner, from, chunk_size.x, extent, channels),
                (Samples::U16(to), Samples::U16(from)) => {
                    copy(to, size.x, corner, from, chunk_size.x, extent, channels)
                }
                (Samples::F32(to), Samples::F32(from)) => {
                    copy(to, size.x, corner, from, chunk_size.x, extent, channels)
                }
                _ => return Err(Error::internal("the chunks of one level were of different types")),
            }
        }
        let mut raster = joined.ok_or_else(|| Error::internal("a sample of a COG had no chunks"))?;
        raster.metadata.gis.mask = mask;
        Ok(raster)
    }
}
