//! How a source's pixels are read. A stream keeps this from its description, so that all its chunks are read alike.

use crate::error::{Error, Result};
use crate::protocol::{HeightOptions, Task};
use crate::scene::{Channel, Packing};
use serde::{Deserialize, Serialize};

/// Limits the sample noise of a streamed source. One flat tile can look like 8 bits saved as 16, and the noise of
/// that would smooth away real detail in all the other tiles.
pub const MAX_SAMPLE_NOISE: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Heights,
    /// One band of a drape.
    Values,
    /// Premultiplied colours.
    Picture,
    /// Colours, with alpha, masks and nodata ignored.
    OpaquePicture,
    /// Weights, whose channels are independent.
    Channels,
    Normals,
    Grey(Packing),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reading {
    pub content: Content,
    /// With the guesses filled in. A drape uses the band and the nodata value.
    pub options: HeightOptions,
    /// The sample values that are shown as black and as white, if they are not those of the sample type.
    pub stretch: Option<[f32; 2]>,
    /// A pixel of an overview that lies beyond this stored value, toward nodata, was blended with nodata.
    pub blend_limit: Option<f32>,
}

impl Reading {
    /// What the task says, before any pixel is seen.
    pub fn new(task: &Task) -> Self {
        let mut options = HeightOptions::default();
        let content = match task {
            Task::Heights(given) => {
                options = given.clone();
                Content::Heights
            }
            Task::Drape(given) => {
                (options.band, options.nodata) = (given.band, given.nodata);
                if given.band.is_some() { Content::Values } else { Content::Picture }
            }
            Task::ColorMap { is_opaque: true } => Content::OpaquePicture,
            Task::ColorMap { is_opaque: false } => Content::Picture,
            Task::NormalMap => Content::Normals,
            // One chunk is too little to choose a channel from.
            Task::OcclusionMap(given) => {
                Content::Grey(Packing { channel: given.channel.or(Some(Channel::R)), ..*given })
            }
            _ => Content::Channels,
        };
        Self { content, options, stretch: None, blend_limit: None }
    }

    /// The options, if the samples are numbers and not colours.
    pub fn number_options(&self) -> Option<&HeightOptions> {
        matches!(self.content, Content::Heights | Content::Values).then_some(&self.options)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        postcard::to_allocvec(self).map_err(Error::internal)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(Error::internal)
    }
}
