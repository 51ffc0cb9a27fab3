//! The decoding jobs that a scene needs, and their outputs. A job is known by its task and sources, so an update finds
//! the output of every job that it has in common with the last scene.

use super::ByAddress;
use super::built_in::{automatic_layers, grain_layers};
use super::streamed::{OpenStream, StreamSource};
use crate::light::{EnvironmentMap, Sunlight};
use crate::material::Material;
use crate::protocol::{BUILT_IN_SCHEME, HeightOptions, HeightsHeader, Job, Task};
use crate::scene::{Assumption, Layer, MAX_SPLATS, MAX_VEGETATION, Scene, Source, Sources};
use crate::terrain::{HeightField, Map};
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Output {
    Pending,
    /// A source that will be streamed. It is opened once the heights are known.
    Unopened(Box<StreamSource>),
    Heights(Heights),
    Map {
        map: Rc<Map>,
        assumptions: Vec<Assumption>,
        streamed: Option<OpenStream>,
    },
    Material(Rc<Material>),
    Environment(Rc<EnvironmentMap>, Option<Sunlight>),
}

#[derive(Clone)]
pub(super) struct Heights {
    pub header: Rc<HeightsHeader>,
    pub field: Rc<HeightField>,
    pub streamed: Option<OpenStream>,
    /// False for a stream until its coarsest tiles have been scanned.
    pub has_range: bool,
}

impl Output {
    pub fn streamed(&self) -> Option<&OpenStream> {
        match self {
            Self::Heights(Heights { streamed, .. }) | Self::Map { streamed, .. } => streamed.as_ref(),
            _ => None,
        }
    }
}

/// A scene's jobs, each listed once. The heights are the first.
pub(super) struct Jobs(pub Vec<(Job, Output)>);

impl Jobs {
    pub fn new(scene: &Scene, previous: Option<&Self>) -> Self {
        // A streamed map is laid out for the heights under it, so it cannot be kept over other heights.
        let is_same_terrain = previous.is_some_and(|previous| previous.output(&heights(scene)).is_some());
        let mut jobs = Self(Vec::new());
        let mut add = |wanted: &[Option<Job>]| jobs.add(wanted, previous, is_same_terrain);
        add(&[heights(scene)]);
        add(&weight_maps(scene));
        for layers in [scene.layers.as_deref().unwrap_or_default(), &automatic_layers(scene), &grain_layers(scene)] {
            layers.iter().for_each(|layer| add(&[material(layer), detail_normal(layer)]));
        }
        add(&scatter_masks(scene));
        add(&terrain_maps(scene));
        add(&[environment(scene)]);
        jobs
    }

    #[inline(never)]
    fn add(&mut self, wanted: &[Option<Job>], previous: Option<&Self>, keeps_streams: bool) {
        for wanted in wanted {
            let (Some(job), None) = (wanted, self.output(wanted)) else { continue };
            let reused = previous.and_then(|previous| previous.output(wanted));
            let reused = reused.filter(|output| keeps_streams || output.streamed().is_none());
            self.0.push((job.clone(), reused.cloned().unwrap_or(Output::Pending)));
        }
    }

    fn output(&self, job: &Option<Job>) -> Option<&Output> {
        let job = job.as_ref()?;
        self.0.iter().find(|(known, _)| known == job).map(|(_, output)| output)
    }

    pub fn heights(&self) -> Option<&Heights> {
        if let (_, Output::Heights(heights)) = self.0.first()? { Some(heights) } else { None }
    }

    pub fn hdri(&self) -> Option<(Rc<EnvironmentMap>, Option<Sunlight>)> {
        self.0.iter().find_map(|(_, output)| match output {
            Output::Environment(environment_map, sun) => Some((environment_map.clone(), *sun)),
            _ => None,
        })
    }

    #[inline(never)]
    pub fn material(&self, job: Option<Job>) -> Option<ByAddress<Material>> {
        if let Output::Material(material) = self.output(&job)? { Some(ByAddress(material.clone())) } else { None }
    }

    #[inline(never)]
    pub fn map(&self, job: Option<Job>) -> Option<ByAddress<Map>> {
        if let Output::Map { map, .. } = self.output(&job)? { Some(ByAddress(map.clone())) } else { None }
    }
}

fn heights(scene: &Scene) -> Option<Job> {
    let terrain = &scene.terrain;
    let options = HeightOptions {
        encoding: terrain.encoding,
        raw: terrain.raw.clone(),
        flip_rows: terrain.flip_rows,
        nodata: terrain.nodata,
        fill_holes: terrain.fill_holes == Some(true),
        band: terrain.band,
        grid: terrain.grid,
        bounds: terrain.bounds.map(|sides| sides.map(f64::from)),
        zoom_range: terrain.zoom_range.map(|ends| ends.map(f64::from)),
    };
    Job::new(Task::Heights(options), terrain.src.0.iter().map(Some))
}

fn environment(scene: &Scene) -> Option<Job> {
    Job::new(Task::Environment, [scene.environment.as_ref().and_then(|environment| environment.src.as_ref())])
}

/// One for each group of four layers, from the group's splat and its layers' masks.
pub(super) fn weight_maps(scene: &Scene) -> [Option<Job>; MAX_SPLATS] {
    std::array::from_fn(|group| {
        let layers = scene.layers.as_ref()?.get(4 * group..).filter(|layers| !layers.is_empty())?;
        let masks = (0..4).map(|channel| layers.get(channel).and_then(|layer| Sources::finest(&layer.mask)));
        let splat = scene.splats.as_ref().and_then(|splats| splats.get(group)?.0.last());
        Job::new(Task::Weights { group }, [splat].into_iter().chain(masks))
    })
}

/// The vegetation's masks, packed four to a map in the scene's order.
pub(super) fn scatter_masks(scene: &Scene) -> [Option<Job>; MAX_VEGETATION / 4] {
    let mut masks = scene.vegetation.iter().flatten().filter_map(|plant| plant.mask.as_ref());
    std::array::from_fn(|group| {
        Job::new(Task::Weights { group }, [None, masks.next(), masks.next(), masks.next(), masks.next()])
    })
}

/// Colour, normal and occlusion.
pub(super) fn terrain_maps(scene: &Scene) -> [Option<Job>; 3] {
    [
        Job::new(Task::ColorMap, [Sources::finest(&scene.terrain.color_map)]),
        Job::new(Task::NormalMap, [Sources::finest(&scene.terrain.normal_map)]),
        Job::new(Task::OcclusionMap, [Sources::finest(&scene.terrain.occlusion_map)]),
    ]
}

pub(super) fn material(layer: &Layer) -> Option<Job> {
    let built_in = layer.material.map(|material| Source(format!("{BUILT_IN_SCHEME}{}", material.name())));
    let [albedo, normal, height, roughness] =
        [&layer.albedo, &layer.normal, &layer.height_map, &layer.roughness_map].map(Sources::finest);
    Job::new(Task::Material, [built_in.as_ref(), albedo, normal, height, roughness])
}

pub(super) fn detail_normal(layer: &Layer) -> Option<Job> {
    Job::new(Task::Material, [None, None, Some(&layer.detail_normal.as_ref()?.src), None, None])
}
