//! Cached surface pages: far ground's layers, blended once and then read with two fetches a pixel.

use super::bindings::Bindings;
use super::gpu::{Gpu, Texture, TextureShape};
use super::ground::{Ground, placement};
use super::slots::Slots;
use super::surface::AnchorUniform;
use super::target::begin_bake;
use super::timing::Timer;
use crate::terrain::{BAKED_SIZE, Key, NODE_CELLS, TILE_CELLS, TILE_NODE_LEVELS, spacing};
use crate::world::World;
use glam::DVec3;

const LEVELS: u32 = 4;
/// Albedo and occlusion; then normal, roughness and metalness.
pub const FORMATS: [wgpu::TextureFormat; 2] = [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm];

fn shape(pages: usize, format: wgpu::TextureFormat) -> TextureShape {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
    TextureShape {
        size: [BAKED_SIZE as u32; 2],
        layers: Some(pages.max(1) as u32),
        levels: LEVELS,
        samples: 1,
        format,
        usage,
    }
}

pub fn bytes(pages: usize) -> u64 {
    FORMATS.iter().map(|&format| shape(pages, format).bytes()).sum()
}

pub struct Pages {
    pub textures: [Texture; 2],
    /// Each with the versions of the tiles that it was baked from.
    pub slots: Slots<Option<[u64; 2]>>,
    /// Farthest first: distant ground needs the mipmaps most.
    wanted: Vec<Key>,
}

impl Pages {
    pub fn new(gpu: &Gpu, capacity: usize) -> Self {
        let textures = FORMATS.map(|format| gpu.texture("pages", shape(capacity, format)));
        Self { textures, slots: Slots::new(capacity), wanted: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
    }

    /// Tiles beyond the cache's size are left to live shading.
    pub fn want(&mut self, tiles: impl Iterator<Item = Key>) {
        self.wanted.clear();
        tiles.for_each(|tile| super::ground::push_new(&mut self.wanted, tile));
        self.wanted.truncate(self.slots.capacity());
        self.slots.keep(self.wanted.iter().copied());
    }

    /// A page that is wanted, and whose relief and maps are ready.
    pub fn next(&self, ground: &Ground) -> Option<Key> {
        self.wanted.iter().rev().copied().find(|&tile| {
            let is_outdated = |versions| self.slots.get(tile).is_none_or(|(_, baked)| *baked != Some(versions));
            ground.versions(tile).is_some_and(is_outdated) && ground.streams.resident(tile).is_final
        })
    }

    /// A patch's place in its page. While that is on its way, a page one level off is better than live shading.
    pub fn place_patch(&self, node: Key, tile: Key, born_by_s: f64) -> Option<([f32; 4], f64)> {
        let page = self.slots.nearest(node, tile, tile.level + 1, born_by_s)?;
        (page.key.level.abs_diff(tile.level) <= 1 && self.wanted.contains(&tile))
            .then(|| (placement(node, NODE_CELLS, page.key, page.number), page.born_s))
    }

    fn anchor(world: &World, ground: &Ground, tile: Key) -> AnchorUniform {
        let terrain = &world.terrain;
        let (corner, cells) = (tile.corner(TILE_CELLS), f64::from(TILE_CELLS) * spacing(tile.level));
        let corner_m = corner * terrain.cell_m;
        let [low, high] = ground.relief.get(ground.sources(tile).0).map_or([0.0; 2], |(_, relief)| relief.y_range);
        let whole = Key { level: tile.level + TILE_NODE_LEVELS, ..tile };
        let (places, _) = ground.place_patch(whole, tile, f64::INFINITY).unwrap_or_default();
        let [page_relief, page_maps] = places.map(|[u, v, step, layer]| [u, v, step * NODE_CELLS as f32, layer]);
        let [first, last] = [-corner, terrain.cells().as_dvec2() - corner].map(|edge| (edge / cells).as_vec2());
        AnchorUniform {
            page_size_m: (terrain.cell_m * cells).as_vec2().to_array(),
            page_relief,
            page_maps,
            page_inside: [first.x, first.y, last.x, last.y],
            page_y_span: high - low,
            ..AnchorUniform::new(&world.surface, DVec3::new(corner_m.x, low.into(), corner_m.y))
        }
    }

    pub fn bake(&mut self, baker: &PageBaker, tile: Key) {
        let PageBaker { gpu, world, ground, bindings, .. } = *baker;
        let layer = self.slots.insert(tile, ground.versions(tile)) as u32;
        gpu.write(&bindings.anchor, &[Self::anchor(world, ground, tile)]);
        let mut encoder = gpu.encoder();
        for level in 0..LEVELS {
            let views = self.textures.each_ref().map(|texture| texture.slice(level, layer));
            let mut pass = begin_bake(&mut encoder, &views, baker.timer.and_then(|timer| timer.span("pages")));
            pass.set_pipeline(baker.pipeline);
            pass.set_bind_group(0, baker.frame_group, &[]);
            pass.draw(0..3, 0..1);
        }
        gpu.queue.submit([encoder.finish()]);
    }
}

#[derive(Clone, Copy)]
pub struct PageBaker<'a> {
    pub gpu: &'a Gpu,
    pub world: &'a World,
    pub ground: &'a Ground,
    pub bindings: &'a Bindings,
    pub frame_group: &'a wgpu::BindGroup,
    pub pipeline: &'a wgpu::RenderPipeline,
    pub timer: Option<&'a Timer>,
}
