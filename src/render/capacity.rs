//! Shares the memory budget and the device's array layers among the caches.

use super::ground::{PLANE_BYTES, RELIEF_PLANES};
use super::{Limits, Settings, pages, patches};
use crate::terrain::{TILE_CELLS, Terrain, spacing};
use crate::world::World;

/// Pages go down to an eighth of a cell. Nearer ground is shaded live.
const FINEST_PAGE_LEVEL: i32 = -3;
/// A map 4096 times finer than the heights.
const FINEST_MAP_LEVEL: i32 = -12;
/// The root, which stands in for everything, and room for a view of the corner where four tiles meet.
const FEWEST_TILES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    pub patches: usize,
    pub relief_tiles: usize,
    pub map_tiles: usize,
    pub map_planes: usize,
    pub pages: usize,
    pub finest_map_level: i32,
    pub finest_tile_level: i32,
}

fn tiles_from(terrain: &Terrain, finest: i32) -> usize {
    let count =
        |level: i32| (terrain.cells().as_dvec2() / (f64::from(TILE_CELLS) * spacing(level))).ceil().element_product();
    (finest..=terrain.root().node_tile().level).map(count).sum::<f64>() as usize
}

impl Capacity {
    pub fn plan(world: &World, settings: &Settings, limits: Limits, pixels: f64, budget_bytes: u64) -> Self {
        let terrain = &world.terrain;
        let maps = world.surface.maps().into_iter().flatten();
        let root_level = terrain.root().node_tile().level;
        let finest_map_level = maps
            .clone()
            .map(|map| map.finest_tile_level(terrain.cells()))
            .fold(root_level, i32::min)
            .max(FINEST_MAP_LEVEL);
        let map_planes = maps.count();

        // 690 patches are 397,440 triangles, for 960 x 540. Rough ground needs more than linear growth with height.
        let patches = (690.0 * (pixels / 524_288.0).powf(0.75) * 2.0 / settings.error_px).clamp(690.0, 2700.0) as usize;
        // A view along the ground sees a ring of tiles at each of several levels.
        let mut tiles = (28.0 + 12.0 * pixels / (settings.texel_px * f64::from(TILE_CELLS)).powi(2)) as usize;
        // Each further level of a vast terrain adds a distant ring, which would crowd out the tiles and pages of the near
        // ground, and leave most of the picture to live shading.
        tiles += 6 * (root_level - 7).max(0) as usize;
        let page_quarters = (root_level - 2).clamp(3, 5) as usize;
        loop {
            let ground_tiles = tiles.max(FEWEST_TILES);
            let capacity = Self {
                patches,
                relief_tiles: ground_tiles.min(tiles_from(terrain, 0)),
                map_tiles: if map_planes == 0 { 0 } else { ground_tiles.min(tiles_from(terrain, finest_map_level)) },
                map_planes,
                pages: if settings.uses_pages {
                    (tiles * page_quarters / 4).min(tiles_from(terrain, FINEST_PAGE_LEVEL))
                } else {
                    0
                },
                finest_map_level,
                finest_tile_level: finest_map_level.min(FINEST_PAGE_LEVEL),
            };
            let layers = capacity.ground_layers().max(capacity.pages);
            if tiles == 0 || (capacity.bytes() <= budget_bytes && layers <= limits.max_array_layers as usize) {
                return capacity.within_layers(limits.max_array_layers as usize);
            }
            tiles -= 1;
        }
    }

    fn within_layers(self, most: usize) -> Self {
        let tiles = if self.ground_layers() > most { most / (RELIEF_PLANES + self.map_planes) } else { usize::MAX };
        Self { relief_tiles: self.relief_tiles.min(tiles), map_tiles: self.map_tiles.min(tiles), ..self }
    }

    pub fn ground_layers(&self) -> usize {
        self.relief_tiles * RELIEF_PLANES + self.map_tiles * self.map_planes
    }

    fn bytes(&self) -> u64 {
        self.ground_layers() as u64 * PLANE_BYTES + pages::bytes(self.pages) + patches::bytes(self.patches)
    }
}
