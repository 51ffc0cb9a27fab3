//! Vegetation as one drawable: a scatter pass, then the groups of plants that read its result.

use super::clutter::Clutter;
use super::grass::Grass;
use super::scatter::Scatter;
use super::trees::Trees;
use super::visibility::VisibilityReadback;
use crate::render::drawable::{Drawable, ViewContext};
use crate::render::frame::Frame;
use crate::render::gpu::{Draw, Gpu};
use crate::render::settings::Settings;
use crate::scene::ViewMode;
use crate::terrain::CullingPadding;
use crate::vegetation::{self, LodRing};
use crate::view::View;
use crate::world::{ScatterGroup, World};
use glam::DVec2;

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
}

fn scaled(rings: &[LodRing], frame: &Frame) -> Vec<LodRing> {
    rings.iter().map(|ring| ring.with_range_scaled(frame.detail)).collect()
}

impl Drawable for Vegetation {
    fn set_world(&mut self, gpu: &Gpu, settings: &Settings, world: &World) {
        let has_trees = !world.surface.group(ScatterGroup::Trees).is_empty();
        let bytes = Scatter::bytes(settings)
            + VisibilityReadback::bytes(settings)
            + MESH_BYTES
            + if has_trees { Trees::bytes() } else { 0 };
        let is_shown = world.view_mode() == ViewMode::Shaded && BUDGET_DIVISOR * bytes <= settings.budget_bytes;
        self.rings = vegetation::lod_rings(&world.surface, settings.plant_range).filter(|_| is_shown).collect();
        if self.rings.is_empty() {
            *self = Self::default();
            return;
        }
        self.bytes = bytes;
        let resources = self.resources.get_or_insert_with(|| Resources {
            scatter: Scatter::new(gpu, settings),
            visibility: VisibilityReadback::new(gpu, settings),
            grass: Grass::new(gpu),
            clutter: Clutter::new(gpu),
            trees: None,
        });
        resources.visibility.invalidate();
        let kept = resources.trees.take();
        resources.trees = has_trees.then(|| kept.unwrap_or_else(|| Trees::new(gpu, &resources.scatter)));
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
        let Some(Resources { scatter, grass, clutter, trees, .. }) = resources else { return };
        scatter.assign_slots(context, &scaled(&self.rings, context.frame));
        draws.extend(scatter.draw(context));
        grass.draw(context, scatter, draws);
        clutter.draw(context, scatter, draws);
        if let Some(trees) = trees {
            trees.draw(context, scatter, draws);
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
