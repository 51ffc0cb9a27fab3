//! Shares the memory budget and the device's array layers among the terrain's caches.

use super::heights::HeightAtlas;
use super::pages::PageCache;
use super::patches::PatchInstances;
use super::tiles::TileCapacity;
use crate::render::gpu::Limits;
use crate::render::settings::Settings;
use crate::terrain::{TILE_CELLS, Terrain, spacing};
use crate::view::View;
use crate::world::World;

/// Pages go down to an eighth of a cell. Nearer ground is shaded live.
const FINEST_PAGE_LEVEL: i32 = -3;
/// A map 4096 times finer than the heights.
const FINEST_MAP_LEVEL: i32 = -12;
/// The root, which is the fallback for everything, and room for a view of the corner where four tiles meet.
const MIN_TILES: usize = 5;
/// At most 397,440 triangles, for `BASE_PIXELS` at an error of 2 pixels.
const BASE_PATCHES: f64 = 690.0;
/// 960 x 540, rounded up.
const BASE_PIXELS: f64 = 524_288.0;
const MAX_PATCHES: f64 = 2700.0;
/// The smallest budgets give up patches too, once they are down to the fewest tiles.
const MIN_PATCHES: usize = 200;
/// A view along the ground sees a ring of tiles at each of several levels, however small it is.
const TILES_PER_VIEW: usize = 28;
/// And this many for each tile's worth of pixels.
const TILES_PER_SCREEN_TILE: f64 = 11.75;
/// On a vast terrain, each level past the seventh adds a distant ring, which would crowd out the near ground's tiles.
const TILES_PER_DISTANT_LEVEL: usize = 6;

/// The most that frames have asked for.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    /// In all of a frame's views, rounded up to a power of two.
    pixels: f64,
    views: usize,
}

impl Demand {
    pub fn grow_to(&mut self, views: &[View]) {
        let pixels: f64 = views.iter().map(|view| view.size_px.element_product()).sum();
        self.pixels = self.pixels.max(pixels.log2().ceil().exp2());
        self.views = self.views.max(views.len());
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    pub views: usize,
    /// In each view.
    pub patches: usize,
    pub tiles: TileCapacity,
    pub pages: usize,
    pub finest_tile_level: i32,
}

/// How many tiles the whole terrain has, from this level up.
fn tiles_from(terrain: &Terrain, finest: i32) -> usize {
    let count =
        |level: i32| (terrain.cells().as_dvec2() / (f64::from(TILE_CELLS) * spacing(level))).ceil().element_product();
    (finest..=terrain.root().node_tile().level).map(count).sum::<f64>() as usize
}

impl Capacity {
    pub fn plan(world: &World, settings: &Settings, limits: Limits, demand: Demand, budget_bytes: u64) -> Self {
        let terrain = &world.terrain;
        let maps = world.maps();
        let root_level = terrain.root().node_tile().level;
        let finest_map_level = maps
            .iter()
            .map(|(map, _)| map.finest_tile_level(terrain.cells()))
            .fold(root_level, i32::min)
            .max(FINEST_MAP_LEVEL);
        let map_planes = maps.len();
        let all_relief_tiles = tiles_from(terrain, 0);
        let all_map_tiles = if map_planes == 0 { 0 } else { tiles_from(terrain, finest_map_level) };
        let all_pages = if settings.uses_pages { tiles_from(terrain, FINEST_PAGE_LEVEL) } else { 0 };

        // On rough ground, the patches needed grow faster than the picture's height.
        let mut patches = (BASE_PATCHES * (demand.pixels / BASE_PIXELS).powf(0.75) * 2.0 * settings.max_detail
            / settings.error_px)
            .clamp(BASE_PATCHES, MAX_PATCHES) as usize;
        let screen_tiles = demand.pixels / (settings.texel_px * f64::from(TILE_CELLS)).powi(2);
        let mut tiles = (TILES_PER_SCREEN_TILE * screen_tiles) as usize
            + demand.views * (TILES_PER_VIEW + TILES_PER_DISTANT_LEVEL * (root_level - 7).max(0) as usize);
        let pages_per_four_tiles = (root_level - 2).clamp(3, 5) as usize;
        let max_layers = limits.max_array_layers as usize;
        loop {
            let capacity = Self {
                views: demand.views,
                patches,
                tiles: TileCapacity {
                    relief: tiles.max(MIN_TILES).min(all_relief_tiles),
                    maps: tiles.max(MIN_TILES).min(all_map_tiles),
                    map_planes,
                    finest_map_level,
                },
                pages: (tiles * pages_per_four_tiles / 4).min(all_pages),
                finest_tile_level: finest_map_level.min(FINEST_PAGE_LEVEL),
            };
            let layers = capacity.tiles.layers().max(capacity.pages);
            let is_least = tiles == 0 && (patches == MIN_PATCHES || capacity.bytes() <= budget_bytes);
            if is_least || (capacity.bytes() <= budget_bytes && layers <= max_layers) {
                return Self { tiles: capacity.tiles.within_layers(max_layers), ..capacity };
            }
            match tiles {
                0 => patches = (patches * 7 / 8).max(MIN_PATCHES),
                _ => tiles -= 1,
            }
        }
    }

    fn bytes(&self) -> u64 {
        let geometry = HeightAtlas::bytes(self.patches, self.views) + PatchInstances::bytes(self.patches);
        self.tiles.bytes() + PageCache::bytes(self.pages) + geometry
    }
}
