//! What the ground's material is made from: its layers, its maps and the rules of its vegetation.

use super::built_in::{automatic_layers, grain_layers};
use super::jobs::{self, Jobs};
use super::weights::WeightPlan;
use super::{ByAddress, ScatterGroup, ScatterRule, SurfaceLayer, scatter};
use crate::scene::defaults::filled;
use crate::scene::{Layer, MAX_LAYERS, MAX_SPLATS, MAX_VEGETATION, NormalConvention, Scene};
use crate::terrain::PlacedMap;
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub struct Surface {
    pub layers: Vec<SurfaceLayer>,
    /// Grass and rock, whose brightness is added to a colour map as detail where it would blur close up.
    pub grain: Vec<SurfaceLayer>,
    pub weight_maps: [Option<ByAddress<PlacedMap>>; MAX_SPLATS],
    pub color_map: Option<ByAddress<PlacedMap>>,
    /// The layers show where the colour map is transparent or absent.
    pub color_map_has_gaps: bool,
    pub normal_map: Option<ByAddress<PlacedMap>>,
    pub occlusion_map: Option<ByAddress<PlacedMap>>,
    pub occlusion_strength: f64,
    pub scatter_rules: Vec<ScatterRule>,
    pub scatter_masks: [Option<ByAddress<PlacedMap>>; MAX_VEGETATION / 4],
    pub normal_map_strength: f64,
    pub is_opengl_normal_map: bool,
    pub macro_variation: f64,
    /// The built-in materials are placed by the terrain's height, slope and curvature.
    pub is_automatic: bool,
    pub exaggeration: f64,
    /// Before exaggeration. It is far above a terrain that has no snow.
    pub snow_line_m: f64,
    pub water_level: Option<f64>,
}

impl Surface {
    /// `scene` has its defaults filled in.
    pub(super) fn new(scene: &Scene, snow_line_m: f64, jobs: &Jobs) -> Self {
        let terrain = &scene.terrain;
        let weights = WeightPlan::new(scene);
        let resolve = |layers: &[Layer], slots: [Option<usize>; MAX_LAYERS]| {
            layers.iter().zip(slots).map(|(layer, slot)| SurfaceLayer::new(layer, slot, jobs)).collect::<Vec<_>>()
        };
        let is_automatic = scene.has_automatic_layers(jobs.color_map_has_gaps);
        let automatic = automatic_layers(scene, jobs.color_map_has_gaps);
        let layers =
            resolve(if is_automatic { &automatic } else { scene.layers.as_deref().unwrap_or_default() }, weights.slots);
        let [color_map, normal_map, occlusion_map] = jobs::terrain_maps(scene).map(|job| jobs.map(job));
        Self {
            scatter_rules: scatter::resolve(scene.vegetation.as_deref().unwrap_or_default(), &layers),
            scatter_masks: jobs::scatter_masks(scene).map(|job| jobs.map(job)),
            layers,
            grain: resolve(&grain_layers(scene), [None; _]),
            weight_maps: weights.jobs().map(|job| jobs.map(job)),
            color_map,
            color_map_has_gaps: jobs.color_map_has_gaps,
            normal_map,
            occlusion_map,
            occlusion_strength: filled(terrain.occlusion_strength).0,
            normal_map_strength: filled(terrain.normal_strength).0,
            is_opengl_normal_map: filled(terrain.normal_convention) == NormalConvention::OpenGl,
            macro_variation: scene.macro_variation.map_or(0.0, f64::from),
            is_automatic,
            exaggeration: filled(terrain.exaggeration).0,
            snow_line_m,
            water_level: scene.water_level(),
        }
    }

    /// Whether surface pages that were baked for one are valid for the other, on the same terrain.
    pub fn has_same_material(&self, other: &Self) -> bool {
        // The water reaches the ground's material only through the automatic beach, and the forest's edge at the shore.
        let follows_water = self.is_automatic || !self.group(ScatterGroup::Trees).is_empty();
        let water_level = if follows_water { other.water_level } else { self.water_level };
        *self == Self { water_level, ..other.clone() }
    }

    pub fn has_textures(&self) -> bool {
        self.layers.iter().any(|layer| layer.material.is_some() || layer.detail.is_some())
    }

    /// The four weight maps, then colour, normal and occlusion, then the two maps of vegetation masks.
    pub fn maps(&self) -> [Option<&ByAddress<PlacedMap>>; MAX_SPLATS + 5] {
        let ([a, b, c, d], [masks, more_masks]) = (&self.weight_maps, &self.scatter_masks);
        [a, b, c, d, &self.color_map, &self.normal_map, &self.occlusion_map, masks, more_masks].map(Option::as_ref)
    }

    /// Where a group's rules are in `scatter_rules`.
    pub fn group(&self, group: ScatterGroup) -> Range<usize> {
        let before =
            |end: usize| self.scatter_rules.partition_point(|rule| (ScatterGroup::of(rule.kind) as usize) < end);
        before(group as usize)..before(group as usize + 1)
    }

    pub fn layers_and_grain(&self) -> impl Iterator<Item = &SurfaceLayer> {
        self.layers.iter().chain(&self.grain)
    }
}

/// Any terrain with the relief of a mountain gets snow on top. Real elevations must also be high enough for it.
pub(super) fn snow_line_m([low, high]: [f64; 2], is_real_elevation: bool) -> f64 {
    const MIN_RELIEF_M: f64 = 80.0;
    /// How far up the relief the snow begins.
    const SNOW_FROM: f64 = 0.72;
    /// A range with more relief than this is snowy further down.
    const GREAT_RELIEF_M: f64 = 3500.0;
    const GREAT_RANGE_SNOW_FROM: f64 = 0.58;
    const MIN_REAL_ELEVATION_M: f64 = 2000.0;
    const MIN_REAL_RISE_M: f64 = 700.0;
    /// So far above the terrain that the tree line, which follows the snow line, is above it too.
    const NO_SNOW_M: f64 = 1e5;

    let relief = high - low;
    if relief < MIN_RELIEF_M {
        return high + NO_SNOW_M;
    }
    let line = low + relief * if relief > GREAT_RELIEF_M { GREAT_RANGE_SNOW_FROM } else { SNOW_FROM };
    if is_real_elevation { line.max(MIN_REAL_ELEVATION_M).max(low + MIN_REAL_RISE_M) } else { line }
}
