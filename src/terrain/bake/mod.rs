//! Textures computed from the heights, one tile at a time: normals, ambient occlusion, curvature and sun shadows.

mod occlusion;
mod region;
mod relief;
mod shadow;

pub use occlusion::far_occlusion_change;
pub use region::NEAR_REACH;
pub use relief::{Relief, bake_relief};
pub use shadow::{SHADOW_SPREAD, SUNLIT, bake_shadow, shadow_reach_m};
