//! Writes the sample's files.

use super::splats::Weights;
use super::{LAKE_LEVEL_M, scene};
use crate::grid::Grid;
use png::{BitDepth, ColorType};
use std::fs;
use std::path::Path;

pub fn write(folder: &Path, height: &Grid, splats: &[Weights]) -> crate::Result<()> {
    let low_m = height.values.iter().copied().fold(f32::MAX, f32::min).floor();
    let high_m = height.values.iter().copied().fold(f32::MIN, f32::max).ceil();
    let sample = |height_m: &f32| (((height_m - low_m) / (high_m - low_m) * 65535.0).round() as u16).to_be_bytes();
    let write_png = |name: &str, colour, depth, bytes: Vec<u8>| -> crate::Result<()> {
        let mut encoder =
            png::Encoder::new(fs::File::create(folder.join(name))?, height.size as u32, height.size as u32);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.set_compression(png::Compression::Best);
        encoder.set_adaptive_filter(png::AdaptiveFilterType::Adaptive);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    };

    fs::create_dir_all(folder)?;
    write_png("height.png", ColorType::Grayscale, BitDepth::Sixteen, height.values.iter().flat_map(sample).collect())?;
    let first_four = splats.iter().flat_map(|weights| &weights[..4]).copied().collect();
    write_png("splat0.png", ColorType::Rgba, BitDepth::Eight, first_four)?;
    let last_two = splats.iter().flat_map(|weights| [weights[4], weights[5], 0]).collect();
    write_png("splat1.png", ColorType::Rgb, BitDepth::Eight, last_two)?;
    let scene = scene::describe(height, [LAKE_LEVEL_M + low_m, LAKE_LEVEL_M + high_m]);
    Ok(fs::write(folder.join("scene.json"), format!("{scene:#}\n"))?)
}
