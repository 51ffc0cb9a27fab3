//! Runs one decoding task.

use super::file::File;
use super::{chunks, formats, heights, maps, material, raster};
use crate::error::{Error, Result};
use crate::light::Hdri;
use crate::protocol::{Packet, Task};

/// `files` are the job's sources, in order. The result is given to `emit` as one or more packets.
pub fn run(task: &Task, files: Vec<Option<File>>, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let mut files = files.into_iter();
    let mut next = || files.next().flatten();
    let mut required = || next().ok_or_else(|| Error::internal("a job had no file"));
    match *task {
        Task::Heights(ref options) => heights::import(std::iter::from_fn(next).collect(), options, emit),
        Task::Describe { ref heights, is_cog } => required()?
            .decode_with(|file| chunks::describe(file, heights.as_ref(), is_cog))
            .map(Packet::SourceMetadata)
            .map(emit),
        Task::Chunk { ref heights, level } => {
            let file = required()?;
            let blocks: Vec<_> = std::iter::from_fn(next).map(|block| block.bytes).collect();
            file.decode_with(|file| chunks::decode(file, &blocks, level, heights.as_ref())).map(Packet::Chunk).map(emit)
        }
        Task::Weights { group } => maps::import_weights(group, next(), [(); 4].map(|()| next()), emit),
        Task::ColorMap | Task::NormalMap | Task::OcclusionMap => maps::import_map(task, required()?, emit),
        Task::Material => material::import([(); 5].map(|()| next())).map(Packet::Material).map(emit),
        Task::Environment => {
            let raster = required()?.decode_with(|file| {
                let raster = formats::decode(&file, None)?;
                // The radiance is held as three floats, whatever the file had.
                raster::check_size(raster.size.x as u64, raster.size.y as u64, 24).map(|_| raster)
            })?;
            emit(Packet::Environment(Hdri::new(raster.size, raster.radiance())));
            Ok(())
        }
    }
}
