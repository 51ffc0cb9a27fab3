//! What the host has made of the scene's features and models.

mod list;
mod store;

pub use list::{FILL_CASCADES, ObjectList, Part, Placement};
pub use store::{ObjectStore, refill};
