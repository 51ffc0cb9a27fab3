//! Textures computed from the heights, one tile at a time: normals, ambient occlusion, curvature and sun shadows.

mod job;
mod occlusion;
mod region;
mod relief;
mod shadow;

pub use job::{BakeJob, Baked};
pub use occlusion::far_occlusion_change;
pub use region::NEAR_REACH;
pub use relief::Relief;
pub use shadow::{SHADOW_SPREAD, ShadowInputs, shadow_reach_m};
