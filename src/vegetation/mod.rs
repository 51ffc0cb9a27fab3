//! Plants on the CPU: their generated meshes and textures, and the ground that may have them.

mod foliage;
mod impostor;
mod mesh;
mod rings;
mod trees;
mod undergrowth;

pub use foliage::{FOLIAGE_LEVELS, FOLIAGE_SIZE, FoliageImage};
pub use impostor::IMPOSTOR_VIEWS;
pub use mesh::{Mesh, Vertex};
pub use rings::{Cell, CellFinder, LodRing, culling_padding, lod_rings};
pub use trees::{broadleaf, conifer};
pub use undergrowth::{billboard, curved_tuft, moss, stone, straight_tuft};

pub const FOLIAGE_LAYERS: usize = 3 + 2 * IMPOSTOR_VIEWS;

/// The layers of the trees' texture: needles, leaves and bark, then each tree's impostors. `trees.wgsl` indexes them.
pub fn foliage_layers() -> Vec<FoliageImage> {
    let mut images = vec![foliage::needles(), foliage::leaves(), foliage::bark()];
    let impostors: Vec<_> = [conifer(), broadleaf()]
        .iter()
        .flat_map(|tree| (0..IMPOSTOR_VIEWS).map(|view| impostor::draw(tree, &images, view)))
        .collect();
    images.extend(impostors);
    images
}
