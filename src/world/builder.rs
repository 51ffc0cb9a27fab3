//! Builds a world from a scene, as its files are decoded. Nothing on screen changes until it is finished, so a failure
//! loses nothing.
//!
//! An update is a new builder that shares all it can with the previous world: decoded files, streams and light. With no
//! new file, finishing only works out a few hundred numbers, so it can be done in every frame.

use super::jobs::{Heights, Jobs, Output};
use super::scale::fill_defaults;
use super::streamed::{OpenStream, StreamSource, coarse_range};
use super::surface::snow_line_m;
use super::{Atmosphere, Surface, World};
use crate::error::{Error, Result};
use crate::light::Lighting;
use crate::protocol::{HeightsHeader, Job, Packet, Task};
use crate::scene::{self, Scene, Warning};
use crate::stream::Streams;
use crate::terrain::{HeightField, Map, Terrain};
use std::rc::Rc;

pub struct WorldBuilder {
    /// As it was given, without defaults.
    scene: Scene,
    warnings: Vec<Warning>,
    jobs: Jobs,
    previous_lighting: Option<Lighting>,
    previous_streams: Option<Rc<Streams>>,
}

fn have_same_sources(a: &Streams, b: &Streams) -> bool {
    a.sources().map(Rc::as_ptr).eq(b.sources().map(Rc::as_ptr))
}

impl WorldBuilder {
    /// Whatever `previous` has decoded or worked out already is reused.
    pub fn new(json: &str, previous: Option<&World>) -> Result<Self> {
        let (scene, mut warnings) = scene::parse(json)?;
        let layers = scene.layers.as_ref().map_or(0, Vec::len);
        for group in layers.div_ceil(4)..scene.splats.as_ref().map_or(0, Vec::len) {
            let key = format!("splats[{group}]");
            warnings.push(Warning { message: format!("{key} has no layers to weight, and is ignored."), key });
        }
        Ok(Self {
            jobs: Jobs::new(&scene, previous.map(|world| &world.jobs)),
            scene,
            warnings,
            previous_lighting: previous.map(|world| world.lighting.clone()),
            previous_streams: previous.map(|world| world.streams.clone()),
        })
    }

    /// The jobs still to run, each with the number that `accept` takes.
    pub fn pending(&self) -> Vec<(usize, Job)> {
        let jobs = self.jobs.0.iter().enumerate();
        jobs.filter(|(_, (_, output))| matches!(output, Output::Pending))
            .map(|(number, (job, _))| (number, job.clone()))
            .collect()
    }

    pub fn accept(&mut self, job: usize, packet: Packet) -> Result<()> {
        let unexpected = || Error::internal("the decoder sent data out of turn");
        let (_, output) = self.jobs.0.get_mut(job).ok_or_else(unexpected)?;
        match (packet, output) {
            (Packet::Heights(header), output) => {
                let field = Rc::new(HeightField::new(header.size.into()));
                *output = Output::Heights(Heights { header: Rc::new(header), field, streamed: None, has_range: true });
            }
            (Packet::HeightTile(tile), Output::Heights(heights)) => heights.field.insert(tile),
            (Packet::Map { size, assumptions }, output) => {
                *output = Output::Map { map: Rc::new(Map::new(size.into())), assumptions, streamed: None }
            }
            (Packet::MapTile(tile), Output::Map { map, .. }) => map.insert(tile),
            (Packet::Material(material), output) => *output = Output::Material(Rc::new(material)),
            (Packet::Environment(hdri), output) => {
                *output = Output::Environment(Rc::new(hdri.environment_map), hdri.sun)
            }
            _ => return Err(unexpected()),
        }
        Ok(())
    }

    /// Streams a job's source, in place of running the job.
    pub fn stream(&mut self, job: usize, source: StreamSource) -> Result<()> {
        let (_, output) = self.jobs.0.get_mut(job).ok_or_else(|| Error::internal("a stream came for no job"))?;
        *output = Output::Unopened(Box::new(source));
        Ok(())
    }

    /// Where to look for a map's tiles: west, south, east and north, if the heights are in Web Mercator.
    pub fn mercator_bounds(&self) -> Result<Option<[f64; 4]>> {
        let header = match &self.jobs.0[0].1 {
            Output::Unopened(source) => source.open_heights().map_err(|error| error.about(&source.name))?.0.into(),
            Output::Heights(heights) => heights.header.clone(),
            _ => return Err(Error::internal("a map was opened before the heights")),
        };
        Ok(header.georeference.and_then(|georeference| georeference.mercator_bounds(header.size.into())))
    }

    /// Call it once no job is pending. The world can be finished when these streams lack no chunk.
    pub fn open_streams(&mut self) -> Result<(Streams, Vec<OpenStream>)> {
        // The heights are the first job, so their header is known before any map is opened.
        let mut terrain = Rc::<HeightsHeader>::default();
        for (job, output) in &mut self.jobs.0 {
            if let Output::Unopened(source) = output {
                let opened = if matches!(job.task, Task::Heights(_)) {
                    source.open_heights().map(|(header, field, streamed)| {
                        let streamed = Some(streamed);
                        Output::Heights(Heights { header: Rc::new(header), field, streamed, has_range: false })
                    })
                } else {
                    let map = source.open_map(job, &terrain);
                    map.map(|(map, streamed)| Output::Map { map, assumptions: Vec::new(), streamed: Some(streamed) })
                };
                *output = opened.map_err(|error| error.about(&source.name))?;
            }
            if let Output::Heights(heights) = output {
                terrain = heights.header.clone();
            }
        }
        let streamed: Vec<_> = self.jobs.0.iter().filter_map(|(_, output)| output.streamed().cloned()).collect();
        let heights = streamed.iter().find(|source| source.heights.is_some());
        let maps = streamed.iter().filter(|source| source.heights.is_none());
        let tiles = |source: &OpenStream| source.tiles.clone();
        Ok((Streams::new(heights.map(tiles), maps.map(tiles).collect()), streamed))
    }

    /// The previous world's streams if their sources are the same, or else new ones with their first tiles built.
    fn finish_streams(&mut self) -> Result<(Rc<Streams>, Vec<OpenStream>)> {
        let (streams, streamed) = self.open_streams()?;
        if let Some(previous) = self.previous_streams.take().filter(|previous| have_same_sources(previous, &streams)) {
            return Ok((previous, streamed));
        }
        while streams.build_next() {}
        if let (_, Output::Heights(heights)) = &mut self.jobs.0[0]
            && !heights.has_range
        {
            Rc::make_mut(&mut heights.header).sample_range = coarse_range(&heights.field)?;
            heights.has_range = true;
        }
        Ok((Rc::new(streams), streamed))
    }

    pub fn finish(mut self) -> Result<World> {
        let (streams, streamed) = self.finish_streams()?;
        let is_complete = self.pending().is_empty();
        let Self { mut scene, mut warnings, jobs, previous_lighting, .. } = self;
        let Some(Heights { header, field, .. }) = jobs.heights().filter(|_| is_complete).cloned() else {
            return Err(Error::internal("a scene was shown before it was decoded"));
        };
        if streams.heights.is_some() && scene.terrain.fill_holes == Some(true) {
            let message = "terrain.fillHoles is ignored on streamed terrain. Fill the file with gdal_fillnodata.";
            warnings.push(Warning { key: "terrain.fillHoles".into(), message: message.into() });
        }
        let (scale, mut assumptions) = fill_defaults(&mut scene, &header, &jobs);
        for (_, output) in &jobs.0 {
            if let Output::Map { assumptions: of_map, .. } = output {
                assumptions.extend_from_slice(of_map);
            }
        }
        let height_range_m =
            header.sample_range.map(|sample| scale.offset_m + scale.metres_per_unit * f64::from(sample));
        let is_real_elevation = header.cell_m.is_some() && scene.terrain.height_range.is_none();
        let surface = Surface::new(&scene, snow_line_m(height_range_m, is_real_elevation), &jobs);
        let terrain = Terrain {
            field,
            cell_m: scale.cell_m,
            y_offset: scale.offset_m * surface.exaggeration,
            y_scale: scale.metres_per_unit * surface.exaggeration,
            sample_range: header.sample_range,
            sample_noise: header.sample_noise,
        };
        Ok(World {
            lighting: Lighting::new(&scene, jobs.hdri(), previous_lighting.as_ref()),
            atmosphere: Atmosphere::new(&scene, &terrain),
            scene,
            terrain,
            surface,
            streams,
            streamed,
            header,
            height_range_m,
            assumptions,
            warnings,
            jobs,
        })
    }
}
