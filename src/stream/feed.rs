//! One streamed source: which of its chunks are needed, the tiles that are made from them, and what is let go.

use super::fit::{Chunk, Fit};
use super::layout::Layout;
use super::target::Target;
use crate::error::{Code, Error, Result};
use crate::terrain::{Key, TILE_CELLS, TILE_NODE_LEVELS, spacing};
use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// 48 MiB. A view that needs more keeps those that it needs.
const KEPT_TILES: usize = 192;
/// Chunks wait here for the other tiles that they lie under.
const KEPT_CHUNK_BYTES: usize = 32 << 20;
/// What remembering a missing chunk is charged, so that those are let go too.
const MIN_CHUNK_BYTES: usize = 4096;
const MAX_ROOT_CHUNKS: usize = 256;
/// The most that is fetched to show a map that is finer than the heights: 4096 texels to a cell.
const MAX_SHIFT: i32 = 12;

struct Held<T> {
    value: T,
    last_used: u64,
}

/// `None` if the source does not have it.
type Chunks = FxHashMap<Key, Held<Option<Chunk>>>;

#[derive(Default)]
struct State {
    chunks: Chunks,
    /// False if none of its chunks exists. Nothing under such a tile is asked for.
    tiles: FxHashMap<Key, Held<bool>>,
    /// Tiles that the view needs and lacks, neediest first.
    wanted: Vec<(Key, f64)>,
    /// Tiles that are needed whatever the view.
    pinned: Vec<Key>,
    round: u64,
}

pub struct Feed {
    /// The host's name for it.
    pub id: u32,
    target: Target,
    layout: Layout,
    /// A tile of the terrain's is this many levels higher in the target.
    shift: i32,
    /// The source has nothing for levels below this.
    finest: i32,
    /// Tiles from this level up are always held.
    root: i32,
    state: RefCell<State>,
}

/// How many levels finer than the terrain's `cells` a map in this layout is. Negative if it is coarser.
pub fn levels_finer(layout: &Layout, cells: IVec2) -> i32 {
    let room = (super::MAX_SIDE / cells.max_element()).ilog2() as i32;
    ((layout.0[0].scale.abs().max_element().log2() - 0.1).ceil() as i32).min(MAX_SHIFT).min(room)
}

impl Feed {
    pub fn new(id: u32, target: Target, layout: Layout, levels_finer: i32) -> Result<Self> {
        let (shift, root) = (levels_finer.max(0), target.top_level() - TILE_NODE_LEVELS);
        let feed = Self { id, target, layout, shift, finest: shift - levels_finer, root, state: RefCell::default() };
        feed.want(&[]);
        feed.pin(&[]);
        let roots = feed.state.borrow().pinned.clone();
        if roots.iter().any(|&tile| feed.fit(tile).chunks().nth(MAX_ROOT_CHUNKS).is_some()) {
            let message = format!(
                "an overview would take more than {MAX_ROOT_CHUNKS} tiles. Publish lower zooms or more overviews, or narrow terrain.bounds."
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok(feed)
    }

    fn fit(&self, tile: Key) -> Fit<'_> {
        let level = self.layout.level_for(spacing(tile.level.min(self.root) - self.shift));
        Fit::new(level, tile, self.target.size(0), self.target.size(tile.level), self.shift)
    }

    fn own_key(&self, terrain_tile: Key) -> Key {
        Key { level: terrain_tile.level + self.shift, ..terrain_tile }.ancestor(self.finest)
    }

    /// The tile, and those beside it that hold nothing but the last row or column of its cells.
    fn with_rims(&self, tile: Key) -> impl Iterator<Item = Key> + use<> {
        let has_rim = ((tile.index() + 1) * TILE_CELLS + 1).cmpeq(self.target.size(tile.level));
        [(IVec2::ZERO, true), (IVec2::X, has_rim.x), (IVec2::Y, has_rim.y), (IVec2::ONE, has_rim.all())]
            .into_iter()
            .filter_map(move |(step, exists)| exists.then_some(Key::new(tile.level, tile.index() + step)))
    }

    /// Starts a new view, of these tiles of the terrain's, each so many cells from the eye.
    pub fn want(&self, view: &[(Key, f64)]) {
        let State { tiles, wanted, round, .. } = &mut *self.state.borrow_mut();
        *round += 1;
        wanted.clear();
        for &(tile, distance) in view {
            let tile = self.own_key(tile);
            for ancestor in (tile.level..self.root).rev().map(|level| tile.ancestor(level)) {
                // The angle that a sample spans, so that the blurriest ground comes first.
                let need = spacing(ancestor.level - self.shift) / distance.max(1.0);
                for key in self.with_rims(ancestor) {
                    match tiles.get_mut(&key) {
                        Some(held) => held.last_used = *round,
                        None if wanted.iter().all(|(known, _)| *known != key) => wanted.push((key, need)),
                        None => {}
                    }
                }
                if tiles.get(&ancestor).is_some_and(|held| !held.value) {
                    break;
                }
            }
        }
        wanted.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    }

    /// Asks for the finest that there is under these tiles, in place of those that were pinned before.
    pub fn pin(&self, finest: &[Key]) {
        let State { chunks, tiles, pinned, .. } = &mut *self.state.borrow_mut();
        let roots =
            (self.root..=self.target.top_level()).flat_map(|level| self.with_rims(Key::new(level, IVec2::ZERO)));
        let exists = |key: &Key| tiles.get(key).is_none_or(|held| held.value);
        let best = finest.iter().filter_map(|tile| (0..self.root).map(|level| tile.ancestor(level)).find(exists));
        let filler = |tile: &Key| self.filler(chunks, *tile).filter(|_| !tiles.contains_key(tile));
        *pinned = roots.chain(best.flat_map(|tile| std::iter::successors(Some(tile), filler))).collect();
    }

    /// The parent, if it must show through because the source lacks some of the tile's chunks.
    fn filler(&self, chunks: &Chunks, tile: Key) -> Option<Key> {
        let has_gap = self.fit(tile).chunks().any(|key| chunks.get(&key).is_some_and(|held| held.value.is_none()));
        (has_gap && tile.level < self.root).then(|| tile.ancestor(tile.level + 1))
    }

    pub fn has_pinned(&self) -> bool {
        let state = self.state.borrow();
        state.pinned.iter().all(|key| state.tiles.get(key).is_some_and(|held| held.value))
    }

    /// The tile to draw in place of one of the terrain's, and whether a finer one is still to come.
    pub fn resident(&self, terrain_tile: Key) -> (Key, bool) {
        let (tile, state) = (self.own_key(terrain_tile), self.state.borrow());
        let (mut level, mut is_coming) = (tile.level, true);
        while level < self.root {
            match state.tiles.get(&tile.ancestor(level)) {
                Some(Held { value: true, .. }) => break,
                Some(_) => is_coming = false,
                None => {}
            }
            level += 1;
        }
        (terrain_tile.ancestor(level - self.shift), is_coming && level > tile.level)
    }

    fn lacking(state: &State) -> impl Iterator<Item = (Key, f64)> {
        let pinned = state.pinned.iter().map(|&tile| (tile, f64::INFINITY));
        pinned.chain(state.wanted.iter().copied()).filter(|(tile, _)| !state.tiles.contains_key(tile))
    }

    pub fn lacks_tiles(&self) -> bool {
        Self::lacking(&self.state.borrow()).next().is_some()
    }

    /// The chunks to fetch, each with how much it is needed.
    pub fn missing_chunks(&self) -> Vec<(Key, f64)> {
        let (state, mut seen) = (self.state.borrow(), FxHashSet::default());
        let chunks = Self::lacking(&state).flat_map(|(tile, need)| self.fit(tile).chunks().map(move |key| (key, need)));
        chunks.filter(|(key, _)| !state.chunks.contains_key(key) && seen.insert(*key)).collect()
    }

    /// `None` says that the source has no such chunk.
    pub fn accept(&self, key: Key, chunk: Option<Chunk>) -> Result<()> {
        let level = self.layout.0.iter().find(|level| level.number == key.level);
        let expected = level.ok_or_else(|| Error::internal("a chunk came for no level"))?.chunk;
        if let Some(chunk) = &chunk {
            let (size @ IVec2 { x, y }, IVec2 { x: width, y: height }) = (IVec2::from(chunk.size), expected);
            if ![0, 2, 4].iter().any(|border| size == expected + border) {
                let message = format!("the tile is {x} x {y}, and the others are {width} x {height}. Export it again.");
                return Err(Error::format(message));
            }
            self.target.notice(chunk);
        }
        let state = &mut *self.state.borrow_mut();
        state.chunks.insert(key, Held { value: chunk, last_used: state.round });

        let bytes = |held: &Held<Option<Chunk>>| {
            held.value.as_ref().map_or(0, |chunk| 4 * chunk.texels.len()).max(MIN_CHUNK_BYTES)
        };
        let needed: FxHashSet<Key> = Self::lacking(state).flat_map(|(tile, _)| self.fit(tile).chunks()).collect();
        while state.chunks.values().map(bytes).sum::<usize>() > KEPT_CHUNK_BYTES {
            let Some(oldest) = oldest(&state.chunks, |key, _| !needed.contains(key)) else { break };
            state.chunks.remove(&oldest);
        }
        Ok(())
    }

    /// Makes the neediest tile whose chunks are all here, and returns it as a tile of the terrain's.
    pub fn build_next(&self) -> Option<Key> {
        let state = &mut *self.state.borrow_mut();
        let is_awaited = |parent: Key| Self::lacking(state).any(|(tile, _)| tile == parent);
        let is_ready = |tile: &Key| {
            self.fit(*tile).chunks().all(|key| state.chunks.contains_key(&key))
                && !self.filler(&state.chunks, *tile).is_some_and(is_awaited)
        };
        let tile = Self::lacking(state).map(|(tile, _)| tile).find(is_ready)?;
        let (fit, round) = (self.fit(tile), state.round);
        fit.chunks().for_each(|key| _ = state.chunks.entry(key).and_modify(|held| held.last_used = round));
        let chunks: Vec<_> = fit.chunks().map(|key| state.chunks.get(&key)?.value.as_ref()).collect();
        let exists = tile.level >= self.root || chunks.iter().any(Option::is_some);
        if exists {
            self.target.insert(tile, &fit, &chunks);
        }
        // What only a query asked for is no part of the view, and may go as soon as it is unpinned.
        let is_in_view = state.wanted.iter().any(|(wanted, _)| *wanted == tile);
        state.tiles.insert(tile, Held { value: exists, last_used: round - u64::from(!is_in_view) });

        while state.tiles.len() > KEPT_TILES {
            let is_spare = |key: &Key, last_used| last_used < round && !state.pinned.contains(key);
            let Some(oldest) = oldest(&state.tiles, is_spare) else { break };
            state.tiles.remove(&oldest);
            self.target.remove(oldest);
        }
        Some(Key { level: tile.level - self.shift, ..tile })
    }
}

fn oldest<T>(held: &FxHashMap<Key, Held<T>>, is_spare: impl Fn(&Key, u64) -> bool) -> Option<Key> {
    let spare = held.iter().filter(|(key, held)| is_spare(key, held.last_used));
    spare.min_by_key(|(key, held)| (held.last_used, key.level)).map(|(key, _)| *key)
}
