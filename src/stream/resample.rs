//! Resamples a source's chunks onto one tile of a pyramid.

use super::layout::{Layout, SourceLevel};
use crate::terrain::{TILE_CELLS, Texel, TileKey, WarpMesh, bilinear, spacing};
use bytemuck::cast;
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

/// In pixels. A sample that lies on a pixel must not request the chunk beside it.
const SNAP: f64 = 1e-4;

/// One decoded block of a COG, or one map tile.
#[derive(Serialize, Deserialize)]
pub struct Chunk {
    pub size: [i32; 2],
    /// Heights, values or RGBA.
    #[serde(with = "crate::pod_bytes")]
    pub texels: Vec<u32>,
}

impl Chunk {
    /// Some tile sets add a border to each tile, around the `side` pixels that it stands for.
    fn index(&self, at: IVec2, side: IVec2) -> usize {
        let at = at + (self.size[0] - side.x) / 2;
        (at.y * self.size[0] + at.x) as usize
    }

    pub(super) fn get(&self, at: IVec2, side: IVec2) -> u32 {
        self.texels[self.index(at, side)]
    }
}

/// Maps a tile's samples to positions among the pixels of one source level.
pub struct Resampler<'a> {
    layout: &'a Layout,
    level: &'a SourceLevel,
    pub extent: IVec2,
    first: DVec2,
    step: DVec2,
    /// The pyramid's last sample, which may be less than a step from the one before.
    last: DVec2,
}

/// The two pixels on either side of a sample along one axis, each as a chunk and an offset in it.
struct Taps {
    pixels: [(usize, usize); 2],
    /// Outside 0..1 where it is extrapolated.
    fraction: f32,
    is_covered: bool,
}

impl<'a> Resampler<'a> {
    /// The pyramid has `size` samples, and is `level_offset` levels finer than the terrain.
    pub fn new(
        (layout, level): (&'a Layout, &'a SourceLevel),
        tile: TileKey,
        size: IVec2,
        level_size: IVec2,
        level_offset: i32,
    ) -> Self {
        let per_sample = spacing(-level_offset);
        Self {
            layout,
            level,
            extent: (level_size - tile.index() * TILE_CELLS).min(IVec2::splat(TILE_CELLS)),
            first: tile.corner(TILE_CELLS) * per_sample,
            step: DVec2::splat(spacing(tile.level) * per_sample),
            last: (size - 1).as_dvec2() * per_sample,
        }
    }

    /// `None` if the source's rows and columns run along the terrain's, which is quicker to resample.
    fn mesh(&self) -> Option<WarpMesh> {
        self.layout.warp.as_ref()?;
        let last = ((self.last - self.first) / self.step).clamp(DVec2::ZERO, (self.extent - 1).as_dvec2());
        let place = |sample: DVec2| self.layout.pixel(self.level, (self.first + sample * self.step).min(self.last));
        Some(WarpMesh::new([DVec2::ZERO, last], &place))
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
        if let Some(mesh) = self.mesh() {
            let [first, last] = mesh.pixel_range(self.level.size, 1.0).map(|pixel| pixel / self.level.chunk);
            return (first, last + 1 - first);
        }
        let [a, b] = [IVec2::ZERO, self.extent - 1].map(|sample| self.pixel(sample));
        // An overview's tiles start up to half a pixel before its chunks. Fetching the neighbours for that one line
        // would cost 50% more bytes, so it is extrapolated.
        let [low, high] =
            if self.level.is_overview { [a.min(b).round(), a.max(b).round()] } else { [a.min(b), a.max(b).ceil()] };
        let first = low.as_ivec2() / self.level.chunk;
        (first, high.as_ivec2() / self.level.chunk + 1 - first)
    }

    /// The chunks that the tile reads, row by row, numbered as in the source.
    pub fn chunks(&self) -> impl Iterator<Item = TileKey> + use<> {
        let (first, count) = self.chunk_range();
        let number = self.level.number;
        let first = first + self.level.first_chunk;
        (0..count.y).flat_map(move |y| (0..count.x).map(move |x| TileKey::new(number, first + IVec2::new(x, y))))
    }

    fn taps(&self, axis: usize) -> Vec<Taps> {
        let (first, count) = self.chunk_range();
        let chunk = self.level.chunk[axis];
        let (start, end) = (first[axis] * chunk, ((first + count)[axis] * chunk).min(self.level.size[axis]) - 1);
        let taps = |sample: i32| {
            let (at, unclamped) = (self.pixel(IVec2::splat(sample))[axis], self.unclamped(IVec2::splat(sample))[axis]);
            let pixels = match [at as i32, at.ceil() as i32] {
                [low, _] if low < start => [start, (start + 1).min(end)],
                [_, high] if high > end => [(end - 1).max(start), end],
                within => within,
            };
            Taps {
                pixels: pixels.map(|pixel| ((pixel / chunk - first[axis]) as usize, (pixel % chunk) as usize)),
                fraction: (at - f64::from(pixels[0])) as f32,
                is_covered: (unclamped - at).abs() <= 1.0,
            }
        };
        (0..self.extent[axis]).map(taps).collect()
    }

    /// `chunks` are in the order of `chunks()`. Samples that none of them covers are left as they are.
    pub fn resample<T: Texel>(&self, chunks: &[Option<&Chunk>], values: &mut [T]) {
        let (first, count) = self.chunk_range();
        if let Some(mesh) = self.mesh() {
            let (side, range) = (self.level.chunk, mesh.pixel_range(self.level.size, 1.0));
            let pixel = |at: IVec2| {
                let index = at / side - first;
                Some(cast(chunks[(index.y * count.x + index.x) as usize]?.get(at % side, side)))
            };
            return mesh.fill(self.level.size, self.extent.x as usize, values, &|at| bilinear(at, range, pixel));
        }
        let (columns, across) = (self.taps(0), count.x as usize);
        for (row, values) in self.taps(1).iter().zip(values.chunks_exact_mut(columns.len())) {
            let [upper, lower] = row.pixels.map(|(down, y)| {
                let line = |chunk: &'_ Chunk| chunk.index(IVec2::new(0, y as i32), self.level.chunk);
                let chunks = chunks[down * across..][..across].iter();
                chunks.map(|chunk| chunk.map(|chunk| &chunk.texels[line(chunk)..])).collect::<Vec<_>>()
            });
            let along = |lines: &[Option<&[u32]>], column: &Taps| {
                let [west, east] = column.pixels.map(|(chunk, x)| lines[chunk].map(|line| cast::<u32, T>(line[x])));
                Some(west?.mix_present(east?, column.fraction))
            };
            for (column, value) in columns.iter().zip(values).filter(|(column, _)| column.is_covered && row.is_covered)
            {
                if let (Some(north), Some(south)) = (along(&upper, column), along(&lower, column)) {
                    *value = north.mix_present(south, row.fraction);
                }
            }
        }
    }
}
