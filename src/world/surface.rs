//! What the ground's material is made from: its layers, its maps and the rules of its vegetation.

use super::jobs::{self, Jobs};
use super::{Family, ScatterRule, scatter};
use crate::color::linear_from_srgb;
use crate::material::Material;
use crate::scene::defaults::{fill_layer, filled};
use crate::scene::{BuiltIn, Layer, MAX_SPLATS, MAX_VEGETATION, NormalConvention, Scene};
use crate::terrain::Map;
use glam::Vec3;
use std::ops::{Deref, Range};
use std::rc::Rc;

/// Darken the built-in rock and scree, so that snow stands out against them.
const ROCK_WEATHERING: Vec3 = Vec3::new(0.66, 0.68, 0.68);
const SCREE_WEATHERING: Vec3 = Vec3::new(0.74, 0.76, 0.75);

/// An `Rc` that is compared by its address, because comparing contents would cost as much as uploading them.
pub struct ByAddress<T>(pub Rc<T>);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weighting {
    /// By its channel of the weight maps, if there is one.
    Map,
    /// Painted over earlier layers, within these heights (metres, unexaggerated) and slopes (degrees).
    Rule { height: [f64; 2], slope: [f64; 2], masked: bool },
}

#[derive(Clone, PartialEq)]
pub struct SurfaceLayer {
    pub material: Option<ByAddress<Material>>,
    pub detail: Option<ByAddress<Material>>,
    /// Linear. A flat colour is a tint on white.
    pub tint: Vec3,
    pub saturation: f64,
    pub roughness: f64,
    pub metalness: f64,
    pub tile_m: f64,
    pub detail_tile_m: f64,
    pub normal_strength: f64,
    pub detail_strength: f64,
    pub green_is_up: bool,
    pub no_tile: bool,
    pub triplanar: bool,
    /// How strongly the textures show again, enlarged, once their own scale is too small to see.
    pub distant_detail: f64,
    pub weighting: Weighting,
}

#[derive(Clone, PartialEq)]
pub struct Surface {
    pub layers: Vec<SurfaceLayer>,
    /// Grass and rock, whose brightness is added to a colour map as detail where it would blur close up.
    pub grain: Vec<SurfaceLayer>,
    pub weight_maps: [Option<ByAddress<Map>>; MAX_SPLATS],
    pub color_map: Option<ByAddress<Map>>,
    pub normal_map: Option<ByAddress<Map>>,
    pub occlusion_map: Option<ByAddress<Map>>,
    pub scatter_rules: Vec<ScatterRule>,
    pub scatter_masks: [Option<ByAddress<Map>>; MAX_VEGETATION / 4],
    pub normal_map_strength: f64,
    pub normal_map_green_is_up: bool,
    pub macro_variation: f64,
    /// The built-in materials are placed by the terrain's height, slope and curvature.
    pub is_automatic: bool,
    pub exaggeration: f64,
    /// Before exaggeration. It is far above a terrain that has no snow.
    pub snow_line_m: f64,
    pub water_level: Option<f64>,
}

/// How strongly a material's textures show again, enlarged, in the distance.
fn distant_detail(material: Option<BuiltIn>) -> f64 {
    match material {
        Some(BuiltIn::Rock) => 1.0,
        Some(BuiltIn::Dirt | BuiltIn::Snow) => 0.5,
        Some(BuiltIn::Grass | BuiltIn::Scree) => 0.45,
        Some(BuiltIn::Sand) => 0.25,
        None => 0.4,
    }
}

fn built_in_layers(materials: &[Option<BuiltIn>]) -> Vec<Layer> {
    let mut layers: Vec<_> = materials.iter().map(|&material| Layer { material, ..Layer::default() }).collect();
    layers.iter_mut().for_each(fill_layer);
    layers
}

/// The layers of a scene that gives none, in the order that the shaders weight them.
pub(super) fn automatic_layers(scene: &Scene) -> Vec<Layer> {
    use BuiltIn::*;
    // Sand is fetched only if there is a shore.
    let sand = scene.water.as_ref().map(|_| Sand);
    let materials = [Some(Grass), Some(Rock), Some(Scree), Some(Dirt), sand, Some(Snow)];
    built_in_layers(if scene.has_automatic_layers() { &materials } else { &[] })
}

/// The layers of `Surface::grain`.
pub(super) fn grain_layers(scene: &Scene) -> Vec<Layer> {
    let has_grain = scene.terrain.color_map.is_some() && scene.macro_variation.is_none_or(|amount| amount.0 > 0.0);
    built_in_layers(if has_grain { &[Some(BuiltIn::Grass), Some(BuiltIn::Rock)] } else { &[] })
}

impl SurfaceLayer {
    fn new(layer: &Layer, jobs: &Jobs) -> Self {
        let base_color = match (layer.color, layer.material) {
            (Some(color), _) => linear_from_srgb(color.0),
            (None, Some(BuiltIn::Rock)) => ROCK_WEATHERING,
            (None, Some(BuiltIn::Scree)) => SCREE_WEATHERING,
            _ => Vec3::ONE,
        };
        let weighting = layer.rule.as_ref().map_or(Weighting::Map, |rule| Weighting::Rule {
            height: rule.height.map_or([f64::MIN, f64::MAX], |range| range.map(f64::from)),
            slope: filled(rule.slope).map(f64::from),
            masked: layer.mask.is_some(),
        });
        let detail = layer.detail_normal.as_ref();
        let tile_m = filled(layer.tile_size).0;
        let no_tile = filled(layer.no_tile);
        Self {
            material: jobs.material(jobs::material(layer)),
            detail: jobs.material(jobs::detail_normal(layer)),
            tint: base_color * linear_from_srgb(filled(layer.tint).0),
            saturation: filled(layer.saturation).0,
            roughness: filled(layer.roughness).0,
            metalness: filled(layer.metalness).0,
            tile_m,
            detail_tile_m: detail.map_or(tile_m, |detail| filled(detail.tile_size).0),
            normal_strength: filled(layer.normal_strength).0,
            detail_strength: detail.map_or(0.0, |detail| filled(detail.strength).0),
            green_is_up: filled(layer.normal_convention) == NormalConvention::OpenGl,
            no_tile,
            triplanar: filled(layer.triplanar),
            distant_detail: if no_tile { distant_detail(layer.material) } else { 0.0 },
            weighting,
        }
    }

    /// The mean colour of its texture, before the tint. The last level of a mip chain is its mean.
    pub fn mean_albedo(&self) -> Vec3 {
        let mean = self.material.as_ref().and_then(|material| material.color.last());
        mean.map_or(Vec3::ONE, |&[red, green, blue, _]| linear_from_srgb([red, green, blue]))
    }

    pub fn mean_color(&self) -> Vec3 {
        self.mean_albedo() * self.tint
    }
}

impl Surface {
    /// `scene` has its defaults filled in.
    pub(super) fn new(scene: &Scene, snow_line_m: f64, jobs: &Jobs) -> Self {
        let terrain = &scene.terrain;
        let resolve = |layers: &[Layer]| layers.iter().map(|layer| SurfaceLayer::new(layer, jobs)).collect::<Vec<_>>();
        let is_automatic = scene.has_automatic_layers();
        let automatic = automatic_layers(scene);
        let layers = resolve(if is_automatic { &automatic } else { scene.layers.as_deref().unwrap_or_default() });
        let [color_map, normal_map, occlusion_map] = jobs::terrain_maps(scene).map(|job| jobs.map(job));
        Self {
            scatter_rules: scatter::resolve(scene.vegetation.as_deref().unwrap_or_default(), &layers),
            scatter_masks: jobs::scatter_masks(scene).map(|job| jobs.map(job)),
            layers,
            grain: resolve(&grain_layers(scene)),
            weight_maps: jobs::weight_maps(scene).map(|job| jobs.map(job)),
            color_map,
            normal_map,
            occlusion_map,
            normal_map_strength: filled(terrain.normal_strength).0,
            normal_map_green_is_up: filled(terrain.normal_convention) == NormalConvention::OpenGl,
            macro_variation: scene.macro_variation.map_or(0.0, f64::from),
            is_automatic,
            exaggeration: filled(terrain.exaggeration).0,
            snow_line_m,
            water_level: scene.water.as_ref().map(|water| water.level.0),
        }
    }

    /// Whether surface pages that were baked for one are valid for the other, on the same terrain.
    pub fn has_same_material(&self, other: &Self) -> bool {
        // The water reaches the ground's material only through the automatic beach, and the forest's edge at the shore.
        let follows_water = self.is_automatic || !self.family(Family::Trees).is_empty();
        let water_level = if follows_water { other.water_level } else { self.water_level };
        *self == Self { water_level, ..other.clone() }
    }

    pub fn has_textures(&self) -> bool {
        self.layers.iter().any(|layer| layer.material.is_some() || layer.detail.is_some())
    }

    /// The four weight maps, then colour, normal and occlusion, then the two maps of vegetation masks.
    pub fn maps(&self) -> [Option<&ByAddress<Map>>; MAX_SPLATS + 5] {
        let ([a, b, c, d], [masks, more_masks]) = (&self.weight_maps, &self.scatter_masks);
        [a, b, c, d, &self.color_map, &self.normal_map, &self.occlusion_map, masks, more_masks].map(Option::as_ref)
    }

    /// Where a family's rules are in `scatter_rules`.
    pub fn family(&self, family: Family) -> Range<usize> {
        let before = |end: usize| self.scatter_rules.partition_point(|rule| (Family::of(rule.kind) as usize) < end);
        before(family as usize)..before(family as usize + 1)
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
