//! Everything on the GPU that follows the camera, and the choice of what it should hold.

use super::Settings;
use super::capacity::Capacity;
use super::gpu::Gpu;
use super::ground::Ground;
use super::pages::Pages;
use super::patches::Patches;
use crate::scene::{Lens, View};
use crate::terrain::{Detail, Selection};
use crate::world::World;

pub struct Caches {
    pub capacity: Capacity,
    pub patches: Patches,
    pub ground: Ground,
    pub pages: Pages,
    pub selection: Selection,
    /// The widest angle that a baked texel may span.
    pub texel_rad: f64,
    /// What the selection was made for.
    pub lens: Option<Lens>,
}

impl Caches {
    pub fn new(gpu: &Gpu, world: &World, capacity: Capacity) -> Self {
        Self {
            capacity,
            patches: Patches::new(gpu, capacity.patches),
            ground: Ground::new(gpu, world, capacity),
            pages: Pages::new(gpu, capacity.pages),
            selection: Selection::default(),
            texel_rad: 0.0,
            lens: None,
        }
    }

    pub fn aim(&mut self, gpu: &Gpu, world: &World, settings: &Settings, lens: &Lens) {
        if self.lens.replace(*lens) == Some(*lens) {
            return;
        }
        let mut detail = Detail {
            error_px: settings.error_px,
            texel_px: settings.texel_px,
            finest_tile_level: self.capacity.finest_tile_level,
            max_patches: self.capacity.patches,
            water_level: world.water_level(),
        };
        loop {
            self.selection.update(&world.terrain, lens, detail);
            if self.ground.want(&self.selection.patches) {
                break;
            }
            // Coarser tiles are fewer. With the eye inside its bounds no tile is far enough, so drop levels as well.
            detail.texel_px *= 1.15;
            detail.finest_tile_level += i32::from(detail.texel_px > 8.0 * settings.texel_px);
        }
        self.texel_rad = settings.texel_px / lens.focal_px;
        self.patches.upload(gpu, &world.terrain, &self.selection.patches);
        let shows_surface = matches!(world.view(), View::Shaded | View::Albedo | View::Normal);
        let far_first = self.selection.patches.iter().rev();
        let paged =
            far_first.filter(|patch| shows_surface && self.patches.suits_page(&world.terrain, patch, self.texel_rad));
        self.pages.want(paged.map(|patch| patch.tile));
    }
}
