//! The layers of built-in materials that a scene gets without listing them.

use crate::scene::defaults::fill_layer;
use crate::scene::{BuiltIn, Layer, Scene};

fn built_in_layers(materials: &[Option<BuiltIn>]) -> Vec<Layer> {
    let mut layers: Vec<_> = materials.iter().map(|&material| Layer { material, ..Layer::default() }).collect();
    layers.iter_mut().for_each(fill_layer);
    layers
}

/// The layers of a scene that gives none, in the order that the shaders weight them.
pub(super) fn automatic_layers(scene: &Scene, color_map_has_gaps: bool) -> Vec<Layer> {
    use BuiltIn::*;
    // Sand is fetched only if there is a shore.
    let sand = scene.water.as_ref().map(|_| Sand);
    let materials = [Some(Grass), Some(Rock), Some(Scree), Some(Dirt), sand, Some(Snow)];
    built_in_layers(if scene.has_automatic_layers(color_map_has_gaps) { &materials } else { &[] })
}

/// The grass and rock that give a colour map its detail close up.
pub(super) fn grain_layers(scene: &Scene) -> Vec<Layer> {
    let has_grain = scene.terrain.color_map.is_some() && scene.macro_variation.is_none_or(|amount| amount.0 > 0.0);
    built_in_layers(if has_grain { &[Some(BuiltIn::Grass), Some(BuiltIn::Rock)] } else { &[] })
}
