//! The uniforms of `terrain/uniforms.wgsl`: the layers' settings, and their textures' phases at a local origin.

use super::layers::LayerPlan;
use crate::climate::{LocalClimate, PLAIN_ROW, SPECIES_SLOTS};
use crate::light::direction;
use crate::render::gpu::noise;
use crate::render::gpu::uniform;
use crate::scene::defaults;
use crate::scene::{MAX_LAYERS, MAX_VEGETATION, PlantKind};
use crate::world::{Bounds, ScatterGroup, ScatterRule, Surface, SurfaceLayer, Weighting, World};
use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

/// The scene's layers, then the two that give a colour map its grain.
const LAYER_SLOTS: usize = MAX_LAYERS + 2;
/// The no-tile pattern repeats after 64 repeats, and the next octave is eight times larger.
const PHASE_REPEATS: f64 = 512.0;
/// A layer higher by its whole range outweighs another by 2 to this power.
const HEIGHT_CONTRAST: f32 = 9.0;
/// Far beyond any terrain, and far below where f32 overflows.
const UNBOUNDED: f64 = 1e18;
/// The macro variation at which distant detail has its full strength.
const FULL_DISTANT_DETAIL_AT: f64 = defaults::MACRO_VARIATION;
/// A beach's height as a share of the terrain's relief, within these metres.
const BEACH_PER_RELIEF: f64 = 0.0015;
const BEACH_RANGE_M: [f64; 2] = [0.5, 3.0];
/// Wide cells flatten slopes: a cliff measured across 90 m is about a third less steep than it is. So slopes are
/// steepened by this much for each doubling of the cell beyond `TRUE_SLOPE_CELL_M`.
const SLOPE_GAIN_PER_DOUBLING: f64 = 0.11;
const TRUE_SLOPE_CELL_M: f64 = 4.0;
const MAX_SLOPE_GAIN: f64 = 2.4;
/// Half the width of a height rule's border, as a share of the terrain's relief.
const RULE_SOFTNESS_PER_RELIEF: f64 = 0.008;
/// The broadest noise repeats about this often across the terrain.
const MACRO_REPEATS: f64 = 1.5;
/// Less relief than this, for the size of the coordinates, is lost in their rounding. The `height` view shows it as flat.
const MIN_RELIEF_PER_REACH: f64 = 1e-6;
/// A border of no width would divide by zero.
const MIN_FEATHER: f64 = 1e-3;
/// Heights with cells under the first size have gullies and ledges of their own. From the second, all are made up.
const STRUCTURE_CELLS_M: [f64; 2] = [3.0, 15.0];
/// The period of the gullies' noise, which has eight of its widest in that.
const GULLY_PERIOD_CELLS: f64 = 24.0;
const GULLY_PERIODS_M: [f64; 2] = [200.0, 1400.0];

uniform! {
    pub struct LayerUniform {
        mean_albedo: Vec3,
        mean_roughness: f32,
        tint: Vec3,
        saturation: f32,
        color_slot: i32,
        normal_slot: i32,
        detail_slot: i32,
        weighting: u32,
        repeats_per_metre: f32,
        detail_repeats_per_metre: f32,
        normal_strength: [f32; 2],
        detail_strength: [f32; 2],
        no_tile: u32,
        triplanar: u32,
        distant_detail: f32,
        height_contrast: f32,
        roughness: f32,
        metalness: f32,
        aspect: f32,
        detail_aspect: f32,
        weight_slot: i32,
        padding: f32,
        rule: [f32; 4],
        facing: [f32; 4],
    }
}

uniform! {
    pub struct ScatterRuleUniform {
        layer_suitability: [f32; MAX_LAYERS],
        rule: [f32; 4],
        facing: [f32; 4],
        tint: Vec3,
        closure: f32,
        on_map: [f32; 2],
        on_any: f32,
        mask: i32,
        density: f32,
        size: f32,
        is_second_kind: u32,
        tree_line_y: f32,
        max_slope: f32,
        shore_m: f32,
        per_thinning: f32,
        second_share: f32,
    }
}

uniform! {
    pub struct SpeciesUniform {
        leaf_color: Vec3,
        height_m: f32,
        bark_color: Vec3,
        padding: f32,
    }
}

uniform! {
    pub struct ClimateUniform {
        upland_tint: Vec3,
        poleward: f32,
        rock_steepness: [f32; 2],
        barren_shares: [f32; 2],
        snow_line_y: f32,
        tree_line_y: f32,
        per_belts: f32,
        tilt: f32,
        middle_z: f32,
        max_soil: f32,
        erosion: f32,
        scrub: f32,
        gullies: f32,
        gully_period_m: f32,
        ledges: f32,
        strata: f32,
    }
}

uniform! {
    pub struct SurfaceUniform {
        layers: [LayerUniform; LAYER_SLOTS],
        scatter_rules: [ScatterRuleUniform; MAX_VEGETATION],
        species: [SpeciesUniform; SPECIES_SLOTS],
        climate: ClimateUniform,
        layer_count: i32,
        texture_levels: f32,
        macro_variation: f32,
        per_exaggeration: f32,
        normal_map_strength: [f32; 2],
        lowest_y: f32,
        water_texel_m: f32,
        water_y: f32,
        beach_m: f32,
        slope_gain: f32,
        rule_softness_m: f32,
        color_map_texel_m: f32,
        macro_period_m: f32,
        y_span: f32,
        contours_per_metre: f32,
        contour_color: Vec3,
        occlusion_strength: f32,
    }
}

uniform! {
    pub struct LocalOriginUniform {
        phases: [[f32; 4]; 2 * LAYER_SLOTS],
        position: Vec3,
        padding: f32,
        noise_phase: [f32; 2],
        more_padding: [f32; 2],
    }
}

/// Each layer with its index in the uniforms.
fn slotted(surface: &Surface) -> impl Iterator<Item = (usize, &SurfaceLayer)> {
    surface.layers.iter().enumerate().chain((MAX_LAYERS..).zip(&surface.grain))
}

fn tilt_scale(strength: f64, is_opengl_normal: bool) -> [f32; 2] {
    [strength as f32, if is_opengl_normal { strength } else { -strength } as f32]
}

/// Lowest and highest Y, then min and max slope in radians.
fn rule_bounds(&Bounds { height, slope, .. }: &Bounds, world: &World) -> [f32; 4] {
    // A bound at or past the terrain's own extreme is removed, or its soft edge would fade the layer there.
    let open = |[low, high]: [f64; 2], [min, max]: [f64; 2]| {
        [
            if low <= min && high >= min { -UNBOUNDED } else { low },
            if high >= max && low <= max { UNBOUNDED } else { high },
        ]
    };
    let height = height.map(|bound| bound.clamp(-UNBOUNDED, UNBOUNDED) * world.surface.exaggeration);
    let ([low, high], [min, max]) = (open(height, world.terrain.y_range()), open(slope, Bounds::ALL.slope));
    [low, high, min.to_radians(), max.to_radians()].map(|bound| bound as f32)
}

/// The x and z of the bearing that it faces, its reach to each side in radians, and its feather.
fn rule_facing(bounds: &Bounds, world: &World) -> [f32; 4] {
    let [bearing, reach] = bounds.aspect.unwrap_or([0.0, 720.0]);
    let toward = direction((bearing + world.north()) as f32, 0.0);
    [toward.x, toward.z, reach.to_radians() as f32, bounds.feather.max(MIN_FEATHER) as f32]
}

impl ClimateUniform {
    fn new(world: &World) -> Self {
        let Surface { climate, lines, exaggeration, .. } = &world.surface;
        let row = climate.as_ref().map_or(&PLAIN_ROW, LocalClimate::row);
        let cell_m = world.terrain.cell_m.max_element();
        let [fine, coarse] = STRUCTURE_CELLS_M;
        let structure = ((cell_m - fine) / (coarse - fine)).clamp(0.0, 1.0) as f32;
        Self {
            upland_tint: row.upland_tint.into(),
            poleward: climate.map_or(1.0, |climate| climate.poleward),
            rock_steepness: row.rock_steepness,
            barren_shares: row.barren_shares,
            snow_line_y: (lines.snow_m * exaggeration) as f32,
            tree_line_y: (lines.tree_m * exaggeration) as f32,
            per_belts: 1.0 / (lines.belts_m * exaggeration).max(1.0) as f32,
            tilt: (lines.tilt * exaggeration) as f32,
            middle_z: world.terrain.extent_m().y as f32 / 2.0,
            max_soil: row.soil[0],
            erosion: row.soil[1],
            scrub: row.scrub,
            gullies: row.gullies * structure,
            gully_period_m: (GULLY_PERIOD_CELLS * cell_m).clamp(GULLY_PERIODS_M[0], GULLY_PERIODS_M[1]) as f32,
            ledges: row.ledges * structure,
            strata: row.strata,
        }
    }
}

impl LayerUniform {
    fn new(layer: &SurfaceLayer, world: &World, plan: &LayerPlan) -> Self {
        let material = layer.material.as_deref();
        let mean_roughness =
            material.and_then(|material| material.normal.last()).map_or(1.0, |mean| f32::from(mean[3]) / 255.0);
        let [color_slot, normal_slot] = plan.slots(layer.material.as_ref());
        let (weighting, bounds) = match layer.weighting {
            Weighting::Map => (0, Bounds::ALL),
            Weighting::Rule(bounds) => (1 + u32::from(layer.weight_slot.is_some()), bounds),
        };
        Self {
            mean_albedo: layer.mean_albedo(),
            mean_roughness,
            tint: layer.tint,
            saturation: layer.saturation as f32,
            color_slot,
            normal_slot,
            detail_slot: plan.slots(layer.detail.as_ref())[1],
            weighting,
            repeats_per_metre: (1.0 / layer.tile_m) as f32,
            detail_repeats_per_metre: (1.0 / layer.detail_tile_m) as f32,
            normal_strength: tilt_scale(layer.normal_strength, layer.is_opengl_normal),
            detail_strength: tilt_scale(layer.detail_strength, layer.is_opengl_normal),
            no_tile: layer.no_tile.into(),
            triplanar: layer.triplanar.into(),
            distant_detail: (layer.distant_detail * (world.surface.macro_variation / FULL_DISTANT_DETAIL_AT).min(1.0))
                as f32,
            height_contrast: if material.is_some_and(|material| material.has_height) { HEIGHT_CONTRAST } else { 0.0 },
            roughness: layer.roughness as f32,
            metalness: layer.metalness as f32,
            aspect: layer.aspect as f32,
            detail_aspect: layer.detail_aspect as f32,
            weight_slot: layer.weight_slot.unwrap_or(0) as i32,
            padding: 0.0,
            rule: rule_bounds(&bounds, world),
            facing: rule_facing(&bounds, world),
        }
    }
}

impl ScatterRuleUniform {
    fn new(rule: &ScatterRule, world: &World) -> Self {
        let surface = &world.surface;
        // Its steepest slope, and its height above water.
        let (max_slope_deg, shore_m) = match rule.kind {
            PlantKind::Conifer => (45.0_f32, 1.2),
            PlantKind::Broadleaf | PlantKind::Model => (40.0, 0.8),
            PlantKind::Grass => (52.0, 0.1),
            PlantKind::Stones => (46.0, 0.02),
            PlantKind::Moss => (58.0, 0.1),
        };
        let [tree_line_y, thinning_m] =
            rule.tree_line.map_or([UNBOUNDED; 2], |line| line.map(|metres| metres * surface.exaggeration));
        let group = ScatterGroup::of(rule.kind);
        let row = surface.climate.as_ref().map_or(&PLAIN_ROW, LocalClimate::row);
        let natural = f32::from(rule.is_natural);
        Self {
            layer_suitability: rule.layer_suitability,
            rule: rule_bounds(&rule.bounds, world),
            facing: rule_facing(&rule.bounds, world),
            tint: rule.tint,
            closure: rule.closure,
            on_map: if group == ScatterGroup::Clutter { [0.0, natural] } else { [natural, 0.0] },
            on_any: f32::from(!rule.is_natural && rule.layer_suitability == [1.0; MAX_LAYERS]),
            mask: rule.mask.map_or(-1, |channel| channel as i32),
            density: rule.density as f32,
            size: rule.size as f32,
            is_second_kind: matches!(rule.kind, PlantKind::Broadleaf | PlantKind::Moss).into(),
            tree_line_y: tree_line_y as f32,
            max_slope: max_slope_deg.to_radians(),
            shore_m,
            per_thinning: 1.0 / thinning_m.max(0.1) as f32,
            second_share: row.second_shares[usize::from(rule.kind == PlantKind::Broadleaf)],
        }
    }
}

impl SurfaceUniform {
    pub fn new(world: &World, plan: &LayerPlan) -> Self {
        let (surface, terrain) = (&world.surface, &world.terrain);
        let contours = world.contours();
        let mut layers = [LayerUniform::zeroed(); LAYER_SLOTS];
        slotted(surface).for_each(|(slot, layer)| layers[slot] = LayerUniform::new(layer, world, plan));
        let [low, high] = terrain.y_range();
        let extent_m = terrain.extent_m().max_element();
        let cell_m = terrain.cell_m.max_element();
        // A climate places whole forests by that noise, so its repeats would show on a vast terrain.
        let max_period_m = if surface.climate.is_some() { UNBOUNDED } else { 16.0 * noise::PERIOD_M };
        Self {
            layers,
            scatter_rules: std::array::from_fn(|index| {
                surface
                    .scatter_rules
                    .get(index)
                    .map_or(ScatterRuleUniform::zeroed(), |rule| ScatterRuleUniform::new(rule, world))
            }),
            species: surface.species().map(|species| SpeciesUniform {
                leaf_color: species.leaf_color,
                height_m: species.height_m,
                bark_color: species.bark_color,
                padding: 0.0,
            }),
            climate: ClimateUniform::new(world),
            layer_count: surface.layers.len() as i32,
            texture_levels: plan.size.ilog2() as f32,
            macro_variation: surface.macro_variation as f32,
            per_exaggeration: 1.0 / surface.exaggeration.max(1e-6) as f32,
            normal_map_strength: tilt_scale(surface.normal_map_strength, surface.is_opengl_normal_map),
            lowest_y: low as f32,
            water_texel_m: (cell_m * world.waters.as_ref().map_or(1.0, |waters| waters.texel_cells)) as f32,
            water_y: surface.water_level.unwrap_or(-UNBOUNDED) as f32,
            beach_m: (BEACH_PER_RELIEF * (high - low)).clamp(BEACH_RANGE_M[0], BEACH_RANGE_M[1]) as f32,
            slope_gain: (1.0 + SLOPE_GAIN_PER_DOUBLING * (cell_m / TRUE_SLOPE_CELL_M).log2().max(0.0))
                .min(MAX_SLOPE_GAIN) as f32,
            rule_softness_m: (RULE_SOFTNESS_PER_RELIEF * (high - low)).max(1e-3) as f32,
            color_map_texel_m: surface
                .color_map
                .as_ref()
                .map_or(1.0, |map| cell_m / map.pixels_per_cell(terrain.cells())) as f32,
            macro_period_m: (extent_m / MACRO_REPEATS).log2().round().exp2().clamp(512.0, max_period_m) as f32,
            y_span: if high - low > MIN_RELIEF_PER_REACH * (extent_m + high.abs()) { high - low } else { UNBOUNDED }
                as f32,
            contours_per_metre: contours.map_or(0.0, |own| 1.0 / (own.interval_m * surface.exaggeration.max(1e-6)))
                as f32,
            contour_color: contours.map_or(Vec3::ZERO, |own| own.color.to_unit()),
            occlusion_strength: surface.occlusion_strength as f32,
        }
    }
}

impl LocalOriginUniform {
    pub fn new(surface: &Surface, position: DVec3) -> Self {
        let mut local_origin =
            Self { position: position.as_vec3(), noise_phase: noise::phase(position), ..Self::zeroed() };
        let phase = |tile_m: f64, aspect: f64| {
            let DVec3 { x, y, z } = position / tile_m;
            [x, y * aspect, z, z * aspect].map(|repeats| repeats.rem_euclid(PHASE_REPEATS) as f32)
        };
        for (slot, layer) in slotted(surface) {
            local_origin.phases[2 * slot] = phase(layer.tile_m, layer.aspect);
            local_origin.phases[2 * slot + 1] = phase(layer.detail_tile_m, layer.detail_aspect);
        }
        local_origin
    }
}
