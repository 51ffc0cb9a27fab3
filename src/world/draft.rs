//! A scene on its way to being a world. Nothing on screen changes until it is finished, so a failure loses nothing.

use super::surface::{Shared, Supply, snow_line_m};
use super::{Air, HeightsHeader, Job, Material, Packet, Reading, Surface, Task, World, scale};
use crate::error::{Error, Result};
use crate::light::{Lighting, Panorama, Sunlight};
use crate::scene::{self, Assumption, Scene, Warning};
use crate::terrain::{HeightField, Map, Terrain};
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Decoded {
    Pending,
    Heights(HeightsHeader, Rc<HeightField>),
    Map(Vec<Assumption>, Rc<Map>),
    Material(Rc<Material>),
    Environment(Rc<Panorama>, Option<Sunlight>),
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
        if let Decoded::Map(_, map) = self.get(job)? { Some(Shared(map)) } else { None }
    }
}

pub struct Draft {
    scene: Scene,
    warnings: Vec<Warning>,
    results: Results,
    previous_lighting: Option<Lighting>,
}

fn heights_job(scene: &Scene) -> Option<Job> {
    let scene::Terrain { ref src, encoding, ref raw, flip_rows, nodata, fill_holes, band, .. } = scene.terrain;
    let reading = Reading { encoding, raw: raw.clone(), flip_rows, nodata, fill_holes: fill_holes == Some(true), band };
    Job::new(Task::Heights(reading), [Some(src)])
}

fn environment_job(scene: &Scene) -> Option<Job> {
    Job::new(Task::Environment, [scene.environment.as_ref().and_then(|environment| environment.src.as_ref())])
}

impl Draft {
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
        for (job, decoded) in &mut results.0 {
            if let Some((_, known)) = previous.and_then(|world| world.decoded.iter().find(|(known, _)| known == job)) {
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
                *decoded = Decoded::Heights(header, field);
            }
            (Packet::HeightTile(tile), Decoded::Heights(_, field)) => {
                Rc::get_mut(field).ok_or_else(stray)?.insert(tile)
            }
            (Packet::Map { size, assumptions }, decoded) => {
                *decoded = Decoded::Map(assumptions, Rc::new(Map::new(size.into())))
            }
            (Packet::MapTile(tile), Decoded::Map(_, map)) => Rc::get_mut(map).ok_or_else(stray)?.insert(tile),
            (Packet::Material(material), decoded) => *decoded = Decoded::Material(Rc::new(material)),
            (Packet::Environment(hdri), decoded) => *decoded = Decoded::Environment(Rc::new(hdri.panorama), hdri.sun),
            _ => return Err(stray()),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<World> {
        let is_complete = self.pending().is_empty();
        let Self { scene, warnings, mut results, previous_lighting } = self;
        let (true, Some(Decoded::Heights(header, field))) = (is_complete, results.get(heights_job(&scene))) else {
            return Err(Error::internal("a scene was shown before it was decoded"));
        };
        let given = &scene.terrain;
        let mut assumptions = header.assumptions.clone();
        assumptions.retain(|assumption| match assumption.key.as_str() {
            "terrain.cellSize" => given.cell_size.is_none() && given.size.is_none(),
            "terrain.heightRange" => given.height_range.is_none(),
            _ => true,
        });
        let scale = scale::choose(&scene.terrain, &header, &mut assumptions);
        for (_, decoded) in &results.0 {
            if let Decoded::Map(more, _) = decoded {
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
            has_holes: header.missing_samples > 0,
        };
        let hdri = match results.get(environment_job(&scene)) {
            Some(Decoded::Environment(panorama, sun)) => Some((panorama, sun)),
            _ => None,
        };
        Ok(World {
            lighting: Lighting::new(&scene, hdri, previous_lighting.as_ref()),
            air: Air::new(&scene, &terrain),
            scene,
            terrain,
            surface,
            height_range_m,
            missing_samples: header.missing_samples,
            assumptions,
            warnings,
            decoded: results.0,
        })
    }
}
