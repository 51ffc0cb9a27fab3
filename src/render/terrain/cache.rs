//! Everything on the GPU that follows the views, and the choice of what it should hold.

use super::capacity::Capacity;
use super::constants::{SurfaceDetail, surface_constants};
use super::edits::take_edits;
use super::fade::Fade;
use super::heights::HeightAtlas;
use super::pages::PageCache;
use super::patches::{PatchInstances, PatchSources, Tolerances};
use super::tiles::TileCache;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::lighting::mirror::largest_water;
use crate::render::settings::Settings;
use crate::scene::ViewMode;
use crate::stream::{Requester, TileUpdate};
use crate::terrain::{CullingPadding, LodSettings, Patch, Selection};
use crate::view::View;
use crate::world::World;
use glam::Vec3Swizzles;
use std::rc::Rc;

/// When a view's tiles do not fit, its texels are made this much wider, again and again.
const COARSENING_STEP: f64 = 1.15;
/// Past this widening the eye is inside the tiles' bounds, where no distance helps, so whole levels are dropped too.
const MAX_COARSENING: f64 = 8.0;
/// Leaving out vertices may add this share of the height error that is allowed.
const SIMPLIFICATION_PER_ERROR: f64 = 0.5;

/// A mirror has half the pixels, and ripples hide the rest.
const MIRROR_ERROR_FACTOR: f64 = 4.0;

/// The level of detail that was chosen for one view.
struct ViewLod {
    view: View,
    /// As asked for, before any coarsening.
    settings: LodSettings,
    selection: Selection,
}

pub struct TerrainCache {
    pub capacity: Capacity,
    pub heights: HeightAtlas,
    pub tiles: TileCache,
    pub pages: PageCache,
    /// Of the view that is being drawn.
    pub instances: PatchInstances,
    fade: Fade,
    /// One for each view, and then one for the first view's mirror, if it has one.
    lods: Vec<ViewLod>,
    /// Counts the changes to the ground, such as edits and streamed tiles.
    pub version: u32,
    /// The terrain has changed since `lods` were chosen.
    is_lod_stale: bool,
    /// The patches of all views, the first view's first.
    all_patches: Vec<Patch>,
    was_stalled: bool,
    requester: Requester,
}

impl TerrainCache {
    pub fn new(gpu: &Gpu, settings: &Settings, world: &World, capacity: Capacity) -> Self {
        Self {
            capacity,
            heights: HeightAtlas::new(gpu, capacity.patches, capacity.views),
            tiles: TileCache::new(gpu, world, capacity.tiles),
            pages: PageCache::new(gpu, settings, capacity.pages),
            instances: PatchInstances::new(gpu, capacity.patches),
            fade: Fade::default(),
            lods: Vec::new(),
            version: 0,
            is_lod_stale: true,
            all_patches: Vec::new(),
            was_stalled: false,
            requester: Requester::Live,
        }
    }

    /// Drops whatever does not hold for the next world. Returns false if nothing does.
    pub fn carry_over(&mut self, previous: &World, next: &World) -> bool {
        let (old_maps, new_maps) = (previous.maps(), next.maps());
        if previous.terrain != next.terrain || !old_maps.iter().map(|old| old.0).eq(new_maps.iter().map(|new| new.0)) {
            return false;
        }
        self.is_lod_stale |= previous.waters.is_some() != next.waters.is_some();
        if old_maps != new_maps {
            self.tiles.maps.mark_stale(|_| true);
        }
        if !Rc::ptr_eq(&previous.streams, &next.streams) || previous.view_mode() != next.view_mode() {
            self.take_updates();
            self.tiles.streams = next.streams.clone();
            self.is_lod_stale = true;
        }
        let [before, after] = [previous, next].map(|world| surface_constants(world, SurfaceDetail::Textures));
        if before != after || !previous.surface.has_same_material(&next.surface) {
            self.pages.clear();
        }
        true
    }

    /// Selects the ground for each view, builds streamed tiles, and bakes tiles while the budget lasts.
    /// Returns whether every streamed tile that could be built has been.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        settings: &Settings,
        frame: &Frame,
        views: &[View],
        padding: CullingPadding,
    ) -> bool {
        let world = &**frame.world;
        let settings = &Settings { error_px: settings.error_px / frame.detail, ..*settings };
        let has_time = frame.budget.has_time;
        self.set_clock(frame.fade_clock_s.filter(|_| !world.streams.is_empty()));
        self.is_lod_stale |= std::mem::replace(&mut self.requester, frame.requester) != frame.requester;
        self.is_lod_stale |= take_edits(world, &mut self.heights, &mut self.tiles, &mut self.pages);
        // Each tile that is built may show that finer ones are wanted, whose chunks may be here too.
        self.select_lod(gpu, settings, world, views, padding);
        let has_built_all = loop {
            let has_built_all = !world.streams.build_next();
            while has_time() && world.streams.build_next() {}
            self.select_lod(gpu, settings, world, views, padding);
            if has_built_all || !has_time() {
                break has_built_all;
            }
        };
        self.tiles.bake(gpu, frame);
        has_built_all
    }

    pub fn is_complete(&self, frame: &Frame) -> bool {
        self.tiles.is_complete(frame) && self.pages.next(&self.tiles).is_none() && !self.is_fading()
    }

    pub fn is_fading(&self) -> bool {
        let newest =
            [self.tiles.relief.last_inserted_s, self.tiles.maps.last_inserted_s, self.pages.cache.last_inserted_s];
        self.fade.is_morphing() || newest.iter().any(|&inserted_s| inserted_s > self.fade.fade_cutoff_s)
    }

    /// By the view's place among those given to `update`.
    pub fn selection(&self, view: usize) -> &Selection {
        &self.lods[view].selection
    }

    /// Its level, and the part of the first view that it is in. The mirror's selection comes after the views'.
    pub fn mirrored_water(&self) -> Option<(f64, &View)> {
        let lod = self.lods.last()?;
        Some((lod.settings.mirror_level?, &lod.view))
    }

    pub fn build_instances(&mut self, gpu: &Gpu, world: &World, view: usize) {
        let lod = &self.lods[view];
        let sources = PatchSources { heights: &self.heights, tiles: &self.tiles, pages: &self.pages, fade: &self.fade };
        self.instances.build(gpu, world, lod.view.eye, &lod.selection.patches, lod.tolerances(), &sources);
    }

    fn set_clock(&mut self, clock_s: Option<f64>) {
        self.fade.advance(clock_s);
        self.tiles.relief.clock_s = self.fade.clock_s;
        self.tiles.maps.clock_s = self.fade.clock_s;
        self.pages.cache.clock_s = self.fade.clock_s;
    }

    /// Invalidates the cache entries that newly streamed tiles affect.
    fn take_updates(&mut self) {
        for update in self.tiles.streams.take_updates() {
            self.is_lod_stale = true;
            self.tiles.invalidate_around(update);
            if let TileUpdate::Heights(tile) = update {
                self.heights.invalidate_around(tile);
                self.fade.start_morph(tile);
            }
        }
        let is_stalled = self.tiles.streams.is_stalled.get();
        self.is_lod_stale |= std::mem::replace(&mut self.was_stalled, is_stalled) != is_stalled;
    }

    fn lod_settings(&self, settings: &Settings, world: &World, view: &View, padding: CullingPadding) -> LodSettings {
        let is_over_ground = || world.terrain.height_at(view.eye.xz()).is_some_and(|ground_y| view.eye.y > ground_y);
        LodSettings {
            error_px: settings.error_px,
            texel_px: settings.texel_px,
            finest_tile_level: self.capacity.finest_tile_level,
            max_patches: self.capacity.patches,
            water_level: world.flood_level(),
            padding,
            // Only the shaded view closes the ground's edges and holes with walls.
            horizon_culling: world.view_mode() == ViewMode::Shaded || (is_over_ground() && !world.terrain.has_holes()),
            shows_heights: world.shows_heights(),
            mirror_level: None,
        }
    }

    /// Chooses each view's patches, and pins in the caches all that they need. It does nothing if nothing has changed.
    fn select_lod(&mut self, gpu: &Gpu, settings: &Settings, world: &World, views: &[View], padding: CullingPadding) {
        self.take_updates();
        let is_current = |(lod, view): (&ViewLod, &View)| {
            lod.view == *view && lod.settings == self.lod_settings(settings, world, view, padding)
        };
        let view_count = self.lods.len() - usize::from(self.mirrored_water().is_some());
        if !self.is_lod_stale && view_count == views.len() && self.lods.iter().zip(views).all(is_current) {
            return;
        }
        self.version = self.version.wrapping_add(std::mem::take(&mut self.is_lod_stale).into());
        self.all_patches.clear();
        let mut reusable = std::mem::take(&mut self.lods).into_iter().map(|lod| lod.selection);
        for view in views {
            let lod_settings = self.lod_settings(settings, world, view, padding);
            let mut lod =
                ViewLod { view: *view, settings: lod_settings, selection: reusable.next().unwrap_or_default() };
            self.select_within_capacity(world, &mut lod);
            self.lods.push(lod);
        }
        if let Some(mut lod) = self.mirror_lod(world).filter(|_| settings.uses_mirror) {
            lod.selection = reusable.next().unwrap_or_default();
            self.select_within_capacity(world, &mut lod);
            self.lods.push(lod);
        }
        world.streams.request(self.requester, &world.terrain, &self.all_patches);
        self.heights.upload(gpu, &world.terrain, &self.all_patches);
        let shows_material = matches!(world.view_mode(), ViewMode::Shaded | ViewMode::Albedo | ViewMode::Normal);
        self.pages.request(self.lods.iter().filter(|_| shows_material).map(|lod| {
            let suits_page = |patch: &&Patch| {
                let mesh = self.heights.meshes.get(patch.node);
                !patch.is_hidden
                    && mesh.is_some_and(|(_, mesh)| mesh.suits_page(&world.terrain, patch, lod.tolerances().texel_rad))
            };
            lod.selection.patches.iter().filter(suits_page).map(|patch| patch.tile)
        }));
    }

    /// It is chosen from the first view's own eye, so that the two share their tiles and pages.
    fn mirror_lod(&self, world: &World) -> Option<ViewLod> {
        let ViewLod { view, settings, selection } =
            self.lods.first().filter(|_| world.view_mode() == ViewMode::Shaded)?;
        let (level, view) = largest_water(world, view, &selection.patches)?;
        let settings = LodSettings {
            mirror_level: Some(level),
            error_px: MIRROR_ERROR_FACTOR * settings.error_px,
            max_patches: settings.max_patches.min(self.heights.meshes.capacity() - self.all_patches.len()),
            padding: CullingPadding { around_m: 0.0, ..settings.padding },
            ..*settings
        };
        Some(ViewLod { view, settings, selection: Selection::default() })
    }

    /// Coarsens the view until its tiles fit beside those of the views before it.
    fn select_within_capacity(&mut self, world: &World, lod: &mut ViewLod) {
        let earlier_patches = self.all_patches.len();
        let mut lod_settings = lod.settings;
        loop {
            lod.selection.update(&world.terrain, &lod.view, lod_settings);
            self.all_patches.truncate(earlier_patches);
            self.all_patches.extend_from_slice(&lod.selection.patches);
            if self.tiles.request(&self.all_patches) {
                return;
            }
            lod_settings.texel_px *= COARSENING_STEP;
            lod_settings.finest_tile_level += i32::from(lod_settings.texel_px > MAX_COARSENING * lod.settings.texel_px);
        }
    }
}

impl ViewLod {
    fn tolerances(&self) -> Tolerances {
        Tolerances {
            texel_rad: self.settings.texel_px / self.view.focal_px,
            simplification_rad: SIMPLIFICATION_PER_ERROR * self.settings.error_px / self.view.focal_px,
        }
    }
}
