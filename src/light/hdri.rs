//! Turns a photographed environment into an environment map and a sun, so that the sun can cast shadows and is counted once.

use super::environment_map::{EnvironmentMap, azimuth_elevation, texel_directions};
use crate::color::luminance;
use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

const MAX_WIDTH: u32 = 4096;
/// The sun is what exceeds the rest of the image's mean by this much, near the brightest texel.
const SUN_THRESHOLD: f32 = 24.0;
const SUN_REACH_DEGREES: f32 = 8.0;
/// A highlight with less than this share of all the light is left in the image.
const MIN_SUN_SHARE: f32 = 0.04;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sunlight {
    pub azimuth: f32,
    pub elevation: f32,
    pub irradiance: [f32; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Hdri {
    pub environment_map: EnvironmentMap,
    pub sun: Option<Sunlight>,
}

impl Hdri {
    pub fn new(size: IVec2, mut radiance: Vec<Vec3>) -> Self {
        // Lossy codecs ring around the sun, far into the negative; overflowed half floats are infinite.
        for texel in &mut radiance {
            *texel = texel.map(|value| if value.is_infinite() { 65504.0_f32.copysign(value) } else { value }.max(0.0));
        }
        // Exposure is automatic, so the file's unit is free: choose one that the packed texels can hold.
        let mean = mean_luminance(size, &radiance, f32::MAX).max(1e-30);
        radiance.iter_mut().for_each(|texel| *texel /= mean);
        let sun = lift_sun(size, &mut radiance);
        let width = (size.x as u32 * 3 / 4).next_power_of_two().clamp(64, MAX_WIDTH) as usize;
        Self { environment_map: EnvironmentMap::new(width, resample(size, &radiance, width)), sun }
    }
}

fn mean_luminance(size: IVec2, radiance: &[Vec3], ceiling: f32) -> f32 {
    let texels = texel_directions(size, 0.0).zip(radiance);
    let sum: f64 =
        texels.map(|((_, solid_angle), &texel)| f64::from(luminance(texel).min(ceiling) * solid_angle)).sum();
    sum as f32 / (4.0 * PI)
}

/// `radiance` has a mean luminance of 1.
fn lift_sun(size: IVec2, radiance: &mut [Vec3]) -> Option<Sunlight> {
    let threshold = SUN_THRESHOLD * mean_luminance(size, radiance, 8.0);
    let ((peak, _), _) = (texel_directions(size, 0.0).zip(&*radiance))
        .filter(|((direction, _), _)| direction.y > -0.02)
        .max_by(|(_, a), (_, b)| luminance(**a).total_cmp(&luminance(**b)))?;
    let min_cosine = SUN_REACH_DEGREES.to_radians().cos();
    let excess = |direction: Vec3, texel: Vec3| {
        let is_sun = direction.dot(peak) > min_cosine && luminance(texel) > threshold;
        if is_sun { texel * (1.0 - threshold / luminance(texel)) } else { Vec3::ZERO }
    };
    let (mut irradiance, mut centre) = (Vec3::ZERO, Vec3::ZERO);
    for ((direction, solid_angle), &texel) in texel_directions(size, 0.0).zip(&*radiance) {
        let light = excess(direction, texel) * solid_angle;
        (irradiance, centre) = (irradiance + light, centre + direction * luminance(light));
    }
    if luminance(irradiance) < MIN_SUN_SHARE * 4.0 * PI {
        return None;
    }
    texel_directions(size, 0.0).zip(radiance).for_each(|((direction, _), texel)| *texel -= excess(direction, *texel));
    let [azimuth, elevation] = azimuth_elevation(centre);
    Some(Sunlight { azimuth, elevation, irradiance: irradiance.to_array() })
}

/// Averages the texels under each new one.
fn resample(size: IVec2, radiance: &[Vec3], width: usize) -> Vec<Vec3> {
    let span = |at: usize, to: usize, from: i32| {
        let start = at * from as usize / to;
        start..((at + 1) * from as usize / to).max(start + 1)
    };
    let average = |texel: usize| {
        let (columns, rows) = (span(texel % width, width, size.x), span(texel / width, width / 2, size.y));
        let count = columns.len() * rows.len();
        rows.flat_map(|y| &radiance[y * size.x as usize..][columns.clone()]).sum::<Vec3>() / count as f32
    };
    (0..width * width / 2).map(average).collect()
}
