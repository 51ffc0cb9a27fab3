//! Finds where a scene's files lie, as they are decoded: first the heights, and then each map on them.

use super::jobs::{Jobs, Output};
use super::outputs::Heights;
use super::placement::{self, Placement, blank_texel};
use super::site::Site;
use super::systems::{ReadSystem, Systems};
use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::protocol::{Header, Task, Window};
use crate::terrain::PlacedMap;
use glam::{DAffine2, IVec2};
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct Locator {
    systems: Systems,
    /// What the heights' job is to be run with, once a first run has shown that it needs one.
    pub window: Option<Window>,
}

/// The georeference and size of each raster that is waiting to be located.
fn unlocated(jobs: &Jobs) -> impl Iterator<Item = (&Georeference, [i32; 2])> {
    jobs.list.iter().filter_map(|(_, output)| {
        let (georeference, size) = match output {
            Output::Unopened(source) if source.tiles.is_none() => match &source.metadata.header {
                Header::Heights(header) => (&header.georeference, header.size),
                Header::Map(header) => (&header.georeference, header.size),
            },
            Output::Heights(Heights { header, site: None, .. }) => (&header.georeference, header.size),
            Output::Map(map) if matches!(map.placement, Placement::Pending) => {
                (&map.header.georeference, map.header.size)
            }
            _ => return None,
        };
        Some((georeference.as_ref()?, size))
    })
}

impl Locator {
    pub fn needs_systems(&self, jobs: &Jobs) -> bool {
        unlocated(jobs).any(|(georeference, _)| self.systems.unread(georeference).is_some())
    }

    pub fn read_systems(&mut self, jobs: &Jobs, read: ReadSystem) {
        unlocated(jobs).for_each(|(georeference, size)| self.systems.read(georeference, size, read));
    }

    /// It may make the heights' job pending again, with a window. Without `may_resample`, that is only for a crop.
    pub fn locate_heights(&mut self, jobs: &mut Jobs, may_resample: bool) -> Result<()> {
        let (job, output) = &mut jobs.list[0];
        let Task::Heights(options) = &job.task else { return Ok(()) };
        if let Output::Unopened(source) = output {
            let heights = source.open_heights(options, &self.systems, may_resample);
            *output = Output::Heights(heights.map_err(|error| error.about(&source.name))?);
        }
        let Output::Heights(heights @ Heights { site: None, .. }) = output else { return Ok(()) };
        let header = Rc::make_mut(&mut heights.header);
        let grid = self.systems.grid(header.georeference.as_ref(), header.size)?;
        let system = grid.as_ref().and_then(|grid| grid.system.as_ref());
        if let Some(unread) = system.filter(|system| options.crs.is_some() && system.name.is_none()) {
            return Err(Error::scene("terrain.crs", unread.problem.as_deref().unwrap_or_default()));
        }
        let site = Site::new(grid, header);
        if heights.streamed.is_none() && self.window.is_none() {
            // With bounds, the first run gave no samples, so there must be a second.
            let whole = Window { size: header.size, source_from_sample: DAffine2::IDENTITY.to_cols_array() };
            self.window = site.window(options, may_resample)?.or(options.bounds.map(|_| whole));
            if self.window.is_some() {
                *output = Output::Pending;
                return Ok(());
            }
        }
        heights.site = Some(Rc::new(site));
        Ok(())
    }

    /// Opens the maps' streams too. It does nothing until the heights are located.
    pub fn place_maps(&self, jobs: &mut Jobs) -> Result<()> {
        let Some(heights) = jobs.heights().filter(|heights| heights.site.is_some()).cloned() else { return Ok(()) };
        for (job, output) in &mut jobs.list {
            if let Output::Unopened(source) = output {
                let map = source.open_map(&job.task, &heights, &self.systems);
                *output = Output::Map(map.map_err(|error| error.about(&source.name))?);
            }
            let Output::Map(map) = output else { continue };
            if let Placement::Pending = map.placement {
                let is_stretched = jobs.stretches_maps && !matches!(job.task, Task::Drape(_));
                let grid = self.systems.grid(map.header.georeference.as_ref(), map.header.size)?;
                map.placement =
                    match placement::warp(heights.site().grid.as_ref(), grid.as_ref().filter(|_| !is_stretched)) {
                        Ok(warp) => Placement::Placed(Rc::new(PlacedMap {
                            texels: map.texels.clone(),
                            warp,
                            blank: blank_texel(&job.task),
                        })),
                        Err(cause) => Placement::LeftOut(cause),
                    };
            }
        }
        Ok(())
    }
}

/// Call it once the maps are placed, and the overviews of their streams are built.
pub(super) fn find_gaps(jobs: &mut Jobs) {
    let Some(field) = jobs.heights().map(|heights| heights.field.clone()) else { return };
    let cells: IVec2 = field.samples.size - 1;
    for (job, output) in &mut jobs.list {
        if let (Task::ColorMap { .. }, Output::Map(map)) = (&job.task, output) {
            jobs.color_map_has_gaps = *map.has_gaps.get_or_insert_with(|| match &map.placement {
                Placement::Placed(placed) => placement::has_gaps(placed, cells, field.samples.top_level()),
                _ => true,
            });
        }
    }
}
