//! A layer's tiling textures, packed for the two texture arrays.

use crate::color::{Rgba, mix_texels};
use crate::scene::Packing;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Serialize, Deserialize)]
pub struct Material {
    /// A power of two.
    pub size: u32,
    /// sRGB albedo and height: every mip level, largest first. Empty if there is neither.
    #[serde(with = "crate::pod_bytes")]
    pub color: Vec<Rgba>,
    /// Normal and roughness, stored in the same way.
    #[serde(with = "crate::pod_bytes")]
    pub normal: Vec<Rgba>,
    pub has_height: bool,
    /// The width of its images over their height.
    pub aspect: f64,
    /// If its roughness map was recognised as packed: how it was read, and how scene version 1 read it.
    pub roughness_packings: Option<[Packing; 2]>,
}

impl Material {
    /// The mip level of `color` or `normal` that is `size` texels wide. It is upsampled if the material is smaller.
    pub fn level<'a>(&self, chain: &'a [Rgba], size: u32) -> Cow<'a, [Rgba]> {
        let own_size = self.size as usize;
        let size = size as usize;
        if size <= own_size {
            return Cow::Borrowed(&chain[(own_size * own_size - size * size) * 4 / 3..][..size * size]);
        }
        let taps = |at: usize| {
            let position = (2 * at + 1) * own_size * 128 / size + own_size * 256 - 128;
            (position / 256 % own_size, (position / 256 + 1) % own_size, position as u32 % 256)
        };
        let columns: Vec<_> = (0..size).map(taps).collect();
        let mut texels = Vec::with_capacity(size * size);
        for &(upper, lower, weight) in &columns {
            let row: Vec<_> = (0..own_size)
                .map(|x| mix_texels(chain[upper * own_size + x], chain[lower * own_size + x], weight))
                .collect();
            texels.extend(columns.iter().map(|&(left, right, weight)| mix_texels(row[left], row[right], weight)));
        }
        Cow::Owned(texels)
    }
}
