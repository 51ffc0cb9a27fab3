//! One streamed source: which of its chunks are needed, the tiles that are built from them, and what is evicted.

use super::layout::{Layout, MAX_SIDE};
use super::resample::{Chunk, Resampler};
use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::sort::sort_by_number;
use crate::terrain::{TILE_CELLS, TILE_NODE_LEVELS, TileKey, spacing};
use glam::{DVec2, IVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// 48 MiB. The cache grows beyond this if one view needs more.
const MAX_CACHED_TILES: usize = 192;
/// Chunks are cached because one chunk can overlap several tiles.
const MAX_CACHED_CHUNK_BYTES: usize = 32 << 20;
/// The size that a chunk counts for if the source does not have it, so that such entries are evicted too.
const MIN_CHUNK_BYTES: usize = 4096;
/// A source is refused if one of the tiles that are always resident needs more chunks than this.
const MAX_ROOT_CHUNKS: usize = 256;
/// A map is streamed at up to this many levels finer than the heights: 4096 texels to a cell.
const MAX_LEVEL_OFFSET: i32 = 12;
/// In levels. A map that is only this much finer than a level is streamed at that level.
const LEVEL_TOLERANCE: f64 = 0.1;

struct CacheEntry<T> {
    value: T,
    /// The last `generation` that used it.
    last_used: u64,
}

/// `None` if the source does not have it.
type ChunkCache = FxHashMap<TileKey, CacheEntry<Option<Chunk>>>;

#[derive(Default)]
struct State {
    chunks: ChunkCache,
    /// False if none of its chunks exists. No descendant of such a tile is requested.
    tiles: FxHashMap<TileKey, CacheEntry<bool>>,
    /// Tiles that the view needs and that are not resident, with their priorities, highest first.
    requested: Vec<(TileKey, f64)>,
    /// Tiles that are needed whatever the view.
    pinned: Vec<TileKey>,
    /// A chunk whose own pixel a query is waiting for.
    probed: Option<TileKey>,
    /// Counts the requests.
    generation: u64,
}

pub struct TileSource {
    /// Identifies this source to the host.
    pub id: u32,
    target: Target,
    layout: Layout,
    /// Added to the level of a terrain tile, it gives the level of the target's tile for the same ground.
    level_offset: i32,
    /// The source has nothing for levels below this.
    finest: i32,
    /// Tiles from this level up are always resident.
    root: i32,
    state: RefCell<State>,
}

/// How many levels finer than the terrain's `cells` a map in this layout is. Negative if it is coarser.
pub fn levels_finer(layout: &Layout, cells: IVec2) -> i32 {
    let addressable = (MAX_SIDE / cells.max_element()).ilog2() as i32;
    ((layout.pixels_per_cell(&layout.levels[0]).log2() - LEVEL_TOLERANCE).ceil() as i32)
        .min(MAX_LEVEL_OFFSET)
        .min(addressable)
}

impl TileSource {
    pub fn new(id: u32, target: Target, layout: Layout, levels_finer: i32) -> Result<Self> {
        let level_offset = levels_finer.max(0);
        let root = target.top_level() - TILE_NODE_LEVELS;
        let source = Self {
            id,
            target,
            layout,
            level_offset,
            finest: level_offset - levels_finer,
            root,
            state: RefCell::default(),
        };
        source.request(&[]);
        source.pin(&[]);
        let roots = source.state.borrow().pinned.clone();
        if roots.iter().any(|&tile| source.resampler(tile).chunks().nth(MAX_ROOT_CHUNKS).is_some()) {
            let message = format!(
                "an overview would take more than {MAX_ROOT_CHUNKS} tiles. Publish lower zooms or more overviews, or narrow terrain.bounds."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(source)
    }

    fn resampler(&self, tile: TileKey) -> Resampler<'_> {
        let level = self.layout.level_for(spacing(tile.level.min(self.root) - self.level_offset));
        Resampler::new(
            (&self.layout, level),
            tile,
            self.target.size(0),
            self.target.size(tile.level),
            self.level_offset,
        )
    }

    fn target_key(&self, terrain_tile: TileKey) -> TileKey {
        TileKey { level: terrain_tile.level + self.level_offset, ..terrain_tile }.ancestor(self.finest)
    }

    /// The tile, and any neighbours at the raster's edge that hold only the last row or column of its samples.
    fn with_edge_tiles(&self, tile: TileKey) -> impl Iterator<Item = TileKey> + use<> {
        let has_edge_tile = ((tile.index() + 1) * TILE_CELLS + 1).cmpeq(self.target.size(tile.level));
        [
            (IVec2::ZERO, true),
            (IVec2::X, has_edge_tile.x),
            (IVec2::Y, has_edge_tile.y),
            (IVec2::ONE, has_edge_tile.all()),
        ]
        .into_iter()
        .filter_map(move |(step, exists)| exists.then_some(TileKey::new(tile.level, tile.index() + step)))
    }

    /// Replaces the view's request. Each terrain tile comes with its distance from the eye, in cells.
    pub fn request(&self, view: &[(TileKey, f64)]) {
        let State { tiles, requested, generation, .. } = &mut *self.state.borrow_mut();
        *generation += 1;
        requested.clear();
        for &(tile, distance) in view {
            let tile = self.target_key(tile);
            for ancestor in (tile.level..self.root).rev().map(|level| tile.ancestor(level)) {
                // The angle that a sample spans, so that the blurriest ground comes first.
                let priority = spacing(ancestor.level - self.level_offset) / distance.max(1.0);
                for key in self.with_edge_tiles(ancestor) {
                    match tiles.get_mut(&key) {
                        Some(entry) => entry.last_used = *generation,
                        None if requested.iter().all(|(known, _)| *known != key) => requested.push((key, priority)),
                        None => {}
                    }
                }
                if tiles.get(&ancestor).is_some_and(|entry| !entry.value) {
                    break;
                }
            }
        }
        sort_by_number(requested, |(_, priority)| priority.recip());
    }

    /// Requests the finest existing tile at each of these, whatever the view. It replaces the earlier pins.
    pub fn pin(&self, finest: &[TileKey]) {
        let State { chunks, tiles, pinned, .. } = &mut *self.state.borrow_mut();
        let roots = (self.root..=self.target.top_level())
            .flat_map(|level| self.with_edge_tiles(TileKey::new(level, IVec2::ZERO)));
        let exists = |key: &TileKey| tiles.get(key).is_none_or(|entry| entry.value);
        let best = finest.iter().filter_map(|tile| (0..self.root).map(|level| tile.ancestor(level)).find(exists));
        let parent = |tile: &TileKey| self.fallback_parent(chunks, *tile).filter(|_| !tiles.contains_key(tile));
        *pinned = roots.chain(best.flat_map(|tile| std::iter::successors(Some(tile), parent))).collect();
    }

    /// The parent, if it is needed to fill gaps because the source does not have some of the tile's chunks.
    fn fallback_parent(&self, chunks: &ChunkCache, tile: TileKey) -> Option<TileKey> {
        let has_gap =
            self.resampler(tile).chunks().any(|key| chunks.get(&key).is_some_and(|entry| entry.value.is_none()));
        (has_gap && tile.level < self.root).then(|| tile.ancestor(tile.level + 1))
    }

    pub fn are_pins_resident(&self) -> bool {
        let state = self.state.borrow();
        state.pinned.iter().all(|key| state.tiles.get(key).is_some_and(|entry| entry.value))
    }

    /// The value of the source's finest pixel under a position among the terrain's samples, or NaN if it has none there.
    /// `None` if that pixel's chunk is missing. It is then requested, until the next call.
    pub fn probe(&self, sample: DVec2) -> Option<f32> {
        let state = &mut *self.state.borrow_mut();
        state.probed = None;
        for level in &self.layout.levels {
            let pixel = (self.layout.pixel(level, sample) + 0.5).floor();
            if !(pixel.cmpge(DVec2::ZERO) & pixel.cmplt(level.size.as_dvec2())).all() {
                break;
            }
            let key = TileKey::new(level.number, level.first_chunk + pixel.as_ivec2() / level.chunk);
            match state.chunks.get(&key).map(|entry| &entry.value) {
                Some(Some(chunk)) => {
                    return Some(f32::from_bits(chunk.get(pixel.as_ivec2() % level.chunk, level.chunk)));
                }
                Some(None) => {}
                None => {
                    state.probed = Some(key);
                    return None;
                }
            }
        }
        Some(f32::NAN)
    }

    /// The resident tile to draw for a terrain tile, and whether a finer one is still expected.
    pub fn resident(&self, terrain_tile: TileKey) -> (TileKey, bool) {
        let tile = self.target_key(terrain_tile);
        let state = self.state.borrow();
        let mut level = tile.level;
        let mut is_pending = true;
        while level < self.root {
            match state.tiles.get(&tile.ancestor(level)) {
                Some(CacheEntry { value: true, .. }) => break,
                Some(_) => is_pending = false,
                None => {}
            }
            level += 1;
        }
        (terrain_tile.ancestor(level - self.level_offset), is_pending && level > tile.level)
    }

    fn missing_tiles(state: &State) -> impl Iterator<Item = (TileKey, f64)> {
        let pinned = state.pinned.iter().map(|&tile| (tile, f64::INFINITY));
        pinned.chain(state.requested.iter().copied()).filter(|(tile, _)| !state.tiles.contains_key(tile))
    }

    pub fn has_missing_tiles(&self) -> bool {
        Self::missing_tiles(&self.state.borrow()).next().is_some()
    }

    /// The chunks to fetch, each with its priority.
    pub fn missing_chunks(&self) -> Vec<(TileKey, f64)> {
        let state = self.state.borrow();
        let mut seen = FxHashSet::default();
        let chunks = Self::missing_tiles(&state)
            .flat_map(|(tile, priority)| self.resampler(tile).chunks().map(move |key| (key, priority)));
        let chunks = state.probed.map(|key| (key, f64::INFINITY)).into_iter().chain(chunks);
        chunks.filter(|(key, _)| !state.chunks.contains_key(key) && seen.insert(*key)).collect()
    }

    /// `None` says that the source has no such chunk.
    pub fn accept(&self, key: TileKey, chunk: Option<Chunk>) -> Result<()> {
        let level = self.layout.levels.iter().find(|level| level.number == key.level);
        let expected = level.ok_or_else(|| Error::internal("a chunk came for no level"))?.chunk;
        if let Some(chunk) = &chunk {
            let size @ IVec2 { x, y } = IVec2::from(chunk.size);
            let IVec2 { x: width, y: height } = expected;
            // Some tile sets add a border of one or two pixels to each side.
            if ![0, 2, 4].iter().any(|border| size == expected + border) {
                let message = format!("the tile is {x} x {y}, and the others are {width} x {height}. Export it again.");
                return Err(Error::format(message));
            }
            self.target.detect_alpha(chunk);
        }
        let state = &mut *self.state.borrow_mut();
        state.chunks.insert(key, CacheEntry { value: chunk, last_used: state.generation });

        let bytes = |entry: &CacheEntry<Option<Chunk>>| {
            entry.value.as_ref().map_or(0, |chunk| 4 * chunk.texels.len()).max(MIN_CHUNK_BYTES)
        };
        let needed: FxHashSet<TileKey> = Self::missing_tiles(state)
            .flat_map(|(tile, _)| self.resampler(tile).chunks())
            .chain(state.probed)
            .collect();
        while state.chunks.values().map(bytes).sum::<usize>() > MAX_CACHED_CHUNK_BYTES {
            let Some(oldest) = least_recently_used(&state.chunks, |key, _| !needed.contains(key)) else { break };
            state.chunks.remove(&oldest);
        }
        Ok(())
    }

    /// Builds the tile of highest priority whose chunks have all arrived, and returns its key as a terrain tile.
    pub fn build_next(&self) -> Option<TileKey> {
        let state = &mut *self.state.borrow_mut();
        let is_missing = |parent: TileKey| Self::missing_tiles(state).any(|(tile, _)| tile == parent);
        let is_ready = |tile: &TileKey| {
            self.resampler(*tile).chunks().all(|key| state.chunks.contains_key(&key))
                && !self.fallback_parent(&state.chunks, *tile).is_some_and(is_missing)
        };
        let tile = Self::missing_tiles(state).map(|(tile, _)| tile).find(is_ready)?;
        let resampler = self.resampler(tile);
        let generation = state.generation;
        resampler.chunks().for_each(|key| _ = state.chunks.entry(key).and_modify(|entry| entry.last_used = generation));
        let chunks: Vec<_> = resampler.chunks().map(|key| state.chunks.get(&key)?.value.as_ref()).collect();
        let exists = tile.level >= self.root || chunks.iter().any(Option::is_some);
        if exists {
            self.target.insert(tile, &resampler, &chunks);
        }
        // A tile that only a query pinned is not in the view, so it may be evicted as soon as it is unpinned.
        let is_in_view = state.requested.iter().any(|(requested, _)| *requested == tile);
        state.tiles.insert(tile, CacheEntry { value: exists, last_used: generation - u64::from(!is_in_view) });

        while state.tiles.len() > MAX_CACHED_TILES {
            let is_evictable = |key: &TileKey, last_used| last_used < generation && !state.pinned.contains(key);
            let Some(oldest) = least_recently_used(&state.tiles, is_evictable) else { break };
            state.tiles.remove(&oldest);
            self.target.remove(oldest);
        }
        Some(TileKey { level: tile.level - self.level_offset, ..tile })
    }
}

fn least_recently_used<T>(
    cache: &FxHashMap<TileKey, CacheEntry<T>>,
    is_evictable: impl Fn(&TileKey, u64) -> bool,
) -> Option<TileKey> {
    let evictable = cache.iter().filter(|(key, entry)| is_evictable(key, entry.last_used));
    evictable.min_by_key(|(key, entry)| (entry.last_used, key.level)).map(|(key, _)| *key)
}
