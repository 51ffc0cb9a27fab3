//! The pieces of a streamed source: a COG's blocks, or the tiles of a set.

use super::File;
use super::heights::{Band, assume_metres};
use super::raster::{self, Raster};
use crate::error::Result;
use crate::protocol::{Description, HeightOptions, HeightsHeader};
use crate::stream::Chunk;
use crate::terrain::HeightRows;
use glam::IVec2;

#[cfg(feature = "import-extended")]
use super::extended::cog;
#[cfg(not(feature = "import-extended"))]
mod cog {
    use super::{HeightOptions, Raster, Result};

    const ELSEWHERE: &str = "a COG reached the decoder that has no TIFF";

    pub fn describe(_: &[u8], _: Option<&HeightOptions>) -> Result<(Raster, Vec<crate::stream::CogLevel>)> {
        Err(crate::error::Error::internal(ELSEWHERE))
    }

    pub fn decode_block(_: &[u8], _: usize, _: &[Vec<u8>], _: Option<&HeightOptions>) -> Result<Raster> {
        Err(crate::error::Error::internal(ELSEWHERE))
    }
}

/// Fine enough to hide the terraces of whole numbers, which one flat tile cannot rule out or in.
const MAX_NOISE: f32 = 1.5;

pub fn describe(file: File, heights: Option<&HeightOptions>, is_cog: bool) -> Result<Description> {
    let (mut raster, levels) =
        if is_cog { cog::describe(&file.bytes, heights)? } else { (raster::decode(&file, heights)?, Vec::new()) };
    raster.metadata.is_map_tile = !is_cog;
    let size = levels.first().map_or(raster.size.to_array(), |level| level.size);
    let georeference = raster.metadata.georeference.take();
    let Some(mut reading) = heights.cloned() else {
        let header = HeightsHeader { size, georeference, ..HeightsHeader::default() };
        return Ok(Description { header, heights: None, is_flipped: false, levels });
    };
    let is_flipped = reading.flip_rows.unwrap_or(raster.metadata.is_south_up);
    let (band, mut header) = Band::new(raster, &mut reading, "")?;
    assume_metres(&mut header, band.kind(), false);
    header.georeference = georeference.map(|own| if is_flipped { own.flipped(size[1]) } else { own });
    (header.size, header.sample_noise) = (size, header.sample_noise.min(MAX_NOISE));
    Ok(Description { header, heights: Some(HeightOptions { flip_rows: Some(false), ..reading }), is_flipped, levels })
}

/// `file` is a tile; or it holds a COG's directories, and `blocks` has one block for each of the COG's planes.
pub fn decode(file: File, blocks: &[Vec<u8>], level: usize, heights: Option<&HeightOptions>) -> Result<Chunk> {
    let raster: Raster = match blocks {
        [] => raster::decode(&file, heights)?,
        _ => cog::decode_block(&file.bytes, level, blocks, heights)?,
    };
    let size = raster.size;
    let Some(reading) = heights else {
        return Ok(Chunk {
            size: size.to_array(),
            texels: raster.rgba().into_iter().map(u32::from_ne_bytes).collect(),
        });
    };
    let mut samples = vec![0.0_f32; raster.pixels()];
    let (band, _) = Band::new(raster, &mut reading.clone(), "")?;
    (0..).zip(samples.chunks_exact_mut(size.x as usize)).for_each(|(y, row)| band.read(IVec2::new(0, y), row));
    Ok(Chunk { size: size.to_array(), texels: bytemuck::cast_vec(samples) })
}
