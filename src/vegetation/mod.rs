//! Plants on the CPU: their generated meshes and textures, and the plots of ground that may bear them.

mod foliage;
mod impostor;
mod mesh;
mod plots;
mod trees;
mod undergrowth;

pub use foliage::{FOLIAGE_LEVELS, FOLIAGE_SIZE, Sheet};
pub use impostor::IMPOSTOR_VIEWS;
pub use mesh::{Corner, Mesh};
pub use plots::{Band, Plot, PlotFinder, bands, margin};
pub use trees::{broadleaf, conifer};
pub use undergrowth::{card, cushion, stone, tuft};

/// The layers of the trees' texture: needles, leaves and bark, then each tree's impostors. `trees.wgsl` indexes them.
pub fn foliage_sheets() -> Vec<Sheet> {
    let mut sheets = vec![foliage::needles(), foliage::leaves(), foliage::bark()];
    let impostors: Vec<_> = [conifer(), broadleaf()]
        .iter()
        .flat_map(|tree| (0..IMPOSTOR_VIEWS).map(|view| impostor::draw(tree, &sheets, view)))
        .collect();
    sheets.extend(impostors);
    sheets
}
