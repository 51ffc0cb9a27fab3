//! The COG functions of a build without TIFF. The host sends every TIFF to the extended decoder, so a call is a bug.

use crate::error::{Error, Result};
use crate::import::raster::Raster;
use crate::protocol::HeightOptions;
use crate::stream::CogLevel;

const CAUSE: &str = "a COG reached the decoder that has no TIFF";

pub fn describe_cog(_: &[u8], _: Option<&HeightOptions>) -> Result<(Raster, Vec<CogLevel>)> {
    Err(Error::internal(CAUSE))
}

pub fn decode_cog_block(_: &[u8], _: usize, _: &[Vec<u8>], _: Option<&HeightOptions>) -> Result<Raster> {
    Err(Error::internal(CAUSE))
}
