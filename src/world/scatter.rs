//! The scene's vegetation, with every default filled in.

use super::SurfaceLayer;
use crate::scene::{MAX_LAYERS, PlantKind, Vegetation, given_or};
use glam::Vec3;

#[derive(Clone, PartialEq)]
pub struct ScatterRule {
    pub kind: PlantKind,
    /// How well it grows on each layer.
    pub on_layers: [f32; MAX_LAYERS],
    /// Nothing in the scene places it, so nature does.
    pub is_natural: bool,
    /// Its channel among the mask maps.
    pub mask: Option<usize>,
    /// Unexaggerated metres.
    pub height: Option<[f64; 2]>,
    pub slope: Option<[f64; 2]>,
    pub density: f64,
    pub size: f64,
    pub seed: u32,
}

/// Kinds that compete for the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Trees,
    Grass,
    Clutter,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Trees, Self::Grass, Self::Clutter];

    pub fn of(kind: PlantKind) -> Self {
        match kind {
            PlantKind::Conifer | PlantKind::Broadleaf => Self::Trees,
            PlantKind::Grass => Self::Grass,
            PlantKind::Stones | PlantKind::Moss => Self::Clutter,
        }
    }
}

/// Plants take green ground, and stones and moss take grey. `growth.wgsl` reads a colour map in the same way.
fn natural_hold(kind: PlantKind, color: Vec3) -> f32 {
    let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let brightest = color.max_element().max(1e-4);
    match Family::of(kind) {
        Family::Trees | Family::Grass => ramp((2.0 * color.y - color.x - color.z) / brightest, 0.2, 0.5),
        Family::Clutter => ramp(color.min_element() / brightest, 0.5, 0.7) * ramp(brightest, 0.6, 0.45),
    }
}

/// Sorted by kind, so that each family is one run.
pub(super) fn resolve(given: &[Vegetation], layers: &[SurfaceLayer]) -> Vec<ScatterRule> {
    let mut masks = 0..;
    let resolve_one = |plant: &Vegetation| {
        let is_natural = plant.layer.is_none() && plant.mask.is_none() && plant.rule.is_none();
        let hold = |index: usize| match (plant.layer, layers.get(index)) {
            (Some(own), _) => f32::from(own as usize == index),
            (None, Some(layer)) if is_natural => natural_hold(plant.kind, layer.mean_color()),
            _ => 1.0,
        };
        ScatterRule {
            kind: plant.kind,
            on_layers: std::array::from_fn(hold),
            is_natural,
            mask: plant.mask.as_ref().and_then(|_| masks.next()),
            height: plant.rule.as_ref().and_then(|rule| Some(rule.height?.map(f64::from))),
            slope: plant.rule.as_ref().and_then(|rule| Some(rule.slope?.map(f64::from))),
            density: given_or(plant.density, 1.0),
            size: given_or(plant.size, 1.0),
            seed: plant.seed.unwrap_or(0),
        }
    };
    let mut scatter_rules: Vec<_> = given.iter().map(resolve_one).filter(|rule| rule.density > 0.0).collect();
    scatter_rules.sort_by_key(|rule| rule.kind);
    scatter_rules
}
