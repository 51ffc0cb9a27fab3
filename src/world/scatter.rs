//! The scene's vegetation, as rules for scattering.

use super::SurfaceLayer;
use crate::scene::defaults::filled;
use crate::scene::{MAX_LAYERS, PlantKind, Vegetation};
use crate::sort::sort_by_number;
use glam::Vec3;

#[derive(Clone, PartialEq)]
pub struct ScatterRule {
    pub kind: PlantKind,
    /// Each layer's suitability for it, from 0 to 1.
    pub layer_suitability: [f32; MAX_LAYERS],
    /// The scene gives no layer, mask or rule for it, so it is placed by the ground's colour.
    pub is_natural: bool,
    /// Its channel among the mask maps.
    pub mask: Option<usize>,
    /// Lowest and highest, in metres before exaggeration. Without it or a mask, the tree line applies.
    pub height: Option<[f64; 2]>,
    /// Gentlest and steepest, in degrees. `None` if the entry has no `where`.
    pub slope: Option<[f64; 2]>,
    pub density: f64,
    pub size: f64,
    pub seed: u32,
}

/// Kinds that compete for the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScatterGroup {
    Trees,
    Grass,
    Clutter,
}

impl ScatterGroup {
    pub const ALL: [Self; 3] = [Self::Trees, Self::Grass, Self::Clutter];

    pub fn of(kind: PlantKind) -> Self {
        match kind {
            PlantKind::Conifer | PlantKind::Broadleaf => Self::Trees,
            PlantKind::Grass => Self::Grass,
            PlantKind::Stones | PlantKind::Moss => Self::Clutter,
        }
    }
}

/// How much green must exceed red and blue, as a share of the brightest channel, for no plants and for all.
const GREENNESS: [f32; 2] = [0.2, 0.5];
/// The darkest channel over the brightest, for no stones and for all.
const GREYNESS: [f32; 2] = [0.5, 0.7];
/// The brightest channel, for no stones and for all. It keeps them off snow.
const DARKNESS: [f32; 2] = [0.6, 0.45];

/// Plants suit green ground, and stones and moss suit grey. The shaders read a colour map in the same way.
fn natural_suitability(kind: PlantKind, color: Vec3) -> f32 {
    let ramp = |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let brightest = color.max_element().max(1e-4);
    match ScatterGroup::of(kind) {
        ScatterGroup::Trees | ScatterGroup::Grass => ramp((2.0 * color.y - color.x - color.z) / brightest, GREENNESS),
        ScatterGroup::Clutter => ramp(color.min_element() / brightest, GREYNESS) * ramp(brightest, DARKNESS),
    }
}

/// Sorted by kind, so that the rules of each group are adjacent.
pub(super) fn resolve(given: &[Vegetation], layers: &[SurfaceLayer]) -> Vec<ScatterRule> {
    let mut masks = 0..;
    let resolve_one = |plant: &Vegetation| {
        let is_natural = plant.layer.is_none() && plant.mask.is_none() && plant.rule.is_none();
        let suitability = |index: usize| match (plant.layer, layers.get(index)) {
            (Some(layer), _) => f32::from(layer as usize == index),
            (None, Some(layer)) if is_natural => natural_suitability(plant.kind, layer.mean_color()),
            _ => 1.0,
        };
        ScatterRule {
            kind: plant.kind,
            layer_suitability: std::array::from_fn(suitability),
            is_natural,
            mask: plant.mask.as_ref().and_then(|_| masks.next()),
            height: plant.rule.as_ref().and_then(|rule| Some(rule.height?.map(f64::from))),
            slope: plant.rule.as_ref().and_then(|rule| Some(rule.slope?.map(f64::from))),
            density: filled(plant.density).0,
            size: filled(plant.size).0,
            seed: filled(plant.seed),
        }
    };
    let mut scatter_rules: Vec<_> = given.iter().map(resolve_one).filter(|rule| rule.density > 0.0).collect();
    sort_by_number(&mut scatter_rules, |rule| f64::from(rule.kind as u8));
    scatter_rules
}
