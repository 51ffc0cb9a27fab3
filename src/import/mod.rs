//! Bytes to heights, maps, materials and environments. In the browser this runs in a worker.

mod chunks;
mod encoding;
#[cfg(feature = "import-extended")]
mod extended;
mod fill;
mod grid;
mod heights;
mod maps;
mod material;
mod picture;
mod raster;

use crate::error::{Error, Result};
use crate::light::Hdri;
use crate::protocol::{Packet, Task};

pub struct File {
    /// The path, as the user would know it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Names this file in whatever goes wrong.
    fn read<T>(self, read: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        read(self).map_err(|error| error.about(&name))
    }
}

/// `files` are the job's sources, in order.
pub fn run(task: &Task, files: Vec<Option<File>>, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let mut files = files.into_iter();
    let mut next = || files.next().flatten();
    let mut only = || next().ok_or_else(|| Error::internal("a job had no file"));
    match *task {
        Task::Heights(ref reading) => heights::import(std::iter::from_fn(next).collect(), reading, emit),
        Task::Describe { ref heights, is_cog } => {
            only()?.read(|file| chunks::describe(file, heights.as_ref(), is_cog)).map(Packet::Description).map(emit)
        }
        Task::Chunk { ref heights, level } => {
            let (file, blocks) = (only()?, std::iter::from_fn(next).map(|block| block.bytes).collect::<Vec<_>>());
            file.read(|file| chunks::decode(file, &blocks, level, heights.as_ref())).map(Packet::Chunk).map(emit)
        }
        Task::Weights { group } => maps::import_weights(group, next(), [(); 4].map(|()| next()), emit),
        Task::ColorMap | Task::NormalMap | Task::OcclusionMap => maps::import_map(task, only()?, emit),
        Task::Material => material::import([(); 5].map(|()| next())).map(Packet::Material).map(emit),
        Task::Environment => {
            let raster = only()?.read(|file| {
                let raster = raster::decode(&file, None)?;
                // The radiance is held as three floats, whatever the file had.
                raster::check_size(raster.size.x as u64, raster.size.y as u64, 24).map(|_| raster)
            })?;
            emit(Packet::Environment(Hdri::new(raster.size, raster.radiance())));
            Ok(())
        }
    }
}
