//! A scene that is being decoded.

use super::streams::Streams;
use crate::error::{Error, Result};
use crate::protocol::{Packet, SourceMetadata, Task};
use crate::world::{StreamSource, WorldBuilder};
use serde_json::json;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Pending(pub(super) WorldBuilder);

fn source_metadata(packet: &[u8]) -> Result<SourceMetadata> {
    match postcard::from_bytes(packet).map_err(Error::internal)? {
        Packet::SourceMetadata(metadata) => Ok(metadata),
        _ => Err(Error::internal("the decoder sent no metadata")),
    }
}

#[wasm_bindgen]
impl Pending {
    /// JSON: each job's number, its task for the decoder, and its sources. A job whose source may be streamed also has
    /// the tasks that describe a COG from its first bytes, and a tile set from one tile.
    pub fn jobs(&self) -> Result<String> {
        let encode =
            |task: Option<Task>| task.map(|task| postcard::to_allocvec(&task)).transpose().map_err(Error::internal);
        let mut jobs = Vec::new();
        for (number, job) in self.0.pending() {
            jobs.push(json!({
                "number": number,
                "isHeights": matches!(job.task, Task::Heights(_)),
                "describeCog": encode(job.describing(true))?,
                "describeTile": encode(job.describing(false))?,
                "task": encode(Some(job.task))?,
                "sources": job.sources,
            }));
        }
        serde_json::to_string(&jobs).map_err(Error::internal)
    }

    pub fn accept(&mut self, job: usize, packet: &[u8]) -> Result<()> {
        self.0.accept(job, postcard::from_bytes(packet).map_err(Error::internal)?)
    }

    /// JSON: the levels in the metadata, which are none if the TIFF cannot be streamed.
    #[wasm_bindgen(js_name = cogLevels)]
    pub fn cog_levels(&self, packet: &[u8]) -> Result<String> {
        serde_json::to_string(&source_metadata(packet)?.levels).map_err(Error::internal)
    }

    /// Streams a job's source, in place of running the job. `tiles` is JSON, for a tile set.
    pub fn stream(&mut self, job: usize, id: u32, name: String, packet: &[u8], tiles: Option<String>) -> Result<()> {
        let tiles = tiles.map(|json| serde_json::from_str(&json)).transpose();
        let tiles =
            tiles.map_err(|cause| Error::format(format!("{name}: its bounds or zooms are wrong ({cause}).")))?;
        self.0.stream(job, StreamSource { id, name, metadata: source_metadata(packet)?, tiles })
    }

    /// West, south, east and north, once the heights are decoded or streamed, if they are in Web Mercator.
    #[wasm_bindgen(js_name = mercatorBounds)]
    pub fn mercator_bounds(&self) -> Result<Option<Vec<f64>>> {
        Ok(self.0.mercator_bounds()?.map(Vec::from))
    }

    /// Once every job is done or streamed. The scene can be committed when these want nothing.
    pub fn streams(&mut self) -> Result<Streams> {
        let (streams, sources) = self.0.open_streams()?;
        Ok(Streams { streams: Rc::new(streams), sources, terrain: None })
    }
}
