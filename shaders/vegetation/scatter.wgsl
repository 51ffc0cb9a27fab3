// Each fragment evaluates one candidate plant: whether it grows, where it stands, and the light that reaches it.
// The plant's many vertices then only look that up.

#import frame
#import lib/math
#import lighting/atmosphere
#import lighting/edge
#import lighting/shadow_map
#import lighting/sun
#import noise
#import terrain/patches
#import terrain/shading_point
#import terrain/structure
#import terrain/surface
#import terrain/tiles
#import terrain/uniforms
#import terrain/weights
#import vegetation/cover
#import vegetation/instance

override SLOTS_DOWN = 1;
// Trees have most of the slots and need no colour from the ground, so they have a pipeline of their own.
override FOR_TREES = false;

const GRASS = 1;
const CLUTTER = 2;
const MODELS = 3;
// A candidate is anywhere in its square but this near the sides, as a share of them.
const JITTER_MARGIN = 0.08;
// Nothing stands on a triangle whose normal is lower.
const MIN_NORMAL_Y = 0.45;
// The ground is judged at a fixed footprint, so that no choice changes with distance.
const TREE_FOOTPRINT_M = 2.0;
const UNDERGROWTH_FOOTPRINT_M = 0.12;
const MESH_RING = 0;
const UNDERSTORY_RING = 3;
const UNDERSTORY_MESH_RING = 5;
const SHRUB = 4;
// As shares of its species' height: the smallest tree in a forest, a lone one, one at the tree line, and the understory.
const MIN_TREE_SCALE = 0.42;
const LONE_TREE_SCALE = 0.68;
const TREE_LINE_SCALE = 0.35;
const UNDERSTORY_SCALES = vec2f(0.1, 0.34);
// The share of its lattice that the understory takes at a forest's edge, and inside; and the share of it that is saplings.
const UNDERSTORY_COVERS = vec2f(0.95, 0.14);
const SAPLING_SHARE = 0.4;
// A tree's colour is multiplied by up to this much more or less: in brightness, and toward yellow.
const TREE_BRIGHTNESS_RANGE = 0.28;
const TREE_HUE_RANGE = vec3f(0.22, 0.06, -0.12);
const MODEL_SCALES = vec2f(0.75, 1.25);
const GRASS_HEIGHTS_M = vec2f(0.28, 0.62);
// Grass is shorter near an eye that is down in it, which it would otherwise blind.
const MAX_GRASS_PER_DISTANCE = 0.25;
const MEADOW_PERIOD_M = 128.0;
// Tall grass goes to straw, and lush grass is deeper green.
const MEADOW_HUE_RANGE = vec3f(0.3, 0.12, 0.12);
// Tussocks stand in clumps, taller and darker than the rest. Other clumps have gone to seed.
const CLUMP_PERIOD_M = 32.0;
const TUSSOCK_GROWTH = 0.9;
const TUSSOCK_TINT = vec3f(0.55, 0.66, 0.55);
const SEED_TINT = vec3f(1.75, 1.3, 1.15);
const MAX_FLOWER_COVER = 0.55;
// The shares of the coarser clutter that is a boulder in a meadow, and a fallen trunk in a forest.
const BOULDER_COVER = 0.012;
const LOG_COVER = 0.09;
const BOULDER_COLOR = vec3f(0.2, 0.19, 0.17);
const LOG_COLOR = vec3f(0.085, 0.062, 0.042);
const FOREST_GRASS_THINNING = 0.88;
const MAX_CLUTTER_COVER = 0.55;
const DARK_MOSS_COLOR = vec3f(0.06, 0.095, 0.026);
const LIGHT_MOSS_COLOR = vec3f(0.13, 0.14, 0.045);
// Plants cannot fade with the ground, so they thin out before it has faded this much.
const MAX_EDGE_FADE = 0.3;
const GUST_PERIOD_M = 64.0;
// A trunk stands this far from a model, so that its crown is clear of it.
const CROWN_M = 6.0;

// The part of a cell of candidates whose slots are in one pair of rows.
struct Span {
    // Its patch's transforms, for `tile_coords`.
    @location(4) relief: vec4f,
    @location(5) maps: vec4f,
    // The first slot, and how many.
    @location(0) slots: vec2i,
    // The index of the cell's first candidate, the cell's width, and its first slot.
    @location(8) cell: vec4i,
    // The LOD ring's group, index and seed.
    @location(9) ring: vec3i,
    // The corner of the first candidate's square relative to the eye, and the squares' side.
    @location(10) lattice_m: vec3f,
    // Where the ring begins and ends, where the trees' meshes end, and where its group's last ring does.
    @location(11) ranges_m: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) grid_m: vec4f,
    @location(1) @interpolate(flat, either) extent: vec4f,
    @location(2) @interpolate(flat, either) morph: vec4f,
    @location(3) @interpolate(flat, either) slots: vec2i,
    @location(4) @interpolate(flat, either) relief: vec4f,
    @location(5) @interpolate(flat, either) maps: vec4f,
    @location(6) @interpolate(flat, either) cell: vec4i,
    @location(7) @interpolate(flat, either) ring: vec3i,
    @location(8) @interpolate(flat, either) lattice_m: vec3f,
    @location(9) @interpolate(flat, either) ranges_m: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, ground: PatchShape, span: Span) -> Varyings {
    let first = slot_texel(span.slots.x & ~1);
    let end = slot_texel((span.slots.x + span.slots.y - 1) | 1) + 1;
    let texel = mix(vec2f(first), vec2f(end), quad_corner(index));
    let clip = vec4f((texel / vec2f(f32(SLOTS_ACROSS), f32(SLOTS_DOWN)) - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    return Varyings(clip, ground.grid_m, ground.extent, ground.morph, span.slots, span.relief, span.maps, span.cell, span.ring, span.lattice_m, span.ranges_m);
}

struct GroundPoint {
    y: f32,
    normal: vec3f,
    is_solid: bool,
}

// On the patch's own grid, with its morph. The ground is drawn within a pixel of that.
fn ground_at(in: Varyings, cell: vec2f) -> GroundPoint {
    let shape = PatchShape(in.grid_m, in.extent, in.morph);
    let first = floor(cell);
    let inside = (cell - first) / min(in.extent.xy - first, vec2f(1.0));
    let is_lower = inside.x + inside.y > 1.0;
    let corner = place_vertex(shape, first + f32(is_lower), false);
    let east = place_vertex(shape, first + vec2f(1.0, 0.0), false);
    let south = place_vertex(shape, first + vec2f(0.0, 1.0), false);
    let rises = vec2f(east.position.y, south.position.y) - corner.position.y;
    let normal = normalize(cross(south.position - corner.position, east.position - corner.position));
    let y = corner.position.y + dot(rises, select(inside, 1.0 - inside.yx, is_lower));
    return GroundPoint(y, normal * sign(normal.y), corner.hole + east.hole + south.hole == 0.0);
}

// The scatter rule that takes a candidate that is no tree, or -1. `random` is the candidate's own, in 0..1.
fn choose_rule(habitat: Habitat, group: i32, forest_cover: f32, random: f32) -> i32 {
    var chosen = -1;
    var remaining = random;
    if MODELS_END > CLUTTER_END && group == MODELS {
        for (var index = CLUTTER_END; index < MODELS_END; index++) {
            let cover = cover_of(index, habitat) / f32(max(MODELS_END - CLUTTER_END, 1));
            chosen = select(chosen, index, remaining >= 0.0 && remaining < cover);
            remaining -= cover;
        }
        return chosen;
    }
    let is_grass = group == GRASS;
    for (var index = select(GRASS_END, TREES_END, is_grass); index < select(CLUTTER_END, GRASS_END, is_grass); index++) {
        // Stones and moss keep to separate clumps.
        let clump = select(0.5 - habitat.variation.fine.x, 2.0 * habitat.variation.fine.x - 0.5, surface.scatter_rules[index].is_second_kind != 0u);
        let thinning = select(MAX_CLUTTER_COVER * smoothstep(-0.5, 0.5, clump), 1.0 - FOREST_GRASS_THINNING * forest_cover, is_grass);
        let cover = cover_of(index, habitat) * thinning;
        chosen = select(chosen, index, remaining >= 0.0 && remaining < cover);
        remaining -= cover;
    }
    return chosen;
}

@fragment
fn fragment(in: Varyings) -> PackedPlant {
    let empty = PackedPlant(vec4u(0u), vec4u(0u));
    let group = in.ring.x;
    let spacing_m = in.lattice_m.z;
    let ring_end_m = in.ranges_m.y;

    let slot = slot_at(vec2i(in.clip.xy));
    // The first and last columns may be shared with other spans.
    if slot < in.slots.x || slot >= in.slots.x + in.slots.y {
        discard;
    }
    let number = slot - in.cell.w;
    let candidate = vec2i(number % in.cell.z, number / in.cell.z);
    let seed = vec4u(bitcast<vec2u>(in.cell.xy + candidate), u32(in.ring.z), 0u);
    let randoms = hash(seed);
    let place = in.lattice_m.xy + (vec2f(candidate) + JITTER_MARGIN + (1.0 - 2.0 * JITTER_MARGIN) * randoms.xy) * spacing_m;
    let cell = (place - in.grid_m.xy) / in.grid_m.zw;
    if any(cell < vec2f(0.0)) || any(cell >= in.extent.xy) {
        return empty;
    }
    let ground = ground_at(in, cell);
    let foot = vec3f(place.x, ground.y, place.y);
    let distance = length(foot);
    if !ground.is_solid || ground.normal.y < MIN_NORMAL_Y || ground.y < frame.water_y || distance < in.ranges_m.x || distance >= ring_end_m {
        return empty;
    }
    for (var index = 0; index < 8 && group != GRASS && frame.clearings[index].z > 0.0; index++) {
        if length(place - frame.clearings[index].xy) < frame.clearings[index].z + CROWN_M * f32(FOR_TREES) {
            return empty;
        }
    }

    let width = select(UNDERGROWTH_FOOTPRINT_M, TREE_FOOTPRINT_M, FOR_TREES || group == MODELS);
    let footprint = Footprint(vec3f(width, 0.0, 0.0), vec3f(0.0, 0.0, width), width);
    let relief_coords = tile_coords(in.relief, cell);
    let given = ShadingPoint(foot, relief_at(relief_coords), tile_coords(in.maps, cell), footprint);
    let variation = variation_at(given);
    var point = given;
    if CLIMATE {
        point.relief = structure_at(given, variation).relief;
    }
    let habitat = habitat_at(point, layer_weights(point, variation), variation);
    let forest = forest_at(habitat);
    let cover = forest.cover.x + forest.cover.y;
    let is_understory = FOR_TREES && (in.ring.y == UNDERSTORY_RING || in.ring.y == UNDERSTORY_MESH_RING);
    var chances = forest.cover;
    if is_understory {
        // It needs light, so it is thickest where the trees thin out.
        chances *= mix(UNDERSTORY_COVERS.x * 3.0 * (1.0 - cover), UNDERSTORY_COVERS.y, cover * cover * cover) * smoothstep(0.0, 0.1, cover);
    }
    var rule = select(select(-1, forest.rules.y, randoms.z < chances.x + chances.y), forest.rules.x, randoms.z < chances.x);
    if !FOR_TREES {
        rule = choose_rule(habitat, group, cover, randoms.z);
    }
    // Boulders and dead wood lie on ground that is too green for stones.
    let stones = GRASS_END;
    let is_stray = !FOR_TREES && group == CLUTTER && in.ring.y > 0 && rule < 0 && surface.scatter_rules[min(stones, 7)].on_map.y > 0.0
        && surface.scatter_rules[min(stones, 7)].is_second_kind == 0u && habitat.above_water_m > 0.0
        && 1.0 - randoms.z < mix(BOULDER_COVER * smoothstep(0.0, 0.6, variation.fine.x), LOG_COVER, cover) * surface.scatter_rules[min(stones, 7)].density;
    rule = select(rule, stones, is_stray);
    if rule < 0 || edge_fade(foot) > MAX_EDGE_FADE * randoms.w {
        return empty;
    }

    var plant: Plant;
    plant.foot = foot;
    plant.is_second_kind = surface.scatter_rules[rule].is_second_kind != 0u;
    plant.random = randoms.w;
    plant.ground_normal = ground.normal;
    plant.sun = sun_visibility(relief_coords, 0.0);
    plant.sky = point.relief.sky_visibility * adapted_skylight(1.0 - FOREST_OCCLUSION.x * cover * f32(!FOR_TREES || is_understory), distance);
    plant.haze = haze_toward(foot);
    plant.gust = 0.45 + 0.6 * fractal_noise(place + frame.noise_offset_m - frame.gust_drift, GUST_PERIOD_M, 2.0).x;

    // Random numbers for its range, size, colour and shape.
    let traits = hash(seed + vec4u(0u, 0u, 0u, 1u));
    // Each plant shrinks away at a distance of its own, so that the ring has no visible edge.
    let end = select(ring_end_m * mix(0.45, 1.0, traits.x), in.ranges_m.w * mix(0.55, 1.0, traits.x), FOR_TREES);
    let scale = surface.scatter_rules[rule].size;
    let tint = surface.scatter_rules[rule].tint;
    plant.size = scale * (1.0 - smoothstep(0.75, 1.0, distance / end));
    if FOR_TREES {
        let more = hash(seed + vec4u(0u, 0u, 0u, 2u));
        let second = select(forest.second.x, forest.second.y, plant.is_second_kind);
        var species = 2 * i32(plant.is_second_kind) + i32(more.x < second);
        var growth = mix(MIN_TREE_SCALE, 1.0, sqrt(traits.y)) * mix(LONE_TREE_SCALE, 1.0, cover);
        if is_understory {
            species = select(SHRUB, species, more.y < SAPLING_SHARE);
            growth = mix(UNDERSTORY_SCALES.x, UNDERSTORY_SCALES.y, traits.y * traits.y);
        }
        plant.mesh_share = 1.0 - saturate((distance / in.ranges_m.z - mix(0.7, 0.92, traits.x)) / 0.08);
        plant.size *= surface.species[species].height_m * growth * mix(TREE_LINE_SCALE, 1.0, forest.vigour);
        let own_tint = (1.0 + TREE_BRIGHTNESS_RANGE * (2.0 * traits.z - 1.0)) * (1.0 + TREE_HUE_RANGE * (2.0 * traits.w - 1.0));
        plant.color = surface.species[species].leaf_color * tint * stand_tint(variation) * own_tint;
        plant.parameter = f32(species) + 0.99 * cover * f32(!is_understory);
        if in.ring.y != MESH_RING && in.ring.y != UNDERSTORY_MESH_RING {
            plant.gust = 1.0 - smoothstep(0.6, 1.0, distance / ring_end_m);
        }
        return pack_plant(plant);
    }
    if group == MODELS {
        plant.size *= mix(MODEL_SCALES.x, MODEL_SCALES.y, traits.y);
        plant.color = 0.5 * tint * (0.85 + 0.3 * traits.z);
        plant.parameter = f32(rule - CLUTTER_END);
        return pack_plant(plant);
    }
    let albedo = surface_at(given).albedo;
    if group == GRASS {
        let meadow = fractal_noise(place + frame.noise_offset_m, MEADOW_PERIOD_M, 0.5);
        plant.size *= mix(GRASS_HEIGHTS_M.x, GRASS_HEIGHTS_M.y, traits.y * traits.y) * max(1.0 + 0.35 * variation.fine.z + 0.55 * meadow.x, 0.35);
        let clumps = fractal_noise(place + frame.noise_offset_m, CLUMP_PERIOD_M, 0.4).x + 0.5 * meadow.x + 0.7 * (fract(traits.z * 13.0) - 0.5);
        let tussock = smoothstep(0.15, 0.6, clumps);
        let seeding = smoothstep(0.1, 0.7, -clumps);
        plant.size *= 1.0 + TUSSOCK_GROWTH * (tussock + 0.6 * seeding) * (1.0 - cover);
        plant.size = min(plant.size, MAX_GRASS_PER_DISTANCE * distance);
        // What grows in a forest is green, although the floor is not.
        plant.color = mix(albedo, DARK_MOSS_COLOR, 0.7 * cover) * (1.0 + MEADOW_HUE_RANGE * (meadow.x + meadow.y));
        plant.color *= mix(vec3f(1.0), TUSSOCK_TINT, tussock) * mix(vec3f(1.0), SEED_TINT, seeding);
        plant.parameter = min(0.7 * spacing_m, 0.55 * scale);
        // Flowers grow in drifts, on green ground in the open.
        let drift = smoothstep(-0.3, 0.5, meadow.z) * smoothstep(1.1, 1.25, albedo.g / albedo.r) * (1.0 - cover);
        plant.mesh_share = select(0.0, clamp(0.45 + 0.3 * meadow.y + 0.5 * (traits.w - 0.5), 0.1, 1.0), traits.z < MAX_FLOWER_COVER * drift);
    } else if is_stray {
        let is_log = traits.z < cover;
        plant.size *= select(0.3 + 1.1 * traits.y * traits.y, 0.16 + 0.16 * traits.y, is_log);
        plant.color = select(BOULDER_COLOR, LOG_COLOR, is_log) * (0.7 + 0.5 * traits.w);
        plant.parameter = select(traits.w, 7.0 + 8.0 * traits.w, is_log);
    } else {
        // As shares of the spacing. Most stones are small.
        let stone_size = 0.06 + 0.22 * traits.y * traits.y * traits.y;
        let moss_size = (0.2 + 0.5 * traits.y) / (1.0 + 1.5 * f32(in.ring.y));
        plant.size *= spacing_m / scale * select(stone_size, moss_size, plant.is_second_kind);
        // A stone has the colour of the ground around it, or grey where that is green.
        let stone_color = select(albedo, albedo.rrr, albedo.g > 1.05 * albedo.r) * (0.65 + 0.5 * traits.z);
        plant.color = select(stone_color, mix(DARK_MOSS_COLOR, LIGHT_MOSS_COLOR, traits.z), plant.is_second_kind);
        plant.parameter = traits.w;
    }
    plant.color *= tint;
    return pack_plant(plant);
}
