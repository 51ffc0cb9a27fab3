//! Maps that span the terrain: weights, colour, normals and occlusion.

use super::channels;
use super::file::{File, Role};
#[cfg(feature = "import-extended")]
use super::gis::SharedExtent;
use super::raster::{self, Raster};
use super::rgba_image::{RgbaImage, decode_raster};
use crate::color::ColorSpace;
use crate::error::Result;
use crate::protocol::{MapHeader, Packet, Task};
use crate::scene::{Assumption, Packing, SplatAlpha};
use crate::splat::AlphaEvidence;
use crate::terrain::build_map_tiles;
use glam::IVec2;

pub fn emit_map(image: RgbaImage, space: ColorSpace, header: MapHeader, emit: &mut dyn FnMut(Packet)) {
    emit(Packet::Map(MapHeader { size: image.size.to_array(), ..header }));
    build_map_tiles(image.size, image.texels, space, |tile| emit(Packet::MapTile(tile)));
}

pub fn import_map(task: &Task, file: File, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let role = match task {
        Task::NormalMap => Role::Normal,
        Task::OcclusionMap(_) => Role::Occlusion,
        _ => Role::Color,
    };
    let raster = decode_raster(file, role)?;
    let (image, space) = match *task {
        Task::NormalMap => (channels::normals(&raster), ColorSpace::Linear),
        Task::OcclusionMap(packing) => (channels::grey(&raster, packing), ColorSpace::Linear),
        _ => {
            let is_opaque = matches!(task, Task::ColorMap { is_opaque: true });
            (RgbaImage::color(&raster).premultiplied(is_opaque), ColorSpace::Srgb)
        }
    };
    let Raster { samples, mut metadata, .. } = raster;
    drop(samples);
    let assumptions = metadata.take_image_assumptions();
    emit_map(
        image,
        space,
        MapHeader { georeference: metadata.georeference, assumptions, ..MapHeader::default() },
        emit,
    );
    Ok(())
}

fn splat(group: usize, raster: &Raster, name: &str, given: Option<SplatAlpha>, header: &mut MapHeader) -> RgbaImage {
    let mut image = RgbaImage::new(raster);
    if !raster.has_color() {
        image.texels.iter_mut().for_each(|texel| texel[1..3].fill(0));
    }
    let alpha = AlphaEvidence::new(given).including(&image.texels);
    alpha.apply(&mut image.texels);
    header.is_alpha_weight = alpha.is_weight();
    header.has_splat_opacity = !alpha.is_weight() && !alpha.is_opaque();
    if raster.has_alpha() && !alpha.is_weight() && given.is_none() {
        let message = if alpha.is_opaque() {
            format!(
                "The alpha of {name} is opaque everywhere, so it is unused. To cover the ground with a layer, give it a mask."
            )
        } else {
            format!(
                "With its alpha, the weights of {name} would sum to more than one. It is read as opacity. To make it a weight, set splatAlpha."
            )
        };
        header.assumptions.push(Assumption::new(format!("splats[{group}]"), "\"rgb\"", message));
    }
    image
}

/// Packs a splat map and the masks that replace its channels into one map, as large as the largest of them.
pub fn import_weights(
    group: usize,
    (splat_file, splat_alpha): (Option<File>, Option<SplatAlpha>),
    masks: [(Option<File>, Packing); 4],
    emit: &mut dyn FnMut(Packet),
) -> Result<()> {
    let mut header = MapHeader::default();
    let mut weights = RgbaImage { size: IVec2::ONE, texels: vec![[0; 4]] };
    #[cfg(feature = "import-extended")]
    let mut extent = SharedExtent::default();
    let [red, green, blue, alpha] = masks;
    let mut sizes = [IVec2::ZERO; 5];
    for (number, (file, packing)) in [(splat_file, Packing::default()), red, green, blue, alpha].into_iter().enumerate()
    {
        let Some(file) = file else { continue };
        let name = file.name.clone();
        let mut raster = decode_raster(file, Role::Weights)?;
        sizes[number] = raster.size;
        header.assumptions.append(&mut raster.metadata.take_image_assumptions());
        #[cfg(feature = "import-extended")]
        extent.include(&name, raster.size, raster.metadata.georeference.as_ref())?;
        let Some(channel) = number.checked_sub(1) else {
            weights = splat(group, &raster, &name, splat_alpha, &mut header);
            continue;
        };
        let mask;
        (mask, header.translucent_masks[channel]) = channels::mask(&raster, packing);
        drop(raster);
        let size = weights.size.max(mask.size);
        raster::check_size(size.x as u64, size.y as u64, 4)?;
        weights = RgbaImage { texels: weights.upsample(size), size };
        weights.texels.iter_mut().zip(mask.upsample(size)).for_each(|(texel, mask)| texel[channel] = mask[0]);
    }
    header.is_upsampled = sizes.map(|size| size != IVec2::ZERO && size != weights.size);
    #[cfg(feature = "import-extended")]
    let header = MapHeader { georeference: extent.georeference(weights.size), ..header };
    emit_map(weights, ColorSpace::Linear, header, emit);
    Ok(())
}
