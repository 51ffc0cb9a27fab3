//! Runs one decoding task.

use super::file::File;
use super::reading::Reading;
use super::{chunks, formats, heights, maps, material, raster};
#[cfg(feature = "import-extended")]
use super::{cog, drapes};
use crate::error::{Error, Result};
use crate::light::Hdri;
use crate::protocol::{Packet, Task};

/// The blocks of a COG, which follow its directories. One that was never written is empty.
fn blocks(files: impl Iterator<Item = Option<File>>) -> Vec<Vec<u8>> {
    files.map(|block| block.map(|block| block.bytes).unwrap_or_default()).collect()
}

/// `files` are the job's sources, in order. The result is given to `emit` as one or more packets.
pub fn run(task: &Task, files: Vec<Option<File>>, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let mut files = files.into_iter();
    let mut next = || files.next().flatten();
    let mut required = || next().ok_or_else(|| Error::internal("a job had no file"));
    match *task {
        Task::Heights(ref options) => heights::import(std::iter::from_fn(next).collect(), options, emit),
        #[cfg(feature = "import-extended")]
        Task::Describe { ref task, is_cog: true } => {
            let file = required()?;
            let blocks = blocks(files);
            file.decode_with(|file| cog::describe(&file, &blocks, task)).map(Packet::SourceMetadata).map(emit)
        }
        Task::Describe { ref task, .. } => {
            required()?.decode_with(|file| chunks::describe_tile(&file, task)).map(Packet::SourceMetadata).map(emit)
        }
        Task::Chunk { ref reading, level } => {
            let (file, reading) = (required()?, Reading::from_bytes(reading)?);
            let blocks = blocks(files);
            file.decode_with(|file| chunks::decode(&file, &blocks, level, reading)).map(Packet::Chunk).map(emit)
        }
        Task::Weights { group } => maps::import_weights(group, next(), [(); 4].map(|()| next()), emit),
        #[cfg(feature = "import-extended")]
        Task::ColorMap { .. } | Task::Drape(_) => drapes::import(task, files.flatten().collect(), emit),
        #[cfg(not(feature = "import-extended"))]
        Task::ColorMap { .. } | Task::Drape(_) => maps::import_map(task, required()?, emit),
        Task::NormalMap | Task::OcclusionMap => maps::import_map(task, required()?, emit),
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
