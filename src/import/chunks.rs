//! Describes a tile set from one of its tiles, and decodes the chunks of any stream: a COG's blocks, or tiles.

use super::channels;
use super::file::File;
use super::formats;
use super::heights::{HeightBand, assume_metres, orient};
use super::raster::Raster;
use super::reading::{Content, MAX_SAMPLE_NOISE, Reading};
use super::rgba_image::RgbaImage;
#[cfg(feature = "import-extended")]
use super::{cog, drapes};
use crate::error::Result;
use crate::protocol::{Header, MapHeader, SourceMetadata, Task};
use crate::stream::Chunk;

pub fn describe_tile(file: &File, task: &Task) -> Result<SourceMetadata> {
    let mut reading = Reading::new(task);
    let mut raster = formats::decode(file, reading.number_options())?;
    raster.metadata.is_map_tile = true;
    let mut is_flipped = false;
    let header = match reading.content {
        Content::Heights => {
            let (band, mut header) = HeightBand::new(raster, &mut reading.options, &file.name)?;
            assume_metres(&mut header, band.number_type(), None);
            is_flipped = orient(&mut header, reading.options.flip_rows);
            header.sample_noise = header.sample_noise.min(MAX_SAMPLE_NOISE);
            Header::Heights(header)
        }
        #[cfg(feature = "import-extended")]
        Content::Values | Content::Picture | Content::OpaquePicture => {
            Header::Map(drapes::describe(raster, task, &mut reading)?)
        }
        _ => Header::Map(MapHeader { size: raster.size.to_array(), ..MapHeader::default() }),
    };
    Ok(SourceMetadata { header, reading: reading.to_bytes()?, is_flipped, levels: Vec::new(), samples: Vec::new() })
}

fn texels(raster: Raster, mut reading: Reading) -> Result<Vec<u32>> {
    let image = match reading.content {
        Content::Heights => {
            return Ok(bytemuck::cast_vec(HeightBand::new(raster, &mut reading.options, "")?.0.to_vec()));
        }
        #[cfg(feature = "import-extended")]
        Content::Values => return Ok(bytemuck::cast_vec(drapes::ValueBand::new(raster, &mut reading.options)?.values)),
        Content::Channels => RgbaImage::new(&raster),
        Content::Normals => channels::normals(&raster),
        Content::Grey(packing) => channels::grey(&raster, packing),
        #[cfg(feature = "import-extended")]
        _ => drapes::picture(&raster, &reading),
        #[cfg(not(feature = "import-extended"))]
        content => RgbaImage::color(&raster).premultiplied(content == Content::OpaquePicture),
    };
    Ok(image.texels.into_iter().map(u32::from_ne_bytes).collect())
}

/// `file` is a tile; or it holds a COG's directories, and `blocks` has a block for each plane and for the mask.
pub fn decode(file: &File, blocks: &[Vec<u8>], level: usize, reading: Reading) -> Result<Chunk> {
    let raster = match (blocks, level) {
        #[cfg(feature = "import-extended")]
        ([_, ..], _) => cog::decode_chunk(file, blocks, level, &reading)?,
        _ => formats::decode(file, reading.number_options())?,
    };
    Ok(Chunk { size: raster.size.to_array(), texels: texels(raster, reading)? })
}
