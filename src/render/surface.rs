//! The uniforms of `layers.wgsl`: the layers' settings, and their textures' phases at an anchor.

use super::frame::{NOISE_PERIOD_M, encoded, noise_phase};
use super::layers::LayerPlan;
use super::uniform::uniform;
use crate::scene::{MAX_LAYERS, MAX_VEGETATION, PlantKind};
use crate::world::{Family, ScatterRule, Surface, SurfaceLayer, Weighting, World};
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
        rule: [f32; 4],
    }
}

uniform! {
    pub struct GrowthUniform {
        on_layers: [f32; MAX_LAYERS],
        rule: [f32; 4],
        on_map: [f32; 2],
        on_any: f32,
        mask: i32,
        density: f32,
        size: f32,
        is_second: u32,
        tree_line_y: f32,
        steepest: f32,
        shore_m: f32,
        unused: [f32; 2],
    }
}

uniform! {
    pub struct SurfaceUniform {
        layers: [LayerUniform; LAYER_SLOTS],
        growths: [GrowthUniform; MAX_VEGETATION],
        layer_count: i32,
        texture_size: f32,
        macro_variation: f32,
        per_exaggeration: f32,
        normal_map_strength: [f32; 2],
        lowest_y: f32,
        snow_line_y: f32,
        water_y: f32,
        beach_m: f32,
        slope_gain: f32,
        rule_softness_m: f32,
        color_map_texel_m: f32,
        landscape_m: f32,
        y_span: f32,
        contours_per_metre: f32,
        contour_color: Vec3,
        unused: f32,
    }
}

uniform! {
    pub struct AnchorUniform {
        phases: [[f32; 4]; 2 * LAYER_SLOTS],
        position: Vec3,
        page_y_span: f32,
        noise_phase: [f32; 2],
        page_size_m: [f32; 2],
        page_relief: [f32; 4],
        page_maps: [f32; 4],
        page_inside: [f32; 4],
    }
}

fn slotted(surface: &Surface) -> impl Iterator<Item = (usize, &SurfaceLayer)> {
    surface.layers.iter().enumerate().chain((MAX_LAYERS..).zip(&surface.grain))
}

fn tilt_scale(strength: f64, green_is_up: bool) -> [f32; 2] {
    [strength as f32, if green_is_up { strength } else { -strength } as f32]
}

/// Lowest and highest Y, then least and most slope in radians.
fn rule_bounds(height: [f64; 2], slope: [f64; 2], world: &World) -> [f32; 4] {
    // A bound that nothing lies beyond is no border, and must not fade what it places.
    let open = |[low, high]: [f64; 2], [least, most]: [f64; 2]| {
        [
            if low <= least && high >= least { -UNBOUNDED } else { low },
            if high >= most && low <= most { UNBOUNDED } else { high },
        ]
    };
    let height = height.map(|bound| bound.clamp(-UNBOUNDED, UNBOUNDED) * world.surface.exaggeration);
    let ([low, high], [least, most]) = (open(height, world.terrain.y_range()), open(slope, [0.0, 90.0]));
    [low, high, least.to_radians(), most.to_radians()].map(|bound| bound as f32)
}

impl LayerUniform {
    fn new(layer: &SurfaceLayer, world: &World, plan: &LayerPlan) -> Self {
        let material = layer.material.as_deref();
        let mean_roughness =
            material.and_then(|material| material.normal.last()).map_or(1.0, |mean| f32::from(mean[3]) / 255.0);
        let [color_slot, normal_slot] = plan.slots(layer.material.as_ref());
        let (weighting, rule) = match layer.weighting {
            Weighting::Map => (0, [0.0; 4]),
            Weighting::Rule { height, slope, masked } => (1 + u32::from(masked), rule_bounds(height, slope, world)),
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
            normal_strength: tilt_scale(layer.normal_strength, layer.green_is_up),
            detail_strength: tilt_scale(layer.detail_strength, layer.green_is_up),
            no_tile: layer.no_tile.into(),
            triplanar: layer.triplanar.into(),
            distant_detail: (layer.distant_detail * (world.surface.macro_variation / 0.3).min(1.0)) as f32,
            height_contrast: if material.is_some_and(|material| material.has_height) { HEIGHT_CONTRAST } else { 0.0 },
            roughness: layer.roughness as f32,
            metalness: layer.metalness as f32,
            rule,
        }
    }
}

impl GrowthUniform {
    fn new(growth: &ScatterRule, world: &World) -> Self {
        let (surface, [low, _]) = (&world.surface, world.terrain.y_range());
        // The share of the way up to the snow that it grows, its steepest slope, and its distance from the water.
        let (tree_line, steepest_deg, shore_m) = match growth.kind {
            PlantKind::Conifer => (0.55, 45.0_f32, 1.2),
            PlantKind::Broadleaf => (0.24, 40.0, 0.8),
            PlantKind::Grass => (1.0, 52.0, 0.1),
            PlantKind::Stones => (1.0, 46.0, 0.02),
            PlantKind::Moss => (1.0, 58.0, 0.1),
        };
        let family = Family::of(growth.kind);
        let has_tree_line = growth.mask.is_none() && growth.height.is_none();
        let natural = f32::from(growth.is_natural);
        Self {
            on_layers: growth.on_layers,
            rule: rule_bounds(
                growth.height.unwrap_or([f64::MIN, f64::MAX]),
                growth.slope.unwrap_or([0.0, 90.0]),
                world,
            ),
            on_map: if family == Family::Clutter { [0.0, natural] } else { [natural, 0.0] },
            on_any: f32::from(!growth.is_natural && growth.on_layers == [1.0; MAX_LAYERS]),
            mask: growth.mask.map_or(-1, |channel| channel as i32),
            // Left to nature, a forest shares the ground with meadows.
            density: growth.density as f32 * if family == Family::Trees { 1.0 - 0.47 * natural } else { 1.0 },
            size: growth.size as f32,
            is_second: matches!(growth.kind, PlantKind::Broadleaf | PlantKind::Moss).into(),
            tree_line_y: if has_tree_line {
                low + tree_line * (surface.snow_line_m * surface.exaggeration - low).max(1.0)
            } else {
                UNBOUNDED
            } as f32,
            steepest: steepest_deg.to_radians(),
            shore_m,
            unused: [0.0; 2],
        }
    }
}

impl SurfaceUniform {
    pub fn new(world: &World, plan: &LayerPlan) -> Self {
        let (surface, terrain) = (&world.surface, &world.terrain);
        let contours = world.contours();
        let mut layers = [LayerUniform::zeroed(); LAYER_SLOTS];
        slotted(surface).for_each(|(slot, layer)| layers[slot] = LayerUniform::new(layer, world, plan));
        let ([low, high], extent_m, cell_m) =
            (terrain.y_range(), terrain.extent_m().max_element(), terrain.cell_m.max_element());
        Self {
            layers,
            growths: std::array::from_fn(|index| {
                surface
                    .scatter_rules
                    .get(index)
                    .map_or(GrowthUniform::zeroed(), |growth| GrowthUniform::new(growth, world))
            }),
            layer_count: surface.layers.len() as i32,
            texture_size: plan.size as f32,
            macro_variation: surface.macro_variation as f32,
            per_exaggeration: 1.0 / surface.exaggeration.max(1e-6) as f32,
            normal_map_strength: tilt_scale(surface.normal_map_strength, surface.normal_map_green_is_up),
            lowest_y: low as f32,
            snow_line_y: (surface.snow_line_m * surface.exaggeration).max(low + 1.0) as f32,
            water_y: surface.water_level.unwrap_or(-UNBOUNDED) as f32,
            beach_m: (0.0015 * (high - low)).clamp(0.5, 3.0) as f32,
            // A cliff measured across 90 m cells is about a third less steep than it is.
            slope_gain: (1.0 + 0.11 * (cell_m / 4.0).log2().max(0.0)).min(2.4) as f32,
            rule_softness_m: (0.008 * (high - low)).max(1e-3) as f32,
            color_map_texel_m: surface
                .color_map
                .as_ref()
                .map_or(1.0, |map| extent_m / f64::from(map.size.max_element())) as f32,
            landscape_m: (extent_m / 1.5).log2().round().exp2().clamp(512.0, 16.0 * NOISE_PERIOD_M) as f32,
            y_span: (high - low).max(1e-9) as f32,
            contours_per_metre: contours.map_or(0.0, |own| 1.0 / (own.interval_m * surface.exaggeration.max(1e-6)))
                as f32,
            contour_color: contours.map_or(Vec3::ZERO, |own| encoded(own.color)),
            unused: 0.0,
        }
    }
}

impl AnchorUniform {
    pub fn new(surface: &Surface, position: DVec3) -> Self {
        let mut anchor = Self { position: position.as_vec3(), noise_phase: noise_phase(position), ..Self::zeroed() };
        let phase =
            |tile_m: f64| (position / tile_m).rem_euclid(DVec3::splat(PHASE_REPEATS)).as_vec3().extend(0.0).to_array();
        for (slot, layer) in slotted(surface) {
            anchor.phases[2 * slot] = phase(layer.tile_m);
            anchor.phases[2 * slot + 1] = phase(layer.detail_tile_m);
        }
        anchor
    }
}
