//! A raster's bands as premultiplied sRGB.

use crate::color::{Rgba, srgb_from_linear, unorm};
use crate::import::gis::ColorModel;
use crate::import::raster::{NumberType, Raster};
use crate::import::reading::{Content, Reading};
use crate::import::rgba_image::RgbaImage;
use glam::Vec3;

/// The channels that are shown as red, green and blue.
pub fn color_channels(raster: &Raster) -> [usize; 3] {
    let mut data = (0..raster.channels).filter(|&channel| Some(channel) != raster.alpha_channel());
    let named = |color| raster.metadata.gis.band_of_color(color).filter(|&channel| channel < raster.channels);
    match (["red", "green", "blue"].map(named), [(); 3].map(|()| data.next())) {
        ([Some(red), Some(green), Some(blue)], _) | (_, [Some(red), Some(green), Some(blue)]) => [red, green, blue],
        (_, [grey, ..]) => [grey.unwrap_or(0); 3],
    }
}

/// The value that marks a pixel as missing if all its colours have it, or NaN.
pub fn nodata(raster: &Raster, reading: &Reading) -> f32 {
    reading.options.nodata.or(raster.metadata.nodata).map_or(f32::NAN, |nodata| nodata as f32)
}

/// The alpha of an opaque pixel. GDAL writes 255 in bands of other types too.
fn opaque_alpha(raster: &Raster, alpha: usize) -> f32 {
    let full_scale = raster.full_scale() as f32;
    if full_scale == 255.0 || !raster.metadata.gis.declares_bands() {
        return full_scale;
    }
    let mut highest = 0.0_f32;
    raster.for_each_row(alpha, |_, row| highest = row.iter().copied().fold(highest, f32::max));
    // Overviews overshoot a little.
    if (2.0..512.0).contains(&highest) { 255.0 } else { full_scale }
}

pub fn picture(raster: &Raster, reading: &Reading) -> RgbaImage {
    let (gis, is_opaque) = (&raster.metadata.gis, reading.content == Content::OpaquePicture);
    let (channels, nodata) = (color_channels(raster), nodata(raster, reading));
    // Most pictures have their channels as an image format would, and take a faster way.
    let is_plain = channels == if raster.has_color() { [0, 1, 2] } else { [0; 3] }
        && raster.alpha_channel() == raster.has_alpha().then(|| raster.channels - 1)
        && (raster.full_scale() == 255.0 || !gis.declares_bands())
        && gis.color_model == ColorModel::Additive;
    if is_plain && !gis.is_premultiplied && gis.mask.is_empty() && nodata.is_nan() && reading.stretch.is_none() {
        return RgbaImage::color(raster).premultiplied(is_opaque);
    }
    let alpha = raster.alpha_channel().filter(|_| !is_opaque).map(|alpha| (alpha, opaque_alpha(raster, alpha)));
    let [black, white] = reading.stretch.unwrap_or([0.0, raster.full_scale() as f32]);
    let is_linear = raster.number_type == NumberType::Float && reading.stretch.is_none();
    let width = raster.size.x as usize;
    let [mut red, mut green, mut blue, mut ink, mut coverage] = [(); 5].map(|()| vec![0.0; width]);
    let mut texels: Vec<Rgba> = Vec::with_capacity(raster.pixel_count());
    for first in (0..raster.pixel_count()).step_by(width) {
        [&mut red, &mut green, &mut blue].into_iter().zip(channels).for_each(|(row, at)| raster.read(first, at, row));
        if gis.color_model == ColorModel::Cmyk {
            raster.read(first, 3, &mut ink);
        }
        if let Some((alpha, _)) = alpha {
            raster.read(first, alpha, &mut coverage);
        }
        texels.extend((0..width).map(|x| {
            let stored = Vec3::new(red[x], green[x], blue[x]);
            let is_missing = stored == Vec3::splat(nodata) || stored.is_nan() || gis.mask.get(first + x) == Some(&0);
            if is_missing && !is_opaque {
                return [0; 4];
            }
            let opacity = alpha.map_or(1.0, |(_, opaque)| coverage[x] / opaque);
            let color = (stored - black) / (white - black);
            let color = match gis.color_model {
                ColorModel::Additive if gis.is_premultiplied && opacity > 0.0 => color / opacity,
                ColorModel::Additive => color,
                ColorModel::MinIsWhite => 1.0 - color,
                ColorModel::Cmyk => (1.0 - color) * (1.0 - ink[x] / white),
            };
            let [red, green, blue] = if is_linear { srgb_from_linear(color) } else { color.to_array().map(unorm) };
            [red, green, blue, unorm(opacity)]
        }));
    }
    RgbaImage { size: raster.size, texels }.premultiplied(is_opaque)
}
