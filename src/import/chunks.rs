//! Decodes the chunks of a streamed source: a COG's blocks, or the tiles of a set.

use super::file::File;
use super::formats;
use super::heights::{HeightBand, assume_metres};
use super::raster::Raster;
use crate::error::Result;
use crate::protocol::{HeightOptions, HeightsHeader, SourceMetadata};
use crate::stream::Chunk;
use crate::terrain::HeightRows;
use glam::IVec2;

/// Limits the sample noise of a streamed source. One flat tile can look like 8 bits saved as 16, and the noise of
/// that would smooth away real detail in all the other tiles.
const MAX_SAMPLE_NOISE: f32 = 1.5;

/// `file` is the start of a COG, or one tile of a tile set.
pub fn describe(file: File, heights: Option<&HeightOptions>, is_cog: bool) -> Result<SourceMetadata> {
    let (mut raster, levels) = if is_cog {
        formats::describe_cog(&file.bytes, heights)?
    } else {
        (formats::decode(&file, heights)?, Vec::new())
    };
    raster.metadata.is_map_tile = !is_cog;
    let size = levels.first().map_or(raster.size.to_array(), |level| level.size);
    let georeference = raster.metadata.georeference.take();
    let Some(mut options) = heights.cloned() else {
        let header = HeightsHeader { size, georeference, ..HeightsHeader::default() };
        return Ok(SourceMetadata { header, heights: None, is_flipped: false, levels });
    };
    let is_flipped = options.flip_rows.unwrap_or(raster.metadata.is_south_up);
    let (band, mut header) = HeightBand::new(raster, &mut options, "")?;
    assume_metres(&mut header, band.number_type(), None);
    header.georeference = georeference.map(|stored| if is_flipped { stored.flipped(size[1]) } else { stored });
    header.size = size;
    header.sample_noise = header.sample_noise.min(MAX_SAMPLE_NOISE);
    Ok(SourceMetadata {
        header,
        heights: Some(HeightOptions { flip_rows: Some(false), ..options }),
        is_flipped,
        levels,
    })
}

/// `file` is a tile; or it holds a COG's directories, and `blocks` has one block for each of the COG's planes.
pub fn decode(file: File, blocks: &[Vec<u8>], level: usize, heights: Option<&HeightOptions>) -> Result<Chunk> {
    let raster: Raster = match blocks {
        [] => formats::decode(&file, heights)?,
        _ => formats::decode_cog_block(&file.bytes, level, blocks, heights)?,
    };
    let size = raster.size;
    let Some(options) = heights else {
        return Ok(Chunk {
            size: size.to_array(),
            texels: raster.rgba().into_iter().map(u32::from_ne_bytes).collect(),
        });
    };
    let mut samples = vec![0.0_f32; raster.pixel_count()];
    let (band, _) = HeightBand::new(raster, &mut options.clone(), "")?;
    (0..).zip(samples.chunks_exact_mut(size.x as usize)).for_each(|(y, row)| band.read(IVec2::new(0, y), row));
    Ok(Chunk { size: size.to_array(), texels: bytemuck::cast_vec(samples) })
}
