//! A thin layer over wgpu, which knows nothing of landscapes.

mod bindings;
mod device;
mod draw;
mod lru_cache;
pub mod noise;
mod pipelines;
mod shader;
mod target;
mod timing;
mod uniform;

pub use bindings::{Binding, GroupLayout};
pub use device::{Buffer, Gpu, Limits, Texture, TextureShape, unsupported};
pub use draw::{Draw, DrawPart, Phase};
pub use lru_cache::LruCache;
pub use pipelines::{Depth, Pipeline, PipelineCache, SharedGroups};
pub use shader::{Constants, Shader, shaders};
pub use target::{Attachments, ColorFormat, OffscreenTarget, Target, begin_bake};
pub use timing::Timer;
pub use uniform::UniformLayout;
pub(crate) use uniform::uniform;
