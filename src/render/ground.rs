//! The cache of baked tiles: relief, cast shadows and the scene's maps, all as layers of one texture array.

use super::capacity::Capacity;
use super::gpu::{Gpu, Texture, TextureShape};
use super::slots::Slots;
use crate::color::Rgba;
use crate::stream::{Arrival, Streams};
use crate::terrain::{APRON, BAKED_SIZE, Key, NODE_CELLS, Patch, TILE_CELLS, bake_relief, bake_shadow, spacing};
use crate::world::World;
use glam::Vec3;
use std::rc::Rc;

/// Shape, setting and shadow.
pub const RELIEF_PLANES: usize = 3;
pub const PLANE_BYTES: u64 = (BAKED_SIZE * BAKED_SIZE * 4) as u64;

/// What a shadow plane was baked for: the sun and the water's level.
type Sunlit = (Vec3, Option<f64>);

#[derive(Clone, Copy)]
pub struct ReliefTile {
    pub y_range: [f32; 2],
    shadow: Option<Sunlit>,
}

enum Chore {
    Relief(Key),
    Maps(Key),
}

pub struct Ground {
    pub texture: Texture,
    pub relief: Slots<ReliefTile>,
    pub maps: Slots<()>,
    capacity: Capacity,
    pub streams: Rc<Streams>,
    root: Key,
    wanted_relief: Vec<Key>,
    wanted_maps: Vec<Key>,
}

/// Where a block `across` cells wide lies in a baked tile: texture position, step per cell of the block, and layer.
pub fn placement(block: Key, across: i32, tile: Key, layer: usize) -> [f32; 4] {
    let texels = (block.corner(across) - tile.corner(TILE_CELLS)) / spacing(tile.level);
    let corner = (texels + f64::from(APRON) + 0.5) / BAKED_SIZE as f64;
    [corner.x, corner.y, spacing(block.level - tile.level) / BAKED_SIZE as f64, layer as f64].map(|value| value as f32)
}

pub fn push_new(keys: &mut Vec<Key>, key: Key) {
    if !keys.iter().rev().any(|&known| known == key) {
        keys.push(key);
    }
}

fn sunlit(world: &World) -> Option<Sunlit> {
    world.casts_shadows().then(|| (world.lighting.to_sun(), world.water_level()))
}

impl Ground {
    pub fn new(gpu: &Gpu, world: &World, capacity: Capacity) -> Self {
        let plane = TextureShape::sampled([BAKED_SIZE as u32; 2], wgpu::TextureFormat::Rgba8Unorm);
        Self {
            texture: gpu.texture("ground", TextureShape { layers: Some(capacity.ground_layers() as u32), ..plane }),
            relief: Slots::new(capacity.relief_tiles),
            maps: Slots::new(capacity.map_tiles),
            capacity,
            streams: world.streams.clone(),
            root: world.terrain.root().node_tile(),
            wanted_relief: Vec::new(),
            wanted_maps: Vec::new(),
        }
    }

    /// The relief tile and the map tile under a tile of any level, as far as their data has arrived.
    pub fn sources(&self, tile: Key) -> (Key, Option<Key>) {
        let resident = self.streams.resident(tile);
        (
            resident.heights,
            (self.capacity.map_tiles > 0).then(|| resident.maps.ancestor(self.capacity.finest_map_level)),
        )
    }

    /// A tile is baked with a margin from its neighbours, for which their parents stood in until now.
    pub fn notice(&mut self, arrival: Arrival) {
        let (Arrival::Heights(arrived) | Arrival::Map(arrived)) = arrival;
        let is_beside = |tile: Key| (tile.ancestor(arrived.level).index() - arrived.index()).abs().max_element() <= 1;
        match arrival {
            Arrival::Heights(_) => self.relief.mark_stale(|tile| tile.level == arrived.level && is_beside(tile)),
            Arrival::Map(_) => self.maps.mark_stale(|tile| tile.level <= arrived.level && is_beside(tile)),
        }
    }

    /// Notes the tiles that these patches need, and returns whether they fit.
    pub fn want(&mut self, patches: &[Patch]) -> bool {
        self.wanted_relief.clear();
        self.wanted_maps.clear();
        let runs = patches.chunk_by(|a, b| a.tile == b.tile);
        for tile in [self.root].into_iter().chain(runs.map(|run| run[0].tile)) {
            let (relief, maps) = self.sources(tile);
            push_new(&mut self.wanted_relief, relief);
            maps.into_iter().for_each(|maps| push_new(&mut self.wanted_maps, maps));
        }
        self.relief.keep(self.wanted_relief.iter().copied());
        self.maps.keep(self.wanted_maps.iter().copied());
        self.wanted_relief.len() <= self.relief.capacity() && self.wanted_maps.len() <= self.maps.capacity()
    }

    fn upload(&self, gpu: &Gpu, layer: usize, texels: &[Rgba]) {
        gpu.upload(&self.texture, 0, [0, 0, layer as u32], BAKED_SIZE as u32, texels);
    }

    fn map_layer(&self, slot: usize) -> usize {
        self.capacity.relief_tiles * RELIEF_PLANES + slot * self.capacity.map_planes
    }

    fn bake_relief(&mut self, gpu: &Gpu, world: &World, tile: Key) {
        let shadow = sunlit(world);
        let slot = match (self.relief.is_fresh(tile), self.relief.get_mut(tile)) {
            (true, Some((slot, known))) => {
                known.shadow = shadow;
                slot
            }
            _ => {
                let relief = bake_relief(&world.terrain, tile);
                let slot = self.relief.insert(tile, ReliefTile { y_range: relief.y_range, shadow });
                self.upload(gpu, slot * RELIEF_PLANES, &relief.shape);
                self.upload(gpu, slot * RELIEF_PLANES + 1, &relief.setting);
                slot
            }
        };
        let shadow = shadow.map(|(to_sun, water_level)| bake_shadow(&world.terrain, tile, to_sun, water_level));
        self.upload(gpu, slot * RELIEF_PLANES + 2, &shadow.unwrap_or_else(|| vec![[255; 4]; BAKED_SIZE * BAKED_SIZE]));
    }

    fn bake_maps(&mut self, gpu: &Gpu, world: &World, tile: Key) {
        let slot = self.maps.insert(tile, ());
        for (plane, map) in world.surface.maps().into_iter().flatten().enumerate() {
            self.upload(gpu, self.map_layer(slot) + plane, &map.resample(world.terrain.cells(), tile));
        }
    }

    /// Nearest first. Stale tiles wait until the stream rests, or each would be baked again for every neighbour.
    fn next(&self, world: &World) -> Option<Chore> {
        let first = |is_done: fn(bool, bool) -> bool| {
            let relief = self
                .wanted_relief
                .iter()
                .position(|&tile| !is_done(self.relief.contains(tile), self.relief.is_fresh(tile)));
            let maps =
                self.wanted_maps.iter().position(|&tile| !is_done(self.maps.contains(tile), self.maps.is_fresh(tile)));
            match maps.filter(|&maps| relief.is_none_or(|relief| maps < relief)) {
                Some(maps) => Some(Chore::Maps(self.wanted_maps[maps])),
                None => Some(Chore::Relief(self.wanted_relief[relief?])),
            }
        };
        let stale = || first(|_, is_fresh| is_fresh).filter(|_| !self.streams.is_waiting());
        first(|is_here, _| is_here).or_else(stale).or_else(|| self.stalest(world).map(Chore::Relief))
    }

    /// Bakes one tile, or relights one. Returns false if none was left to do.
    pub fn bake_next(&mut self, gpu: &Gpu, world: &World) -> bool {
        match self.next(world) {
            Some(Chore::Relief(tile)) => self.bake_relief(gpu, world, tile),
            Some(Chore::Maps(tile)) => self.bake_maps(gpu, world, tile),
            None => return false,
        }
        true
    }

    /// The tile whose shadows are for the sun farthest from today's, so that dragging the sun starves none.
    fn stalest(&self, world: &World) -> Option<Key> {
        let now = sunlit(world);
        let lag = |then: Option<Sunlit>| then.zip(now).map_or(f32::MAX, |(then, now)| then.0.distance(now.0));
        let stale = self
            .wanted_relief
            .iter()
            .filter_map(|&tile| Some((tile, self.relief.get(tile)?.1.shadow)))
            .filter(|(_, then)| *then != now);
        stale.rev().max_by(|a, b| lag(a.1).total_cmp(&lag(b.1))).map(|(tile, _)| tile)
    }

    /// Whether the root is here, without which nothing can be drawn.
    pub fn can_draw(&self) -> bool {
        self.versions(self.root).is_some()
    }

    /// Of a tile's sources, if both are baked.
    pub fn versions(&self, tile: Key) -> Option<[u64; 2]> {
        let (relief, maps) = self.sources(tile);
        Some([self.relief.version(relief)?, maps.map_or(Some(0), |maps| self.maps.version(maps))?])
    }

    pub fn is_complete(&self, world: &World) -> bool {
        self.next(world).is_none()
    }

    /// A patch's places in the best relief and map tiles that were there by some time, and when the younger was born.
    pub fn place_patch(&self, node: Key, tile: Key, born_by_s: f64) -> Option<([[f32; 4]; 2], f64)> {
        let (relief, maps) = self.sources(tile);
        let relief = self.relief.nearest(node, relief, self.root.level, born_by_s)?;
        let in_relief = placement(node, NODE_CELLS, relief.key, relief.number * RELIEF_PLANES);
        let Some(maps) = maps else { return Some(([in_relief, [0.0; 4]], relief.born_s)) };
        let maps = self.maps.nearest(node, maps, self.root.level, born_by_s)?;
        let in_maps = placement(node, NODE_CELLS, maps.key, self.map_layer(maps.number));
        Some(([in_relief, in_maps], relief.born_s.max(maps.born_s)))
    }
}
