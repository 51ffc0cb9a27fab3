//! A layer's tiling textures, packed for the two texture arrays.

use crate::color::{Rgba, mix_texels};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Serialize, Deserialize)]
pub struct Material {
    /// A power of two.
    pub size: u32,
    /// sRGB albedo and height: every mip level, largest first. Empty if there is neither.
    #[serde(with = "crate::pod_bytes")]
    pub color: Vec<Rgba>,
    /// Normal and roughness, likewise.
    #[serde(with = "crate::pod_bytes")]
    pub normal: Vec<Rgba>,
    pub has_height: bool,
    pub has_roughness: bool,
}

impl Material {
    /// One level of `color` or `normal`, enlarged if the array that it joins is larger.
    pub fn level<'a>(&self, chain: &'a [Rgba], size: u32) -> Cow<'a, [Rgba]> {
        let (own, size) = (self.size as usize, size as usize);
        if size <= own {
            return Cow::Borrowed(&chain[(own * own - size * size) * 4 / 3..][..size * size]);
        }
        let taps = |at: usize| {
            let position = (2 * at + 1) * own * 128 / size + own * 256 - 128;
            (position / 256 % own, (position / 256 + 1) % own, position as u32 % 256)
        };
        let columns: Vec<_> = (0..size).map(taps).collect();
        let mut texels = Vec::with_capacity(size * size);
        for &(upper, lower, weight) in &columns {
            let row: Vec<_> =
                (0..own).map(|x| mix_texels(chain[upper * own + x], chain[lower * own + x], weight)).collect();
            texels.extend(columns.iter().map(|&(left, right, weight)| mix_texels(row[left], row[right], weight)));
        }
        Cow::Owned(texels)
    }
}
