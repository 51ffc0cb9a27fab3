//! The light's resources on the GPU.

mod environment;
mod irradiance;

pub use environment::EnvironmentTexture;
pub use irradiance::IrradianceTexture;
