//! What the host's fetcher calls. A chunk is named by four numbers: its stream's id, its level or zoom, x and y.

use crate::error::{Error, Result};
use crate::protocol::{Packet, Task};
use crate::stream;
use crate::terrain::{Terrain, TileKey};
use crate::world::OpenStream;
use glam::DVec2;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Streams {
    pub(super) streams: Rc<stream::Streams>,
    pub(super) sources: Vec<OpenStream>,
    /// `None` until the scene is shown.
    pub(super) terrain: Option<Terrain>,
}

#[wasm_bindgen]
impl Streams {
    pub fn ids(&self) -> Vec<u32> {
        self.streams.sources().map(|source| source.id).collect()
    }

    /// The chunks that are missing, most urgent first. It changes with each frame, `accept` and `pin`.
    pub fn wanted(&self) -> Vec<i32> {
        self.streams.missing_chunks().into_iter().flat_map(|(id, key)| [id as i32, key.level, key.x, key.y]).collect()
    }

    /// The decoder's task for a chunk.
    pub fn task(&self, id: u32, level: usize) -> Result<Vec<u8>> {
        postcard::to_allocvec(&Task::Chunk { reading: self.source(id)?.reading.clone(), level })
            .map_err(Error::internal)
    }

    /// `packet` is `None` if the source has no such chunk.
    pub fn accept(&self, id: u32, level: i32, x: i32, y: i32, packet: Option<Vec<u8>>) -> Result<()> {
        let chunk = packet.map(|packet| match postcard::from_bytes(&packet).map_err(Error::internal)? {
            Packet::Chunk(chunk) => Ok(chunk),
            _ => Err(Error::internal("the decoder sent no chunk")),
        });
        self.source(id)?.tiles.accept(TileKey { level, x, y }, chunk.transpose()?)
    }

    /// While all that is wanted has failed and awaits another try, the picture is finished without it.
    #[wasm_bindgen(js_name = setStalled)]
    pub fn set_stalled(&self, is_stalled: bool) {
        self.streams.is_stalled.set(is_stalled);
    }

    /// Requests the finest heights at each x and z, replacing the last request. Returns whether all are resident.
    pub fn pin(&self, points: &[f64]) -> bool {
        let points = points.chunks_exact(2).map(DVec2::from_slice);
        self.terrain.as_ref().is_none_or(|terrain| self.streams.pin(terrain, points))
    }
}

impl Streams {
    fn source(&self, id: u32) -> Result<&OpenStream> {
        self.sources.iter().find(|source| source.tiles.id == id).ok_or_else(|| Error::internal("a stream is unknown"))
    }
}
