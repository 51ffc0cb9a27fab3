//! One frame: what is drawn, and in which order.

use super::patches::{Batch, Patches};
use super::pipelines::Pipelines;
use super::plants::Plants;
use super::target::{Attachments, begin_bake};
use super::{AnchorUniform, FrameStats, FrameUniform, Pass, Renderer, frame};
use crate::scene::ViewMode;
use glam::DVec2;

/// Records draws, and counts them.
struct Recorder<'a> {
    pass: wgpu::RenderPass<'a>,
    pipelines: &'a Pipelines,
    needed: &'a [Pass],
    stats: &'a mut FrameStats,
}

impl Recorder<'_> {
    /// `draw` returns the number of triangles.
    fn draw(&mut self, which: Pass, draw: &dyn Fn(&mut wgpu::RenderPass) -> u32) {
        if self.needed.contains(&which) {
            self.pass.set_pipeline(self.pipelines.get(which));
            self.stats.triangles += draw(&mut self.pass);
            self.stats.draw_calls += 1;
        }
    }

    fn draw_plants(&mut self, plants: Option<&Plants>, passes: &[Pass]) {
        let Some(plants) = plants else { return };
        self.pass.set_bind_group(1, &plants.group, &[]);
        for &which in passes {
            plants.batches(which).for_each(|(model, slots)| self.draw(which, &|pass| model.draw(pass, slots)));
        }
    }
}

fn of_ground(patches: &Patches, is_draft: bool) -> impl Iterator<Item = (Pass, Batch)> {
    let live = if is_draft { Pass::Draft } else { Pass::Live };
    [(live, Batch::Live), (Pass::Paged, Batch::Paged), (live, Batch::FadingLive), (Pass::Paged, Batch::FadingPaged)]
        .into_iter()
        .filter(|&(_, batch)| patches.count(batch) > 0)
}

impl Renderer {
    /// Fills the buffers for the view that was last prepared, and returns the passes that have something to draw.
    pub(super) fn arrange(&mut self) -> Vec<Pass> {
        let Self { gpu, stage: Some(stage), .. } = self else { return Vec::new() };
        let (world, Some((caches, _))) = (&*stage.world, &mut stage.caches) else { return Vec::new() };
        let Some(view) = &caches.view else { return Vec::new() };
        let is_shaded = world.view_mode() == ViewMode::Shaded;
        let (patches, selected) = (&mut caches.patches, &caches.selection.patches);
        patches.arrange(gpu, world, view, selected, (&caches.ground, &caches.pages, &caches.fade), caches.texel_rad);
        self.walls.arrange(gpu, &world.terrain, view.eye, if is_shaded { selected } else { &[] }, patches);
        let mut plants = stage.plants.as_mut().filter(|_| !self.is_draft);
        plants.iter_mut().for_each(|plants| plants.arrange(gpu, world, view, &stage.bands, patches));
        let shows_figure =
            self.figure.is_some_and(|figure| self.figure_buffers.arrange(gpu, world, view.eye, &figure, patches));

        let plants = plants.as_deref().filter(|plants| !plants.is_empty());
        let is_needed = |&pass: &Pass| match pass {
            Pass::Draft | Pass::Live | Pass::Paged => of_ground(patches, self.is_draft).any(|(which, _)| which == pass),
            Pass::Walls => !self.walls.is_empty(),
            Pass::Sky => frame::flat_background(world).is_none(),
            Pass::Water => is_shaded && patches.count(Batch::Water) > 0,
            Pass::Figure => shows_figure,
            Pass::Sowing => plants.is_some(),
            Pass::TreeShadows if !world.casts_shadows() => false,
            _ => plants.is_some_and(|plants| plants.batches(pass).next().is_some()),
        };
        Pass::ALL.into_iter().filter(is_needed).collect()
    }

    /// Draws the view that was last prepared, at the target's size. `seconds` moves the ripples and the wind.
    pub fn draw(&mut self, target: &wgpu::TextureView, seconds: f32) -> FrameStats {
        let needed = &self.arranged.take().unwrap_or_else(|| self.arrange());
        let Self { gpu, bindings, settings, pipelines, stage: Some(stage), .. } = self else {
            return FrameStats::default();
        };
        let (world, Some((caches, groups))) = (&*stage.world, &stage.caches) else { return FrameStats::default() };
        let (patches, Some(view)) = (&caches.patches, &caches.view) else { return FrameStats::default() };
        let all_plants = stage.plants.as_mut().filter(|_| !self.is_draft);
        let frame = FrameUniform {
            panorama_last_level: (stage.environment_map.raw.mip_level_count() - 1) as f32,
            anisotropy: settings.anisotropy.into(),
            ..FrameUniform::new(world, view, &caches.selection, seconds)
        };
        gpu.write(&bindings.frame, &[frame]);
        gpu.write(&bindings.anchor, &[AnchorUniform::new(&world.surface, view.eye)]);

        let (live_patches, paged_patches) = (patches.count(Batch::Live), patches.count(Batch::Paged));
        let mut stats = FrameStats { live_patches, paged_patches, ..FrameStats::default() };
        let (mut encoder, timer) = (gpu.encoder(), self.timer.as_ref());
        let plants = all_plants.as_deref().filter(|plants| !plants.is_empty());
        if let Some(plants) = plants {
            let mut pass = begin_bake(&mut encoder, &plants.targets, timer.and_then(|timer| timer.span("sowing")));
            pass.set_bind_group(0, &groups[0], &[]);
            Recorder { pass, pipelines, needed, stats: &mut stats }.draw(Pass::Sowing, &|pass| plants.sow(pass));
        }

        let size = [target.texture().width(), target.texture().height()];
        self.attachments.take_if(|attachments| attachments.size != size);
        let attachments =
            self.attachments.get_or_insert_with(|| Attachments::new(gpu, size, settings.samples, self.format));
        let pass = attachments.begin(&mut encoder, target, frame::flat_background(world), timer);
        let mut out = Recorder { pass, pipelines, needed, stats: &mut stats };
        out.pass.set_bind_group(0, &groups[0], &[]);
        // Undergrowth is cheaper than the ground that it hides.
        out.draw_plants(plants, &[Pass::Grass, Pass::Lumps]);
        out.pass.set_bind_group(1, &groups[1], &[]);
        for (which, batch) in of_ground(patches, self.is_draft) {
            out.draw(which, &|pass| patches.draw(pass, batch));
        }
        out.draw(Pass::Walls, &|pass| self.walls.draw(pass, world.water_level().is_some()));
        out.draw_plants(plants, &[Pass::TreeShadows, Pass::TreeMeshes, Pass::Impostors]);
        out.pass.set_bind_group(1, &groups[1], &[]);
        out.draw(Pass::Sky, &|pass| {
            pass.draw(0..3, 0..1);
            1
        });
        out.draw(Pass::Figure, &|pass| self.figure_buffers.draw(pass));
        out.draw(Pass::Water, &|pass| patches.draw(pass, Batch::Water));
        drop(out);
        gpu.queue.submit([encoder.finish()]);
        if let Some(plants) = all_plants.filter(|_| world.wind() != DVec2::ZERO) {
            plants.look_for_motion(gpu, self.is_complete.then_some(view));
        }
        stats
    }
}
