//! A scene on its way to being a world. Nothing on screen changes until it is finished, so a failure loses nothing.

use super::streamed::{Described, Streamed, coarse_range};
use super::surface::{Shared, Supply, snow_line_m};
use super::{Atmosphere, Surface, World, scale};
use crate::error::{Error, Result};
use crate::light::{EnvironmentMap, Lighting, Sunlight};
use crate::material::Material;
use crate::protocol::{HeightOptions, HeightsHeader, Job, Packet, Task};
use crate::scene::{self, Assumption, Scene, Warning};
use crate::stream::Streams;
use crate::terrain::{HeightField, Map, Terrain};
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Decoded {
    Pending,
    Described(Box<Described>),
    Heights(Box<HeightsHeader>, Rc<HeightField>, Option<Streamed>),
    Map(Vec<Assumption>, Rc<Map>, Option<Streamed>),
    Material(Rc<Material>),
    Environment(Rc<EnvironmentMap>, Option<Sunlight>),
}

impl Decoded {
    pub(super) fn streamed(&self) -> Option<&Streamed> {
        match self {
            Self::Heights(.., streamed) | Self::Map(.., streamed) => streamed.as_ref(),
            _ => None,
        }
    }
}

struct Results(Vec<(Job, Decoded)>);

impl Results {
    /// Adds the job if it is new.
    fn get(&mut self, job: Option<Job>) -> Option<Decoded> {
        let job = job?;
        let found = self.0.iter().find(|(known, _)| *known == job).map(|(_, decoded)| decoded.clone());
        if found.is_none() {
            self.0.push((job, Decoded::Pending));
        }
        found
    }
}

impl Supply for Results {
    fn material(&mut self, job: Option<Job>) -> Option<Shared<Material>> {
        if let Decoded::Material(material) = self.get(job)? { Some(Shared(material)) } else { None }
    }

    fn map(&mut self, job: Option<Job>) -> Option<Shared<Map>> {
        if let Decoded::Map(_, map, _) = self.get(job)? { Some(Shared(map)) } else { None }
    }
}

pub struct WorldBuilder {
    scene: Scene,
    warnings: Vec<Warning>,
    results: Results,
    previous_lighting: Option<Lighting>,
}

fn heights_job(scene: &Scene) -> Option<Job> {
    let scene::Terrain {
        ref src,
        encoding,
        ref raw,
        flip_rows,
        nodata,
        fill_holes,
        band,
        grid,
        bounds,
        zoom_range,
        ..
    } = scene.terrain;
    let (bounds, zoom_range) = (bounds.map(|sides| sides.map(f64::from)), zoom_range.map(|ends| ends.map(f64::from)));
    let reading = HeightOptions {
        encoding,
        raw: raw.clone(),
        flip_rows,
        nodata,
        fill_holes: fill_holes == Some(true),
        band,
        grid,
        bounds,
        zoom_range,
    };
    Job::new(Task::Heights(reading), src.0.iter().map(Some))
}

fn environment_job(scene: &Scene) -> Option<Job> {
    Job::new(Task::Environment, [scene.environment.as_ref().and_then(|environment| environment.src.as_ref())])
}

impl WorldBuilder {
    /// Whatever `previous` has decoded already is reused.
    pub fn new(json: &str, previous: Option<&World>) -> Result<Self> {
        let (scene, mut warnings) = scene::parse(json)?;
        let layers = scene.layers.as_ref().map_or(0, Vec::len);
        for group in layers.div_ceil(4)..scene.splats.as_ref().map_or(0, Vec::len) {
            let key = format!("splats[{group}]");
            warnings.push(Warning { message: format!("{key} has no layers to weight, and is ignored."), key });
        }
        let mut results = Results(Vec::new());
        results.get(heights_job(&scene));
        Surface::new(&scene, 0.0, &mut results);
        results.get(environment_job(&scene));
        // A streamed map is laid out for the heights under it.
        let is_same_terrain = previous.is_some_and(|world| world.decoded[0].0 == results.0[0].0);
        for (job, decoded) in &mut results.0 {
            if let Some((_, known)) = previous.and_then(|world| world.decoded.iter().find(|(known, _)| known == job))
                && (is_same_terrain || known.streamed().is_none())
            {
                *decoded = known.clone();
            }
        }
        Ok(Self { scene, warnings, results, previous_lighting: previous.map(|world| world.lighting.clone()) })
    }

    /// The jobs still to run, each with the number that `accept` takes.
    pub fn pending(&self) -> Vec<(usize, Job)> {
        let jobs = self.results.0.iter().enumerate();
        jobs.filter(|(_, (_, decoded))| matches!(decoded, Decoded::Pending))
            .map(|(number, (job, _))| (number, job.clone()))
            .collect()
    }

    pub fn accept(&mut self, job: usize, packet: Packet) -> Result<()> {
        let stray = || Error::internal("the decoder sent data out of turn");
        let (_, decoded) = self.results.0.get_mut(job).ok_or_else(stray)?;
        match (packet, decoded) {
            (Packet::Heights(header), decoded) => {
                let field = Rc::new(HeightField::new(header.size.into()));
                *decoded = Decoded::Heights(Box::new(header), field, None);
            }
            (Packet::HeightTile(tile), Decoded::Heights(_, field, _)) => field.insert(tile),
            (Packet::Map { size, assumptions }, decoded) => {
                *decoded = Decoded::Map(assumptions, Rc::new(Map::new(size.into())), None)
            }
            (Packet::MapTile(tile), Decoded::Map(_, map, _)) => map.insert(tile),
            (Packet::Material(material), decoded) => *decoded = Decoded::Material(Rc::new(material)),
            (Packet::Environment(hdri), decoded) => {
                *decoded = Decoded::Environment(Rc::new(hdri.environment_map), hdri.sun)
            }
            _ => return Err(stray()),
        }
        Ok(())
    }

    /// Streams a job's source, in place of running the job.
    pub fn stream(&mut self, job: usize, described: Described) -> Result<()> {
        let (_, decoded) = self.results.0.get_mut(job).ok_or_else(|| Error::internal("a stream came for no job"))?;
        *decoded = Decoded::Described(Box::new(described));
        Ok(())
    }

    /// Where to look for a map's tiles: west, south, east and north, if the heights are in Web Mercator.
    pub fn mercator_bounds(&self) -> Result<Option<[f64; 4]>> {
        let header = match &self.results.0[0].1 {
            Decoded::Described(own) => own.open_heights().map_err(|error| error.about(&own.name))?.0,
            Decoded::Heights(header, ..) => (**header).clone(),
            _ => return Err(Error::internal("a map was opened before the heights")),
        };
        Ok(header.georeference.and_then(|own| own.mercator_bounds(header.size.into())))
    }

    /// Once no job is pending. The scene can be finished when these lack no chunk.
    pub fn open_streams(&mut self) -> Result<(Streams, Vec<Streamed>)> {
        // The heights are the first job.
        let mut terrain = HeightsHeader::default();
        for (job, decoded) in &mut self.results.0 {
            if let Decoded::Described(described) = decoded {
                let opened = if matches!(job.task, Task::Heights(_)) {
                    described
                        .open_heights()
                        .map(|(header, field, own)| Decoded::Heights(header.into(), field, Some(own)))
                } else {
                    described.open_map(job, &terrain).map(|(map, own)| Decoded::Map(Vec::new(), map, Some(own)))
                };
                *decoded = opened.map_err(|error| error.about(&described.name))?;
            }
            if let Decoded::Heights(header, ..) = decoded {
                terrain.clone_from(header);
            }
        }
        let streamed: Vec<_> = self.results.0.iter().filter_map(|(_, decoded)| decoded.streamed().cloned()).collect();
        let feeds = |are_heights| {
            streamed.iter().filter(move |own| own.heights.is_some() == are_heights).map(|own| own.feed.clone())
        };
        Ok((Streams::new(feeds(true).next(), feeds(false).collect()), streamed))
    }

    pub fn finish(mut self) -> Result<World> {
        let is_complete = self.pending().is_empty();
        let (streams, streamed) = self.open_streams()?;
        while streams.build_next() {}
        let Self { scene, mut warnings, mut results, previous_lighting } = self;
        let (true, Some(Decoded::Heights(mut header, field, _))) = (is_complete, results.get(heights_job(&scene)))
        else {
            return Err(Error::internal("a scene was shown before it was decoded"));
        };
        let given = &scene.terrain;
        if streams.heights.is_some() {
            header.sample_range = coarse_range(&field)?;
            if given.fill_holes == Some(true) {
                let message = "terrain.fillHoles is ignored on streamed terrain. Fill the file with gdal_fillnodata.";
                warnings.push(Warning { key: "terrain.fillHoles".into(), message: message.into() });
            }
        }
        let mut assumptions = header.assumptions.clone();
        assumptions.retain(|assumption| match assumption.key.as_str() {
            "terrain.cellSize" => given.cell_size.is_none() && given.size.is_none(),
            "terrain.heightRange" => given.height_range.is_none(),
            _ => true,
        });
        let scale = scale::choose(&scene.terrain, &header, &mut assumptions);
        for (_, decoded) in &results.0 {
            if let Decoded::Map(more, ..) = decoded {
                assumptions.extend_from_slice(more);
            }
        }
        let height_range_m =
            header.sample_range.map(|sample| scale.offset_m + scale.metres_per_unit * f64::from(sample));
        let is_real_elevation =
            header.metres.is_some() && header.cell_m.is_some() && scene.terrain.height_range.is_none();
        let surface = Surface::new(&scene, snow_line_m(height_range_m, is_real_elevation), &mut results);
        let terrain = Terrain {
            field,
            cell_m: scale.cell_m,
            y_offset: scale.offset_m * surface.exaggeration,
            y_scale: scale.metres_per_unit * surface.exaggeration,
            sample_range: header.sample_range,
            sample_noise: header.sample_noise,
        };
        let hdri = match results.get(environment_job(&scene)) {
            Some(Decoded::Environment(environment_map, sun)) => Some((environment_map, sun)),
            _ => None,
        };
        Ok(World {
            lighting: Lighting::new(&scene, hdri, previous_lighting.as_ref()),
            atmosphere: Atmosphere::new(&scene, &terrain),
            scene,
            terrain,
            surface,
            height_range_m,
            missing_samples: streams.heights.is_none().then_some(header.missing_samples),
            georeference: header.georeference,
            streams: Rc::new(streams),
            streamed,
            assumptions,
            warnings,
            decoded: results.0,
        })
    }
}
