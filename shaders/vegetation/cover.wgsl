// Where each kind of vegetation grows, and how a forest looks in the ground's own material. Scattering and the surface
// both ask `cover_of`, so the canopy's colour takes over exactly where the trees stood.

#import lib/color
#import lib/material
#import lib/math
#import noise
#import terrain/shading_point
#import terrain/tiles
#import terrain/uniforms
#import terrain/water_map
#import terrain/weights

// The scatter rules are sorted by group, and each group's run ends here.
override TREES_END = 0;
override GRASS_END = 0;
override CLUTTER_END = 0;
override MODELS_END = 0;
// Some rule keeps to some heights or slopes.
override PLANT_BOUNDS = false;
// Each map's plane in a map tile, or -1.
override SCATTER_MASKS_0 = -1;
override SCATTER_MASKS_1 = -1;

// Ranges of the ground's suitability over which trees, and other plants, come in.
const TREE_SUITABILITY = vec2f(0.25, 0.7);
const PLANT_SUITABILITY = vec2f(0.35, 0.8);
// Forest thins out over these shares of the way up to the tree line.
const TREE_LINE_ALTITUDES = vec2f(0.8, 1.05);
// Forest prefers ground that is steeper than the first slope, and no more so beyond the second.
const FOREST_SLOPES_RAD = vec2f(0.3, 0.45);
// As shares of the relief.
const UNCLEARED_HEIGHTS = vec2f(0.05, 0.35);
const STAND_EDGE_SOFTNESS = 0.09;
const LONE_TREE_DENSITY = 0.03;
// The pixel widths over which the forest floor gives way to the canopy.
const CANOPY_FOOTPRINTS_M = vec2f(0.15, 0.9);
// The canopy has two periods, one of them turned, so that neither shows as a weave.
const CROWN_NOISE_PERIOD_M = 128.0;
const STAND_NOISE_PERIOD_M = 1024.0;
// Of the leaves' own colour, because crowns shade each other.
const CANOPY_BRIGHTNESS = 0.52;
// The forest floor is the ground's colour, mixed toward leaf litter and darkened.
const LITTER_TINT = vec3f(1.15, 0.95, 0.66);
const LITTER_SHARE = 0.75;
const FLOOR_BRIGHTNESS = 0.6;
// The share of the sky that is hidden from the floor, and from the crowns.
const FOREST_OCCLUSION = vec2f(0.6, 0.15);
// A second species is this many times as common in its own stands.
const SPECIES_CLUMPING = 1.6;

// All that decides what grows at a point.
struct Habitat {
    weights: mat4x4f,
    // The share of the colour map that is green, and that is grey.
    mapped: vec2f,
    masks: mat2x4f,
    y: f32,
    belt_y: f32,
    above_water_m: f32,
    drawn_slope_rad: f32,
    // Before exaggeration.
    true_slope_rad: f32,
    variation: Variation,
    relief: Relief,
}

fn habitat_at(point: ShadingPoint, weights: mat4x4f, variation: Variation) -> Habitat {
    var mapped = vec2f(0.0);
    if COLOR_MAP >= 0 {
        let color = color_map(point).rgb;
        let brightest = max(max(color.r, color.g), max(color.b, 1e-4));
        let green = smoothstep(0.2, 0.5, (2.0 * color.g - color.r - color.b) / brightest);
        let grey = smoothstep(0.5, 0.7, min(min(color.r, color.g), color.b) / brightest) * (1.0 - smoothstep(0.45, 0.6, brightest));
        mapped = vec2f(green, grey) * saturate(1.0 - total_weight(weights));
    }
    let steepness = length(point.relief.normal.xz) / max(point.relief.normal.y, 0.01);
    let masks = mat2x4f(weight_map(point, SCATTER_MASKS_0), weight_map(point, SCATTER_MASKS_1));
    let y = point.position.y + local_origin.position.y;
    return Habitat(weights, mapped, masks, y, belt_y(point), above_water(point.maps, y), atan(steepness), atan(steepness * surface.per_exaggeration), variation, point.relief);
}

// Forest takes the slopes and leaves the flats to meadow, in stands with ragged edges that thin out at the tree line.
fn forest_share(index: i32, habitat: Habitat, ground_suitability: f32) -> f32 {
    let broad = habitat.variation.broad;
    let ragged = 0.16 * habitat.variation.fine.z;
    let altitude = 1.0 + (habitat.belt_y - surface.scatter_rules[index].tree_line_y) * surface.scatter_rules[index].per_thinning;
    let fingers = f32(CLIMATE) * (0.8 * ragged + 2.0 * habitat.relief.fine_convexity);
    let tree_line = 1.0 - smooth_ramp(TREE_LINE_ALTITUDES, altitude + fingers + 0.14 * broad.x + 0.5 * ragged - 0.6 * habitat.relief.broad_convexity);
    let slope_suitability = 1.1 * (min(habitat.true_slope_rad, FOREST_SLOPES_RAD.y) - FOREST_SLOPES_RAD.x);
    var suitability = 0.5 * broad.y + ragged + slope_suitability - 0.15 * habitat.relief.normal.z * surface.climate.poleward;
    if CLIMATE {
        // In real country it follows the land more than chance: people clear the low, level ground.
        let upland = smooth_ramp(UNCLEARED_HEIGHTS, (habitat.y - surface.lowest_y) / surface.y_span);
        suitability += 0.4 * upland - 0.25 * broad.y + 0.9 * min(habitat.true_slope_rad, 0.2) - 0.3;
    }
    // The clamp lets a density of 1 cover even the least suitable ground.
    let density = surface.scatter_rules[index].density;
    let score = clamp(suitability, -0.65, 0.65) + 1.5 * (density - 0.5) - 0.8 * (1.0 - tree_line);
    let stand = smoothstep(-STAND_EDGE_SOFTNESS, STAND_EDGE_SOFTNESS, score);
    let lone = LONE_TREE_DENSITY * density * smoothstep(-0.45, 0.0, suitability);
    return max(stand, lone) * surface.scatter_rules[index].closure * smoothstep(0.0, 0.3, tree_line) * smooth_ramp(TREE_SUITABILITY, ground_suitability);
}

// The chance that a candidate here becomes a plant of this scatter rule.
fn cover_of(index: i32, habitat: Habitat) -> f32 {
    let layer_suitability = surface.scatter_rules[index].layer_suitability;
    var suitability = surface.scatter_rules[index].on_any;
    if COLOR_MAP >= 0 {
        suitability += dot(habitat.mapped, surface.scatter_rules[index].on_map);
    }
    suitability += dot(habitat.weights[0], layer_suitability[0]) + dot(habitat.weights[1], layer_suitability[1]);
    if GROUPS > 2 {
        suitability += dot(habitat.weights[2], layer_suitability[2]) + dot(habitat.weights[3], layer_suitability[3]);
    }
    var cover = smooth_ramp(PLANT_SUITABILITY, suitability) * surface.scatter_rules[index].density;
    if index < TREES_END {
        cover = forest_share(index, habitat, suitability);
    }
    if SCATTER_MASKS_0 >= 0 {
        let mask = surface.scatter_rules[index].mask;
        cover *= select(1.0, dot(select(habitat.masks[0], habitat.masks[1], mask >= 4), one_hot(mask & 3)), mask >= 0);
    }
    let facing = surface.scatter_rules[index].facing;
    if PLANT_BOUNDS {
        let rule = surface.scatter_rules[index].rule;
        let softness = surface.rule_softness_m * facing.w;
        cover *= smooth_band(habitat.y + habitat.variation.fine.y * softness, rule.xy, softness)
            * smooth_band(habitat.true_slope_rad, rule.zw, SLOPE_SOFTNESS_RAD * facing.w);
    }
    let max_slope = surface.scatter_rules[index].max_slope;
    return cover
        * aspect_cover(facing, habitat.relief.normal)
        * (1.0 - smoothstep(max_slope - 0.1, max_slope, habitat.drawn_slope_rad))
        * smoothstep(0.0, 1.0, habitat.above_water_m / surface.scatter_rules[index].shore_m - 0.5);
}

struct Forest {
    // Of conifers, then of broadleaves.
    cover: vec2f,
    // The share of each that is of its second species.
    second: vec2f,
    // Their mean leaf colour.
    color: vec3f,
    // From 0 at the tree line to 1 well below it.
    vigour: f32,
    // The scatter rule of each kind that has the most cover.
    rules: vec2i,
}

// What the trees' rules so far come to. Each pair is for conifers and broadleaves.
struct TreeRules {
    cover: vec2f,
    second: vec2f,
    strongest: vec2i,
    conifer_tint: vec3f,
    broadleaf_tint: vec3f,
    vigour: f32,
}

fn with_tree_rule(so_far: TreeRules, index: i32, habitat: Habitat) -> TreeRules {
    let kind = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), surface.scatter_rules[index].is_second_kind != 0u);
    let cover = cover_of(index, habitat) * kind;
    let is_strongest = cover > so_far.cover;
    let tint = surface.scatter_rules[index].tint;
    return TreeRules(
        max(so_far.cover, cover),
        max(so_far.second, surface.scatter_rules[index].second_share * kind),
        select(so_far.strongest, vec2i(index), is_strongest),
        select(so_far.conifer_tint, tint, is_strongest.x),
        select(so_far.broadleaf_tint, tint, is_strongest.y),
        max(so_far.vigour, (surface.scatter_rules[index].tree_line_y - habitat.belt_y) * surface.scatter_rules[index].per_thinning),
    );
}

// Where both kinds grow, the broadleaves take stands of their own.
fn forest_at(habitat: Habitat) -> Forest {
    var rules = TreeRules(vec2f(0.0), vec2f(0.0), vec2i(-1), vec3f(1.0), vec3f(1.0), 0.0);
    // Most scenes have two rules. They are outside the loop, because a constant index reads uniforms much faster.
    if TREES_END > 0 {
        rules = with_tree_rule(rules, 0, habitat);
    }
    if TREES_END > 1 {
        rules = with_tree_rule(rules, 1, habitat);
    }
    if TREES_END > 2 {
        for (var index = 2; index < TREES_END; index++) {
            rules = with_tree_rule(rules, index, habitat);
        }
    }
    let broadleaf = smoothstep(-0.45, 0.55, habitat.variation.broad.z + 0.5 * habitat.variation.fine.x);
    let shares = rules.cover * vec2f(1.02 - broadleaf, 0.02 + broadleaf);
    let parts = shares / max(shares.x + shares.y, 1e-6);
    let second = saturate(rules.second * (1.0 + SPECIES_CLUMPING * vec2f(habitat.variation.fine.y, -habitat.variation.fine.y)));
    let conifers = mix(surface.species[0].leaf_color, surface.species[1].leaf_color, second.x) * rules.conifer_tint;
    let broadleaves = mix(surface.species[2].leaf_color, surface.species[3].leaf_color, second.y) * rules.broadleaf_tint;
    let color = conifers * parts.x + broadleaves * parts.y;
    return Forest(parts * max(rules.cover.x, rules.cover.y), second, color, smoothstep(-0.05, 0.3, rules.vigour), rules.strongest);
}

// Stands differ a little in colour.
fn stand_tint(variation: Variation) -> vec3f {
    return 1.0 + 0.16 * variation.fine.y + vec3f(0.16, 0.06, 0.0) * variation.broad.x;
}

// Close up, the shaded floor between the trunks. From afar, the crowns themselves.
fn under_forest(bare: Material, point: ShadingPoint, habitat: Habitat) -> Material {
    let forest = forest_at(habitat);
    let cover = forest.cover.x + forest.cover.y;
    if cover <= 0.0 {
        return bare;
    }
    let width = point.footprint.width_m;
    let far = smooth_ramp(CANOPY_FOOTPRINTS_M, width);
    let place = point.position.xz + local_origin.noise_phase;
    let stands = fractal_noise(vec2f(place.x + place.y, place.y - place.x), STAND_NOISE_PERIOD_M, 1.4 * width);
    let crowns = 0.85 * fractal_noise(place + 9.0 * stands.yz, CROWN_NOISE_PERIOD_M, width) + 0.35 * stands;
    let leaves = forest.color * stand_tint(habitat.variation);
    let canopy = leaves * CANOPY_BRIGHTNESS * max(1.0 + 0.7 * crowns.x, 0.2);
    let floor = mix(bare.albedo, luminance(bare.albedo) * LITTER_TINT, LITTER_SHARE) * FLOOR_BRIGHTNESS;
    let share = saturate(cover * (1.0 + far * (0.6 + crowns.x)));
    // Crowns stand upright, whatever the slope.
    let upright = normalize(bare.normal + vec3f(crowns.y, 0.6, crowns.z));
    return Material(
        mix(bare.albedo, mix(floor, canopy, far), share),
        mix(bare.roughness, 1.0, share),
        normalize(mix(bare.normal, upright, share * far)),
        bare.metalness * (1.0 - share),
        bare.occlusion * (1.0 - mix(FOREST_OCCLUSION.x, FOREST_OCCLUSION.y, far) * share),
    );
}
