//! An equirectangular image of the surroundings, with ever rougher copies for reflections.

use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// From this width down, levels are convolved with a lobe. Wider ones are box-filtered, which is as good there.
const COARSE_WIDTH: usize = 32;
/// Each of those levels' width, and the sharpness of its lobe.
const LOBE_SHARPNESS: [(usize, f32); 3] = [(32, 30.0), (16, 8.0), (8, 2.5)];

/// Degrees clockwise from north and above the horizon.
pub fn direction(azimuth: f32, elevation: f32) -> Vec3 {
    let ((east, north), (up, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    Vec3::new(east * level, up, -north * level)
}

pub fn azimuth_elevation(direction: Vec3) -> [f32; 2] {
    [direction.x.atan2(-direction.z).to_degrees(), direction.normalize().y.asin().to_degrees()]
}

/// Each texel's direction and solid angle, row by row. The centre column is north.
pub(super) fn texel_directions(size: IVec2, rotation: f32) -> impl Iterator<Item = (Vec3, f32)> {
    let azimuth = move |x: i32| ((x as f32 + 0.5) / size.x as f32 - 0.5) * 360.0 + rotation;
    let headings: std::rc::Rc<[Vec3]> = (0..size.x).map(|x| direction(azimuth(x), 0.0)).collect();
    (0..size.y).flat_map(move |y| {
        let [top, middle, bottom] = [0.0, 0.5, 1.0].map(|offset| (y as f32 + offset) / size.y as f32 * PI);
        let solid_angle = (top.cos() - bottom.cos()) * 2.0 * PI / size.x as f32;
        let (headings, (level, up)) = (headings.clone(), middle.sin_cos());
        (0..size.x as usize).map(move |x| (headings[x] * level + Vec3::Y * up, solid_angle))
    })
}

#[derive(Serialize, Deserialize)]
pub struct EnvironmentLevel {
    /// Twice the height.
    pub width: u32,
    /// RGB9E5: it filters everywhere, at half the size of half floats.
    #[serde(with = "crate::pod_bytes")]
    pub texels: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct EnvironmentMap {
    /// Widest first, down to 8 x 4.
    pub levels: Vec<EnvironmentLevel>,
    #[serde(with = "crate::pod_bytes")]
    coarse: Vec<Vec3>,
}

/// As in EXT_texture_shared_exponent.
pub fn pack_rgb9e5(color: Vec3) -> u32 {
    let color = color.clamp(Vec3::ZERO, Vec3::splat(65408.0));
    // The factor moves a mantissa that would round up to 512 into the next exponent.
    let exponent = (((color.max_element() * 1.001).to_bits() >> 23) as i32 - 127 + 16).clamp(0, 31);
    let mantissas = (color * f32::from_bits(((127 + 24 - exponent) as u32) << 23) + 0.5).as_uvec3();
    mantissas.x | mantissas.y << 9 | mantissas.z << 18 | (exponent as u32) << 27
}

fn grid(width: usize) -> IVec2 {
    IVec2::new(width as i32, width as i32 / 2)
}

/// Blurs an image of `COARSE_WIDTH` with a spherical Gaussian lobe, into packed texels of `width`.
fn convolve(radiance: &[Vec3], width: usize, sharpness: f32) -> Vec<u32> {
    let sources: Vec<_> = texel_directions(grid(COARSE_WIDTH), 0.0).collect();
    let mut texels = Vec::with_capacity(width * width / 2);
    // The texels of one row have the same weights, turned about the vertical. So only the first one's are worked out.
    for (centre, _) in texel_directions(grid(width), 0.0).step_by(width) {
        let mut taps = Vec::new();
        let mut total = 0.0;
        for (source, &(direction, solid_angle)) in sources.iter().enumerate() {
            // (1 + x / 8)^8 approximates the Gaussian's e^x, and is zero over much of the sphere.
            let weight = (1.0 + sharpness / 8.0 * (centre.dot(direction) - 1.0)).max(0.0).powi(8) * solid_angle;
            if weight > 0.0 {
                taps.push((source, weight));
                total += weight;
            }
        }
        for turn in (0..COARSE_WIDTH).step_by(COARSE_WIDTH / width) {
            let turned = |source: usize| source - source % COARSE_WIDTH + (source + turn) % COARSE_WIDTH;
            let sum: Vec3 = taps.iter().map(|&(source, weight)| radiance[turned(source)] * weight).sum();
            texels.push(pack_rgb9e5(sum / total));
        }
    }
    texels
}

impl EnvironmentMap {
    /// `width` is a power of two, at least 32.
    pub(super) fn new(mut width: usize, mut radiance: Vec<Vec3>) -> Self {
        let mut levels = Vec::new();
        while width > COARSE_WIDTH {
            levels.push(EnvironmentLevel {
                width: width as u32,
                texels: radiance.iter().copied().map(pack_rgb9e5).collect(),
            });
            radiance = (radiance.chunks_exact(2 * width))
                .flat_map(|rows| {
                    (0..width)
                        .step_by(2)
                        .map(move |x| (rows[x] + rows[x + 1] + rows[width + x] + rows[width + x + 1]) / 4.0)
                })
                .collect();
            width /= 2;
        }
        for (width, sharpness) in LOBE_SHARPNESS {
            levels.push(EnvironmentLevel { width: width as u32, texels: convolve(&radiance, width, sharpness) });
        }
        Self { levels, coarse: radiance }
    }

    /// The radiance of a white surface with normal n, as coefficients of x, y, z, xx, yy, zz, xy, yz and zx.
    /// These span the first three bands of spherical harmonics (Ramamoorthi and Hanrahan 2001).
    /// `ground` replaces the lower half of the environment map.
    pub fn irradiance(&self, rotation: f32, ground: Option<Vec3>) -> [Vec3; 9] {
        let mut terms = [Vec3::ZERO; 9];
        for ((Vec3 { x, y, z }, solid_angle), &radiance) in
            texel_directions(grid(COARSE_WIDTH), rotation).zip(&self.coarse)
        {
            let light = ground.filter(|_| y < 0.0).unwrap_or(radiance) * solid_angle / (4.0 * PI);
            // The clamped cosine in three bands is 3/8 + 2t + 15/8 t², and xx + yy + zz is 1.
            let square = |along: f32| 0.375 + 1.875 * along * along;
            let basis =
                [2.0 * x, 2.0 * y, 2.0 * z, square(x), square(y), square(z), 3.75 * x * y, 3.75 * y * z, 3.75 * z * x];
            terms.iter_mut().zip(basis).for_each(|(term, weight)| *term += light * weight);
        }
        terms
    }
}
