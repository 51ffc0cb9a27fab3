//! The cache of tiles that the CPU bakes: relief, cast shadows and the scene's maps, as layers of one texture array.

use super::relief_bakes::ReliefBakes;
use crate::color::Rgba;
use crate::render::gpu::{Gpu, LruCache, Texture, TextureShape};
use crate::stream::{Streams, TileUpdate};
use crate::terrain::{APRON, BAKED_SIZE, NODE_CELLS, Patch, Relief, TILE_CELLS, TileKey, spacing};
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use std::rc::Rc;

/// A relief tile's layers, or planes. `terrain/tiles.wgsl` has the same numbers.
const NORMAL_PLANE: usize = 0;
const HEIGHT_PLANE: usize = 1;
const SHADOW_PLANE: usize = 2;
const RELIEF_PLANES: usize = 3;
const PLANE_BYTES: u64 = (BAKED_SIZE * BAKED_SIZE * 4) as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileCapacity {
    pub relief: usize,
    pub maps: usize,
    /// One for each of the scene's maps.
    pub map_planes: usize,
    pub finest_map_level: i32,
}

impl TileCapacity {
    pub fn layers(&self) -> usize {
        self.relief * RELIEF_PLANES + self.maps * self.map_planes
    }

    pub fn bytes(&self) -> u64 {
        self.layers() as u64 * PLANE_BYTES
    }

    pub fn within_layers(self, max_layers: usize) -> Self {
        let fitting = max_layers / (RELIEF_PLANES + self.map_planes);
        let reduced = Self { relief: self.relief.min(fitting), maps: self.maps.min(fitting), ..self };
        if self.layers() > max_layers { reduced } else { self }
    }
}

/// From a patch's cells to texture coordinates in a tile or a page.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct TileTransform {
    pub offset: Vec2,
    pub scale: f32,
    /// The tile's first layer.
    pub layer: f32,
}

impl TileTransform {
    pub fn new(node: TileKey, tile: TileKey, layer: usize) -> Self {
        let texels = (node.corner(NODE_CELLS) - tile.corner(TILE_CELLS)) / spacing(tile.level);
        Self {
            offset: ((texels + f64::from(APRON) + 0.5) / BAKED_SIZE as f64).as_vec2(),
            scale: (spacing(node.level - tile.level) / BAKED_SIZE as f64) as f32,
            layer: layer as f32,
        }
    }

    pub fn apply(self, cell: Vec2) -> Vec3 {
        (self.offset + cell * self.scale).extend(self.layer)
    }
}

/// Where a patch is in its tiles.
#[derive(Default)]
pub struct Placement {
    pub relief: TileTransform,
    pub maps: TileTransform,
    /// When the newer of the two was baked.
    pub arrived_s: f64,
}

#[derive(Clone, Copy)]
pub struct ReliefTile {
    pub y_range: [f32; 2],
    /// An edit may have changed the shadows on it, or they are of another sun than the rest.
    pub has_old_shadow: bool,
    /// An edit lies on it.
    pub is_edited: bool,
    /// How far distant edits may have changed the tangent of its horizon.
    pub horizon_drift: f32,
}

#[derive(Clone, Copy, Default)]
pub struct MapTile {
    pub is_edited: bool,
}

pub struct TileCache {
    pub texture: Texture,
    pub relief: LruCache<ReliefTile>,
    pub maps: LruCache<MapTile>,
    pub streams: Rc<Streams>,
    pub bakes: ReliefBakes,
    capacity: TileCapacity,
    pub root: TileKey,
    /// Nearest first, after the root.
    pub wanted_relief: Vec<TileKey>,
    pub wanted_maps: Vec<TileKey>,
}

/// Searches from the end, because neighbouring patches mostly share their tile.
pub fn push_unique(keys: &mut Vec<TileKey>, key: TileKey) {
    if !keys.iter().rev().any(|&known| known == key) {
        keys.push(key);
    }
}

impl TileCache {
    pub fn new(gpu: &Gpu, world: &World, capacity: TileCapacity) -> Self {
        let plane = TextureShape::sampled([BAKED_SIZE as u32; 2], wgpu::TextureFormat::Rgba8Unorm);
        Self {
            texture: gpu.texture("tiles", TextureShape { layers: Some(capacity.layers() as u32), ..plane }),
            relief: LruCache::new(capacity.relief),
            maps: LruCache::new(capacity.maps),
            streams: world.streams.clone(),
            bakes: ReliefBakes::default(),
            capacity,
            root: world.terrain.root().node_tile(),
            wanted_relief: Vec::new(),
            wanted_maps: Vec::new(),
        }
    }

    /// The relief tile and the map tile under a tile of any level, as far as their data has arrived.
    pub fn sources(&self, tile: TileKey) -> (TileKey, Option<TileKey>) {
        let resident = self.streams.resident(tile);
        (resident.heights, (self.capacity.maps > 0).then(|| resident.maps.ancestor(self.capacity.finest_map_level)))
    }

    /// A tile's border is baked from its neighbours, or from their parents until they arrive.
    pub fn invalidate_around(&mut self, update: TileUpdate) {
        let (TileUpdate::Heights(arrived) | TileUpdate::Map(arrived)) = update;
        let is_beside =
            |tile: TileKey| (tile.ancestor(arrived.level).index() - arrived.index()).abs().max_element() <= 1;
        match update {
            TileUpdate::Heights(_) => {
                let is_stale = |tile: TileKey| tile.level == arrived.level && is_beside(tile);
                self.relief.mark_stale(is_stale);
                self.bakes.mark_outdated(is_stale);
            }
            TileUpdate::Map(_) => self.maps.mark_stale(|tile| tile.level <= arrived.level && is_beside(tile)),
        }
    }

    /// Pins the tiles that these patches need, and returns whether they fit.
    pub fn request(&mut self, patches: &[Patch]) -> bool {
        self.wanted_relief.clear();
        self.wanted_maps.clear();
        let runs = patches.chunk_by(|a, b| a.tile == b.tile);
        for tile in [self.root].into_iter().chain(runs.map(|run| run[0].tile)) {
            let (relief, maps) = self.sources(tile);
            push_unique(&mut self.wanted_relief, relief);
            maps.into_iter().for_each(|maps| push_unique(&mut self.wanted_maps, maps));
        }
        self.relief.pin(self.wanted_relief.iter().copied());
        self.maps.pin(self.wanted_maps.iter().copied());
        self.wanted_relief.len() <= self.relief.capacity() && self.wanted_maps.len() <= self.maps.capacity()
    }

    fn upload(&self, gpu: &Gpu, layer: usize, texels: &[Rgba]) {
        gpu.upload(&self.texture, 0, [0, 0, layer as u32], BAKED_SIZE as u32, texels);
    }

    fn map_layer(&self, slot: usize) -> usize {
        self.capacity.relief * RELIEF_PLANES + slot * self.capacity.map_planes
    }

    /// One that the views have left behind is kept only if that evicts none that they need.
    pub fn insert_relief(&mut self, gpu: &Gpu, tile: TileKey, relief: &Relief, is_outdated: bool) {
        let old = self.relief.get(tile).map(|(_, old)| *old);
        if old.is_none() && !self.wanted_relief.contains(&tile) && self.wanted_relief.len() >= self.relief.capacity() {
            return;
        }
        let is_edited = is_outdated && old.is_some_and(|old| old.is_edited);
        let value = ReliefTile { y_range: relief.y_range, has_old_shadow: false, is_edited, horizon_drift: 0.0 };
        let slot = self.relief.insert(tile, value);
        self.relief.pin(self.wanted_relief.iter().copied());
        self.relief.mark_stale(|each| is_outdated && each == tile);
        self.upload(gpu, slot * RELIEF_PLANES + NORMAL_PLANE, &relief.normal_plane);
        self.upload(gpu, slot * RELIEF_PLANES + HEIGHT_PLANE, &relief.height_plane);
    }

    pub fn show_shadow(&mut self, gpu: &Gpu, tile: TileKey, plane: &[Rgba], is_outdated: bool) {
        let Some((slot, relief)) = self.relief.get_mut(tile) else { return };
        relief.has_old_shadow = is_outdated;
        self.upload(gpu, slot * RELIEF_PLANES + SHADOW_PLANE, plane);
    }

    pub fn bake_maps(&mut self, gpu: &Gpu, world: &World, tile: TileKey) {
        let slot = self.maps.insert(tile, MapTile::default());
        for (plane, (map, range)) in world.maps().into_iter().enumerate() {
            self.upload(gpu, self.map_layer(slot) + plane, &map.resample(world.terrain.cells(), tile, range));
        }
    }

    /// Without the root, nothing can be drawn.
    pub fn has_root(&self) -> bool {
        self.versions(self.root).is_some()
    }

    /// Of a tile's sources, if both are baked.
    pub fn versions(&self, tile: TileKey) -> Option<[u64; 2]> {
        let (relief, maps) = self.sources(tile);
        Some([self.relief.version(relief)?, maps.map_or(Some(0), |maps| self.maps.version(maps))?])
    }

    /// A patch's place in the best relief and map tiles that had been baked by some time.
    pub fn place(&self, node: TileKey, tile: TileKey, baked_by_s: f64) -> Option<Placement> {
        let (relief, maps) = self.sources(tile);
        let relief = self.relief.best_for(node, relief, self.root.level, baked_by_s)?;
        let mut placement = Placement {
            relief: TileTransform::new(node, relief.key, relief.slot * RELIEF_PLANES),
            maps: TileTransform::default(),
            arrived_s: relief.inserted_s,
        };
        if let Some(maps) = maps {
            let maps = self.maps.best_for(node, maps, self.root.level, baked_by_s)?;
            placement.maps = TileTransform::new(node, maps.key, self.map_layer(maps.slot));
            placement.arrived_s = relief.inserted_s.max(maps.inserted_s);
        }
        Some(placement)
    }
}
