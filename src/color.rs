//! sRGB (IEC 61966-2-1) and 8-bit texels.

use glam::Vec3;
use std::sync::LazyLock;

pub type Rgba = [u8; 4];

/// How a texture's red, green and blue are encoded, which decides how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorSpace {
    /// Colours. They are averaged in linear light.
    Srgb,
    /// Data such as weights and normals. The stored values are averaged.
    Linear,
}

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let encoded = byte as f32 / 255.0;
        if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
    })
});

/// Indexed by the square root of the linear value, which spaces the entries about as sRGB does.
static SRGB_FROM_ROOT: LazyLock<[u8; 2048]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let linear = (index as f32 / 2047.0).powi(2);
        unorm(if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
    })
});

pub fn linear_from_srgb([red, green, blue]: [u8; 3]) -> Vec3 {
    let table = &*LINEAR_FROM_SRGB;
    Vec3::new(table[red as usize], table[green as usize], table[blue as usize])
}

pub fn srgb_from_linear(linear: Vec3) -> [u8; 3] {
    let table = &*SRGB_FROM_ROOT;
    linear.to_array().map(|value| table[((value.sqrt() * 2047.0 + 0.5) as usize).min(2047)])
}

/// 0..1 as a byte, clamped.
#[inline]
pub fn unorm(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// -1..1 as a byte, with zero exactly at 128.
#[inline]
pub fn snorm(value: f32) -> u8 {
    (value * 127.0 + 128.5) as u8
}

/// Relative luminance, with the weights of Rec. 709.
pub fn luminance(linear: Vec3) -> f32 {
    linear.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Blends two texels by `weight` / 256, with two channels in each multiplication.
#[inline]
pub fn mix_texels(from: Rgba, to: Rgba, weight: u32) -> Rgba {
    const LANES: u32 = 0x00ff_00ff;
    let mix =
        |from: u32, to: u32| (((from & LANES) * (256 - weight) + (to & LANES) * weight + 0x0080_0080) >> 8) & LANES;
    let (from, to) = (u32::from_le_bytes(from), u32::from_le_bytes(to));
    (mix(from, to) | mix(from >> 8, to >> 8) << 8).to_le_bytes()
}
