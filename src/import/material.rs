//! Packs a layer's tiling textures, whatever their sizes, into two square mip chains.

use super::File;
use super::maps::{FLAT, Image};
use crate::color::{Rgba, linear_from_srgb, srgb_from_linear};
use crate::error::Result;
use crate::material::Material;
use glam::{IVec2, Vec4};

const MAX_SIZE: u32 = 2048;

/// Texels are averaged as these: colour in linear light, and anything else as it stands.
fn unpack(texel: Rgba, is_color: bool) -> Vec4 {
    let [red, green, blue, alpha] = texel;
    if is_color { linear_from_srgb([red, green, blue]).extend(alpha.into()) } else { Vec4::from(texel.map(f32::from)) }
}

fn pack(value: Vec4, is_color: bool) -> Rgba {
    let mut texel = value.to_array().map(|value| (value + 0.5) as u8);
    if is_color {
        texel[..3].copy_from_slice(&srgb_from_linear(value.truncate()));
    }
    texel
}

/// For each new texel, the old ones under a tent as wide as the larger of the two. The texture wraps.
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

fn resample(image: Image, size: u32, is_color: bool) -> Vec<Rgba> {
    if image.size == IVec2::splat(size as i32) {
        return image.texels;
    }
    let (columns, width) = (taps(image.size.x, size), image.size.x as usize);
    let mut texels = Vec::with_capacity((size * size) as usize);
    for rows in taps(image.size.y, size) {
        let mut row = vec![Vec4::ZERO; width];
        for (y, weight) in rows {
            row.iter_mut()
                .zip(&image.texels[y * width..])
                .for_each(|(sum, &texel)| *sum += unpack(texel, is_color) * weight);
        }
        texels.extend(columns.iter().map(|taps| pack(taps.iter().map(|&(x, weight)| row[x] * weight).sum(), is_color)));
    }
    texels
}

fn mip_chain(rgb: Option<Image>, alpha: Option<Image>, plain: Rgba, size: u32, is_color: bool) -> Vec<Rgba> {
    if rgb.is_none() && alpha.is_none() {
        return Vec::new();
    }
    let mut chain = rgb.map_or_else(|| vec![plain; (size * size) as usize], |image| resample(image, size, is_color));
    match alpha {
        Some(image) => chain.iter_mut().zip(resample(image, size, false)).for_each(|(texel, grey)| texel[3] = grey[0]),
        None => chain.iter_mut().for_each(|texel| texel[3] = plain[3]),
    }
    let (mut start, mut side) = (0, size as usize);
    while side > 1 {
        for corner in (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| start + 2 * y * side + 2 * x)) {
            let sum: Vec4 = [0, 1, side, side + 1].iter().map(|offset| unpack(chain[corner + offset], is_color)).sum();
            chain.push(pack(sum / 4.0, is_color));
        }
        (start, side) = (start + side * side, side / 2);
    }
    chain
}

pub fn import([strip, albedo, normal, height, roughness]: [Option<File>; 5]) -> Result<Material> {
    // A built-in material is one image of four panels, in the order of the other files.
    let strip = strip.map(Image::color).transpose()?;
    let panel = |number: usize| {
        let strip = strip.as_ref()?;
        let size = IVec2::new(strip.size.x, strip.size.y / 4);
        let texels =
            strip.texels.chunks_exact((size.element_product() as usize).max(1)).nth(number).filter(|_| size.y > 0)?;
        Some(Image { size, texels: texels.to_vec() })
    };
    let albedo = albedo.map(Image::color).transpose()?.or_else(|| panel(0));
    let normal = normal.map(Image::normals).transpose()?.or_else(|| panel(1));
    let height = height.map(Image::grey).transpose()?.or_else(|| panel(2));
    let roughness = roughness.map(Image::grey).transpose()?.or_else(|| panel(3));

    let largest =
        [&albedo, &normal, &height, &roughness].into_iter().flatten().map(|image| image.size.max_element()).max();
    let size = (largest.unwrap_or(1) as u32 * 7 / 8).next_power_of_two().clamp(4, MAX_SIZE);
    Ok(Material {
        size,
        has_height: height.is_some(),
        has_roughness: roughness.is_some(),
        color: mip_chain(albedo, height, [255, 255, 255, 128], size, true),
        normal: mip_chain(normal, roughness, FLAT, size, false),
    })
}
