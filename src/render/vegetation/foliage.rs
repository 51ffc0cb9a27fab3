//! The meshes and textures of a scene's species on the GPU. They are made in small steps, so that no frame is held up.

use crate::climate::{SPECIES_SLOTS, Species};
use crate::render::gpu::{Gpu, Texture, TextureShape};
use crate::render::settings::Settings;
use crate::vegetation::{
    self, FOLIAGE_LEVELS, FOLIAGE_SIZE, FoliageImage, IMPOSTOR_VIEWS, TREE_QUADS, TREE_VARIANTS, Vertex,
};
use glam::Vec4;

/// Its spray, and then each variant's impostors. The bark is after all species. `vegetation/trees.wgsl` indexes them.
const LAYERS_PER_SPECIES: usize = 1 + TREE_VARIANTS * IMPOSTOR_VIEWS;
const BARK_LAYER: usize = SPECIES_SLOTS * LAYERS_PER_SPECIES;
/// A mesh has a column of the texture for each quad, and two rows for each of a quad's corners.
const ROWS_PER_MESH: usize = 8;
/// The row after the meshes has the outline of each layer's impostor.
const OUTLINE_ROW: usize = SPECIES_SLOTS * TREE_VARIANTS * ROWS_PER_MESH;

pub struct Foliage {
    pub textures: Texture,
    pub meshes: Texture,
    /// What each slot should hold, and how many of its layers it has so far.
    slots: [(Option<Species>, usize); SPECIES_SLOTS],
    /// The spray of the slot that is being filled, and the bark.
    images: Vec<FoliageImage>,
}

fn shapes(settings: &Settings) -> [TextureShape; 2] {
    let size = settings.foliage_size;
    let levels = FOLIAGE_LEVELS - (FOLIAGE_SIZE as u32 / size).ilog2();
    let largest = TextureShape::sampled([size; 2], wgpu::TextureFormat::Rgba8Unorm);
    let meshes = [TREE_QUADS, OUTLINE_ROW + 1].map(|side| side as u32);
    [
        TextureShape { layers: Some(BARK_LAYER as u32 + 1), levels, ..largest },
        TextureShape::sampled(meshes, wgpu::TextureFormat::Rgba32Float),
    ]
}

fn mesh_texels(vertices: &[Vertex]) -> Vec<Vec4> {
    let mut texels = vec![Vec4::ZERO; TREE_QUADS * ROWS_PER_MESH];
    for (at, vertex) in vertices.iter().enumerate() {
        let first = at % 4 * 2 * TREE_QUADS + at / 4;
        texels[first] = vertex.position.extend(vertex.occlusion);
        texels[first + TREE_QUADS] = vertex.normal.extend(vertex.texture_layer);
    }
    texels
}

impl Foliage {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Self {
        let [textures, meshes] = shapes(settings).map(|shape| gpu.texture("foliage", shape));
        Self { textures, meshes, slots: Default::default(), images: Vec::new() }
    }

    pub fn bytes(settings: &Settings) -> u64 {
        shapes(settings).iter().map(TextureShape::bytes).sum()
    }

    pub fn want(&mut self, wanted: [Option<Species>; SPECIES_SLOTS]) {
        for ((held, layers), species) in self.slots.iter_mut().zip(wanted) {
            // Colours are not baked. A slot that is half filled starts again, because its spray may be replaced.
            let shape =
                |species: Option<Species>| species.map(|it| (it.form, it.spray, it.crown_base, it.crown_radius));
            if shape(*held) != shape(species) || *layers < LAYERS_PER_SPECIES {
                (*held, *layers) = (species, 0);
            }
        }
    }

    fn upload(&self, gpu: &Gpu, layer: usize, image: &FoliageImage) {
        let size = self.textures.raw.width();
        let skipped = (FOLIAGE_SIZE as u32 / size).ilog2() as usize;
        for (level, texels) in (0..).zip(image.levels().skip(skipped)) {
            gpu.upload(&self.textures, level, [0, 0, layer as u32], size >> level, &texels);
        }
    }

    /// Makes one layer. Returns false if none was left to make.
    pub fn step(&mut self, gpu: &Gpu) -> bool {
        let is_due = |&(species, layers): &(Option<Species>, usize)| species.is_some() && layers < LAYERS_PER_SPECIES;
        let Some(slot) = self.slots.iter().position(is_due) else { return false };
        let (Some(species), layer) = self.slots[slot] else { return false };
        if self.images.is_empty() {
            self.images = vec![FoliageImage::blank(), vegetation::bark()];
            self.upload(gpu, BARK_LAYER, &self.images[1]);
            return true;
        }
        if layer == 0 {
            self.images[0] = vegetation::spray(species.spray);
            self.upload(gpu, slot * LAYERS_PER_SPECIES, &self.images[0]);
        } else {
            let (variant, view) = ((layer - 1) / IMPOSTOR_VIEWS, (layer - 1) % IMPOSTOR_VIEWS);
            let tree = vegetation::tree(&species, variant);
            if view == 0 {
                let row = ((slot * TREE_VARIANTS + variant) * ROWS_PER_MESH) as u32;
                gpu.upload(&self.meshes, 0, [0, row, 0], TREE_QUADS as u32, &mesh_texels(&tree.vertices));
            }
            let (at, picture) = (slot * LAYERS_PER_SPECIES + layer, vegetation::impostor(&tree, &self.images, view));
            self.upload(gpu, at, &picture);
            gpu.upload(&self.meshes, 0, [at as u32, OUTLINE_ROW as u32, 0], 1, &[vegetation::outline(&picture)]);
        }
        self.slots[slot].1 += 1;
        true
    }
}
