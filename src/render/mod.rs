//! Draws a world with wgpu. All of its state on the GPU is a cache of the world, so it can be rebuilt at any time.

mod bindings;
mod caches;
mod capacity;
mod environment;
mod fade;
mod frame;
mod gpu;
mod ground;
mod layers;
mod noise;
mod pages;
mod patches;
mod pipelines;
mod settings;
mod shaders;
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
pub use surface::{AnchorUniform, LayerUniform, SurfaceUniform};
pub use target::Capture;
pub use timing::Timer;
pub use uniform::Layout;

use crate::scene::{Lens, View};
use crate::world::World;
use bindings::Bindings;
use caches::Caches;
use pages::PageBaker;
use patches::Batch;
use pipelines::Pipelines;
use stage::Stage;
use std::rc::Rc;
use target::Attachments;
use walls::Walls;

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
}

pub struct Renderer {
    stage: Option<Stage>,
    attachments: Option<Attachments>,
    walls: Walls,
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
        let rebakes_pages = self.pipelines.adapt(&world);
        self.stage =
            Some(Stage::new(&self.gpu, &self.bindings, &self.settings, world, self.stage.take(), rebakes_pages));
    }

    /// Chooses what `lens` needs and bakes some of what is missing. Returns whether nothing is left to bake.
    pub fn prepare(&mut self, lens: &Lens, slice: &Slice) -> bool {
        let Self { gpu, bindings, settings, stage: Some(stage), .. } = self else { return true };
        let world = &stage.world.clone();
        let (caches, [frame_group, _]) = stage.caches_for(gpu, bindings, settings, lens.size_px.element_product());
        caches.set_clock(slice.clock_s.filter(|_| !world.streams.is_empty()));
        caches.catch_up();
        caches.aim(gpu, world, settings, lens);
        // Each tile that is built may show that finer ones are wanted, whose chunks may be here too.
        let mut has_built_all = false;
        while !has_built_all {
            has_built_all = !world.streams.build_next();
            while (slice.has_time)() && world.streams.build_next() {}
            if caches.catch_up() {
                caches.aim(gpu, world, settings, lens);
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
        for _ in 0..slice.pages {
            let Some(tile) = caches.pages.next(&caches.ground) else { break };
            let (pipeline, timer) = (self.pipelines.get(Pass::PageBake), self.timer.as_ref());
            caches
                .pages
                .bake(&PageBaker { gpu, world, ground: &caches.ground, bindings, frame_group, pipeline, timer }, tile);
        }
        has_built_all
            && caches.ground.is_complete(world)
            && caches.pages.next(&caches.ground).is_none()
            && !caches.is_fading()
    }

    fn caches(&self) -> Option<&Caches> {
        Some(&self.stage.as_ref()?.caches.as_ref()?.0)
    }

    pub fn is_fading(&self) -> bool {
        self.caches().is_some_and(Caches::is_fading)
    }

    /// Draws the view that was last prepared, at the target's size. `seconds` moves the ripples.
    pub fn draw(&mut self, target: &wgpu::TextureView, seconds: f32) -> FrameStats {
        let Self { gpu, bindings, settings, stage: Some(stage), .. } = self else { return FrameStats::default() };
        let (world, Some((caches, groups))) = (&*stage.world, &mut stage.caches) else { return FrameStats::default() };
        let Some(lens) = &caches.lens else { return FrameStats::default() };
        let is_shaded = world.view() == View::Shaded;
        let selected = &caches.selection.patches;
        caches.patches.arrange(
            gpu,
            world,
            lens,
            selected,
            (&caches.ground, &caches.pages, &caches.fade),
            caches.texel_rad,
        );
        self.walls.arrange(gpu, &world.terrain, lens.eye, if is_shaded { selected } else { &[] }, &caches.patches);
        let frame = FrameUniform {
            panorama_last_level: (stage.panorama.raw.mip_level_count() - 1) as f32,
            seconds,
            anisotropy: settings.anisotropy.into(),
            ..FrameUniform::new(world, lens, &caches.selection)
        };
        gpu.write(&bindings.frame, &[frame]);
        gpu.write(&bindings.anchor, &[AnchorUniform::new(&world.surface, lens.eye)]);

        let size = [target.texture().width(), target.texture().height()];
        self.attachments.take_if(|attachments| attachments.size != size);
        let attachments =
            self.attachments.get_or_insert_with(|| Attachments::new(gpu, size, settings.samples, self.format));
        let background = frame::flat_background(world);
        let mut encoder = gpu.encoder();
        let mut pass = attachments.begin(&mut encoder, target, background, self.timer.as_ref());
        pass.set_bind_group(0, &groups[0], &[]);
        pass.set_bind_group(1, &groups[1], &[]);

        let (live_patches, paged_patches) = (caches.patches.count(Batch::Live), caches.patches.count(Batch::Paged));
        let mut stats = FrameStats { live_patches, paged_patches, ..FrameStats::default() };
        let mut draw = |which: Pass, is_needed: bool, draw: &dyn Fn(&mut wgpu::RenderPass) -> u32| {
            if is_needed {
                pass.set_pipeline(self.pipelines.get(which));
                stats.triangles += draw(&mut pass);
                stats.draw_calls += 1;
            }
        };
        for (which, batch) in [
            (Pass::Live, Batch::Live),
            (Pass::Paged, Batch::Paged),
            (Pass::Live, Batch::FadingLive),
            (Pass::Paged, Batch::FadingPaged),
        ] {
            draw(which, caches.patches.count(batch) > 0, &|pass| caches.patches.draw(pass, batch));
        }
        draw(Pass::Walls, !self.walls.is_empty(), &|pass| self.walls.draw(pass, world.water_level().is_some()));
        draw(Pass::Sky, background.is_none(), &|pass| {
            pass.draw(0..3, 0..1);
            1
        });
        draw(Pass::Water, is_shaded && caches.patches.count(Batch::Water) > 0, &|pass| {
            caches.patches.draw(pass, Batch::Water)
        });
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        stats
    }

    /// Whether the last frame had water in it.
    pub fn shows_water(&self) -> bool {
        self.caches().is_some_and(|caches| caches.patches.count(Batch::Water) > 0)
    }
}
