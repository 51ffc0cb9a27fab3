// Works out one plant to a texel: whether its site bears one, where it stands, and the light that reaches it.
// Its many vertices then only look that up. `plant.wgsl` unpacks the result.

struct PlotInput {
    // The first site's index, the plot's width, and its first slot.
    @location(8) sites: vec4i,
    // The first slot and the number of slots in this row, then the family and the band's rank.
    @location(9) run: vec4i,
    // The first site's square relative to the eye, the squares' side, and where trees turn into impostors.
    @location(10) lattice: vec4f,
    // The band's nearest and farthest distance, the farthest of its family, and its seed.
    @location(11) band: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) place: vec4f,
    @location(1) @interpolate(flat, either) extent: vec4f,
    // The atlas slot, the least morph, the family and the rank.
    @location(2) @interpolate(flat, either) source: vec4f,
    @location(3) @interpolate(flat, either) relief: vec4f,
    @location(4) @interpolate(flat, either) maps: vec4f,
    @location(5) @interpolate(flat, either) sites: vec4i,
    @location(6) @interpolate(flat, either) lattice: vec4f,
    @location(7) @interpolate(flat, either) band: vec4f,
}

struct Sown {
    @location(0) body: vec4u,
    @location(1) light: vec4u,
}

const TREES = 0.0;
const GRASS = 1.0;

@vertex
fn vertex(in: PatchInput, plot: PlotInput) -> Varyings {
    let texel = vec2f(vec2i(plot.run.x % SLOTS_ACROSS, plot.run.x / SLOTS_ACROSS)) + in.grid.xy * vec2f(f32(plot.run.y), 1.0);
    let clip = vec4f((texel / vec2f(f32(SLOTS_ACROSS), SLOTS_DOWN) - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    let source = vec4f(in.source.x, in.fade.y, vec2f(plot.run.zw));
    return Varyings(clip, in.place, in.extent, source, in.relief, in.maps, plot.sites, plot.lattice, plot.band);
}

// PCG4D (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020), as four numbers in 0..1.
fn dice(seed: vec4u) -> vec4f {
    var v = seed * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> vec4u(16u);
    }
    return vec4f(v >> vec4u(8u)) / 16777216.0;
}

struct Footing {
    y: f32,
    normal: vec3f,
    is_solid: bool,
}

// On the very triangle that the terrain draws, morph and all.
fn footing_at(in: Varyings, cell: vec2f) -> Footing {
    var grid = PatchInput(vec3f(0.0), in.place, in.extent, vec4f(in.source.x, 0.0, 0.0, 0.0), vec4f(0.0), vec4f(0.0), vec4f(0.0), in.source.xy);
    let first = floor(cell);
    let within = (cell - first) / min(in.extent.xy - first, vec2f(1.0));
    let is_lower = within.x + within.y > 1.0;
    grid.grid = vec3f(first + f32(is_lower), 0.0);
    let corner = place_vertex(grid);
    grid.grid = vec3f(first + vec2f(1.0, 0.0), 0.0);
    let east = place_vertex(grid);
    grid.grid = vec3f(first + vec2f(0.0, 1.0), 0.0);
    let south = place_vertex(grid);
    let rises = vec2f(east.position.y, south.position.y) - corner.position.y;
    let normal = normalize(cross(south.position - corner.position, east.position - corner.position));
    let y = corner.position.y + dot(rises, select(within, 1.0 - within.yx, is_lower));
    return Footing(y, normal * sign(normal.y), corner.hole + east.hole + south.hole == 0.0);
}

// The growth that takes a site, or -1. `roll` is the site's own.
fn choose(soil: Soil, family: f32, forest: vec2f, roll: f32) -> i32 {
    var left = roll;
    var chosen = -1;
    if family == TREES {
        for (var index = 0; index < TREES_END; index++) {
            let is_its_kind = (surface.growths[index].is_second != 0u) == (roll >= forest.x);
            if is_its_kind && roll < forest.x + forest.y && cover_of(index, soil) > 0.0 {
                chosen = index;
            }
        }
        return chosen;
    }
    let is_grass = family == GRASS;
    for (var index = select(GRASS_END, TREES_END, is_grass); index < select(LUMPS_END, GRASS_END, is_grass); index++) {
        let patches = select(0.5 - soil.variation.fine.x, 2.0 * soil.variation.fine.x - 0.5, surface.growths[index].is_second != 0u);
        let thinning = select(0.55 * smoothstep(-0.5, 0.5, patches), 1.0 - 0.7 * (forest.x + forest.y), is_grass);
        let cover = cover_of(index, soil) * thinning;
        chosen = select(chosen, index, left >= 0.0 && left < cover);
        left -= cover;
    }
    return chosen;
}

@fragment
fn fragment(in: Varyings) -> Sown {
    let nothing = Sown(vec4u(0u), vec4u(0u));
    let number = i32(in.clip.y) * SLOTS_ACROSS + i32(in.clip.x) - in.sites.w;
    let site = vec2i(number % in.sites.z, number / in.sites.z);
    let seed = vec4u(bitcast<vec2u>(in.sites.xy + site), u32(in.band.w), 0u);
    let rolls = dice(seed);
    let ground = in.lattice.xy + (vec2f(site) + 0.08 + 0.84 * rolls.xy) * in.lattice.z;
    let cell = (ground - in.place.xy) / in.place.zw;
    if any(cell < vec2f(0.0)) || any(cell >= in.extent.xy) {
        return nothing;
    }
    let footing = footing_at(in, cell);
    let position = vec3f(ground.x, footing.y, ground.y);
    let distance = length(position);
    if !footing.is_solid || footing.normal.y < 0.45 || footing.y < frame.water_y || distance < in.band.x || distance >= in.band.y {
        return nothing;
    }

    // The footprint is fixed, so that no choice changes with distance.
    let family = in.source.z;
    let width = select(0.12, 2.0, family == TREES);
    let relief_place = in_tile(in.relief, cell);
    let spot = Spot(position, relief_at(relief_place), in_tile(in.maps, cell), Footprint(vec3f(width, 0.0, 0.0), vec3f(0.0, 0.0, width), width));
    let variation = variation_at(spot);
    let soil = soil_at(spot, layer_weights(spot, variation), variation);
    let forest = forest_at(soil);
    let chosen = choose(soil, family, forest, rolls.z);
    if chosen < 0 {
        return nothing;
    }

    // Each plant shrinks away at a distance of its own, so there is no ring.
    let traits = dice(seed + vec4u(0u, 0u, 0u, 1u));
    let end = select(in.band.y * mix(0.45, 1.0, traits.x), in.band.z * mix(0.55, 1.0, traits.x), family == TREES);
    let is_second = surface.growths[chosen].is_second != 0u;
    let scale = surface.growths[chosen].size;
    var size = scale * (1.0 - smoothstep(0.75, 1.0, distance / end));
    var spread = 0.0;
    var color = vec3f(0.0);
    var nearness = 0.0;
    if family == TREES {
        let cover = forest.x + forest.y;
        size *= select(26.0, 20.0, is_second) * mix(0.5, 1.0, sqrt(traits.y)) * mix(0.68, 1.0, cover);
        color = select(CONIFER_COLOR, BROADLEAF_COLOR, is_second) * stand_tint(variation) * (0.8 + traits.z * vec3f(0.55, 0.4, 0.15));
        nearness = 1.0 - saturate((distance / in.lattice.w - mix(0.7, 0.92, traits.x)) / 0.08);
        // Its shadow's strength. In a forest many overlap.
        spread = (1.0 - 0.45 * cover) * (1.0 - smoothstep(0.6, 1.0, distance / in.band.y));
    } else {
        color = surface_at(spot).albedo;
        if family == GRASS {
            size *= mix(0.24, 0.5, traits.y * traits.y) * max(1.0 + 0.55 * variation.fine.z, 0.4);
            spread = min(0.7 * in.lattice.z, 0.55 * scale);
        } else {
            size *= in.lattice.z / scale * select(0.06 + 0.22 * traits.y * traits.y * traits.y, (0.2 + 0.5 * traits.y) / (1.0 + 1.5 * in.source.w), is_second);
            spread = traits.w;
            // A stone is of the rock around it, but not of the grass between.
            let stone = select(color, color.rrr, color.g > 1.05 * color.r) * (0.65 + 0.5 * traits.z);
            color = select(stone, mix(vec3f(0.06, 0.095, 0.026), vec3f(0.13, 0.14, 0.045), traits.z), is_second);
        }
    }

    var sun = 1.0;
    if SHADOWS {
        sun = smoothstep(0.0, 1.0, ground_plane(relief_place, 2).r);
    }
    let gust = fractal_noise(ground + frame.eye_phase - frame.gust_drift, 64.0, 2.0).x;
    let haze = haze_toward(position);
    let body = vec4u(bitcast<vec3u>(position), pack2x16float(vec2f(select(size, -size, is_second), spread)));
    return Sown(body, vec4u(
        pack4x8unorm(vec4f(sqrt(color), rolls.w)),
        pack4x8unorm(vec4f(project_normal(footing.normal) * 0.5 + 0.5, sun, spot.relief.sky)),
        pack4x8unorm(vec4f(haze.transmittance, 0.45 + 0.6 * gust)),
        pack4x8unorm(vec4f(sqrt(haze.glow / 2.0), nearness)),
    ));
}
