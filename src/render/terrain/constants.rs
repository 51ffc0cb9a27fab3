//! The shader constants that describe a scene's surface. Whatever the scene does not use is switched off.

use crate::render::gpu::Constants;
use crate::scene::ViewMode;
use crate::world::{Bounds, ScatterGroup, Weighting, World};

#[derive(Clone, Copy, PartialEq)]
pub enum SurfaceDetail {
    /// Each layer is one flat colour, which compiles and draws far sooner.
    MeanColors,
    Textures,
}

/// In the order of `Surface::maps`.
const MAP_PLANES: [&str; 10] = [
    "WEIGHTS_0",
    "WEIGHTS_1",
    "WEIGHTS_2",
    "WEIGHTS_3",
    "COLOR_MAP",
    "NORMAL_MAP",
    "OCCLUSION_MAP",
    "SCATTER_MASKS_0",
    "SCATTER_MASKS_1",
    "WATER_MAP",
];

/// For any shader that imports `terrain/surface`.
pub fn surface_constants(world: &World, detail: SurfaceDetail) -> Constants {
    let surface = &world.surface;
    let reads_textures = detail == SurfaceDetail::Textures;
    let is_shaded = world.view_mode() == ViewMode::Shaded;
    let has_grain = reads_textures && !surface.grain.is_empty() && is_shaded;
    // Far forests are baked into the ground's colour, which the other views show bare.
    let rules_end = |group| if is_shaded { surface.group(group).end as i32 } else { 0 };
    let has_trees = rules_end(ScatterGroup::Trees) > 0;
    let mapped_layers = (0..)
        .zip(&surface.layers)
        .filter(|(_, layer)| layer.weighting == Weighting::Map && layer.weight_slot.is_some());
    let is_rerouted =
        (0..).zip(&surface.layers).any(|(place, layer)| layer.weight_slot.is_some_and(|slot| slot != place));
    let layer_bounds = surface
        .layers
        .iter()
        .filter_map(|layer| if let Weighting::Rule(bounds) = layer.weighting { Some(bounds) } else { None });
    let plant_bounds = surface.scatter_rules.iter().map(|rule| rule.bounds);
    let has_plant_bounds =
        plant_bounds.clone().any(|own| (own.height, own.slope) != (Bounds::ALL.height, Bounds::ALL.slope));
    let mut constants = Constants::default()
        .flag("AUTOMATIC", surface.is_automatic)
        .flag("CLIMATE", surface.is_automatic && surface.climate.is_some())
        .flag("ASPECTS", layer_bounds.chain(plant_bounds).any(|bounds| bounds.aspect.is_some()))
        .flag("PLANT_BOUNDS", has_plant_bounds)
        .flag("RULES", surface.layers.iter().any(|layer| layer.weighting != Weighting::Map))
        .flag("REROUTED", is_rerouted)
        .flag("VARIED", surface.is_automatic || surface.macro_variation > 0.0 || has_trees)
        .flag("TEXTURED", has_grain || (reads_textures && surface.has_textures()))
        .flag("DETAIL_NORMALS", reads_textures && surface.layers.iter().any(|layer| layer.detail.is_some()))
        .flag("TRIPLANAR", surface.layers_and_grain().any(|layer| layer.triplanar))
        .flag("COLOR_MAP_GAPS", surface.color_map_has_gaps)
        .flag("GRAIN", has_grain)
        .integer("TREES_END", rules_end(ScatterGroup::Trees))
        .integer("GRASS_END", rules_end(ScatterGroup::Grass))
        .integer("CLUTTER_END", rules_end(ScatterGroup::Clutter))
        .integer("MODELS_END", rules_end(ScatterGroup::Models))
        .integer("GROUPS", surface.layers.len().div_ceil(4) as i32)
        .integer("MAPPED_LAYERS", mapped_layers.map(|(index, _)| 1 << index).sum());
    let present_maps = MAP_PLANES.into_iter().zip(surface.maps()).filter(|(_, map)| map.is_some());
    for (plane, (name, _)) in (0..).zip(present_maps) {
        constants = constants.integer(name, plane);
    }
    constants
}
