//! The cache of surface pages: far ground's layers, blended once and then read with two fetches a pixel.

use super::tiles::{TileCache, TileTransform, push_unique};
use crate::render::gpu::{Binding, Gpu, GroupLayout, LruCache, Texture, TextureShape};
use crate::render::settings::Settings;
use crate::terrain::{BAKED_SIZE, TileKey};

pub const PAGE_LEVELS: u32 = 4;
/// Albedo and occlusion; then normal, roughness and metalness.
pub const PAGE_FORMATS: [wgpu::TextureFormat; 2] =
    [wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureFormat::Rgba8Unorm];

pub static PAGE_GROUP: GroupLayout =
    GroupLayout { label: "pages", bindings: &[Binding::TextureArray, Binding::TextureArray, Binding::Sampler] };

fn shape(pages: usize, format: wgpu::TextureFormat) -> TextureShape {
    TextureShape {
        size: [BAKED_SIZE as u32; 2],
        layers: Some(pages.max(1) as u32),
        levels: PAGE_LEVELS,
        samples: 1,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
    }
}

pub struct PageCache {
    pub textures: [Texture; 2],
    pub group: wgpu::BindGroup,
    /// Each page with the versions of the tiles that it was baked from.
    pub cache: LruCache<Option<[u64; 2]>>,
    /// In the order that they are baked.
    wanted: Vec<TileKey>,
}

impl PageCache {
    pub fn new(gpu: &Gpu, settings: &Settings, capacity: usize) -> Self {
        let textures = PAGE_FORMATS.map(|format| gpu.texture("pages", shape(capacity, format)));
        let sampler = gpu.sampler("pages", [wgpu::AddressMode::ClampToEdge; 2], settings.anisotropy);
        let resources = [textures[0].binding(), textures[1].binding(), wgpu::BindingResource::Sampler(&sampler)];
        let group = PAGE_GROUP.bind(gpu, &resources);
        Self { textures, group, cache: LruCache::new(capacity), wanted: Vec::new() }
    }

    pub fn bytes(pages: usize) -> u64 {
        PAGE_FORMATS.iter().map(|&format| shape(pages, format).bytes()).sum()
    }

    pub fn clear(&mut self) {
        self.cache.clear();
    }

    /// Takes each view's tiles, nearest first. If they do not all fit, the nearest are left to live shading, because
    /// distant ground needs a page's mipmaps most.
    pub fn request(&mut self, views: impl Iterator<Item = impl DoubleEndedIterator<Item = TileKey>>) {
        self.wanted.clear();
        for tiles in views {
            let first = self.wanted.len();
            tiles.rev().for_each(|tile| push_unique(&mut self.wanted, tile));
            self.wanted.truncate(self.cache.capacity());
            self.wanted[first..].reverse();
        }
        self.cache.pin(self.wanted.iter().copied());
    }

    /// A page that is wanted, and whose relief and maps are ready.
    pub fn next(&self, tiles: &TileCache) -> Option<TileKey> {
        self.wanted.iter().copied().find(|&tile| {
            let is_outdated = |versions| {
                self.cache.get(tile).is_none_or(|(_, baked)| *baked != Some(versions)) || !self.cache.is_fresh(tile)
            };
            tiles.versions(tile).is_some_and(is_outdated) && tiles.streams.resident(tile).is_final
        })
    }

    /// A patch's place in its page, and when that was baked. Until it is, a page one level off beats live shading.
    /// One that an edit has outdated does not.
    pub fn place(&self, node: TileKey, tile: TileKey, baked_by_s: f64) -> Option<(TileTransform, f64)> {
        let page = self.cache.best_for(node, tile, tile.level + 1, baked_by_s)?;
        (page.key.level.abs_diff(tile.level) <= 1 && self.wanted.contains(&tile) && self.cache.is_fresh(page.key))
            .then(|| (TileTransform::new(node, page.key, page.slot), page.inserted_s))
    }
}
