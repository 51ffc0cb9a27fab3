//! Things that stand on the ground or lie along it.

mod avatar;
mod fills;
mod models;
mod strokes;

pub use avatar::AvatarRenderer;
pub use fills::FillMask;
pub use models::{Instances, Models, PartDraws};
pub use strokes::Strokes;
