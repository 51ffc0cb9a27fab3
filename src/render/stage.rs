//! One world's resources on the GPU. A new world takes over whatever of the last one's still holds.

use super::bindings::{Bindings, Textures};
use super::caches::Caches;
use super::capacity::Capacity;
use super::gpu::{Gpu, Texture};
use super::layers::LayerPlan;
use super::plants::{self, Plants};
use super::{Settings, SurfaceUniform, environment};
use crate::scene::ViewMode;
use crate::vegetation::{self, Band};
use crate::world::{Family, World};
use std::rc::Rc;

/// The noise, the uniforms and the like.
const FIXED_BYTES: u64 = 1 << 19;

pub struct Stage {
    pub world: Rc<World>,
    pub environment_map: Texture,
    pub caches: Option<(Caches, [wgpu::BindGroup; 2])>,
    pub bands: Vec<Band>,
    pub plants: Option<Plants>,
    layers: [Texture; 2],
    layer_plan: LayerPlan,
    /// The picture size that the caches were planned for. It only grows, so that resizing does not empty them.
    planned_pixels: f64,
}

impl Stage {
    pub fn new(
        gpu: &Gpu,
        bindings: &Bindings,
        settings: &Settings,
        world: Rc<World>,
        previous: Option<Self>,
        rebakes_pages: bool,
    ) -> Self {
        let max_size = settings.layer_size.min(gpu.limits.max_texture_size);
        let layer_plan =
            LayerPlan::new(&world.surface, max_size, gpu.limits.max_array_layers, settings.budget_bytes * 2 / 5);
        let has_trees = !world.surface.family(Family::Trees).is_empty();
        // The budget is a hard limit, and the ground comes first.
        let shows_plants =
            world.view_mode() == ViewMode::Shaded && 3 * plants::bytes(settings, has_trees) <= settings.budget_bytes;
        let bands: Vec<_> = vegetation::bands(&world.surface, settings.plant_range).filter(|_| shows_plants).collect();
        let (mut layers, mut environment_map, mut caches, mut plants, mut planned_pixels) =
            (None, None, None, None, 0.0);
        // What is not kept is freed here, before anything new is allocated.
        if let Some(old) = previous {
            layers = (old.layer_plan == layer_plan).then_some(old.layers);
            environment_map = Rc::ptr_eq(&old.world.lighting.environment_map, &world.lighting.environment_map)
                .then_some(old.environment_map);
            let is_same_ground = old.world.terrain == world.terrain && old.world.surface.maps() == world.surface.maps();
            caches = old.caches.filter(|_| is_same_ground).map(|(caches, _)| caches);
            plants = old.plants.filter(|plants| !bands.is_empty() && plants.has_trees == has_trees);
            plants.iter_mut().for_each(|plants: &mut Plants| plants.sighting.forget());
            planned_pixels = old.planned_pixels;
            if let Some(caches) = &mut caches {
                caches.catch_up();
                (caches.view, caches.ground.streams) = (None, world.streams.clone());
                if rebakes_pages || !old.world.surface.has_same_material(&world.surface) {
                    caches.pages.clear();
                }
            }
        }
        // With its mipmaps, an environment map of width w takes under 3 w² bytes.
        let affordable_width = ((settings.budget_bytes / 8 / 3).isqrt() as u32).max(256);
        let max_width = settings.panorama_width.min(gpu.limits.max_texture_size).min(affordable_width);
        gpu.write(&bindings.surface, &[SurfaceUniform::new(&world, &layer_plan)]);
        let mut stage = Self {
            environment_map: environment_map
                .unwrap_or_else(|| environment::upload(gpu, &world.lighting.environment_map, max_width)),
            layers: layers.unwrap_or_else(|| layer_plan.upload(gpu)),
            caches: None,
            plants: plants.or_else(|| (!bands.is_empty()).then(|| Plants::new(gpu, bindings, settings, has_trees))),
            bands,
            world,
            layer_plan,
            planned_pixels,
        };
        stage.caches = caches
            .filter(|caches| caches.capacity == stage.capacity(gpu, settings))
            .map(|caches| stage.bind(gpu, bindings, caches));
        stage
    }

    fn capacity(&self, gpu: &Gpu, settings: &Settings) -> Capacity {
        let plants = self.plants.as_ref().map_or(0, |plants| plants::bytes(settings, plants.has_trees));
        let taken =
            plants + self.layer_plan.bytes() + 3 * u64::from(self.environment_map.raw.width()).pow(2) + FIXED_BYTES;
        Capacity::plan(
            &self.world,
            settings,
            gpu.limits,
            self.planned_pixels,
            settings.budget_bytes.saturating_sub(taken),
        )
    }

    fn bind(&self, gpu: &Gpu, bindings: &Bindings, caches: Caches) -> (Caches, [wgpu::BindGroup; 2]) {
        let textures = Textures {
            patch_heights: &caches.patches.atlas,
            ground: &caches.ground.texture,
            layers: &self.layers,
            environment_map: &self.environment_map,
            pages: &caches.pages.textures,
        };
        let groups = bindings.groups(gpu, &textures);
        (caches, groups)
    }

    pub fn caches_for(
        &mut self,
        gpu: &Gpu,
        bindings: &Bindings,
        settings: &Settings,
        pixels: f64,
    ) -> &mut (Caches, [wgpu::BindGroup; 2]) {
        if pixels > self.planned_pixels {
            self.planned_pixels = pixels.log2().ceil().exp2();
            let capacity = self.capacity(gpu, settings);
            self.caches.take_if(|(caches, _)| caches.capacity != capacity);
        }
        let caches = self.caches.take();
        let caches = caches
            .unwrap_or_else(|| self.bind(gpu, bindings, Caches::new(gpu, &self.world, self.capacity(gpu, settings))));
        self.caches.insert(caches)
    }
}
