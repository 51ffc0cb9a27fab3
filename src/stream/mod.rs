//! Fills pyramids from sources that are too large to read whole. This decides what to fetch, and the host fetches it.
//!
//! A *chunk* is a piece of the source: a block of a COG, or a map tile. A *tile* is a piece of a pyramid, and is
//! resampled from one or more chunks.

mod layout;
mod resample;
mod scheduler;
mod target;
mod tile_source;

pub use layout::{CogLevel, Layout, MAX_SIDE, TileSet, check_side};
pub use resample::Chunk;
pub use scheduler::{Requester, ResidentTiles, Streams, TileUpdate};
pub use target::Target;
pub use tile_source::{TileSource, levels_finer};
