//! Maps that span the terrain: weights, colour, normals and occlusion.

use super::File;
use super::raster::{self, Kind, Raster};
use crate::color::{ColorSpace, Rgba, mix_texels, srgb_from_linear};
use crate::error::Result;
use crate::protocol::{Packet, Task};
use crate::scene::Assumption;
use crate::terrain::build_map_tiles;
use glam::{DVec2, IVec2};

pub struct Image {
    pub size: IVec2,
    pub texels: Vec<Rgba>,
}

fn decode(file: File) -> Result<Raster> {
    file.read(|file| raster::decode(&file, None))
}

impl Image {
    fn new(raster: &Raster) -> Self {
        Self { size: raster.size, texels: raster.rgba() }
    }

    pub fn color(file: File) -> Result<Self> {
        let raster = decode(file)?;
        if raster.kind != Kind::Float {
            return Ok(Self::new(&raster));
        }
        let texels =
            raster.radiance().into_iter().map(srgb_from_linear).map(|[red, green, blue]| [red, green, blue, 255]);
        Ok(Self { size: raster.size, texels: texels.collect() })
    }

    /// Black, which marks where nothing was baked, becomes flat.
    pub fn normals(file: File) -> Result<Self> {
        let mut image = Self::new(&decode(file)?);
        image
            .texels
            .iter_mut()
            .filter(|texel| texel[..3].iter().all(|&value| value < 16))
            .for_each(|texel| *texel = FLAT);
        Ok(image)
    }

    /// One value in all four channels: the grey, or the alpha where an artist has packed the value there.
    pub fn grey(file: File) -> Result<Self> {
        let mut image = Self::new(&decode(file)?);
        let first = image.texels[0];
        let varies = |channel: usize| image.texels.iter().any(|texel| texel[channel] != first[channel]);
        let is_colored = image.texels.iter().any(|texel| texel[0] != texel[1] || texel[1] != texel[2]);
        let channel = if varies(3) && (is_colored || !varies(0)) { 3 } else { 0 };
        image.texels.iter_mut().for_each(|texel| *texel = [texel[channel]; 4]);
        Ok(image)
    }

    /// Interpolates with corner texels kept on corners.
    fn enlarged(self, size: IVec2) -> Vec<Rgba> {
        if size == self.size {
            return self.texels;
        }
        let step = (self.size - 1).as_dvec2() / (size - 1).max(IVec2::ONE).as_dvec2();
        let texel = |x: i32, y: i32| {
            self.texels[y.min(self.size.y - 1) as usize * self.size.x as usize + x.min(self.size.x - 1) as usize]
        };
        let interpolate = |at: DVec2| {
            let (IVec2 { x, y }, weight) = (at.as_ivec2(), (at.fract() * 256.0).round().as_uvec2());
            let [upper, lower] = [y, y + 1].map(|y| mix_texels(texel(x, y), texel(x + 1, y), weight.x));
            mix_texels(upper, lower, weight.y)
        };
        (0..size.y)
            .flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y).as_dvec2() * step))
            .map(interpolate)
            .collect()
    }

    fn emit(self, space: ColorSpace, assumptions: Vec<Assumption>, emit: &mut dyn FnMut(Packet)) {
        emit(Packet::Map { size: self.size.to_array(), assumptions });
        build_map_tiles(self.size, self.texels, space, |tile| emit(Packet::MapTile(tile)));
    }
}

pub const FLAT: Rgba = [128, 128, 255, 255];

pub fn import_map(task: &Task, file: File, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let image = match task {
        Task::ColorMap => Image::color(file)?,
        Task::NormalMap => Image::normals(file)?,
        _ => Image::grey(file)?,
    };
    let space = if *task == Task::ColorMap { ColorSpace::Srgb } else { ColorSpace::Linear };
    image.emit(space, Vec::new(), emit);
    Ok(())
}

fn splat(group: usize, file: File, assumptions: &mut Vec<Assumption>) -> Result<Image> {
    let name = file.name.clone();
    let raster = decode(file)?;
    let mut image = Image::new(&raster);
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

/// Packs a splat map and the masks that replace its channels into one map, as fine as the finest of them.
pub fn import_weights(
    group: usize,
    splat_file: Option<File>,
    masks: [Option<File>; 4],
    emit: &mut dyn FnMut(Packet),
) -> Result<()> {
    let mut assumptions = Vec::new();
    let blank = Image { size: IVec2::ONE, texels: vec![[0; 4]] };
    let mut weights = splat_file.map_or(Ok(blank), |file| splat(group, file, &mut assumptions))?;
    for (channel, mask) in masks.into_iter().enumerate() {
        let Some(mask) = mask.map(Image::grey).transpose()? else { continue };
        let size = weights.size.max(mask.size);
        raster::check_size(size.x as u64, size.y as u64, 4)?;
        weights = Image { texels: weights.enlarged(size), size };
        weights.texels.iter_mut().zip(mask.enlarged(size)).for_each(|(texel, mask)| texel[channel] = mask[0]);
    }
    weights.emit(ColorSpace::Linear, assumptions, emit);
    Ok(())
}
