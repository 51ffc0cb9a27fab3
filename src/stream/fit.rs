//! Resamples a source's chunks onto one tile of a pyramid.

use super::layout::Level;
use crate::terrain::{Key, TILE_CELLS, Texel, spacing};
use bytemuck::cast;
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

/// In pixels. A sample that lies on a pixel must not ask for the chunk beside it.
const SNAP: f64 = 1e-4;

/// One decoded block of a COG, or one map tile.
#[derive(Serialize, Deserialize)]
pub struct Chunk {
    pub size: [i32; 2],
    /// Heights, or RGBA.
    #[serde(with = "crate::pod_bytes")]
    pub texels: Vec<u32>,
}

/// A tile's samples, as positions among one level's pixels.
pub struct Fit<'a> {
    pub level: &'a Level,
    pub extent: IVec2,
    first: DVec2,
    step: DVec2,
    /// The pyramid's last sample, which may be less than a step from the one before.
    last: DVec2,
}

/// The two pixels on either side of a sample along one axis, each as a chunk and a place in it.
struct Taps {
    pixels: [(usize, usize); 2],
    fraction: f32,
    is_covered: bool,
}

impl<'a> Fit<'a> {
    /// The pyramid has `size` samples, and 2^`shift` of them to each of the terrain's.
    pub fn new(level: &'a Level, tile: Key, size: IVec2, level_size: IVec2, shift: i32) -> Self {
        let per_sample = spacing(-shift);
        Self {
            level,
            extent: (level_size - tile.index() * TILE_CELLS).min(IVec2::splat(TILE_CELLS)),
            first: tile.corner(TILE_CELLS) * per_sample,
            step: DVec2::splat(spacing(tile.level) * per_sample),
            last: (size - 1).as_dvec2() * per_sample,
        }
    }

    fn unclamped(&self, sample: IVec2) -> DVec2 {
        (self.first + sample.as_dvec2() * self.step).min(self.last) * self.level.scale + self.level.offset
    }

    fn pixel(&self, sample: IVec2) -> DVec2 {
        let at = self.unclamped(sample).clamp(DVec2::ZERO, (self.level.size - 1).as_dvec2());
        DVec2::select((at - at.round()).abs().cmplt(DVec2::splat(SNAP)), at.round(), at)
    }

    /// The first chunk that the tile reads, and how many.
    fn chunk_range(&self) -> (IVec2, IVec2) {
        let [a, b] = [IVec2::ZERO, self.extent - 1].map(|sample| self.pixel(sample));
        let first = a.min(b).as_ivec2() / self.level.chunk;
        (first, a.max(b).ceil().as_ivec2() / self.level.chunk + 1 - first)
    }

    /// Row by row, by the source's own numbers.
    pub fn chunks(&self) -> impl Iterator<Item = Key> + use<> {
        let ((first, count), number) = (self.chunk_range(), self.level.number);
        let first = first + self.level.first_chunk;
        (0..count.y).flat_map(move |y| (0..count.x).map(move |x| Key::new(number, first + IVec2::new(x, y))))
    }

    fn taps(&self, axis: usize) -> Vec<Taps> {
        let (chunk, first_chunk) = (self.level.chunk[axis] as usize, self.chunk_range().0[axis] as usize);
        let taps = |sample: i32| {
            let (at, wanted) = (self.pixel(IVec2::splat(sample))[axis], self.unclamped(IVec2::splat(sample))[axis]);
            Taps {
                pixels: [at as usize, at.ceil() as usize].map(|pixel| (pixel / chunk - first_chunk, pixel % chunk)),
                fraction: at.fract() as f32,
                is_covered: (wanted - at).abs() <= 1.0,
            }
        };
        (0..self.extent[axis]).map(taps).collect()
    }

    /// `chunks` are in the order of `chunks()`. Samples that none of them covers are left as they are.
    pub fn resample<T: Texel>(&self, chunks: &[Option<&Chunk>], mix: impl Fn(T, T, f32) -> T, values: &mut [T]) {
        let (columns, across) = (self.taps(0), self.chunk_range().1.x as usize);
        for (row, values) in self.taps(1).iter().zip(values.chunks_exact_mut(columns.len())) {
            let [upper, lower] = row.pixels.map(|(down, y)| {
                let line = |chunk: &'_ Chunk| {
                    // Some tile sets add a border to each tile.
                    let border = (chunk.size[0] - self.level.chunk.x) as usize / 2;
                    (y + border) * chunk.size[0] as usize + border
                };
                let chunks = chunks[down * across..][..across].iter();
                chunks.map(|chunk| chunk.map(|chunk| &chunk.texels[line(chunk)..])).collect::<Vec<_>>()
            });
            let along = |lines: &[Option<&[u32]>], column: &Taps| {
                let [west, east] = column.pixels.map(|(chunk, x)| lines[chunk].map(|line| cast::<u32, T>(line[x])));
                Some(mix(west?, east?, column.fraction))
            };
            for (column, value) in columns.iter().zip(values).filter(|(column, _)| column.is_covered && row.is_covered)
            {
                if let (Some(north), Some(south)) = (along(&upper, column), along(&lower, column)) {
                    *value = mix(north, south, row.fraction);
                }
            }
        }
    }
}
