//! Fills pyramids from sources that are too large to read whole. This decides what to fetch, and the host fetches it.
//!
//! A *chunk* is a piece of the source: a block of a COG, or a map tile. A *tile* is a piece of a pyramid, and is
//! resampled from one or more chunks.

mod feed;
mod layout;
mod resample;
mod scheduler;
mod target;

pub use feed::{Feed, levels_finer};
pub use layout::{CogLevel, Layout, MAX_SIDE, TileSet, check_side};
pub use resample::Chunk;
pub use scheduler::{Arrival, ResidentTiles, Streams};
pub use target::Target;
