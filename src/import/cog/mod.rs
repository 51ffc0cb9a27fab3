//! Makes for a streamed COG the guesses that a whole file gets from all its pixels, from a small sample of them.

mod describe;
mod overviews;
mod sample;

pub use describe::describe;
pub use overviews::decode_chunk;
