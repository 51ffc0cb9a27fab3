// Samples one layer's tiling textures: without repetition, on any slope, at any distance.

struct Layer {
    // The means of the textures, which stand in wherever they are not worth fetching.
    mean_albedo: vec3f,
    mean_roughness: f32,
    tint: vec3f,
    saturation: f32,
    // Layers of the texture arrays, or -1.
    color_slot: i32,
    normal_slot: i32,
    detail_slot: i32,
    // 0 by its map, 1 by its rule, 2 by its rule and mask.
    weighting: u32,
    repeats_per_metre: f32,
    detail_repeats_per_metre: f32,
    normal_strength: vec2f,
    detail_strength: vec2f,
    no_tile: u32,
    triplanar: u32,
    distant_detail: f32,
    height_contrast: f32,
    roughness: f32,
    metalness: f32,
    // Lowest and highest Y, then least and most slope in radians.
    rule: vec4f,
}

struct Growth {
    // How well it grows on each layer, on green and on grey parts of the colour map, and on anything.
    on_layers: mat4x4f,
    rule: vec4f,
    on_map: vec2f,
    on_any: f32,
    // Its channel of the mask maps, or -1.
    mask: i32,
    density: f32,
    size: f32,
    is_second: u32,
    tree_line_y: f32,
    // Radians.
    steepest: f32,
    // How far above the water it begins.
    shore_m: f32,
    unused: vec2f,
}

struct Surface {
    layers: array<Layer, 18>,
    growths: array<Growth, 8>,
    layer_count: i32,
    texture_size: f32,
    macro_variation: f32,
    per_exaggeration: f32,
    normal_map_strength: vec2f,
    lowest_y: f32,
    snow_line_y: f32,
    water_y: f32,
    beach_m: f32,
    slope_gain: f32,
    rule_softness_m: f32,
    color_map_texel_m: f32,
    // The period of the broadest noise.
    landscape_m: f32,
    y_span: f32,
    contours_per_metre: f32,
    // sRGB.
    contour_color: vec3f,
    unused: f32,
}

// Positions are relative to an anchor: the eye, or a page's corner. Its phases are worked out in f64.
struct Anchor {
    // For each layer, where the anchor is in its textures, then in its detail normal.
    phases: array<vec4f, 36>,
    position: vec3f,
    page_y_span: f32,
    noise_phase: vec2f,
    page_size_m: vec2f,
    // The page's texture position in the relief and map tiles: offset, scale and first layer.
    page_relief: vec4f,
    page_maps: vec4f,
    // The part of the page that is inside the terrain.
    page_inside: vec4f,
}

@group(0) @binding(1) var<uniform> surface: Surface;
@group(0) @binding(2) var<uniform> anchor: Anchor;
@group(0) @binding(5) var layer_colors: texture_2d_array<f32>;
@group(0) @binding(6) var layer_normals: texture_2d_array<f32>;
@group(0) @binding(10) var tiling: sampler;

// The ground that one pixel covers. Derivatives are taken before any branch, and passed along.
struct Footprint {
    dx: vec3f,
    dy: vec3f,
    // The finest detail that filtering leaves.
    width_m: f32,
}

struct Lookup {
    uv: vec2f,
    dx: vec2f,
    dy: vec2f,
    level: f32,
}

fn fetch_color(at: Lookup, offset: vec2f, slot: i32) -> vec4f {
    if ANISOTROPIC {
        return textureSampleGrad(layer_colors, tiling, at.uv + offset, slot, at.dx, at.dy);
    }
    return textureSampleLevel(layer_colors, tiling, at.uv + offset, slot, at.level);
}

fn fetch_normal(at: Lookup, offset: vec2f, slot: i32) -> vec4f {
    if ANISOTROPIC {
        return textureSampleGrad(layer_normals, tiling, at.uv + offset, slot, at.dx, at.dy);
    }
    return textureSampleLevel(layer_normals, tiling, at.uv + offset, slot, at.level);
}

const FLAT_TEXEL = vec3f(128.0, 128.0, 255.0) / 255.0;

struct Texels {
    // Albedo and height.
    color: vec4f,
    // Normal and roughness.
    normal: vec4f,
}

// The no-tile lookup (Quilez, "Texture repetition", third technique). One blend serves all of the layer's maps,
// so that its bumps stay on its stones.
fn fetch_texels(index: i32, at: Lookup, mean: Texels) -> Texels {
    let color_slot = surface.layers[index].color_slot;
    let normal_slot = surface.layers[index].normal_slot;
    var first = vec2f(0.0);
    var second = vec2f(0.0);
    var blend = 0.0;
    let no_tile = surface.layers[index].no_tile != 0u;
    if no_tile {
        let pattern = textureSampleLevel(noise, repeated, at.uv / 64.0, 0.0).a * 15.0;
        // The R2 sequence, whose terms are all far apart.
        let step = vec2f(0.7548777, 0.5698403);
        first = step * floor(pattern);
        second = first + step;
        blend = fract(pattern);
    }
    var texels = mean;
    var nudge = 0.0;
    var other = mean.color;
    if color_slot >= 0 {
        texels.color = fetch_color(at, first, color_slot);
        if no_tile {
            other = fetch_color(at, second, color_slot);
            // The brighter and higher of the two wins. Beyond the clamp, the blend would jump between patterns.
            let lead = dot(other - texels.color, vec4f(0.5, 0.5, 0.5, 0.6));
            nudge = clamp(lead, -0.3, 0.3);
        }
    }
    blend = smoothstep(0.3, 0.7, blend + nudge);
    texels.color = mix(texels.color, other, blend);
    if normal_slot >= 0 {
        if blend < 1.0 {
            texels.normal = fetch_normal(at, first, normal_slot);
        }
        if blend > 0.0 {
            texels.normal = mix(texels.normal, fetch_normal(at, second, normal_slot), blend);
        }
    }
    return texels;
}

struct LayerSample {
    albedo: vec3f,
    height: f32,
    normal: vec3f,
    roughness: f32,
}

// How much the projections from above, from the east and from the south each show. Most ground needs only one.
fn projection_weights(normal: vec3f) -> vec3f {
    let top = smoothstep(0.56, 0.7, normal.y);
    let sideways = normal.xz * normal.xz;
    let east = smoothstep(0.38, 0.62, sideways.x / max(sideways.x + sideways.y, 1e-6));
    return vec3f(top, (1.0 - top) * east, (1.0 - top) * (1.0 - east));
}

// `strength` fades the textures toward their means.
fn sample_layer(index: i32, position: vec3f, normal: vec3f, footprint: Footprint, strength: f32) -> LayerSample {
    let repeats = surface.layers[index].repeats_per_metre;
    let mean = Texels(vec4f(surface.layers[index].mean_albedo, 0.5), vec4f(FLAT_TEXEL, surface.layers[index].mean_roughness));

    // As a repeat shrinks on screen, the same textures come in eight times larger, and so on outward. Rock looks
    // right at any size, so it comes in early and sharp. Grass must have blurred first.
    let distant = surface.layers[index].distant_detail;
    let scale = select(0.0, max(log2(footprint.width_m * repeats * mix(70.0, 300.0, distant * distant)) / 3.0, 0.0), distant > 0.0);
    let octave = floor(scale);
    let shares = vec2f(1.0 - smoothstep(0.35, 1.0, fract(scale)), smoothstep(0.0, 0.65, fract(scale)));
    let octave_weights = shares * strength;

    var projections = select(vec3f(1.0, 0.0, 0.0), projection_weights(normal), surface.layers[index].triplanar != 0u);
    var sum = LayerSample(vec3f(0.0), 0.0, vec3f(0.0), 0.0);
    for (var turn = 0; turn < 3 && any(projections > vec3f(0.0)); turn++) {
        let chosen = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), projections.y > 0.0), vec3f(1.0, 0.0, 0.0), projections.x > 0.0);
        let weight = dot(projections, chosen);
        projections *= 1.0 - chosen;
        // The image's right and up, and the direction that it faces. From above, up is north.
        let right = vec3f(1.0 - chosen.y, 0.0, chosen.y);
        let up = vec3f(0.0, 1.0 - chosen.x, -chosen.x);
        let facing = vec3f(chosen.y * sign(normal.x), chosen.x, chosen.z * sign(normal.z));
        let uv_from_world = transpose(mat2x3f(right, -up));
        let dx = uv_from_world * footprint.dx;
        let dy = uv_from_world * footprint.dy;
        let level = 0.5 * log2(max(dot(dx, dx), dot(dy, dy))) + log2(surface.texture_size);

        var texels = mean;
        for (var step = select(1, 0, octave_weights.x > 0.0); step < select(1, 2, octave_weights.y > 0.0); step++) {
            let shrink = exp2(-3.0 * (octave + f32(step)));
            // The exact phase is good for two octaves. Beyond them, f32 is finer than a texel.
            let phase = select(anchor.position * repeats, anchor.phases[2 * index].xyz, shrink > 0.1);
            let per_metre = repeats * shrink;
            let at = Lookup(uv_from_world * (position * repeats + phase) * shrink, dx * per_metre, dy * per_metre, level + log2(per_metre));
            let fetched = fetch_texels(index, at, mean);
            let share = select(octave_weights.y, octave_weights.x, step == 0);
            // Mipmaps flatten the heights, which must stay bold to keep distant borders ragged.
            let boldness = select(vec2f(distant, 1.8), vec2f(1.0), shrink == 1.0) * share;
            texels.color += (fetched.color - mean.color) * boldness.xxxy;
            texels.normal += (fetched.normal - mean.normal) * boldness.x;
        }

        let base = vec3f(dot(normal, right), dot(normal, up), dot(normal, facing));
        var bumped = reorient(base, unpack_normal(texels.normal.xyz, surface.layers[index].normal_strength));
        if DETAIL_NORMALS {
            let slot = surface.layers[index].detail_slot;
            if slot >= 0 {
                let per_metre = surface.layers[index].detail_repeats_per_metre;
                let uv = uv_from_world * (position * per_metre + anchor.phases[2 * index + 1].xyz);
                let texel = fetch_normal(Lookup(uv, dx * per_metre, dy * per_metre, level + log2(per_metre)), vec2f(0.0), slot);
                bumped = reorient(bumped, unpack_normal(texel.xyz, surface.layers[index].detail_strength * strength));
            }
        }
        sum.albedo += max(texels.color.rgb, vec3f(0.0)) * weight;
        sum.height += texels.color.a * weight;
        sum.normal += (right * bumped.x + up * bumped.y + facing * bumped.z) * weight;
        sum.roughness += texels.normal.a * weight;
    }
    return sum;
}
