//! The ground's layers and maps, with every default filled in.

use super::{Family, ScatterRule, scatter};
use crate::color::linear_from_srgb;
use crate::material::Material;
use crate::protocol::{BUILT_IN_SCHEME, Job, Task};
use crate::scene::{BuiltIn, Layer, MAX_SPLATS, MAX_VEGETATION, NormalConvention, Scene, Source, Sources, given_or};
use crate::terrain::Map;
use glam::Vec3;
use std::ops::{Deref, Range};
use std::rc::Rc;

/// Equal only to itself, because comparing contents would cost as much as uploading them.
pub struct Shared<T>(pub Rc<T>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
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
    pub material: Option<Shared<Material>>,
    pub detail: Option<Shared<Material>>,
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
    /// Grass and rock whose light and shade keep a colour map from blurring close up.
    pub grain: Vec<SurfaceLayer>,
    pub weight_maps: [Option<Shared<Map>>; MAX_SPLATS],
    pub color_map: Option<Shared<Map>>,
    pub normal_map: Option<Shared<Map>>,
    pub occlusion_map: Option<Shared<Map>>,
    pub scatter_rules: Vec<ScatterRule>,
    pub scatter_masks: [Option<Shared<Map>>; MAX_VEGETATION / 4],
    pub normal_map_strength: f64,
    pub normal_map_green_is_up: bool,
    pub macro_variation: f64,
    /// The built-in materials are placed by the lie of the land.
    pub is_automatic: bool,
    pub exaggeration: f64,
    /// Unexaggerated.
    pub snow_line_m: f64,
    pub water_level: Option<f64>,
}

/// Gives a job's result. The first time a surface is made there are none yet, and this collects the jobs.
pub(super) trait Supply {
    fn material(&mut self, job: Option<Job>) -> Option<Shared<Material>>;
    fn map(&mut self, job: Option<Job>) -> Option<Shared<Map>>;
}

/// Its name, the metres that one repeat covers, and its strength as distant detail.
fn built_in(material: BuiltIn) -> (&'static str, f64, f64) {
    match material {
        BuiltIn::Grass => ("grass", 2.0, 0.45),
        BuiltIn::Rock => ("rock", 8.0, 1.0),
        BuiltIn::Scree => ("scree", 3.0, 0.45),
        BuiltIn::Dirt => ("dirt", 2.5, 0.5),
        BuiltIn::Sand => ("sand", 2.5, 0.25),
        BuiltIn::Snow => ("snow", 4.0, 0.5),
    }
}

fn of_material(material: BuiltIn) -> Layer {
    Layer { material: Some(material), ..Layer::default() }
}

impl SurfaceLayer {
    fn new(layer: &Layer, supply: &mut dyn Supply) -> Self {
        let built_in = layer.material.map(built_in);
        let strip = built_in.map(|(name, ..)| Source(format!("{BUILT_IN_SCHEME}{name}")));
        let own = [&layer.albedo, &layer.normal, &layer.height_map, &layer.roughness_map].map(Sources::finest);
        let material = supply.material(Job::new(Task::Material, [strip.as_ref()].into_iter().chain(own)));
        let detail = layer.detail_normal.as_ref();
        let tile_m = given_or(layer.tile_size, built_in.map_or(8.0, |(_, tile_m, _)| tile_m));
        let linear = |color: Option<crate::scene::Color>| color.map(|color| linear_from_srgb(color.0));
        let plain = match layer.material {
            // Weathered, so that snow stands out against them.
            Some(BuiltIn::Rock) => Vec3::new(0.66, 0.68, 0.68),
            Some(BuiltIn::Scree) => Vec3::new(0.74, 0.76, 0.75),
            None if layer.albedo.is_none() => linear_from_srgb([0x80; 3]),
            _ => Vec3::ONE,
        };
        let no_tile = layer.no_tile.unwrap_or(true);
        let weighting = layer.rule.as_ref().map_or(Weighting::Map, |rule| Weighting::Rule {
            height: rule.height.map_or([f64::MIN, f64::MAX], |range| range.map(f64::from)),
            slope: rule.slope.map_or([0.0, 90.0], |range| range.map(f64::from)),
            masked: layer.mask.is_some(),
        });
        Self {
            detail: supply
                .material(Job::new(Task::Material, [None, None, detail.map(|detail| &detail.src), None, None])),
            tint: linear(layer.color).unwrap_or(plain) * linear(layer.tint).unwrap_or(Vec3::ONE),
            saturation: given_or(layer.saturation, 1.0),
            roughness: given_or(
                layer.roughness,
                if material.as_ref().is_some_and(|own| own.has_roughness) { 1.0 } else { 0.9 },
            ),
            metalness: given_or(layer.metalness, 0.0),
            tile_m,
            detail_tile_m: given_or(detail.and_then(|detail| detail.tile_size), tile_m / 8.0),
            normal_strength: given_or(layer.normal_strength, 1.0),
            detail_strength: given_or(detail.and_then(|detail| detail.strength), 1.0),
            green_is_up: layer.normal_convention != Some(NormalConvention::DirectX),
            no_tile,
            triplanar: layer.triplanar.unwrap_or(true),
            distant_detail: built_in.map_or(0.4, |(.., strength)| strength) * f64::from(no_tile),
            weighting,
            material,
        }
    }

    /// Of its texture, before the tint. The last level of a mip chain is its mean.
    pub fn mean_albedo(&self) -> Vec3 {
        let mean = self.material.as_ref().and_then(|material| material.color.last());
        mean.map_or(Vec3::ONE, |&[red, green, blue, _]| linear_from_srgb([red, green, blue]))
    }

    pub fn mean_color(&self) -> Vec3 {
        self.mean_albedo() * self.tint
    }
}

impl Surface {
    pub(super) fn new(scene: &Scene, snow_line_m: f64, supply: &mut dyn Supply) -> Self {
        let terrain = &scene.terrain;
        let given = scene.layers.as_deref().unwrap_or_default();
        let is_automatic = given.is_empty() && terrain.color_map.is_none();
        // In the order that `helpers/automatic.wgsl` weights them. Sand is fetched only if there is a shore.
        let sand = if scene.water.is_some() { of_material(BuiltIn::Sand) } else { Layer::default() };
        let [grass, rock, scree, dirt, snow] =
            [BuiltIn::Grass, BuiltIn::Rock, BuiltIn::Scree, BuiltIn::Dirt, BuiltIn::Snow].map(of_material);
        let automatic = [grass, rock, scree, dirt, sand, snow];
        let layers = if is_automatic { &automatic } else { given };

        let is_textured = layers.iter().any(|layer| layer.albedo.is_some() || layer.material.is_some());
        let macro_variation = given_or(scene.macro_variation, if is_textured { 0.3 } else { 0.0 });
        let has_grain = terrain.color_map.is_some() && scene.macro_variation.is_none_or(|amount| amount.0 > 0.0);
        let weight_maps = std::array::from_fn(|group| {
            let members = given.get(4 * group..).filter(|members| !members.is_empty())?;
            let masks = (0..4).map(|channel| members.get(channel).and_then(|layer| Sources::finest(&layer.mask)));
            let splat = scene.splats.as_ref().and_then(|splats| splats.get(group)?.0.last());
            supply.map(Job::new(Task::Weights { group }, [splat].into_iter().chain(masks)))
        });
        let layers: Vec<_> = layers.iter().map(|layer| SurfaceLayer::new(layer, supply)).collect();
        let vegetation = scene.vegetation.as_deref().unwrap_or_default();
        let mut masks = vegetation.iter().filter_map(|plant| plant.mask.as_ref());
        Self {
            scatter_rules: scatter::resolve(vegetation, &layers),
            scatter_masks: std::array::from_fn(|group| {
                let sources = [None, masks.next(), masks.next(), masks.next(), masks.next()];
                supply.map(Job::new(Task::Weights { group }, sources))
            }),
            layers,
            grain: automatic[..2 * usize::from(has_grain)]
                .iter()
                .map(|layer| SurfaceLayer::new(layer, supply))
                .collect(),
            weight_maps,
            color_map: supply.map(Job::new(Task::ColorMap, [Sources::finest(&terrain.color_map)])),
            normal_map: supply.map(Job::new(Task::NormalMap, [Sources::finest(&terrain.normal_map)])),
            occlusion_map: supply.map(Job::new(Task::OcclusionMap, [Sources::finest(&terrain.occlusion_map)])),
            normal_map_strength: given_or(terrain.normal_strength, 1.0),
            normal_map_green_is_up: terrain.normal_convention != Some(NormalConvention::DirectX),
            macro_variation,
            is_automatic,
            exaggeration: given_or(terrain.exaggeration, 1.0),
            snow_line_m,
            water_level: scene.water.as_ref().map(|water| water.level.0),
        }
    }

    pub fn has_textures(&self) -> bool {
        self.layers.iter().any(|layer| layer.material.is_some() || layer.detail.is_some())
    }

    /// The four weight maps, then colour, normal and occlusion, then the vegetation's two of masks.
    pub fn maps(&self) -> [Option<&Shared<Map>>; MAX_SPLATS + 5] {
        let ([a, b, c, d], [masks, more_masks]) = (&self.weight_maps, &self.scatter_masks);
        [a, b, c, d, &self.color_map, &self.normal_map, &self.occlusion_map, masks, more_masks].map(Option::as_ref)
    }

    /// A family's run of `scatter_rules`.
    pub fn family(&self, family: Family) -> Range<usize> {
        let before = |end: usize| self.scatter_rules.partition_point(|rule| (Family::of(rule.kind) as usize) < end);
        before(family as usize)..before(family as usize + 1)
    }

    pub fn layers_and_grain(&self) -> impl Iterator<Item = &SurfaceLayer> {
        self.layers.iter().chain(&self.grain)
    }
}

/// Snow caps whatever is a mountain. Real elevations must also be high enough for it.
pub(super) fn snow_line_m([low, high]: [f64; 2], is_real_elevation: bool) -> f64 {
    let relief = high - low;
    let line = low + relief * if relief > 3500.0 { 0.58 } else { 0.72 };
    match (relief < 80.0, is_real_elevation) {
        (true, _) => high + 1e5,
        (false, true) => line.max(2000.0).max(low + 700.0),
        (false, false) => line,
    }
}
