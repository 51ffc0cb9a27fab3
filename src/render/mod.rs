//! Draws a world with wgpu. All of its state on the GPU is a cache of the world, so it can be rebuilt at any time.

mod bindings;
mod caches;
mod capacity;
mod drawing;
mod environment;
mod fade;
mod figure;
mod frame;
mod gpu;
mod ground;
mod layers;
mod models;
mod noise;
mod pages;
mod patches;
mod pipelines;
mod plants;
mod settings;
mod shaders;
mod sighting;
mod slots;
mod stage;
mod surface;
mod target;
mod timing;
mod uniform;
mod walls;

pub use frame::FrameUniform;
pub use gpu::{Gpu, Limits, unsupported};
pub use settings::{Options, Quality, Settings};
pub use shaders::Pass;
pub use surface::{AnchorUniform, GrowthUniform, LayerUniform, SurfaceUniform};
pub use target::Capture;
pub use timing::Timer;
pub use uniform::Layout;

use crate::figure::Figure;
use crate::scene::ViewMode;
use crate::terrain::Margin;
use crate::vegetation;
use crate::view::View;
use crate::world::World;
use bindings::Bindings;
use caches::Caches;
use figure::FigureBuffers;
use glam::DVec2;
use pages::PageBaker;
use patches::Batch;
use pipelines::Pipelines;
use stage::Stage;
use std::rc::Rc;
use target::Attachments;
use walls::Walls;

const FIGURE_MARGIN: Margin = Margin { aside_m: 1.0, above_m: 3.5, within_m: 50.0 };

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameStats {
    pub triangles: u32,
    pub draw_calls: u32,
    pub live_patches: usize,
    pub paged_patches: usize,
}

/// How much baking one call may do.
pub struct Slice<'a> {
    /// Asked after each tile that the CPU bakes.
    pub has_time: &'a dyn Fn() -> bool,
    /// Pages cost the GPU's time, which the CPU cannot see, so they are counted.
    pub pages: usize,
    /// The time, if streamed detail is to fade in.
    pub clock_s: Option<f64>,
    /// Lets the frame go without textures and plants, whose shaders are slow to compile.
    pub allows_draft: bool,
    /// Bakes no page until `compile_some` has made the pipeline for that.
    pub defers_compiling: bool,
}

pub struct Renderer {
    stage: Option<Stage>,
    attachments: Option<Attachments>,
    walls: Walls,
    pub figure: Option<Figure>,
    figure_buffers: FigureBuffers,
    is_complete: bool,
    is_draft: bool,
    /// The passes of the prepared view, once it has been arranged.
    arranged: Option<Vec<Pass>>,
    uncompiled: Vec<Pass>,
    pipelines: Pipelines,
    bindings: Bindings,
    settings: Settings,
    format: wgpu::TextureFormat,
    pub timer: Option<Timer>,
    pub gpu: Gpu,
}

impl Renderer {
    /// `format` must not be sRGB: the shaders encode, because the back ends' default formats differ.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, options: Options) -> Self {
        let settings = Settings::from(options);
        let bindings = Bindings::new(&gpu, settings.anisotropy);
        let pipelines = Pipelines::new(&gpu, &bindings, format, settings);
        Self {
            stage: None,
            attachments: None,
            walls: Walls::new(&gpu),
            figure: None,
            figure_buffers: FigureBuffers::default(),
            is_complete: false,
            is_draft: false,
            arranged: None,
            uncompiled: Vec::new(),
            pipelines,
            bindings,
            settings,
            format,
            timer: None,
            gpu,
        }
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    pub fn show(&mut self, world: Rc<World>) {
        (self.arranged, self.uncompiled) = (None, Vec::new());
        let rebakes_pages = self.pipelines.adapt(&world);
        self.stage =
            Some(Stage::new(&self.gpu, &self.bindings, &self.settings, world, self.stage.take(), rebakes_pages));
    }

    /// Chooses what `view` needs and bakes some of what is missing. Returns whether nothing is left to bake.
    pub fn prepare(&mut self, view: &View, slice: &Slice) -> bool {
        (self.arranged, self.uncompiled) = (None, Vec::new());
        let Self { gpu, bindings, settings, stage: Some(stage), .. } = self else { return true };
        let world = &stage.world.clone();
        let for_figure = self.figure.map_or(Margin::default(), |_| FIGURE_MARGIN);
        let margin = vegetation::margin(&stage.bands).max(for_figure);
        let (caches, [frame_group, _]) = stage.caches_for(gpu, bindings, settings, view.size_px.element_product());
        caches.set_clock(slice.clock_s.filter(|_| !world.streams.is_empty()));
        caches.catch_up();
        caches.aim(gpu, world, settings, view, margin);
        // Each tile that is built may show that finer ones are wanted, whose chunks may be here too.
        let mut has_built_all = false;
        while !has_built_all {
            has_built_all = !world.streams.build_next();
            while (slice.has_time)() && world.streams.build_next() {}
            if caches.catch_up() {
                caches.aim(gpu, world, settings, view, margin);
            }
            if !(slice.has_time)() {
                break;
            }
        }
        self.pipelines.follow_holes(world);
        while !caches.ground.can_draw() || (slice.has_time)() {
            if !caches.ground.bake_next(gpu, world) {
                break;
            }
        }
        self.is_draft = slice.allows_draft && world.view_mode() == ViewMode::Shaded && world.surface.has_textures();
        for _ in 0..if self.is_draft { 0 } else { slice.pages } {
            let Some(tile) = caches.pages.next(&caches.ground) else { break };
            if slice.defers_compiling && !self.pipelines.has(Pass::PageBake) {
                self.uncompiled.push(Pass::PageBake);
                break;
            }
            let (pipeline, timer) = (self.pipelines.get(Pass::PageBake), self.timer.as_ref());
            caches
                .pages
                .bake(&PageBaker { gpu, world, ground: &caches.ground, bindings, frame_group, pipeline, timer }, tile);
        }
        self.is_complete = has_built_all
            && !self.is_draft
            && caches.ground.is_complete(world)
            && caches.pages.next(&caches.ground).is_none()
            && !caches.is_fading();
        self.is_complete
    }

    /// Whether baking, or with `for_frame` drawing the prepared view, needs a pipeline that is not compiled yet.
    pub fn lacks_pipelines(&mut self, for_frame: bool) -> bool {
        if for_frame {
            let passes = self.arrange();
            self.uncompiled.extend(passes.iter().filter(|&&pass| !self.pipelines.has(pass)));
            self.arranged = Some(passes);
        }
        !self.uncompiled.is_empty()
    }

    /// Works briefly on what `lacks_pipelines` found. Returns whether there is more to do.
    pub fn compile_some(&mut self) -> bool {
        if let Some(&pass) = self.uncompiled.first() {
            self.pipelines.advance(pass);
        }
        self.uncompiled.retain(|&pass| !self.pipelines.has(pass));
        !self.uncompiled.is_empty()
    }

    fn caches(&self) -> Option<&Caches> {
        Some(&self.stage.as_ref()?.caches.as_ref()?.0)
    }

    pub fn is_fading(&self) -> bool {
        self.caches().is_some_and(Caches::is_fading)
    }

    /// Whether the last frame had anything in it that moves with time.
    pub fn shows_motion(&self) -> bool {
        let (Some(Stage { world, plants, .. }), Some(caches)) = (&self.stage, self.caches()) else { return false };
        let ripples = world.animates_water();
        (ripples && world.view_mode() == ViewMode::Shaded && caches.patches.count(Batch::Water) > 0)
            || (world.wind() != DVec2::ZERO && plants.as_ref().is_some_and(|plants| plants.sighting.sways()))
    }
}
