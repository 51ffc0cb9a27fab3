//! Things that stand on the ground or lie along it.

mod avatar;

pub use avatar::AvatarRenderer;
