//! Everything on the GPU that follows the camera, and the choice of what it should hold.

use super::Settings;
use super::capacity::Capacity;
use super::fade::Fade;
use super::gpu::Gpu;
use super::ground::Ground;
use super::pages::Pages;
use super::patches::Patches;
use crate::scene::ViewMode;
use crate::stream::Arrival;
use crate::terrain::{Detail, Margin, Selection};
use crate::view::View;
use crate::world::World;
use glam::Vec3Swizzles;

pub struct Caches {
    pub capacity: Capacity,
    pub patches: Patches,
    pub ground: Ground,
    pub pages: Pages,
    pub selection: Selection,
    pub fade: Fade,
    was_stalled: bool,
    /// The widest angle that a baked texel may span.
    pub texel_rad: f64,
    /// What the selection was made for.
    pub view: Option<View>,
    margin: Margin,
}

impl Caches {
    pub fn new(gpu: &Gpu, world: &World, capacity: Capacity) -> Self {
        Self {
            capacity,
            patches: Patches::new(gpu, capacity.patches),
            ground: Ground::new(gpu, world, capacity),
            pages: Pages::new(gpu, capacity.pages),
            selection: Selection::default(),
            fade: Fade::default(),
            was_stalled: false,
            texel_rad: 0.0,
            view: None,
            margin: Margin::default(),
        }
    }

    pub fn set_clock(&mut self, clock_s: Option<f64>) {
        self.fade.advance(clock_s);
        [self.ground.relief.clock_s, self.ground.maps.clock_s, self.pages.slots.clock_s] = [self.fade.clock_s; 3];
    }

    pub fn is_fading(&self) -> bool {
        let births = [self.ground.relief.last_birth_s, self.ground.maps.last_birth_s, self.pages.slots.last_birth_s];
        self.fade.is_growing() || births.iter().any(|&born_s| born_s > self.fade.born_by_s)
    }

    /// Takes note of what the streams have brought. Returns whether the view must be aimed again.
    pub fn catch_up(&mut self) -> bool {
        let (arrivals, is_stalled) = (self.ground.streams.take_arrivals(), self.ground.streams.is_stalled.get());
        for &arrival in &arrivals {
            self.ground.notice(arrival);
            if let Arrival::Heights(tile) = arrival {
                self.patches.notice(tile);
                self.fade.grow(tile);
            }
        }
        let has_changed = std::mem::replace(&mut self.was_stalled, is_stalled) != is_stalled || !arrivals.is_empty();
        self.view.take_if(|_| has_changed);
        has_changed
    }

    pub fn aim(&mut self, gpu: &Gpu, world: &World, settings: &Settings, view: &View, margin: Margin) {
        if (self.view.replace(*view), std::mem::replace(&mut self.margin, margin)) == (Some(*view), margin) {
            return;
        }
        let is_over_ground = world.terrain.height_at(view.eye.xz()).is_some_and(|ground_y| view.eye.y > ground_y);
        let mut detail = Detail {
            error_px: settings.error_px,
            texel_px: settings.texel_px,
            finest_tile_level: self.capacity.finest_tile_level,
            max_patches: self.capacity.patches,
            water_level: world.water_level(),
            margin,
            // Only the shaded view closes the ground's edges and holes with walls.
            skips_hidden: world.view_mode() == ViewMode::Shaded || (is_over_ground && !world.terrain.has_holes()),
            shows_heights: world.view_mode() == ViewMode::Height || world.contours().is_some(),
        };
        loop {
            self.selection.update(&world.terrain, view, detail);
            if self.ground.want(&self.selection.patches) {
                break;
            }
            // Coarser tiles are fewer. With the eye inside its bounds no tile is far enough, so drop levels as well.
            detail.texel_px *= 1.15;
            detail.finest_tile_level += i32::from(detail.texel_px > 8.0 * settings.texel_px);
        }
        world.streams.want(&world.terrain, &self.selection.patches);
        self.texel_rad = settings.texel_px / view.focal_px;
        self.patches.upload(gpu, &world.terrain, &self.selection.patches);
        let shows_surface = matches!(world.view_mode(), ViewMode::Shaded | ViewMode::Albedo | ViewMode::Normal);
        let far_first = self.selection.patches.iter().rev();
        let paged =
            far_first.filter(|patch| shows_surface && self.patches.suits_page(&world.terrain, patch, self.texel_rad));
        self.pages.want(paged.map(|patch| patch.tile));
    }
}
