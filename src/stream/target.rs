//! The pyramid that a stream fills.

use super::resample::{Chunk, Resampler};
use crate::color::Rgba;
use crate::splat::AlphaEvidence;
use crate::terrain::{HeightField, Map, Pyramid, TILE_CELLS, Texel, Tile, TileKey};
use glam::IVec2;
use std::cell::Cell;
use std::rc::Rc;

pub enum Target {
    Heights(Rc<HeightField>),
    Values(Rc<Pyramid<f32>>),
    Map {
        map: Rc<Map>,
        /// The texel for ground where the source has no data.
        blank: Rgba,
        /// For a splat map: what its chunks so far say of its alpha.
        splat_alpha: Option<Cell<AlphaEvidence>>,
    },
}

/// `restore` makes a texel of the pyramid like one of a chunk.
fn build_tile<T: Texel>(
    pyramid: &Pyramid<T>,
    key: TileKey,
    resampler: &Resampler,
    chunks: &[Option<&Chunk>],
    blank: T,
    restore: impl Fn(&mut T),
) -> Tile<T> {
    let mut values = vec![blank; resampler.extent.element_product() as usize];
    if chunks.iter().any(Option::is_none) && pyramid.resident_level(key).is_some() {
        for (y, row) in (0..).zip(values.chunks_exact_mut(resampler.extent.x as usize)) {
            pyramid.read_row(key.level, key.index() * TILE_CELLS + IVec2::new(0, y), row);
        }
        values.iter_mut().for_each(restore);
    }
    resampler.resample(chunks, &mut values);
    Tile { key, width: resampler.extent.x, values }
}

impl Target {
    /// The samples at a level.
    pub fn size(&self, level: i32) -> IVec2 {
        match self {
            Self::Heights(field) => field.samples.level_size(level),
            Self::Values(values) => values.level_size(level),
            Self::Map { map, .. } => map.level_size(level),
        }
    }

    pub fn top_level(&self) -> i32 {
        match self {
            Self::Heights(field) => field.samples.top_level(),
            Self::Values(values) => values.top_level(),
            Self::Map { map, .. } => map.top_level(),
        }
    }

    /// Records whether a splat map's chunk uses its alpha.
    pub fn detect_alpha(&self, chunk: &Chunk) {
        if let Self::Map { splat_alpha: Some(evidence), .. } = self {
            evidence.set(evidence.get().including(bytemuck::cast_slice(&chunk.texels)));
        }
    }

    /// Where a chunk is `None`, the tile gets the samples of its nearest resident ancestor.
    pub fn insert(&self, key: TileKey, resampler: &Resampler, chunks: &[Option<&Chunk>]) {
        match self {
            Self::Heights(field) => {
                field.insert_streamed(build_tile(&field.samples, key, resampler, chunks, f32::NAN, |_| {}))
            }
            Self::Values(values) => values.insert(build_tile(values, key, resampler, chunks, f32::NAN, |_| {})),
            Self::Map { map, blank, splat_alpha } => {
                let has_opacity = splat_alpha.as_ref().is_some_and(|evidence| !evidence.get().is_weight());
                let restore = |texel: &mut Rgba| texel[3] = if has_opacity { 255 } else { texel[3] };
                let mut tile = build_tile(map, key, resampler, chunks, *blank, restore);
                if let Some(evidence) = splat_alpha {
                    evidence.get().apply(&mut tile.values);
                }
                map.insert(tile);
            }
        }
    }

    pub fn remove(&self, key: TileKey) {
        match self {
            Self::Heights(field) => field.remove(key),
            Self::Values(values) => values.remove(key),
            Self::Map { map, .. } => map.remove(key),
        }
    }
}
