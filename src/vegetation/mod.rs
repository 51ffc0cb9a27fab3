//! Plants on the CPU: their generated meshes and textures, and the ground that may have them.

mod foliage;
mod impostor;
mod mesh;
mod rings;
mod trees;
mod undergrowth;

pub use foliage::{FOLIAGE_LEVELS, FOLIAGE_SIZE, FoliageImage, bark, spray};
pub use impostor::{IMPOSTOR_VIEWS, impostor, outline};
pub use mesh::{Mesh, Vertex};
pub use rings::{Cell, CellFinder, LodRing, TreeRing, culling_padding, lod_rings};
pub use trees::{TREE_QUADS, TREE_VARIANTS, tree};
pub use undergrowth::{curved_tuft, moss, stone, straight_tuft};
