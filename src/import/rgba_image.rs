//! An image as 8-bit RGBA, decoded for its use: colour, normals or a grey value.

use super::file::File;
use super::formats;
use super::raster::{NumberType, Raster};
use crate::color::{Rgba, mix_texels, srgb_from_linear};
use crate::error::Result;
use glam::{DVec2, IVec2};

pub const FLAT_NORMAL: Rgba = [128, 128, 255, 255];
/// A texel of a normal map is black if all its channels are below this.
const BLACK_THRESHOLD: u8 = 16;

pub struct RgbaImage {
    pub size: IVec2,
    pub texels: Vec<Rgba>,
}

pub fn decode_raster(file: File) -> Result<Raster> {
    file.decode_with(|file| formats::decode(&file, None))
}

impl RgbaImage {
    pub fn new(raster: &Raster) -> Self {
        Self { size: raster.size, texels: raster.rgba() }
    }

    pub fn color(raster: &Raster) -> Self {
        if raster.number_type != NumberType::Float {
            return Self::new(raster);
        }
        let texels =
            raster.radiance().into_iter().map(srgb_from_linear).map(|[red, green, blue]| [red, green, blue, 255]);
        Self { size: raster.size, texels: texels.collect() }
    }

    /// Multiplies the colours by alpha, in sRGB. With `is_opaque`, it drops alpha instead.
    pub fn premultiplied(mut self, is_opaque: bool) -> Self {
        for texel in self.texels.iter_mut().filter(|texel| texel[3] < 255) {
            let alpha = if is_opaque { 255 } else { texel[3] };
            *texel = texel.map(|value| (u16::from(value) * u16::from(alpha) / 255) as u8);
            texel[3] = alpha;
        }
        self
    }

    /// Black, which marks where nothing was baked, becomes flat.
    pub fn normals(raster: &Raster) -> Self {
        let mut image = Self::new(raster);
        image
            .texels
            .iter_mut()
            .filter(|texel| texel[..3].iter().all(|&value| value < BLACK_THRESHOLD))
            .for_each(|texel| *texel = FLAT_NORMAL);
        image
    }

    /// One value in all four channels: the grey, or the alpha where an artist has packed the value there.
    pub fn grey(raster: &Raster) -> Self {
        let mut image = Self::new(raster);
        let first = image.texels[0];
        let varies = |channel: usize| image.texels.iter().any(|texel| texel[channel] != first[channel]);
        let is_colored = image.texels.iter().any(|texel| texel[0] != texel[1] || texel[1] != texel[2]);
        let channel = if varies(3) && (is_colored || !varies(0)) { 3 } else { 0 };
        image.texels.iter_mut().for_each(|texel| *texel = [texel[channel]; 4]);
        image
    }

    /// Bilinear, with the corner texels kept at the corners.
    pub fn upsample(self, size: IVec2) -> Vec<Rgba> {
        if size == self.size {
            return self.texels;
        }
        let step = (self.size - 1).as_dvec2() / (size - 1).max(IVec2::ONE).as_dvec2();
        let texel = |x: i32, y: i32| {
            self.texels[y.min(self.size.y - 1) as usize * self.size.x as usize + x.min(self.size.x - 1) as usize]
        };
        let interpolate = |at: DVec2| {
            let IVec2 { x, y } = at.as_ivec2();
            let weight = (at.fract() * 256.0).round().as_uvec2();
            let [upper, lower] = [y, y + 1].map(|y| mix_texels(texel(x, y), texel(x + 1, y), weight.x));
            mix_texels(upper, lower, weight.y)
        };
        (0..size.y)
            .flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y).as_dvec2() * step))
            .map(interpolate)
            .collect()
    }
}
