//! Level of detail: which quadtree nodes a view draws, and the mesh of each.

mod horizon;
mod patch_mesh;
mod selection;
mod simplification;

pub use patch_mesh::{MISSING_VERTEX, PatchMesh};
pub use selection::{CullingPadding, LodSettings, Patch, Selection};
pub use simplification::VertexErrors;
