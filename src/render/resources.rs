//! One world's resources on the GPU. The next world keeps whichever of them still hold.

use super::gpu::noise;
use super::gpu::{Binding, Buffer, Gpu, GroupLayout, SharedGroups, Texture};
use super::lighting::{EnvironmentTexture, IrradianceTexture};
use super::settings::Settings;
use super::terrain::{
    Capacity, Demand, LayerPlan, Layers, LocalOriginUniform, PageBaker, SurfaceUniform, TerrainCache,
};
use super::view::FrameUniform;
use crate::view::View;
use crate::world::World;
use std::rc::Rc;
use wgpu::AddressMode::{ClampToEdge, Repeat};

/// The noise, the uniforms and the like.
const FIXED_BYTES: u64 = 1 << 19;

/// Bind group 0. In a view, the heights are for the vertex stage alone, which leaves a texture unit for the fills.
const fn frame_bindings(heights: Binding) -> [Binding; 14] {
    [
        // frame.wgsl
        Binding::Uniform,
        // terrain/uniforms.wgsl
        Binding::Uniform,
        Binding::Uniform,
        // terrain/patches.wgsl
        heights,
        // terrain/tiles.wgsl
        Binding::TextureArray,
        Binding::Sampler,
        // noise.wgsl
        Binding::Texture,
        Binding::Sampler,
        // lighting/environment.wgsl
        Binding::Texture,
        Binding::Sampler,
        // terrain/patch_table.wgsl
        Binding::VertexUnfilteredTexture,
        // lighting/environment.wgsl again
        Binding::Texture,
        // lighting/shadow_map.wgsl
        Binding::FragmentTextureArray,
        // objects/fills.wgsl, which a bake leaves out
        Binding::FragmentTextureArray,
    ]
}

/// Each takes six of the eight textures that a stage may have.
pub static FRAME_GROUPS: SharedGroups = SharedGroups {
    view: GroupLayout { label: "view", bindings: &frame_bindings(Binding::VertexUnfilteredTexture) },
    bake: GroupLayout { label: "bake", bindings: frame_bindings(Binding::UnfilteredTexture).split_at(13).0 },
};

/// The parts of bind group 0 that serve every world.
pub struct SharedBindings {
    pub frame: Buffer,
    pub local_origin: Buffer,
    surface: Buffer,
    noise: Texture,
    irradiance: IrradianceTexture,
    tile_sampler: wgpu::Sampler,
    noise_sampler: wgpu::Sampler,
    environment_sampler: wgpu::Sampler,
}

impl SharedBindings {
    fn new(gpu: &Gpu) -> Self {
        Self {
            frame: gpu.buffer("frame", FrameUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            local_origin: gpu.buffer("local origin", LocalOriginUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            surface: gpu.buffer("surface", SurfaceUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM),
            noise: noise::upload(gpu),
            irradiance: IrradianceTexture::new(gpu),
            tile_sampler: gpu.bilinear_sampler("tiles"),
            noise_sampler: gpu.sampler("noise", [Repeat; 2], 1),
            environment_sampler: gpu.sampler("environment map", [Repeat, ClampToEdge], 1),
        }
    }
}

/// What cannot be made until the size of the views is known.
pub struct Caches {
    pub terrain: TerrainCache,
    /// It has no shadow map, so that it can be bound while that is drawn.
    pub bake_group: wgpu::BindGroup,
    /// With the shadow map and the fills' mask that it has.
    view_group: Option<(wgpu::BindGroup, [Option<wgpu::TextureView>; 2])>,
}

pub struct SceneResources {
    pub world: Rc<World>,
    pub shared: SharedBindings,
    pub environment: EnvironmentTexture,
    pub layers: Layers,
    pub page_baker: PageBaker,
    pub caches: Option<Caches>,
    /// It only grows, so that resizing does not empty the caches.
    demand: Demand,
}

impl SceneResources {
    pub fn new(gpu: &Gpu, settings: &Settings, world: Rc<World>) -> Self {
        let layers = Layers::new(gpu, settings, LayerPlan::new(&world.surface, settings, gpu.limits));
        let shared = SharedBindings::new(gpu);
        gpu.write(&shared.surface, &[SurfaceUniform::new(&world, &layers.plan)]);
        shared.irradiance.write(gpu, &world.lighting);
        Self {
            environment: EnvironmentTexture::new(gpu, settings, &world.lighting.environment_map),
            page_baker: PageBaker::new(gpu, &layers),
            layers,
            shared,
            world,
            caches: None,
            demand: Demand::default(),
        }
    }

    /// Each resource is freed before its replacement is made, so that the two never count against the budget together.
    pub fn update(mut self, gpu: &Gpu, settings: &Settings, world: Rc<World>) -> Self {
        let previous = std::mem::replace(&mut self.world, world);
        self.caches.take_if(|caches| !caches.terrain.carry_over(&previous, &self.world));

        let plan = LayerPlan::new(&self.world.surface, settings, gpu.limits);
        if plan != self.layers.plan {
            drop(self.layers);
            self.layers = Layers::new(gpu, settings, plan);
            self.page_baker = PageBaker::new(gpu, &self.layers);
        }
        gpu.write(&self.shared.surface, &[SurfaceUniform::new(&self.world, &self.layers.plan)]);

        if self.world.lighting.irradiance != previous.lighting.irradiance {
            self.shared.irradiance.write(gpu, &self.world.lighting);
        }
        let map = &self.world.lighting.environment_map;
        if !Rc::ptr_eq(map, &previous.lighting.environment_map) && !self.environment.overwrite(gpu, settings, map) {
            drop(self.environment);
            self.environment = EnvironmentTexture::new(gpu, settings, map);
            self.caches = self.caches.take().map(|caches| self.bind(gpu, caches.terrain));
        }
        self
    }

    /// `reserved_bytes` is what the drawables need of the budget. The caller puts the caches back after its frame.
    pub fn take_caches_for(&mut self, gpu: &Gpu, settings: &Settings, views: &[View], reserved_bytes: u64) -> Caches {
        let taken_bytes = reserved_bytes + self.layers.plan.bytes() + self.environment.reserved_bytes() + FIXED_BYTES;
        self.demand.grow_to(views);
        let budget_bytes = settings.budget_bytes.saturating_sub(taken_bytes);
        let capacity = Capacity::plan(&self.world, settings, gpu.limits, self.demand, budget_bytes);
        let kept = self.caches.take().filter(|caches| caches.terrain.capacity == capacity);
        kept.unwrap_or_else(|| self.bind(gpu, TerrainCache::new(gpu, settings, &self.world, capacity)))
    }

    fn bind(&self, gpu: &Gpu, terrain: TerrainCache) -> Caches {
        Caches {
            bake_group: self.frame_group(gpu, &FRAME_GROUPS.bake, &terrain, &[None, None]),
            terrain,
            view_group: None,
        }
    }

    /// `maps` are the shadow map and the fills' mask.
    pub fn view_group(&self, gpu: &Gpu, caches: &mut Caches, maps: [Option<wgpu::TextureView>; 2]) -> wgpu::BindGroup {
        caches.view_group.take_if(|(_, bound)| *bound != maps);
        let new_group = || (self.frame_group(gpu, &FRAME_GROUPS.view, &caches.terrain, &maps), maps);
        caches.view_group.get_or_insert_with(new_group).0.clone()
    }

    fn frame_group(
        &self,
        gpu: &Gpu,
        layout: &GroupLayout,
        terrain: &TerrainCache,
        maps: &[Option<wgpu::TextureView>; 2],
    ) -> wgpu::BindGroup {
        // Any array will do in place of one that is not read.
        let [shadow_map, fill_mask] = maps.each_ref().map(|map| map.as_ref().unwrap_or(&terrain.tiles.texture.view));
        let shared = &self.shared;
        let resources = [
            shared.frame.binding(),
            shared.surface.binding(),
            shared.local_origin.binding(),
            terrain.heights.texture.binding(),
            terrain.tiles.texture.binding(),
            wgpu::BindingResource::Sampler(&shared.tile_sampler),
            shared.noise.binding(),
            wgpu::BindingResource::Sampler(&shared.noise_sampler),
            self.environment.texture.binding(),
            wgpu::BindingResource::Sampler(&shared.environment_sampler),
            terrain.instances.table.binding(),
            shared.irradiance.0.binding(),
            wgpu::BindingResource::TextureView(shadow_map),
            wgpu::BindingResource::TextureView(fill_mask),
        ];
        layout.bind(gpu, &resources[..layout.bindings.len()])
    }
}
