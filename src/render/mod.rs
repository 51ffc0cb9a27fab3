//! Draws a world with wgpu. All of its state on the GPU is a cache of the world, so it can be rebuilt at any time.

mod drawable;
mod frame;
mod gpu;
mod host;
mod lighting;
mod objects;
mod passes;
mod post;
mod renderer;
mod resources;
mod settings;
mod sky;
mod terrain;
mod vegetation;
mod view;
mod water;

pub use frame::{Budget, DrawWhen, Frame, FrameStatus, RenderView};
pub use gpu::{
    ColorFormat, Constants, Gpu, Limits, OffscreenTarget, Shader, Target, Timer, UniformLayout, shaders, unsupported,
};
pub use host::ObjectList;
pub use renderer::Renderer;
pub use settings::{Options, Quality};
pub use terrain::{
    ClimateUniform, DrapeUniform, LayerUniform, LocalOriginUniform, PageUniform, ScatterRuleUniform, SpeciesUniform,
    SurfaceDetail, SurfaceUniform, surface_constants,
};
pub use view::FrameUniform;
