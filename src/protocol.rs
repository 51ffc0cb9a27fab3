//! The messages between the viewer and the decoder, which receives jobs and sends back packets.
//!
//! They are encoded with postcard, which identifies fields and variants by their order.

use crate::color::Rgba;
use crate::geo::Georeference;
use crate::light::Hdri;
use crate::material::Material;
use crate::scene::{Assumption, Encoding, Grid, Raw, Source};
use crate::stream::{Chunk, CogLevel};
use crate::terrain::{HeightTile, Tile};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

/// The source of a built-in material is this prefix and its name. The host knows where they are served.
pub const BUILT_IN_SCHEME: &str = "built-in:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub sources: Vec<Option<Source>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    /// From one file, or from the files of a grid.
    Heights(HeightOptions),
    /// From a splat map and four masks, any of which may be absent, for layers 4 * `group` onward.
    Weights {
        group: usize,
    },
    ColorMap,
    NormalMap,
    OcclusionMap,
    /// From a built-in strip, an albedo, a normal map, a height map and a roughness map, any of which may be absent.
    Material,
    Environment,
    /// From the first bytes of a TIFF, or from one tile of a set. `heights` is absent for a map.
    Describe {
        heights: Option<HeightOptions>,
        is_cog: bool,
    },
    /// From a COG's first bytes and a block for each plane of one level, or from one tile of a set.
    Chunk {
        heights: Option<HeightOptions>,
        level: usize,
    },
}

/// The scene's keys that decide how a heightmap's bytes become samples.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HeightOptions {
    pub encoding: Option<Encoding>,
    pub raw: Option<Raw>,
    pub flip_rows: Option<bool>,
    pub nodata: Option<f64>,
    pub fill_holes: bool,
    pub band: Option<NonZeroU32>,
    pub grid: Option<Grid>,
    pub bounds: Option<[f64; 4]>,
    pub zoom_range: Option<[f64; 2]>,
}

/// A job's result comes in small packets, so that neither side holds it twice or blocks for long.
#[derive(Serialize, Deserialize)]
pub enum Packet {
    Heights(HeightsHeader),
    HeightTile(HeightTile),
    Map { size: [i32; 2], assumptions: Vec<Assumption> },
    MapTile(Tile<Rgba>),
    Material(Material),
    Environment(Hdri),
    SourceMetadata(SourceMetadata),
    Chunk(Chunk),
}

/// The metadata that is needed to stream a source.
#[derive(Clone, Serialize, Deserialize)]
pub struct SourceMetadata {
    /// Of the whole COG, or of the one tile. Its range is not known yet.
    pub header: HeightsHeader,
    /// The options with every guess filled in, so that all chunks are read in the same way.
    pub heights: Option<HeightOptions>,
    pub is_flipped: bool,
    /// Empty for a tile, and for a TIFF that is not laid out for streaming.
    pub levels: Vec<CogLevel>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HeightsHeader {
    pub size: [i32; 2],
    pub sample_range: [f32; 2],
    pub missing_samples: u64,
    /// The sample value that maps to the top of `heightRange`.
    pub full_scale: f64,
    /// Offset and scale from samples to metres, where the file has a unit.
    pub metres: Option<[f64; 2]>,
    pub cell_m: Option<[f64; 2]>,
    pub georeference: Option<Georeference>,
    /// How far rounding and compression may have moved a sample.
    pub sample_noise: f32,
    /// The mean steepness, in sample units per cell.
    pub mean_rise: f64,
    pub assumptions: Vec<Assumption>,
}

impl Job {
    /// The task that reads the metadata of this job's source, if the job has one source and can be streamed.
    pub fn describing(&self, is_cog: bool) -> Option<Task> {
        let heights = match &self.task {
            Task::Heights(options) => Some(options.clone()),
            Task::Weights { .. } | Task::ColorMap | Task::NormalMap | Task::OcclusionMap => None,
            _ => return None,
        };
        self.sources[1..].iter().all(Option::is_none).then_some(Task::Describe { heights, is_cog })
    }

    pub(crate) fn new<'a>(task: Task, sources: impl IntoIterator<Item = Option<&'a Source>>) -> Option<Self> {
        let sources: Vec<_> = sources.into_iter().map(Option::<&Source>::cloned).collect();
        sources.iter().any(Option::is_some).then_some(Self { task, sources })
    }
}
