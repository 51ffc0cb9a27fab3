//! Maps that span the terrain: weights, colour, normals and occlusion.

use super::file::File;
use super::raster;
use super::rgba_image::{RgbaImage, decode_raster};
use crate::color::ColorSpace;
use crate::error::Result;
use crate::protocol::{Packet, Task};
use crate::scene::Assumption;
use crate::terrain::build_map_tiles;
use glam::IVec2;

fn emit_map(image: RgbaImage, space: ColorSpace, assumptions: Vec<Assumption>, emit: &mut dyn FnMut(Packet)) {
    emit(Packet::Map { size: image.size.to_array(), assumptions });
    build_map_tiles(image.size, image.texels, space, |tile| emit(Packet::MapTile(tile)));
}

pub fn import_map(task: &Task, file: File, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let image = match task {
        Task::ColorMap => RgbaImage::color(file)?,
        Task::NormalMap => RgbaImage::normals(file)?,
        _ => RgbaImage::grey(file)?,
    };
    let space = if *task == Task::ColorMap { ColorSpace::Srgb } else { ColorSpace::Linear };
    emit_map(image, space, Vec::new(), emit);
    Ok(())
}

fn decode_splat(group: usize, file: File, assumptions: &mut Vec<Assumption>) -> Result<RgbaImage> {
    let name = file.name.clone();
    let raster = decode_raster(file)?;
    let mut image = RgbaImage::new(&raster);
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
    Ok(image)
}

/// Packs a splat map and the masks that replace its channels into one map, as large as the largest of them.
pub fn import_weights(
    group: usize,
    splat_file: Option<File>,
    masks: [Option<File>; 4],
    emit: &mut dyn FnMut(Packet),
) -> Result<()> {
    let mut assumptions = Vec::new();
    let blank = RgbaImage { size: IVec2::ONE, texels: vec![[0; 4]] };
    let mut weights = splat_file.map_or(Ok(blank), |file| decode_splat(group, file, &mut assumptions))?;
    for (channel, mask) in masks.into_iter().enumerate() {
        let Some(mask) = mask.map(RgbaImage::grey).transpose()? else { continue };
        let size = weights.size.max(mask.size);
        raster::check_size(size.x as u64, size.y as u64, 4)?;
        weights = RgbaImage { texels: weights.upsample(size), size };
        weights.texels.iter_mut().zip(mask.upsample(size)).for_each(|(texel, mask)| texel[channel] = mask[0]);
    }
    emit_map(weights, ColorSpace::Linear, assumptions, emit);
    Ok(())
}
