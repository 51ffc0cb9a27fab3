//! Vegetation as one drawable: a scatter pass, then the groups of plants that read its result.

use super::clutter::Clutter;
use super::foliage::Foliage;
use super::grass::Grass;
use super::scatter::Scatter;
use super::trees::Trees;
use super::trunks::Trunks;
use super::visibility::VisibilityReadback;
use crate::climate::{SPECIES_SLOTS, Species};
use crate::render::drawable::{Drawable, ViewContext};
use crate::render::frame::Frame;
use crate::render::gpu::{Draw, Gpu};
use crate::render::lighting::shadow_map::{CASTER_REACH, ShadowMap, ShadowVolume};
use crate::render::objects::{Instances, PartDraws};
use crate::render::settings::Settings;
use crate::scene::{PlantKind, ViewMode};
use crate::terrain::CullingPadding;
use crate::vegetation::{self, LodRing, TreeRing};
use crate::view::View;
use crate::world::{ScatterGroup, World};
use glam::{DVec2, DVec3};

/// Every group's meshes, rounded up.
const MESH_BYTES: u64 = 3 << 19;
/// The budget is a hard limit and the ground comes first, so plants may take only the budget divided by this.
const BUDGET_DIVISOR: u64 = 3;

struct Resources {
    scatter: Scatter,
    visibility: VisibilityReadback,
    grass: Grass,
    clutter: Clutter,
    trees: Option<Trees>,
    models: PartDraws,
}

/// All that the shadow map depends on, besides the scene.
#[derive(Clone, Copy, PartialEq)]
struct ShadowState {
    volume: ShadowVolume,
    terrain_version: u32,
    has_all_tiles: bool,
    /// The map is made again when that changes.
    has_models: bool,
    /// A picture that is saved must not depend on where the eye was before, however slightly.
    view: Option<View>,
}

#[derive(Default)]
pub struct Vegetation {
    /// At a detail of 1.
    rings: Vec<LodRing>,
    /// `None` while the scene has no plants.
    resources: Option<Resources>,
    bytes: u64,
    /// Whether the last view that was prepared has plants, and wind to move them.
    may_sway: bool,
    species: Option<[Species; SPECIES_SLOTS]>,
    /// What the shadow map holds, and what it will if the view that was last prepared is drawn.
    shadows: Option<ShadowState>,
    next_shadows: Option<(ShadowState, DVec3)>,
    trunks: Trunks,
}

fn scaled(rings: &[LodRing], frame: &Frame) -> Vec<LodRing> {
    let model_size = f64::from(frame.objects.header().plant_spacing_m).max(1.0);
    let scaled = |ring: &LodRing| {
        let ring = ring.enlarged(if ring.group == ScatterGroup::Models { model_size } else { 1.0 });
        ring.with_range_scaled(if ring.is(TreeRing::Casters) { 1.0 } else { frame.detail })
    };
    rings.iter().map(scaled).collect()
}

impl Drawable for Vegetation {
    fn set_world(&mut self, gpu: &Gpu, settings: &Settings, world: &World) {
        let has_trees = !world.surface.group(ScatterGroup::Trees).is_empty();
        let bytes = Scatter::bytes(settings)
            + VisibilityReadback::bytes(settings)
            + MESH_BYTES
            + if has_trees { Foliage::bytes(settings) + ShadowMap::shape(settings, 1).bytes() } else { 0 };
        let is_shown = world.view_mode() == ViewMode::Shaded && BUDGET_DIVISOR * bytes <= settings.budget_bytes;
        self.rings = vegetation::lod_rings(&world.surface, settings.plant_range).filter(|_| is_shown).collect();
        if self.rings.is_empty() {
            *self = Self::default();
            return;
        }
        for ring in self.rings.iter_mut().filter(|ring| ring.is(TreeRing::Casters)) {
            ring.range_m[1] = CASTER_REACH * ShadowMap::range_m(settings);
        }
        self.bytes = bytes;
        self.shadows = None;
        let resources = self.resources.get_or_insert_with(|| Resources {
            scatter: Scatter::new(gpu, settings),
            visibility: VisibilityReadback::new(gpu, settings),
            grass: Grass::new(gpu),
            clutter: Clutter::new(gpu),
            trees: None,
            models: PartDraws::default(),
        });
        resources.visibility.invalidate();
        let kept = resources.trees.take();
        resources.trees = has_trees.then(|| kept.unwrap_or_else(|| Trees::new(gpu, settings, &resources.scatter)));
        let species = *self.species.insert(world.surface.species());
        match &mut resources.trees {
            Some(trees) => {
                let has = |kind| world.surface.scatter_rules.iter().any(|rule| rule.kind == kind);
                let is_used = [has(PlantKind::Conifer), has(PlantKind::Broadleaf), true];
                trees.foliage.want(std::array::from_fn(|slot| is_used[slot / 2].then_some(species[slot])));
            }
            None => self.trunks = Trunks::default(),
        }
    }

    fn load(&mut self, gpu: &Gpu, has_time: &dyn Fn() -> bool) -> bool {
        let Some(Resources { trees: Some(trees), .. }) = &mut self.resources else { return true };
        while trees.foliage.step(gpu) {
            if !has_time() {
                return false;
            }
        }
        true
    }

    fn casts_near_shadows(&self) -> bool {
        self.resources.as_ref().is_some_and(|resources| resources.trees.is_some())
    }

    fn trunks_near(&self, position_m: DVec2, found: &mut Vec<f64>) {
        self.trunks.near(position_m, found);
    }

    fn reserved_bytes(&self) -> u64 {
        self.bytes
    }

    fn culling_padding(&self, frame: &Frame) -> CullingPadding {
        vegetation::culling_padding(&scaled(&self.rings, frame))
    }

    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>) {
        let resources = self.resources.as_mut().filter(|_| !context.frame.is_preview());
        self.may_sway = resources.is_some() && context.world.wind() != DVec2::ZERO;
        let Some(Resources { scatter, grass, clutter, trees, models, .. }) = resources else { return };
        let ViewContext { frame, view, terrain, is_mirror, .. } = *context;
        let state = context.shadow_volume.map(|volume| ShadowState {
            volume,
            terrain_version: terrain.version,
            has_models: frame.objects.has_models(),
            has_all_tiles: terrain.tiles.is_complete(frame),
            view: frame.fade_clock_s.is_none().then_some(*view),
        });
        self.next_shadows = state.filter(|_| state != self.shadows || self.trunks.is_due()).map(|it| (it, view.eye));
        let mut rings = scaled(&self.rings, frame);
        rings.retain(|ring| match is_mirror {
            true => ring.is(TreeRing::Near) || ring.is(TreeRing::Far) || ring.group == ScatterGroup::Models,
            false => !ring.is(TreeRing::Casters) || self.next_shadows.is_some(),
        });
        scatter.assign_slots(context, &rings);
        scatter.draw(context, draws);
        grass.draw(context, scatter, draws);
        clutter.draw(context, scatter, draws);
        if let Some(trees) = trees {
            if self.next_shadows.is_some() {
                draws.push(trees.draw_shadow_map(context, scatter));
            }
            trees.draw(context, scatter, draws);
        }
        let slots = scatter.rings_of(ScatterGroup::Models).next().map_or(0..0, |(_, slots)| slots.clone());
        models.add(context, Some(Instances::Scattered(&scatter.instances, slots)), draws);
    }

    fn after_view(&mut self, gpu: &Gpu) {
        let (Some(resources), Some(species)) = (&self.resources, &self.species) else { return };
        self.trunks.finish_reading(species);
        if let Some((state, eye)) = self.next_shadows.take() {
            self.trunks.is_current &= self.shadows.replace(state) == Some(state);
            if self.trunks.is_due() {
                let scatter = &resources.scatter;
                self.trunks.start_reading(gpu, &scatter.instances, scatter.slots_of(TreeRing::Casters).end, eye);
            }
        }
    }

    fn after_frame(&mut self, gpu: &Gpu, complete_view: Option<&View>) {
        if let Some(Resources { scatter, visibility, .. }) = self.resources.as_mut().filter(|_| self.may_sway) {
            visibility.update(gpu, &scatter.instances, scatter.swaying_slots(), complete_view);
        }
    }

    fn is_animated(&self) -> bool {
        self.may_sway && self.resources.as_ref().is_some_and(|resources| resources.visibility.may_have_plants())
    }
}
