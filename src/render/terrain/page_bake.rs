//! Bakes the ground's material into a page.

use super::cache::TerrainCache;
use super::constants::{SurfaceDetail, surface_constants};
use super::layers::Layers;
use super::pages::{PAGE_FORMATS, PAGE_LEVELS, PageCache};
use super::tiles::{TileCache, TileTransform};
use super::uniforms::LocalOriginUniform;
use crate::render::gpu::{Binding, Buffer, Gpu, GroupLayout, Pipeline, Timer, begin_bake, shaders, uniform};
use crate::terrain::{NODE_CELLS, TILE_CELLS, TILE_NODE_LEVELS, TileKey, spacing};
use crate::world::World;
use bytemuck::bytes_of;
use glam::{DVec3, Vec2};

/// More pages than this take more than one submit.
const PAGES_PER_SUBMIT: usize = 8;

/// The layers' bindings, then the page's uniform.
static GROUP: GroupLayout = GroupLayout {
    label: "page bake",
    bindings: &[Binding::TextureArray, Binding::TextureArray, Binding::Sampler, Binding::Uniform],
};

uniform! {
    pub struct PageUniform {
        relief: TileTransform,
        maps: TileTransform,
        inside_min: Vec2,
        inside_max: Vec2,
        size_m: Vec2,
        y_span: f32,
        padding: f32,
    }
}

/// What the renderer lends to a bake.
pub struct PagePass<'a> {
    /// Compiled from `PageBaker::pipeline`.
    pub pipeline: &'a wgpu::RenderPipeline,
    pub frame_group: &'a wgpu::BindGroup,
    pub local_origin: &'a Buffer,
    pub timer: Option<&'a Timer>,
}

pub struct PageBaker {
    uniform: Buffer,
    /// The uniforms of one submit's pages. Each page copies its own into place.
    staging: Buffer,
    group: wgpu::BindGroup,
}

impl PageBaker {
    pub fn new(gpu: &Gpu, layers: &Layers) -> Self {
        let uniform = gpu.buffer("page", PageUniform::LAYOUT.size, wgpu::BufferUsages::UNIFORM);
        let [colors, normals, sampler] = layers.bindings();
        let group = GROUP.bind(gpu, &[colors, normals, sampler, uniform.binding()]);
        let size = PAGES_PER_SUBMIT * (PageUniform::LAYOUT.size + LocalOriginUniform::LAYOUT.size);
        Self { uniform, staging: gpu.buffer("page uniforms", size, wgpu::BufferUsages::COPY_SRC), group }
    }

    pub fn pipeline(world: &World) -> Pipeline {
        let constants = surface_constants(world, SurfaceDetail::Textures);
        Pipeline {
            own_group: Some(&GROUP),
            bake_formats: &PAGE_FORMATS,
            ..Pipeline::new("page bake", &shaders::TERRAIN_PAGE_BAKE, constants)
        }
    }

    /// Bakes up to `budget` of the pages that are wanted, and returns how many.
    pub fn bake(&self, gpu: &Gpu, world: &World, caches: &mut TerrainCache, budget: usize, pass: &PagePass) -> usize {
        let TerrainCache { tiles, pages, .. } = caches;
        let mut baked = 0;
        while baked < budget && pages.next(tiles).is_some() {
            let mut encoder = gpu.encoder("page bake");
            let mut uniforms = Vec::new();
            for _ in 0..PAGES_PER_SUBMIT.min(budget - baked) {
                let Some(tile) = pages.next(tiles) else { break };
                let (page, origin) = Self::uniforms(world, tiles, tile);
                for (bytes, buffer) in [(bytes_of(&page), &self.uniform), (bytes_of(&origin), pass.local_origin)] {
                    let offset = uniforms.len() as u64;
                    encoder.copy_buffer_to_buffer(&self.staging.raw, offset, &buffer.raw, 0, bytes.len() as u64);
                    uniforms.extend_from_slice(bytes);
                }
                let layer = pages.cache.insert(tile, tiles.versions(tile)) as u32;
                self.record(&mut encoder, pages, layer, pass);
                baked += 1;
            }
            gpu.write(&self.staging, &uniforms);
            gpu.submit(encoder);
        }
        baked
    }

    fn uniforms(world: &World, tiles: &TileCache, tile: TileKey) -> (PageUniform, LocalOriginUniform) {
        let terrain = &world.terrain;
        let corner = tile.corner(TILE_CELLS);
        let cells = f64::from(TILE_CELLS) * spacing(tile.level);
        let [low, high] = tiles.relief.get(tiles.sources(tile).0).map_or([0.0; 2], |(_, relief)| relief.y_range);
        let node_over_tile = TileKey { level: tile.level + TILE_NODE_LEVELS, ..tile };
        let placement = tiles.place(node_over_tile, tile, f64::INFINITY).unwrap_or_default();
        let from_page =
            |from_cells: TileTransform| TileTransform { scale: from_cells.scale * NODE_CELLS as f32, ..from_cells };
        let uniform = PageUniform {
            relief: from_page(placement.relief),
            maps: from_page(placement.maps),
            inside_min: (-corner / cells).as_vec2(),
            inside_max: ((terrain.cells().as_dvec2() - corner) / cells).as_vec2(),
            size_m: (terrain.cell_m * cells).as_vec2(),
            y_span: high - low,
            padding: 0.0,
        };
        let corner_m = corner * terrain.cell_m;
        (uniform, LocalOriginUniform::new(&world.surface, DVec3::new(corner_m.x, low.into(), corner_m.y)))
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, pages: &PageCache, layer: u32, pass: &PagePass) {
        for level in 0..PAGE_LEVELS {
            let targets = pages.textures.each_ref().map(|texture| texture.attachment(level, layer));
            let mut bake = begin_bake(encoder, "page bake", &targets, pass.timer);
            bake.set_pipeline(pass.pipeline);
            bake.set_bind_group(0, pass.frame_group, &[]);
            bake.set_bind_group(1, &self.group, &[]);
            bake.draw(0..3, 0..1);
        }
    }
}
