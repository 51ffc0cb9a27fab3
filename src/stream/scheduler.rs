//! All of a world's streamed sources: turns the selected patches into requests, and orders them by priority.

use super::tile_source::TileSource;
use crate::sort::sort_by_number;
use crate::terrain::{NODES_ACROSS_TILE, Patch, TILE_CELLS, Terrain, TileKey};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A tile that has been built, or found not to exist.
#[derive(Clone, Copy, Debug)]
pub enum TileUpdate {
    Heights(TileKey),
    Map(TileKey),
}

/// The resident tiles to draw for a requested tile: the tile itself, or an ancestor as its fallback.
pub struct ResidentTiles {
    pub heights: TileKey,
    pub maps: TileKey,
    /// No finer tile is expected.
    pub is_final: bool,
}

/// Who needs tiles. The live view's requests wait for `end_capture`, or a moving camera could starve a capture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requester {
    Live,
    Capture,
}

/// One world's sources. Most worlds have none.
#[derive(Default)]
pub struct Streams {
    pub heights: Option<Rc<TileSource>>,
    pub maps: Vec<Rc<TileSource>>,
    /// Set by the host while every missing chunk has failed and waits for a retry. A frame then finishes without them.
    pub is_stalled: Cell<bool>,
    updates: RefCell<Vec<TileUpdate>>,
    /// The tiles that the live view needs, each with its distance from the eye in cells.
    live_request: RefCell<Vec<(TileKey, f64)>>,
    is_capturing: Cell<bool>,
}

impl Streams {
    pub fn new(heights: Option<Rc<TileSource>>, maps: Vec<Rc<TileSource>>) -> Self {
        Self { heights, maps, ..Self::default() }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Rc<TileSource>> {
        self.heights.iter().chain(&self.maps)
    }

    pub fn is_empty(&self) -> bool {
        self.sources().next().is_none()
    }

    pub fn is_waiting(&self) -> bool {
        !self.is_stalled.get() && self.sources().any(|source| source.has_missing_tiles())
    }

    /// Requests the tiles that these patches need, in place of the requester's last ones. `patches` are nearest first.
    pub fn request(&self, requester: Requester, terrain: &Terrain, patches: &[Patch]) {
        let (mut live, mut capture) = (self.live_request.borrow_mut(), Vec::new());
        let view = if requester == Requester::Live { &mut *live } else { &mut capture };
        view.clear();
        for patch in patches.iter().filter(|_| !self.is_empty()) {
            let Patch { node, tile, distance_m, is_too_coarse, .. } = *patch;
            let children_tile = TileKey::new(node.level - 1, node.index() * 2 / NODES_ACROSS_TILE);
            let node_tile = TileKey::new(node.level, node.index() / NODES_ACROSS_TILE);
            let mesh_tile = if is_too_coarse { children_tile } else { node_tile };
            let finest = if mesh_tile.level < tile.level { mesh_tile } else { tile };
            if view.iter().rev().all(|(known, _)| *known != finest) {
                view.push((finest, distance_m / terrain.cell_m.max_element()));
            }
        }
        if requester == Requester::Capture || !self.is_capturing.get() {
            self.is_capturing.set(requester == Requester::Capture);
            self.sources().for_each(|source| source.request(view));
        }
    }

    /// Goes back to what the live view last requested.
    pub fn end_capture(&self) {
        if self.is_capturing.replace(false) {
            self.sources().for_each(|source| source.request(&self.live_request.borrow()));
        }
    }

    /// Each chunk to fetch, highest priority first, with its source's id.
    pub fn missing_chunks(&self) -> Vec<(u32, TileKey)> {
        let of_source = |source: &Rc<TileSource>| {
            let id = source.id;
            source.missing_chunks().into_iter().map(move |(key, priority)| (id, key, priority))
        };
        let mut chunks: Vec<_> = self.sources().flat_map(of_source).collect();
        sort_by_number(&mut chunks, |(_, _, priority)| priority.recip());
        chunks.into_iter().map(|(id, key, _)| (id, key)).collect()
    }

    /// Builds one tile whose chunks have all arrived. Returns false if none was ready.
    pub fn build_next(&self) -> bool {
        let heights = self.heights.as_ref().and_then(|source| source.build_next()).map(TileUpdate::Heights);
        let update = heights.or_else(|| self.maps.iter().find_map(|source| source.build_next()).map(TileUpdate::Map));
        self.updates.borrow_mut().extend(update);
        update.is_some()
    }

    pub fn take_updates(&self) -> Vec<TileUpdate> {
        self.updates.take()
    }

    pub fn resident(&self, tile: TileKey) -> ResidentTiles {
        let is_live = !self.is_stalled.get();
        let (heights, is_pending) =
            self.heights.as_ref().map_or((tile.ancestor(0), false), |source| source.resident(tile));
        let pending =
            self.maps.iter().map(|source| source.resident(tile)).filter(|&(_, is_pending)| is_pending && is_live);
        let maps = pending.map(|(key, _)| key).max();
        ResidentTiles { heights, maps: maps.unwrap_or(tile), is_final: maps.is_none() && !(is_pending && is_live) }
    }

    /// Requests the finest heights at these points, and returns whether they are all resident.
    pub fn pin(&self, terrain: &Terrain, points_m: impl Iterator<Item = DVec2>) -> bool {
        let Some(source) = &self.heights else { return true };
        let cells = points_m.map(|point| point / terrain.cell_m);
        let inside = cells.filter(|at| at.cmpge(DVec2::ZERO).all() && at.cmple(terrain.cells().as_dvec2()).all());
        let corners = inside.flat_map(|at| {
            let (low, high) = (at.as_ivec2(), at.ceil().as_ivec2());
            [low, high, IVec2::new(low.x, high.y), IVec2::new(high.x, low.y)]
        });
        let tiles: FxHashSet<_> = corners.map(|corner| TileKey::new(0, corner / TILE_CELLS)).collect();
        let tiles: Vec<_> = tiles.into_iter().collect();
        source.pin(&tiles);
        while self.build_next() {
            // A tile may have turned out not to exist, and its parent is then the finest.
            source.pin(&tiles);
        }
        source.are_pins_resident()
    }
}
