//! A raster as fixed-size tiles at every level.
//!
//! Level n has a sample on every 2^n-th sample of the file, and one on the last, so any width and height is valid.
//! Tiles may arrive in any order, or never. Reading a missing tile falls back to its nearest resident ancestor.

use super::change::Change;
use super::key::{NODE_CELLS, TILE_CELLS, TILE_NODE_LEVELS, TileKey};
use crate::color::{Rgba, mix_texels};
use bytemuck::Pod;
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::{Ref, RefCell};

pub trait Texel: Pod {
    const ABSENT: Self;
    fn mix(self, other: Self, fraction: f32) -> Self;

    /// For resampling, which may extrapolate, and must not make holes grow.
    fn mix_present(self, other: Self, fraction: f32) -> Self {
        self.mix(other, fraction.clamp(0.0, 1.0))
    }
}

impl Texel for f32 {
    const ABSENT: Self = f32::NAN;

    fn mix(self, other: Self, fraction: f32) -> Self {
        // A neighbouring hole must not spread to a point that lies on this sample.
        if fraction == 0.0 { self } else { self + (other - self) * fraction }
    }

    fn mix_present(self, other: Self, fraction: f32) -> Self {
        let (mixed, nearer) = (self.mix(other, fraction), if fraction < 0.5 { self } else { other });
        if mixed.is_nan() { nearer } else { mixed }
    }
}

impl Texel for Rgba {
    const ABSENT: Self = [0; 4];

    fn mix(self, other: Self, fraction: f32) -> Self {
        mix_texels(self, other, (fraction * 256.0) as u32)
    }
}

/// Up to 256 x 256 samples; fewer at the raster's east and south edges.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct Tile<T> {
    pub key: TileKey,
    pub width: i32,
    #[serde(with = "crate::pod_bytes")]
    pub values: Vec<T>,
}

#[derive(Clone)]
pub struct Pyramid<T> {
    /// Samples at level 0.
    pub size: IVec2,
    /// A stream adds and removes tiles while the pyramid is shared.
    tiles: RefCell<FxHashMap<TileKey, Tile<T>>>,
    pub(super) changes: RefCell<Vec<Change>>,
}

pub(super) fn level_size(size: IVec2, level: i32) -> IVec2 {
    ((size - 1 + ((1 << level) - 1)) >> level) + 1
}

/// The level at which one node covers everything. It is at least the level whose node is a level-0 tile.
pub(super) fn top_level(size: IVec2) -> i32 {
    (TILE_NODE_LEVELS..).find(|&level| level_size(size, level).max_element() <= NODE_CELLS + 1).unwrap_or(0)
}

/// Cuts one level into tiles. `read` fills a span of one row.
pub(super) fn cut_level<T: Texel>(
    level: i32,
    size: IVec2,
    read: impl Fn(IVec2, &mut [T]),
) -> impl Iterator<Item = Tile<T>> {
    let count = (size + (TILE_CELLS - 1)) / TILE_CELLS;
    (0..count.x * count.y).map(move |number| {
        let index = IVec2::new(number % count.x, number / count.x);
        let first = index * TILE_CELLS;
        let extent = (size - first).min(IVec2::splat(TILE_CELLS));
        let mut values = vec![T::ABSENT; extent.element_product() as usize];
        for (row, span) in (0..).zip(values.chunks_exact_mut(extent.x as usize)) {
            read(first + IVec2::new(0, row), span);
        }
        Tile { key: TileKey::new(level, index), width: extent.x, values }
    })
}

impl<T: Texel> Pyramid<T> {
    pub fn new(size: IVec2) -> Self {
        Self { size, tiles: RefCell::default(), changes: RefCell::default() }
    }

    pub fn insert(&self, tile: Tile<T>) {
        self.tiles.borrow_mut().insert(tile.key, tile);
    }

    pub fn remove(&self, key: TileKey) {
        self.tiles.borrow_mut().remove(&key);
    }

    pub fn contains(&self, key: TileKey) -> bool {
        self.tiles.borrow().contains_key(&key)
    }

    /// The level of this tile, or of its nearest resident ancestor.
    pub fn resident_level(&self, tile: TileKey) -> Option<i32> {
        (tile.level..32).find(|&level| self.contains(tile.ancestor(level)))
    }

    pub fn level_size(&self, level: i32) -> IVec2 {
        level_size(self.size, level)
    }

    pub fn top_level(&self) -> i32 {
        top_level(self.size)
    }

    /// The rest of a tile's row, from `at`.
    fn rest_of_row(&self, level: i32, at: IVec2) -> Option<Ref<'_, [T]>> {
        let span = Ref::filter_map(self.tiles.borrow(), |tiles| {
            let tile = tiles.get(&TileKey::new(level, at / TILE_CELLS))?;
            let row = (at.y % TILE_CELLS * tile.width) as usize;
            tile.values.get(row + (at.x % TILE_CELLS) as usize..row + tile.width as usize)
        });
        span.ok()
    }

    /// Interpolates a span of one missing tile from its nearest resident ancestor.
    fn read_fallback(&self, level: i32, at: IVec2, out: &mut [T]) {
        let Some(coarser) = self.resident_level(TileKey::new(level, at / TILE_CELLS)).filter(|&found| found > level)
        else {
            return out.fill(T::ABSENT);
        };
        let steps = coarser - level;
        let first = at >> steps;
        let fraction = |at: i32| (at & ((1 << steps) - 1)) as f32 / (1 << steps) as f32;
        let column = |x: i32| ((x >> steps) - first.x) as usize;
        let [mut upper, mut lower] = [[T::ABSENT; TILE_CELLS as usize / 2 + 1]; 2];
        let count = column(at.x + out.len() as i32 - 1) + 2;
        self.read_row(coarser, first, &mut upper[..count]);
        if fraction(at.y) > 0.0 {
            self.read_row(coarser, first + IVec2::Y, &mut lower[..count]);
            upper.iter_mut().zip(&lower[..count]).for_each(|(upper, &lower)| *upper = upper.mix(lower, fraction(at.y)));
        }
        (at.x..).zip(out).for_each(|(x, out)| *out = upper[column(x)].mix(upper[column(x) + 1], fraction(x)));
    }

    /// One sample, which must be inside the level.
    pub fn get(&self, level: i32, at: IVec2) -> T {
        let mut sample = [T::ABSENT];
        match self.rest_of_row(level, at) {
            Some(span) => return span[0],
            None => self.read_fallback(level, at, &mut sample),
        }
        sample[0]
    }

    /// `at` is in the level's own samples, and is clamped to them.
    pub fn bilinear(&self, level: i32, at: DVec2) -> T {
        let last = self.level_size(level) - 1;
        let at = at.clamp(DVec2::ZERO, last.as_dvec2());
        let low = at.as_ivec2();
        let high = (low + 1).min(last);
        let fraction = (at - low.as_dvec2()).as_vec2();
        let [north, south] = [low.y, high.y].map(|y| match self.rest_of_row(level, IVec2::new(low.x, y)).as_deref() {
            Some([west, east, ..]) => west.mix(*east, fraction.x),
            _ => self.get(level, IVec2::new(low.x, y)).mix(self.get(level, IVec2::new(high.x, y)), fraction.x),
        });
        north.mix(south, fraction.y)
    }

    /// All of level 0, row by row.
    pub fn finest(&self) -> Vec<T> {
        let mut samples = vec![T::ABSENT; self.size.x as usize * self.size.y as usize];
        let rows = samples.chunks_exact_mut(self.size.x as usize);
        (0..).zip(rows).for_each(|(y, row)| self.read_row(0, IVec2::new(0, y), row));
        samples
    }

    /// The span must be inside the level.
    pub(super) fn write_row(&self, level: i32, mut at: IVec2, mut values: &[T]) {
        while !values.is_empty() {
            let within = at % TILE_CELLS;
            let (span, rest) = values.split_at(values.len().min((TILE_CELLS - within.x) as usize));
            if let Some(tile) = self.tiles.borrow_mut().get_mut(&TileKey::new(level, at / TILE_CELLS)) {
                tile.values[(within.y * tile.width + within.x) as usize..][..span.len()].copy_from_slice(span);
            }
            at.x += span.len() as i32;
            values = rest;
        }
    }

    /// Copies a span of one row. Elements of `out` that lie outside the raster are not changed.
    pub fn read_row(&self, level: i32, first: IVec2, out: &mut [T]) {
        let size = self.level_size(level);
        if !(0..size.y).contains(&first.y) {
            return;
        }
        let end = (first.x + out.len() as i32).min(size.x);
        let mut at = IVec2::new(first.x.max(0), first.y);
        while at.x < end {
            let target = &mut out[(at.x - first.x) as usize..(end - first.x) as usize];
            let count = target.len().min((TILE_CELLS - at.x % TILE_CELLS) as usize);
            match self.rest_of_row(level, at) {
                Some(span) => target[..count].copy_from_slice(&span[..count]),
                None => self.read_fallback(level, at, &mut target[..count]),
            }
            at.x += count as i32;
        }
    }
}
