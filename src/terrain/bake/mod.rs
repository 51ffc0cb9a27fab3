//! Textures computed from the heights, one tile at a time: normals, ambient occlusion, curvature and sun shadows.

mod occlusion;
mod region;
mod relief;
mod shadow;

pub use relief::{Relief, bake_relief};
pub use shadow::{SUNLIT, bake_shadow};
