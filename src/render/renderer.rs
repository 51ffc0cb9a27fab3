//! One frame: select the ground for every view, bake what is missing, then draw each view.

use super::drawable::Drawable;
use super::frame::{Budget, DrawWhen, Frame, FrameStatus, RenderView};
use super::gpu::{Gpu, PipelineCache, Timer};
use super::host::ObjectStore;
use super::lighting::shadow_map::ShadowMap;
use super::objects::{AvatarRenderer, FillMask, Models, Strokes};
use super::passes::{FrameContext, Passes};
use super::post::Coverage;
use super::resources::{Caches, FRAME_GROUPS, SceneResources};
use super::settings::{Options, Settings};
use super::sky::Sky;
use super::terrain::{Drapes, EdgeFade, Ground, PageBaker, PagePass, Walls};
use super::vegetation::Vegetation;
use super::water::Water;
use crate::error::Result;
use crate::terrain::{BakeJob, Baked, CullingPadding};
use crate::view::View;
use crate::world::World;
use glam::DVec2;
use std::rc::Rc;

/// Everything that can be drawn. The ground is the first.
fn drawables(gpu: &Gpu) -> Vec<Box<dyn Drawable>> {
    vec![
        Box::new(Ground),
        Box::new(Walls::new(gpu)),
        Box::new(EdgeFade),
        Box::new(Drapes::default()),
        Box::new(Vegetation::default()),
        Box::new(Models::default()),
        Box::new(Sky),
        Box::new(Coverage),
        Box::new(AvatarRenderer::default()),
        Box::new(Water::default()),
        Box::new(Strokes::default()),
    ]
}

pub struct Renderer {
    /// `None` until there is a world.
    resources: Option<SceneResources>,
    drawables: Vec<Box<dyn Drawable>>,
    passes: Passes,
    pub store: ObjectStore,
    pipelines: PipelineCache,
    settings: Settings,
    pub timer: Option<Timer>,
    /// Last, because the device must outlive all that was made on it.
    pub gpu: Gpu,
}

impl Renderer {
    pub fn new(gpu: Gpu, options: Options) -> Self {
        let settings = Settings::from(options);
        Self {
            resources: None,
            drawables: drawables(&gpu),
            passes: Passes::new(&gpu),
            store: ObjectStore::default(),
            pipelines: PipelineCache::new(&FRAME_GROUPS, settings.samples),
            settings,
            timer: None,
            gpu,
        }
    }

    /// `frame` does this too. Doing it sooner frees the last world sooner.
    pub fn set_world(&mut self, world: &Rc<World>) {
        self.resources = Some(self.take_resources_for(world));
    }

    fn take_resources_for(&mut self, world: &Rc<World>) -> SceneResources {
        let Self { gpu, settings, .. } = self;
        let resources = match self.resources.take() {
            Some(resources) if Rc::ptr_eq(&resources.world, world) => return resources,
            Some(resources) => resources.update(gpu, settings, world.clone()),
            None => SceneResources::new(gpu, settings, world.clone()),
        };
        self.drawables.iter_mut().for_each(|drawable| drawable.set_world(gpu, settings, world));
        resources
    }

    /// The caches keep what any of the views needs. Where they are too small for that, earlier views come first.
    /// The views are drawn from last to first, so that one can read the targets of those after it.
    pub fn frame(&mut self, frame: &Frame, views: &mut [RenderView]) -> Result<FrameStatus> {
        let frame = &Frame { detail: frame.detail.min(self.settings.max_detail), ..*frame };
        let mut resources = self.take_resources_for(frame.world);
        let model_shadow_bytes = ShadowMap::shape(&self.settings, 2).bytes() * u64::from(frame.objects.has_models());
        let reserved_bytes = self.drawables.iter().map(|drawable| drawable.reserved_bytes()).sum::<u64>()
            + self.store.bytes()
            + model_shadow_bytes
            + FillMask::shape().bytes() * u64::from(frame.objects.has_fills());
        let all_views: Vec<View> = views.iter().map(|each| each.view).collect();
        let mut caches = resources.take_caches_for(&self.gpu, &self.settings, &all_views, reserved_bytes);
        self.pipelines.cancel_requests();

        // A preview reads no textures.
        let has_time = if frame.defers_baking { frame.budget.has_time } else { &|| true };
        let has_layers = frame.is_preview()
            || resources.layers.upload(&self.gpu, has_time)
                && self.drawables.iter_mut().all(|drawable| drawable.load(&self.gpu, has_time));
        let pages = if has_layers && !frame.is_preview() { frame.budget.pages } else { 0 };
        let mut status = self.bake(
            &Frame { budget: Budget { pages, ..frame.budget }, ..*frame },
            &all_views,
            &resources,
            &mut caches,
        );
        status.is_complete &= has_layers;
        status.awaits_jobs &= has_layers;
        let is_due = match frame.draw_when {
            DrawWhen::Never => false,
            DrawWhen::Complete => status.is_complete,
            DrawWhen::Always => has_layers && caches.terrain.tiles.has_root(),
        };
        let context = FrameContext {
            gpu: &self.gpu,
            settings: &self.settings,
            frame,
            resources: &resources,
            store: &self.store,
            timer: self.timer.as_ref(),
            drawables: &mut self.drawables,
            pipelines: &mut self.pipelines,
            status: &mut status,
        };
        let outcome = if is_due { self.passes.draw(context, views, &mut caches) } else { Ok(()) };
        status.needs_pipelines = self.pipelines.has_requests();
        status.is_animated = self.drawables.iter().any(|drawable| drawable.is_animated());

        resources.caches = Some(caches);
        self.resources = Some(resources);
        outcome.map(|()| status)
    }

    /// The trunks round a position, as x, z and radius. They are known a few frames after the first call.
    pub fn trunks_near(&self, position_m: DVec2) -> Vec<f64> {
        let mut found = Vec::new();
        self.drawables.iter().for_each(|drawable| drawable.trunks_near(position_m, &mut found));
        found
    }

    /// Works briefly on the pipelines that the last frame lacked. Returns whether there is more to do.
    pub fn compile_step(&mut self) -> bool {
        self.pipelines.compile_step(&self.gpu);
        self.pipelines.has_requests()
    }

    /// One of the jobs that frames with `defers_baking` have left, with the id for `finish_bake_job`.
    pub fn take_bake_job(&mut self) -> Option<(u32, BakeJob)> {
        self.resources.as_mut()?.caches.as_mut()?.terrain.tiles.bakes.take_job()
    }

    pub fn finish_bake_job(&mut self, id: u32, baked: Baked) {
        if let Some(caches) = self.resources.as_mut().and_then(|resources| resources.caches.as_mut()) {
            caches.terrain.tiles.accept(&self.gpu, id, baked);
        }
    }

    fn bake(&mut self, frame: &Frame, views: &[View], resources: &SceneResources, caches: &mut Caches) -> FrameStatus {
        let Self { gpu, settings, pipelines, .. } = self;
        let Caches { terrain, bake_group, .. } = caches;
        let paddings = self.drawables.iter().map(|drawable| drawable.culling_padding(frame));
        let has_built_all =
            terrain.update(gpu, settings, frame, views, paddings.fold(CullingPadding::default(), CullingPadding::max));
        let has_pages_due = frame.budget.pages > 0 && terrain.pages.next(&terrain.tiles).is_some();
        let description = has_pages_due.then(|| PageBaker::pipeline(frame.world));
        let ready = description.filter(|description| !frame.defers_compiling || pipelines.request(description, None));
        let pages_baked = ready.map_or(0, |description| {
            let pass = PagePass {
                pipeline: pipelines.get(gpu, &description, None),
                frame_group: bake_group,
                local_origin: &resources.shared.local_origin,
                timer: self.timer.as_ref(),
            };
            resources.page_baker.bake(gpu, frame.world, terrain, frame.budget.pages, &pass)
        });
        FrameStatus {
            is_complete: has_built_all && !frame.is_preview() && terrain.is_complete(frame),
            awaits_jobs: has_built_all
                && terrain.tiles.awaits_jobs(frame)
                && terrain.pages.next(&terrain.tiles).is_none(),
            has_old_relief: terrain.tiles.has_old_relief(),
            pages_baked: pages_baked as u32,
            is_fading: terrain.is_fading(),
            has_old_shadows: terrain.tiles.has_old_shadows(frame.world),
            ..FrameStatus::default()
        }
    }
}
