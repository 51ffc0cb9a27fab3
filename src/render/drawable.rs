//! The interface between the renderer and each thing that it draws.

use super::frame::Frame;
use super::gpu::{Constants, Draw, Gpu};
use super::host::ObjectStore;
use super::lighting::shadow_map::{ShadowMap, ShadowVolume};
use super::settings::Settings;
use super::terrain::{Layers, TerrainCache};
use crate::terrain::CullingPadding;
use crate::view::View;
use crate::world::{ScatterGroup, World};
use glam::DVec2;

/// All that a drawable may know of the view that is being drawn.
#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub gpu: &'a Gpu,
    pub settings: &'a Settings,
    pub frame: &'a Frame<'a>,
    pub world: &'a World,
    pub view: &'a View,
    /// It is the view that water reflects, so what is small or lies on the water may be left out.
    pub is_mirror: bool,
    /// For `MIRROR_GROUP`. `None` in the mirror itself.
    pub mirror: Option<&'a wgpu::BindGroup>,
    /// Where near trees cast into the shadow map, if they do in this view.
    pub shadow_volume: Option<ShadowVolume>,
    /// Its `instances` are the ground that this view shows.
    pub terrain: &'a TerrainCache,
    pub layers: &'a Layers,
    pub store: &'a ObjectStore,
    /// `None` if nothing casts into it.
    pub shadow_map: Option<&'a ShadowMap>,
}

impl ViewContext<'_> {
    /// The values of the constants that `frame.wgsl` declares.
    pub fn constants(&self) -> Constants {
        Constants::default().flag("BUILT_IN_SKY", self.world.lighting.sky_elevation.is_some())
    }

    /// And those of `lighting/shadow_map.wgsl`.
    pub fn shadow_constants(&self) -> Constants {
        self.constants()
            .flag("TREE_SHADOWS", !self.world.surface.group(ScatterGroup::Trees).is_empty())
            .flag("MODEL_SHADOWS", self.frame.objects.has_models())
    }

    /// And that of `lighting/edge.wgsl`.
    pub fn backdrop_constants(&self) -> Constants {
        self.constants().flag("SURROUNDINGS", self.world.fades_at_edge())
    }

    /// That of `objects/fills.wgsl`, alone.
    pub fn fill_constants(&self) -> Constants {
        Constants::default().flag("FILLS", self.frame.objects.has_fills())
    }
}

/// Views are submitted one after another, so a drawable can fill the same buffers again for each.
pub trait Drawable {
    /// Fills its buffers for a view, and adds its draws.
    fn prepare<'a>(&'a mut self, context: &ViewContext<'a>, draws: &mut Vec<Draw<'a>>);

    /// Called at each change of the scene, which may be in every frame. It should keep whatever still holds.
    fn set_world(&mut self, _gpu: &Gpu, _settings: &Settings, _world: &World) {}

    /// Makes what the present world needs, in steps, while there is time. Returns whether it can be drawn.
    fn load(&mut self, _gpu: &Gpu, _has_time: &dyn Fn() -> bool) -> bool {
        true
    }

    /// Whether it casts into the trees' layer of the shadow map.
    fn casts_near_shadows(&self) -> bool {
        false
    }

    /// The trunks round a position, as x, z and radius. They are those of the last frames, so at first there are none.
    fn trunks_near(&self, _position_m: DVec2, _found: &mut Vec<f64>) {}

    /// The GPU memory that it needs for the present world. The terrain's caches get what is left of the budget.
    fn reserved_bytes(&self) -> u64 {
        0
    }

    /// How far it reaches from the ground that it stands on, so that this ground is selected whenever it may be seen.
    fn culling_padding(&self, _frame: &Frame) -> CullingPadding {
        CullingPadding::default()
    }

    /// From the eye to its nearest point, to keep the near plane in front of it. Not needed within `culling_padding`.
    fn distance_m(&self, _frame: &Frame, _view: &View) -> f64 {
        f64::INFINITY
    }

    /// Called when the view that it last prepared has been submitted.
    fn after_view(&mut self, _gpu: &Gpu) {}

    /// Called when a frame has been submitted. `complete_view` is its first view, if nothing is left to bake.
    fn after_frame(&mut self, _gpu: &Gpu, _complete_view: Option<&View>) {}

    /// Whether what it last prepared moves with time.
    fn is_animated(&self) -> bool {
        false
    }
}
