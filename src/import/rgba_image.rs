//! An image as 8-bit RGBA, and its use as colour.

use super::file::{File, Role};
use super::formats;
use super::raster::{NumberType, Raster};
use crate::color::{Rgba, mix_texels, srgb_from_linear};
use crate::error::Result;
use glam::{DVec2, IVec2};

pub const FLAT_NORMAL: Rgba = [128, 128, 255, 255];

pub struct RgbaImage {
    pub size: IVec2,
    pub texels: Vec<Rgba>,
}

pub fn decode_raster(file: File, role: Role) -> Result<Raster> {
    File { role, ..file }.decode_with(|file| {
        #[cfg_attr(not(feature = "import-extended"), expect(unused_mut, reason = "only a TIFF has a polarity"))]
        let mut raster = formats::decode(&file, None)?;
        #[cfg(feature = "import-extended")]
        formats::make_black_zero(&mut raster, &file);
        Ok(raster)
    })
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
