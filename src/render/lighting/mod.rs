//! The light's resources on the GPU.

mod environment;

pub use environment::EnvironmentTexture;
