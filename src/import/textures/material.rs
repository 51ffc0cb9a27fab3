//! Packs a layer's tiling textures, whatever their sizes, into two square mip chains.

use crate::color::{ColorSpace, Rgba, linear_from_srgb, srgb_from_linear};
use crate::error::Result;
use crate::import::channels;
use crate::import::file::{File, Role};
use crate::import::raster::Raster;
use crate::import::rgba_image::{FLAT_NORMAL, RgbaImage, decode_raster};
use crate::material::Material;
use crate::scene::Packing;
use glam::{IVec2, Vec4};

const MAX_SIZE: u32 = 2048;
/// The albedo and height of a material that has only one of the two.
const WHITE_AT_MID_HEIGHT: Rgba = [255, 255, 255, 128];

/// Converts a texel to values that can be averaged.
fn unpack(texel: Rgba, space: ColorSpace) -> Vec4 {
    let [red, green, blue, alpha] = texel;
    if space == ColorSpace::Srgb {
        linear_from_srgb([red, green, blue]).extend(alpha.into())
    } else {
        Vec4::from(texel.map(f32::from))
    }
}

fn pack(value: Vec4, space: ColorSpace) -> Rgba {
    let mut texel = value.to_array().map(|value| (value + 0.5) as u8);
    if space == ColorSpace::Srgb {
        texel[..3].copy_from_slice(&srgb_from_linear(value.truncate()));
    }
    texel
}

/// For each output texel, the input texels and weights of a tent filter as wide as the larger texel. The texture wraps.
fn taps(from: i32, to: u32) -> Vec<Vec<(usize, f32)>> {
    let scale = from as f32 / to as f32;
    let radius = scale.max(1.0);
    let taps_of = |at: u32| {
        let centre = (at as f32 + 0.5) * scale - 0.5;
        let sources = (centre - radius).floor() as i32 + 1..(centre + radius).ceil() as i32;
        let weight = |source: i32| 1.0 - (source as f32 - centre).abs() / radius;
        let total: f32 = sources.clone().map(weight).sum();
        sources.map(|source| (source.rem_euclid(from) as usize, weight(source) / total)).collect()
    };
    (0..to).map(taps_of).collect()
}

fn resample(image: RgbaImage, size: u32, space: ColorSpace) -> Vec<Rgba> {
    if image.size == IVec2::splat(size as i32) {
        return image.texels;
    }
    let columns = taps(image.size.x, size);
    let width = image.size.x as usize;
    let mut texels = Vec::with_capacity((size * size) as usize);
    for rows in taps(image.size.y, size) {
        let mut row = vec![Vec4::ZERO; width];
        for (y, weight) in rows {
            row.iter_mut()
                .zip(&image.texels[y * width..])
                .for_each(|(sum, &texel)| *sum += unpack(texel, space) * weight);
        }
        texels.extend(columns.iter().map(|taps| pack(taps.iter().map(|&(x, weight)| row[x] * weight).sum(), space)));
    }
    texels
}

fn mip_chain(
    rgb: Option<RgbaImage>,
    alpha: Option<RgbaImage>,
    default: Rgba,
    size: u32,
    space: ColorSpace,
) -> Vec<Rgba> {
    if rgb.is_none() && alpha.is_none() {
        return Vec::new();
    }
    let mut chain = rgb.map_or_else(|| vec![default; (size * size) as usize], |image| resample(image, size, space));
    match alpha {
        Some(image) => {
            chain.iter_mut().zip(resample(image, size, ColorSpace::Linear)).for_each(|(texel, grey)| texel[3] = grey[0])
        }
        None => chain.iter_mut().for_each(|texel| texel[3] = default[3]),
    }
    let mut start = 0;
    let mut side = size as usize;
    while side > 1 {
        for corner in (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| start + 2 * y * side + 2 * x)) {
            let sum: Vec4 = [0, 1, side, side + 1].iter().map(|offset| unpack(chain[corner + offset], space)).sum();
            chain.push(pack(sum / 4.0, space));
        }
        start += side * side;
        side /= 2;
    }
    chain
}

fn decode(file: Option<File>, role: Role, convert: &mut dyn FnMut(&Raster) -> RgbaImage) -> Result<Option<RgbaImage>> {
    file.map(|file| Ok(convert(&decode_raster(file, role)?))).transpose()
}

pub fn import(
    [strip, albedo, normal, height, roughness]: [Option<File>; 5],
    height_packing: Packing,
    roughness_packing: Packing,
) -> Result<Material> {
    // A built-in material is one image of four panels, in the order of the other files.
    let strip = decode(strip, Role::Color, &mut RgbaImage::color)?;
    let panel = |number: usize| {
        let strip = strip.as_ref()?;
        let size = IVec2::new(strip.size.x, strip.size.y / 4);
        let texels =
            strip.texels.chunks_exact((size.element_product() as usize).max(1)).nth(number).filter(|_| size.y > 0)?;
        Some(RgbaImage { size, texels: texels.to_vec() })
    };
    let albedo = decode(albedo, Role::Color, &mut RgbaImage::color)?.or_else(|| panel(0));
    let normal = decode(normal, Role::Normal, &mut channels::normals)?.or_else(|| panel(1));
    let height =
        decode(height, Role::Height, &mut |raster| channels::grey(raster, height_packing))?.or_else(|| panel(2));
    let (name, mut roughness_packings) = (roughness.as_ref().map(File::base_name).unwrap_or_default(), None);
    let mut unpack_roughness = |raster: &Raster| {
        let image;
        (image, roughness_packings) = channels::roughness(raster, roughness_packing, &name);
        image
    };
    let roughness = decode(roughness, Role::Roughness, &mut unpack_roughness)?.or_else(|| panel(3));

    let sizes = [&albedo, &normal, &height, &roughness].into_iter().flatten().map(|image| image.size);
    let aspect = sizes.clone().next().map_or(1.0, |size| f64::from(size.x) / f64::from(size.y));
    let largest = sizes.map(IVec2::max_element).max();
    // An image that is only slightly larger than a power of two is scaled down to it.
    let size = (largest.unwrap_or(1) as u32 * 7 / 8).next_power_of_two().clamp(4, MAX_SIZE);
    Ok(Material {
        size,
        has_height: height.is_some(),
        aspect,
        roughness_packings,
        color: mip_chain(albedo, height, WHITE_AT_MID_HEIGHT, size, ColorSpace::Srgb),
        normal: mip_chain(normal, roughness, FLAT_NORMAL, size, ColorSpace::Linear),
    })
}
