// Where each kind of vegetation grows, and how a forest looks in the ground's own material. Sowing and the surface
// both ask `cover_of`, so the canopy's colour takes over exactly where the trees stood.

// Each family's second kind is broadleaf, or moss.
const CONIFER_COLOR = vec3f(0.044, 0.07, 0.033);
const BROADLEAF_COLOR = vec3f(0.058, 0.092, 0.027);

struct Soil {
    weights: mat4x4f,
    // The share of the colour map that is green, and that is grey.
    mapped: vec2f,
    masks: mat2x4f,
    y: f32,
    // Radians, as drawn and before exaggeration.
    slopes: vec2f,
    variation: Variation,
    relief: Relief,
}

fn soil_at(spot: Spot, weights: mat4x4f, variation: Variation) -> Soil {
    var mapped = vec2f(0.0);
    if COLOR_MAP >= 0 {
        let color = linear_from_srgb(ground_plane(spot.maps, COLOR_MAP).rgb);
        let brightest = max(max(color.r, color.g), max(color.b, 1e-4));
        let green = smoothstep(0.2, 0.5, (2.0 * color.g - color.r - color.b) / brightest);
        let grey = smoothstep(0.5, 0.7, min(min(color.r, color.g), color.b) / brightest) * (1.0 - smoothstep(0.45, 0.6, brightest));
        mapped = vec2f(green, grey) * saturate(1.0 - dot(weights * vec4f(1.0), vec4f(1.0)));
    }
    let steepness = length(spot.relief.normal.xz) / max(spot.relief.normal.y, 0.01);
    let masks = mat2x4f(weight_map(spot, GROWTH_MASKS_0), weight_map(spot, GROWTH_MASKS_1));
    let slopes = atan(steepness * vec2f(1.0, surface.per_exaggeration));
    return Soil(weights, mapped, masks, spot.position.y + anchor.position.y, slopes, variation, spot.relief);
}

// Forest takes the slopes and leaves the flats to meadow, in stands with ragged edges that thin out at the tree line.
fn forest_share(index: i32, soil: Soil, suitability: f32) -> f32 {
    let broad = soil.variation.broad;
    let ragged = 0.16 * soil.variation.fine.z;
    let altitude = (soil.y - surface.lowest_y) / (surface.growths[index].tree_line_y - surface.lowest_y);
    let tree_line = 1.0 - smoothstep(0.8, 1.05, altitude + 0.14 * broad.x + 0.5 * ragged - 0.6 * soil.relief.broad_convexity);
    let liking = 0.5 * broad.y + ragged + 1.1 * (min(soil.slopes.y, 0.45) - 0.3) - 0.15 * soil.relief.normal.z;
    // At a density of one, no liking is too low.
    let density = surface.growths[index].density;
    let stand = smoothstep(-0.09, 0.09, clamp(liking, -0.65, 0.65) + 1.5 * (density - 0.5) - 0.8 * (1.0 - tree_line));
    let lone = 0.03 * density * smoothstep(-0.45, 0.0, liking);
    return max(stand, lone) * smoothstep(0.0, 0.3, tree_line) * smoothstep(0.25, 0.7, suitability);
}

// The chance that a site bears this kind.
fn cover_of(index: i32, soil: Soil) -> f32 {
    let on_layers = surface.growths[index].on_layers;
    var suitability = surface.growths[index].on_any + dot(soil.mapped, surface.growths[index].on_map);
    for (var group = 0; group < GROUPS; group++) {
        suitability += dot(soil.weights[group], on_layers[group]);
    }
    var cover = smoothstep(0.35, 0.8, suitability) * surface.growths[index].density;
    if index < TREES_END {
        cover = forest_share(index, soil, suitability);
    }
    let mask = surface.growths[index].mask;
    if mask >= 0 {
        cover *= dot(select(soil.masks[0], soil.masks[1], mask >= 4), select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(mask & 3)));
    }
    let rule = surface.growths[index].rule;
    let softness = surface.rule_softness_m;
    let steepest = surface.growths[index].steepest;
    return cover
        * within(soil.y + soil.variation.fine.y * softness, rule.xy, softness)
        * within(soil.slopes.y, rule.zw, 0.035)
        * (1.0 - smoothstep(steepest - 0.1, steepest, soil.slopes.x))
        * smoothstep(0.0, 1.0, (soil.y - surface.water_y) / surface.growths[index].shore_m - 0.5);
}

// Conifers, then broadleaves. Where both grow, the broadleaves take stands of their own.
fn forest_at(soil: Soil) -> vec2f {
    var forest = vec2f(0.0);
    for (var index = 0; index < TREES_END; index++) {
        forest = max(forest, cover_of(index, soil) * select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), surface.growths[index].is_second != 0u));
    }
    let leafy = smoothstep(-0.45, 0.55, soil.variation.broad.z + 0.5 * soil.variation.fine.x);
    let shares = forest * vec2f(1.02 - leafy, 0.02 + leafy);
    return shares * (max(forest.x, forest.y) / max(shares.x + shares.y, 1e-6));
}

// Stands differ a little in colour.
fn stand_tint(variation: Variation) -> vec3f {
    return 1.0 + 0.16 * variation.fine.y + vec3f(0.16, 0.06, 0.0) * variation.broad.x;
}

// Close up, the shaded floor between the trunks. From afar, the crowns themselves.
fn under_forest(open: Material, spot: Spot, soil: Soil) -> Material {
    let forest = forest_at(soil);
    let cover = forest.x + forest.y;
    if cover <= 0.0 {
        return open;
    }
    let width = spot.footprint.width_m;
    let far = smoothstep(0.15, 0.9, width);
    let crowns = fractal_noise(spot.position.xz + anchor.noise_phase + 7.0 * soil.variation.broad.xz, 64.0, width);
    let leaves = (CONIFER_COLOR * forest.x + BROADLEAF_COLOR * forest.y) / cover * stand_tint(soil.variation);
    let canopy = leaves * 0.58 * max(1.0 + 0.7 * crowns.x, 0.2);
    let floor = mix(open.albedo, luminance(open.albedo) * vec3f(1.15, 1.0, 0.5), 0.35) * 0.66;
    let share = saturate(cover * (1.0 + far * (0.6 + crowns.x)));
    // Crowns stand upright, whatever the slope.
    let upright = normalize(open.normal + vec3f(crowns.y, 0.6, crowns.z));
    return Material(
        mix(open.albedo, mix(floor, canopy, far), share),
        mix(open.roughness, 1.0, share),
        normalize(mix(open.normal, upright, share * far)),
        open.metalness * (1.0 - share),
        open.occlusion * (1.0 - 0.3 * share),
    );
}
