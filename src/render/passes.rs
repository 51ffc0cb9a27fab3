//! Draws a frame's views, each with its prepasses, and keeps the textures that they need beside their targets.

use super::drawable::{Drawable, ViewContext};
use super::frame::{Frame, FrameStatus, RenderView};
use super::gpu::{Attachments, Draw, Gpu, Phase, PipelineCache, Target, Timer, begin_bake};
use super::host::ObjectStore;
use super::lighting::mirror::{MirrorTarget, Reflection};
use super::lighting::shadow_map::{ShadowMap, ShadowVolume};
use super::objects::FillMask;
use super::resources::{Caches, SceneResources};
use super::settings::Settings;
use super::terrain::{LocalOriginUniform, TerrainCache};
use super::view::{FrameUniform, clear_color};
use crate::error::Result;
use crate::sort::sort_by_number;
use crate::view::View;

/// What all the views of one frame are drawn with.
pub struct FrameContext<'a> {
    pub gpu: &'a Gpu,
    pub settings: &'a Settings,
    pub frame: &'a Frame<'a>,
    pub resources: &'a SceneResources,
    pub store: &'a ObjectStore,
    pub timer: Option<&'a Timer>,
    pub drawables: &'a mut [Box<dyn Drawable>],
    pub pipelines: &'a mut PipelineCache,
    pub status: &'a mut FrameStatus,
}

/// What one view is drawn with, besides that.
struct ViewPass<'a> {
    /// Its place among the terrain's selections.
    index: usize,
    view: &'a View,
    role: Role<'a>,
    target: &'a mut dyn Target,
    attachments: &'a mut Option<Attachments>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    /// One that was asked for, with what its water reflects.
    Main(Option<&'a Reflection>),
    Mirror(&'a Reflection),
}

/// What every view binds.
struct Bindings<'a> {
    bake_group: &'a wgpu::BindGroup,
    view_group: &'a wgpu::BindGroup,
    mirror: &'a MirrorTarget,
    shadow_map: Option<&'a ShadowMap>,
    fill_mask: Option<&'a FillMask>,
}

pub struct Passes {
    /// By the view's place in the frame. The mirror's are last.
    attachments: Vec<Option<Attachments>>,
    /// One pixel, until water is seen.
    mirror: MirrorTarget,
    shadow_map: Option<ShadowMap>,
    fill_mask: Option<FillMask>,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Self {
        let mirror = MirrorTarget::new(gpu, [1; 2], wgpu::TextureFormat::Rgba8Unorm);
        Self { attachments: Vec::new(), mirror, shadow_map: None, fill_mask: None }
    }

    /// Makes the shadow map and the fills' mask if the frame needs them, and frees them if not.
    fn fit_maps(&mut self, context: &FrameContext) -> [Option<wgpu::TextureView>; 2] {
        let FrameContext { gpu, settings, frame, .. } = context;
        let layers = if frame.objects.has_models() { 2 } else { u32::from(context.has_trees()) };
        if self.shadow_map.as_ref().map_or(0, |map| map.targets.len() as u32) != layers {
            self.shadow_map = (layers > 0).then(|| ShadowMap::new(gpu, settings, layers));
        }
        if self.fill_mask.is_some() != frame.objects.has_fills() {
            self.fill_mask = frame.objects.has_fills().then(|| FillMask::new(gpu));
        }
        let textures =
            [self.shadow_map.as_ref().map(|map| &map.texture), self.fill_mask.as_ref().map(|mask| &mask.texture)];
        textures.map(|texture| texture.map(|texture| texture.view.clone()))
    }

    /// The mirror first, and then the views from last to first. It stops at one that lacks a pipeline.
    pub fn draw(&mut self, mut context: FrameContext, views: &mut [RenderView], caches: &mut Caches) -> Result<()> {
        let FrameContext { gpu, frame, .. } = context;
        let view_group = context.resources.view_group(gpu, caches, self.fit_maps(&context));
        let Caches { terrain, bake_group, .. } = caches;
        let water = terrain.mirrored_water().filter(|_| !frame.shows_weights && !frame.is_preview());
        let reflection = water.zip(views.first()).map(|((level, crop), first)| {
            let reflection = Reflection::new(&first.view, crop, level, frame.resolution_scale.min(1.0));
            let (size, format) = (reflection.texture_size(), first.target.format());
            if !self.mirror.fits(size, format) {
                self.mirror = MirrorTarget::new(gpu, size, format);
            }
            reflection
        });
        let bindings = Bindings {
            bake_group,
            view_group: &view_group,
            mirror: &self.mirror,
            shadow_map: self.shadow_map.as_ref(),
            fill_mask: self.fill_mask.as_ref(),
        };
        self.attachments.resize_with(views.len() + 1, || None);
        let mut mirror_target = &self.mirror;
        for (index, attachments) in self.attachments.iter_mut().enumerate().rev() {
            let pass = match (views.get_mut(index), &reflection) {
                (Some(RenderView { view, target }), reflection) => {
                    let role = Role::Main(reflection.as_ref().filter(|_| index == 0));
                    ViewPass { index, view, role, target: *target, attachments }
                }
                (None, Some(reflection)) => {
                    let role = Role::Mirror(reflection);
                    ViewPass { index, view: &reflection.view, role, target: &mut mirror_target, attachments }
                }
                (None, None) => continue,
            };
            if !context.draw_view(pass, terrain, &bindings)? {
                return Ok(());
            }
        }
        if let Some(first) = views.first() {
            let complete_view = context.status.is_complete.then_some(&first.view);
            context.shown().iter_mut().for_each(|drawable| drawable.after_frame(gpu, complete_view));
        }
        context.status.was_drawn = true;
        Ok(())
    }
}

impl FrameContext<'_> {
    fn has_trees(&self) -> bool {
        self.drawables.iter().any(|drawable| drawable.casts_near_shadows())
    }

    fn shown_count(&self) -> usize {
        if self.frame.shows_weights { 1 } else { self.drawables.len() }
    }

    fn shown(&mut self) -> &mut [Box<dyn Drawable>] {
        let count = self.shown_count();
        &mut self.drawables[..count]
    }

    fn uniform(&self, pass: &ViewPass, terrain: &TerrainCache, shadow_volume: Option<ShadowVolume>) -> FrameUniform {
        let (Self { frame, settings, .. }, view) = (self, pass.view);
        let selection = terrain.selection(pass.index);
        let distances = self.drawables[..self.shown_count()].iter().map(|drawable| drawable.distance_m(frame, view));
        let mut uniform = FrameUniform {
            environment_last_level: self.resources.environment.last_level() as f32,
            anisotropy: settings.anisotropy.into(),
            model_shadow_texel: 1.0 / settings.shadow_size as f32,
            clearings: frame.objects.header().clearings.map(Into::into),
            fill_cascades: frame.objects.header().view_cascades.map(Into::into),
            ..FrameUniform::new(frame, view, selection, distances.fold(selection.nearest_m, f64::min))
        };
        match pass.role {
            Role::Mirror(reflection) => uniform.clip_below(view, reflection.level),
            Role::Main(reflection) => {
                if let Some(reflection) = reflection {
                    uniform.mirror_y = (reflection.level - view.eye.y) as f32;
                    uniform.mirror_bounds = reflection.texture_bounds();
                }
                if frame.world.casts_shadows() {
                    shadow_volume.inspect(|volume| uniform.set_shadow_volume(volume, view.eye));
                    [uniform.model_shadow_u, uniform.model_shadow_v, uniform.model_shadow_depth] =
                        frame.objects.shadow_planes();
                }
            }
        }
        uniform
    }

    /// Returns false if it has asked for pipelines, and drawn nothing.
    fn draw_view(&mut self, pass: ViewPass, terrain: &mut TerrainCache, bindings: &Bindings) -> Result<bool> {
        let Self { gpu, settings, frame, resources, store, timer, .. } = *self;
        let (world, view) = (&**frame.world, pass.view);
        let mirrored = if let Role::Mirror(reflection) = pass.role { Some(reflection) } else { None };
        terrain.build_instances(gpu, world, pass.index);
        let shadow_volume = (self.has_trees() && !frame.is_preview() && mirrored.is_none())
            .then(|| ShadowVolume::new(view.eye, world.lighting.to_sun().as_dvec3(), ShadowMap::range_m(settings)));
        let uniform = self.uniform(&pass, terrain, shadow_volume);
        let context = ViewContext {
            gpu,
            settings,
            frame,
            world,
            view: mirrored.map_or(view, |reflection| &reflection.crop),
            is_mirror: mirrored.is_some(),
            mirror: mirrored.is_none().then_some(&bindings.mirror.group),
            shadow_volume,
            terrain,
            layers: &resources.layers,
            store,
            shadow_map: bindings.shadow_map,
        };
        let shown_count = self.shown_count();
        let Self { drawables, pipelines, status, .. } = self;
        let mut draws = Vec::new();
        let fill_mask = bindings.fill_mask.filter(|_| mirrored.is_none());
        fill_mask.inspect(|mask| mask.prepare(&context, &mut draws));
        drawables[..shown_count].iter_mut().for_each(|drawable| drawable.prepare(&context, &mut draws));
        sort_by_number(&mut draws, |draw| f64::from(draw.phase as u8));
        let (prepasses, draws) = draws.split_at(draws.partition_point(|draw| draw.phase == Phase::Prepass));
        let format = pass.target.format();
        if frame.defers_compiling {
            prepasses.iter().for_each(|prepass| _ = pipelines.request(&prepass.pipeline, None));
            draws.iter().for_each(|draw| _ = pipelines.request(&draw.pipeline, Some(format)));
            if pipelines.has_requests() {
                return Ok(false);
            }
        }

        let texture = pass.target.acquire(gpu)?;
        pass.attachments.take_if(|attachments| !attachments.fits(texture.texture()));
        let attachments =
            pass.attachments.get_or_insert_with(|| Attachments::new(gpu, texture.texture(), settings.samples));
        gpu.write(&resources.shared.frame, &[uniform]);
        gpu.write(&resources.shared.local_origin, &[LocalOriginUniform::new(&world.surface, view.eye)]);
        let mut encoder = gpu.encoder("view");
        for run in prepasses.chunk_by(|a, b| std::ptr::eq(a.prepass_targets, b.prepass_targets)) {
            let mut pass = begin_bake(&mut encoder, run[0].pipeline.label, run[0].prepass_targets, timer);
            pass.set_bind_group(0, bindings.bake_group, &[]);
            run.iter().for_each(|prepass| prepass.record(&mut pass, pipelines.get(gpu, &prepass.pipeline, None)));
        }
        let mut pass = attachments.begin(&mut encoder, &texture, clear_color(world), timer);
        if frame.resolution_scale < 1.0 {
            let size = (view.size_px * frame.resolution_scale).ceil().as_vec2();
            pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, 1.0);
        }
        if let Some(Reflection { scissor_px: [first, end], .. }) = mirrored {
            pass.set_scissor_rect(first.x, first.y, end.x - first.x, end.y - first.y);
        }
        pass.set_bind_group(0, bindings.view_group, &[]);
        for draw in draws {
            draw.record(&mut pass, pipelines.get(gpu, &draw.pipeline, Some(format)));
        }
        drop(pass);
        gpu.submit(encoder);
        status.draw_calls += prepasses.iter().chain(draws).flat_map(Draw::calls).count() as u32;
        status.triangles += prepasses.iter().chain(draws).map(Draw::triangles).sum::<u32>();
        fill_mask.inspect(|mask| mask.after_view(&frame.objects));
        self.shown().iter_mut().for_each(|drawable| drawable.after_view(gpu));
        Ok(true)
    }
}
