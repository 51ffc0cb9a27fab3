//! Packs a canvas as one JPEG of four panels: albedo, normal, height and roughness, from the top down.

use super::{Canvas, Material};
use crate::grid::Grid;
use glam::Vec3;
use jpeg_encoder::{ColorType, Encoder, QuantizationTableType, SamplingFactor};

pub fn encode(canvas: &Canvas, material: &Material) -> crate::Result<Vec<u8>> {
    let height_m = canvas.height_m.downsampled();
    let texel_m = canvas.width_m / height_m.cells();
    let normals = (0..height_m.values.len()).map(|index| normal(&height_m, index, texel_m / material.normal_strength));
    let pixels: Vec<u8> = albedo_panel(canvas, material.mean_albedo)
        .chain(normals.map(|normal| normal * 0.5 + 0.5))
        // Height only decides which layer wins a blend, and roughness barely varies: blurring them saves bytes.
        .chain(height_panel(&height_m.blurred(1.0)).map(Vec3::splat))
        .chain(canvas.roughness.downsampled().blurred(3.0).values.into_iter().map(Vec3::splat))
        .flat_map(|colour| colour.to_array().map(|value| (value * 255.0).round() as u8))
        .collect();

    for step in 2..80 {
        let bytes = compress(&pixels, height_m.size as u16, step as f32 / 2.0)?;
        if bytes.len() <= material.budget_bytes {
            return Ok(bytes);
        }
    }
    Err(format!("{} does not fit in {} bytes: raise its budget", material.name, material.budget_bytes).into())
}

fn albedo_panel(canvas: &Canvas, mean: [f32; 3]) -> impl Iterator<Item = Vec3> {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let linear = canvas.height_m.map(|index, _| canvas.albedo[index][channel]).downsampled();
        let gain = mean[channel] / linear.mean();
        linear.map(|_, value| srgb_from_linear(value * gain))
    });
    (0..red.values.len()).map(move |index| Vec3::new(red[index], green[index], blue[index]))
}

/// IEC 61966-2-1.
fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// OpenGL's convention: y points up the image, against the rows.
fn normal(height_m: &Grid, index: usize, texel_m: f32) -> Vec3 {
    let slope = height_m.gradient(index) / texel_m;
    Vec3::new(-slope.x, slope.y, 1.0).normalize()
}

/// Centred on a half and spread by the deviation, so that every material competes evenly in a height blend.
fn height_panel(height_m: &Grid) -> impl Iterator<Item = f32> + use<> {
    let mean = height_m.mean();
    let deviation = height_m.map(|_, value| (value - mean).powi(2)).mean().sqrt();
    height_m.map(|_, value| 0.5 + 0.5 * (0.48 * (value - mean) / deviation).tanh()).values.into_iter()
}

/// The standard JPEG tables quantise chroma and fine detail coarsely. Here chroma holds the normals' x, and
/// every texel is seen magnified, so all channels share one nearly flat table.
fn compress(pixels: &[u8], width: u16, step: f32) -> crate::Result<Vec<u8>> {
    let table = || {
        let entry = |index: usize| (step * (0.5 + 0.16 * (index % 8 + index / 8) as f32)).ceil() as u16;
        QuantizationTableType::Custom(Box::new(std::array::from_fn(entry)))
    };
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 100);
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    encoder.set_quantization_tables(table(), table());
    encoder.encode(pixels, width, width * 4, ColorType::Rgb)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Edge;

    #[test]
    fn normals_lean_away_from_a_mound_with_y_up_the_image() {
        let mound = Grid::from_fn(8, Edge::Wrap, |uv| -(uv - 0.5).length());
        let at = |column, row| normal(&mound, mound.index_of(column, row), 1.0 / 8.0);
        assert!(at(4, 2).abs_diff_eq(Vec3::new(0.0, 1.0, 1.0).normalize(), 1e-5));
        assert!(at(6, 4).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-5));
    }
}
