//! Maps that span the terrain: weights, colour, normals and occlusion.

use super::file::File;
#[cfg(feature = "import-extended")]
use super::gis::SharedExtent;
use super::raster::{self, Raster};
use super::rgba_image::{RgbaImage, decode_raster};
use crate::color::ColorSpace;
use crate::error::Result;
use crate::protocol::{MapHeader, Packet, Task};
use crate::scene::Assumption;
use crate::terrain::build_map_tiles;
use glam::IVec2;

pub fn emit_map(image: RgbaImage, space: ColorSpace, header: MapHeader, emit: &mut dyn FnMut(Packet)) {
    emit(Packet::Map(MapHeader { size: image.size.to_array(), ..header }));
    build_map_tiles(image.size, image.texels, space, |tile| emit(Packet::MapTile(tile)));
}

pub fn import_map(task: &Task, file: File, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let mut raster = decode_raster(file)?;
    let (image, space) = match *task {
        Task::NormalMap => (RgbaImage::normals(&raster), ColorSpace::Linear),
        Task::OcclusionMap => (RgbaImage::grey(&raster), ColorSpace::Linear),
        _ => {
            let is_opaque = matches!(task, Task::ColorMap { is_opaque: true });
            (RgbaImage::color(&raster).premultiplied(is_opaque), ColorSpace::Srgb)
        }
    };
    let header = MapHeader { georeference: raster.metadata.georeference.take(), ..MapHeader::default() };
    drop(raster);
    emit_map(image, space, header, emit);
    Ok(())
}

fn splat(group: usize, raster: &Raster, name: &str, assumptions: &mut Vec<Assumption>) -> RgbaImage {
    let mut image = RgbaImage::new(raster);
    if image.texels.iter().all(|texel| texel[3] == 255) {
        image.texels.iter_mut().for_each(|texel| texel[3] = 0);
        if raster.has_alpha() {
            let message = format!(
                "The alpha of {name} is opaque everywhere, so it is unused. To cover the ground with layers[{}], give it a mask.",
                4 * group + 3
            );
            assumptions.push(Assumption::new(format!("splats[{group}]"), "\"rgb\"", message));
        }
    }
    if !raster.has_color() {
        image.texels.iter_mut().for_each(|texel| texel[1..3].fill(0));
    }
    image
}

/// Packs a splat map and the masks that replace its channels into one map, as large as the largest of them.
pub fn import_weights(
    group: usize,
    splat_file: Option<File>,
    masks: [Option<File>; 4],
    emit: &mut dyn FnMut(Packet),
) -> Result<()> {
    let mut header = MapHeader::default();
    let mut weights = RgbaImage { size: IVec2::ONE, texels: vec![[0; 4]] };
    #[cfg(feature = "import-extended")]
    let mut extent = SharedExtent::default();
    let [red, green, blue, alpha] = masks;
    for (number, file) in [splat_file, red, green, blue, alpha].into_iter().enumerate() {
        let Some(file) = file else { continue };
        let name = file.name.clone();
        let raster = decode_raster(file)?;
        #[cfg(feature = "import-extended")]
        extent.include(&name, raster.size, raster.metadata.georeference.as_ref())?;
        let Some(channel) = number.checked_sub(1) else {
            weights = splat(group, &raster, &name, &mut header.assumptions);
            continue;
        };
        let mask = RgbaImage::grey(&raster);
        drop(raster);
        let size = weights.size.max(mask.size);
        raster::check_size(size.x as u64, size.y as u64, 4)?;
        weights = RgbaImage { texels: weights.upsample(size), size };
        weights.texels.iter_mut().zip(mask.upsample(size)).for_each(|(texel, mask)| texel[channel] = mask[0]);
    }
    #[cfg(feature = "import-extended")]
    let header = MapHeader { georeference: extent.georeference(weights.size), ..header };
    emit_map(weights, ColorSpace::Linear, header, emit);
    Ok(())
}
