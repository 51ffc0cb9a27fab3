//! All of a world's streamed sources: turns the selected patches into requests, and orders them by priority.

use super::feed::Feed;
use crate::terrain::{Key, NODES_ACROSS_TILE, Patch, TILE_CELLS, Terrain};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A tile that has been built, or found not to exist.
#[derive(Clone, Copy, Debug)]
pub enum Arrival {
    Heights(Key),
    Map(Key),
}

/// The resident tiles to draw for a requested tile: the tile itself, or an ancestor as its fallback.
pub struct ResidentTiles {
    pub heights: Key,
    pub maps: Key,
    /// No finer tile is expected.
    pub is_final: bool,
}

/// One world's feeds. Most worlds have none.
#[derive(Default)]
pub struct Streams {
    pub heights: Option<Rc<Feed>>,
    pub maps: Vec<Rc<Feed>>,
    /// Set by the host while every missing chunk has failed and waits for a retry. A frame then finishes without them.
    pub is_stalled: Cell<bool>,
    arrivals: RefCell<Vec<Arrival>>,
    /// The tiles that the view requests, each with its distance from the eye in cells.
    view: RefCell<Vec<(Key, f64)>>,
}

impl Streams {
    pub fn new(heights: Option<Rc<Feed>>, maps: Vec<Rc<Feed>>) -> Self {
        Self { heights, maps, ..Self::default() }
    }

    pub fn feeds(&self) -> impl Iterator<Item = &Rc<Feed>> {
        self.heights.iter().chain(&self.maps)
    }

    pub fn is_empty(&self) -> bool {
        self.feeds().next().is_none()
    }

    pub fn is_waiting(&self) -> bool {
        !self.is_stalled.get() && self.feeds().any(|feed| feed.has_missing_tiles())
    }

    /// Requests the tiles that these patches need, in place of the last request. `patches` are nearest first.
    pub fn want(&self, terrain: &Terrain, patches: &[Patch]) {
        let view = &mut *self.view.borrow_mut();
        view.clear();
        for patch in patches.iter().filter(|_| !self.is_empty()) {
            let Patch { node, tile, distance_m, is_too_coarse, .. } = *patch;
            let children_tile = Key::new(node.level - 1, node.index() * 2 / NODES_ACROSS_TILE);
            let node_tile = Key::new(node.level, node.index() / NODES_ACROSS_TILE);
            let mesh_tile = if is_too_coarse { children_tile } else { node_tile };
            let finest = if mesh_tile.level < tile.level { mesh_tile } else { tile };
            if view.iter().rev().all(|(known, _)| *known != finest) {
                view.push((finest, distance_m / terrain.cell_m.max_element()));
            }
        }
        self.feeds().for_each(|feed| feed.request(view));
    }

    /// Each chunk to fetch, highest priority first, with its feed's id.
    pub fn missing_chunks(&self) -> Vec<(u32, Key)> {
        let of_feed = |feed: &Rc<Feed>| {
            let id = feed.id;
            feed.missing_chunks().into_iter().map(move |(key, priority)| (id, key, priority))
        };
        let mut chunks: Vec<_> = self.feeds().flat_map(of_feed).collect();
        chunks.sort_by(|a, b| b.2.total_cmp(&a.2));
        chunks.into_iter().map(|(id, key, _)| (id, key)).collect()
    }

    /// Builds one tile whose chunks have all arrived. Returns false if none was ready.
    pub fn build_next(&self) -> bool {
        let heights = self.heights.as_ref().and_then(|feed| feed.build_next()).map(Arrival::Heights);
        let arrival = heights.or_else(|| self.maps.iter().find_map(|feed| feed.build_next()).map(Arrival::Map));
        self.arrivals.borrow_mut().extend(arrival);
        arrival.is_some()
    }

    pub fn take_arrivals(&self) -> Vec<Arrival> {
        self.arrivals.take()
    }

    pub fn resident(&self, tile: Key) -> ResidentTiles {
        let is_live = !self.is_stalled.get();
        let (heights, is_pending) = self.heights.as_ref().map_or((tile.ancestor(0), false), |feed| feed.resident(tile));
        let pending = self.maps.iter().map(|feed| feed.resident(tile)).filter(|&(_, is_pending)| is_pending && is_live);
        let maps = pending.map(|(key, _)| key).max();
        ResidentTiles { heights, maps: maps.unwrap_or(tile), is_final: maps.is_none() && !(is_pending && is_live) }
    }

    /// Requests the finest heights at these points, and returns whether they are all resident.
    pub fn pin(&self, terrain: &Terrain, points_m: impl Iterator<Item = DVec2>) -> bool {
        let Some(feed) = &self.heights else { return true };
        let cells = points_m.map(|point| point / terrain.cell_m);
        let inside = cells.filter(|at| at.cmpge(DVec2::ZERO).all() && at.cmple(terrain.cells().as_dvec2()).all());
        let corners = inside.flat_map(|at| {
            let (low, high) = (at.as_ivec2(), at.ceil().as_ivec2());
            [low, high, IVec2::new(low.x, high.y), IVec2::new(high.x, low.y)]
        });
        let tiles: FxHashSet<_> = corners.map(|corner| Key::new(0, corner / TILE_CELLS)).collect();
        let tiles: Vec<_> = tiles.into_iter().collect();
        feed.pin(&tiles);
        while self.build_next() {
            // A tile may have turned out not to exist, and its parent is then the finest.
            feed.pin(&tiles);
        }
        feed.are_pins_resident()
    }
}
