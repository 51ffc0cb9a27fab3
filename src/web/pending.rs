//! A scene that is being decoded.

use super::streams::Streams;
use super::systems::{SystemReader, read_system};
use crate::error::{Error, Result};
use crate::protocol::{Packet, SourceMetadata, Task};
use crate::scene::{Encoding, Source};
use crate::world::{StreamSource, WorldBuilder};
use serde::Serialize;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Pending(pub(super) WorldBuilder);

/// `www/lib/load/types.ts` describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct DecodeJob {
    number: usize,
    is_heights: bool,
    is_extended: bool,
    is_sky: bool,
    can_stream: bool,
    can_join: bool,
    zoom_range: Option<[f64; 2]>,
    task: Vec<u8>,
    sources: Vec<Option<Source>>,
}

fn source_metadata(packet: &[u8]) -> Result<SourceMetadata> {
    match postcard::from_bytes(packet).map_err(Error::internal)? {
        Packet::SourceMetadata(metadata) => Ok(metadata),
        _ => Err(Error::internal("the decoder sent no metadata")),
    }
}

#[wasm_bindgen]
impl Pending {
    /// JSON: the jobs that are still to be run.
    pub fn jobs(&self) -> Result<String> {
        let mut jobs = Vec::new();
        for (number, job) in self.0.pending() {
            let (is_extended, zoom_range) = match &job.task {
                Task::Heights(options) => (
                    options.crs.is_some()
                        || options.bounds.is_some()
                        || options.window.is_some()
                        || options.smoothing > 0.0,
                    options.zoom_range,
                ),
                Task::Drape(options) => (true, options.zoom_range),
                _ => (false, None),
            };
            jobs.push(DecodeJob {
                number,
                is_heights: matches!(job.task, Task::Heights(_)),
                is_extended,
                is_sky: job.task == Task::Environment,
                can_stream: job.describing(true).is_some(),
                can_join: matches!(job.task, Task::Heights(_) | Task::ColorMap { .. } | Task::Drape(_)),
                zoom_range,
                task: postcard::to_allocvec(&job.request()).map_err(Error::internal)?,
                sources: job.sources,
            });
        }
        serde_json::to_string(&jobs).map_err(Error::internal)
    }

    /// The task that describes a pending job's source. `encoding` is the one that a tile set states for its heights.
    pub fn describing(&self, number: usize, is_cog: bool, encoding: &str) -> Result<Vec<u8>> {
        let job = self.0.pending().into_iter().find(|(own, _)| *own == number);
        let (_, mut job) = job.ok_or_else(|| Error::internal("a stream came for no job"))?;
        if let Task::Heights(options) = &mut job.task {
            options.encoding = options.encoding.or(match encoding {
                "terrarium" => Some(Encoding::Terrarium),
                "mapbox" | "terrain-rgb" => Some(Encoding::TerrainRgb),
                "gsi" | "gsj" | "numpng" => Some(Encoding::Gsi),
                _ => None,
            });
        }
        postcard::to_allocvec(&job.describing(is_cog).as_ref().unwrap_or(&job.task)).map_err(Error::internal)
    }

    /// Returns the fraction of the job that is done, if the packet says.
    pub fn accept(&mut self, job: usize, packet: &[u8]) -> Result<Option<f32>> {
        match postcard::from_bytes(packet).map_err(Error::internal)? {
            Packet::Progress(fraction) => Ok(Some(fraction)),
            packet => self.0.accept(job, packet).map(|()| None),
        }
    }

    /// JSON: the metadata's levels, which are none if the TIFF cannot be streamed, and its samples.
    #[wasm_bindgen(js_name = cogLevels)]
    pub fn cog_levels(&self, packet: &[u8]) -> Result<String> {
        let SourceMetadata { levels, samples, .. } = source_metadata(packet)?;
        serde_json::to_string(&(levels, samples)).map_err(Error::internal)
    }

    /// Streams a job's source, in place of running the job. `tiles` is JSON, for a tile set.
    pub fn stream(&mut self, job: usize, id: u32, name: String, packet: &[u8], tiles: Option<String>) -> Result<()> {
        let tiles = tiles.map(|json| serde_json::from_str(&json)).transpose();
        let tiles =
            tiles.map_err(|cause| Error::format(format!("{name}: its bounds or zooms are wrong ({cause}).")))?;
        self.0.stream(job, StreamSource { id, name, metadata: source_metadata(packet)?, tiles })
    }

    #[wasm_bindgen(js_name = leaveOut)]
    pub fn leave_out(&mut self, job: usize, cause: String) -> Result<()> {
        self.0.leave_out(job, cause)
    }

    /// Returns false, and does nothing, if a coordinate system needs the `reader` and there is none.
    pub fn locate(&mut self, reader: Option<SystemReader>) -> Result<bool> {
        match reader {
            Some(reader) => self.0.read_systems(&|definition, centre| read_system(&reader, definition, centre)),
            None if self.0.needs_systems() => return Ok(false),
            None => {}
        }
        self.0.locate().map(|()| true)
    }

    /// West, south, east and north, once the heights are located, if they have a position on Earth.
    pub fn bounds(&self) -> Option<Vec<f64>> {
        self.0.bounds().map(Vec::from)
    }

    /// Those that `locate` has opened. The scene can be reviewed when they want nothing.
    pub fn streams(&self) -> Streams {
        let (streams, sources) = self.0.streams();
        Streams { streams: Rc::new(streams), sources, terrain: None }
    }

    pub fn review(&mut self) -> Result<()> {
        self.0.review()
    }

    pub fn migration(&self, is_last_step: bool) -> Result<String> {
        self.0.migration(is_last_step)
    }

    pub fn amend(&mut self, scene: &str) -> Result<()> {
        self.0.amend(scene)
    }
}
