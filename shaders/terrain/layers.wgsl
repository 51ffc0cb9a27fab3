// Samples one layer's tiling textures: without repetition, on any slope, at any distance.

#import lib/math
#import lib/normals
#import noise
#import terrain/shading_point
#import terrain/uniforms

override ANISOTROPIC = false;
override DETAIL_NORMALS = false;
// Some layer is projected from the sides too.
override TRIPLANAR = false;

@group(1) @binding(0) var layer_colors: texture_2d_array<f32>;
@group(1) @binding(1) var layer_normals: texture_2d_array<f32>;
@group(1) @binding(2) var layer_sampler: sampler;

// The no-tile pattern has this many offsets, and itself repeats after this many of the texture's repeats.
const NO_TILE_OFFSETS = 15.0;
const NO_TILE_PERIOD = 64.0;
// How much red, green, blue and height count when two offsets of a texture compete.
const NO_TILE_BIAS = vec4f(0.5, 0.5, 0.5, 0.6);
// The normal's y over which side projections give way to the one from above.
const TOP_PROJECTION_NORMAL_Y = vec2f(0.56, 0.7);
// The next, larger octave starts when a repeat is this many pixels wide: for the weakest distant detail, then the strongest.
const OCTAVE_START_PX = vec2f(70.0, 300.0);
// Mipmaps flatten the heights, so larger octaves amplify them, to keep distant borders ragged.
const DISTANT_HEIGHT_GAIN = 1.8;

struct Lookup {
    uv: vec2f,
    dx: vec2f,
    dy: vec2f,
    level: f32,
}

fn fetch_color(at: Lookup, offset: vec2f, slot: i32) -> vec4f {
    if ANISOTROPIC {
        return textureSampleGrad(layer_colors, layer_sampler, at.uv + offset, slot, at.dx, at.dy);
    }
    return textureSampleLevel(layer_colors, layer_sampler, at.uv + offset, slot, at.level);
}

fn fetch_normal(at: Lookup, offset: vec2f, slot: i32) -> vec4f {
    if ANISOTROPIC {
        return textureSampleGrad(layer_normals, layer_sampler, at.uv + offset, slot, at.dx, at.dy);
    }
    return textureSampleLevel(layer_normals, layer_sampler, at.uv + offset, slot, at.level);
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
fn fetch_texels(color_slot: i32, normal_slot: i32, no_tile: bool, at: Lookup, mean: Texels) -> Texels {
    var first = vec2f(0.0);
    var second = vec2f(0.0);
    var blend = 0.0;
    if no_tile {
        let pattern = textureSampleLevel(noise, noise_sampler, at.uv / NO_TILE_PERIOD, 0.0).a * NO_TILE_OFFSETS;
        // The R2 sequence, whose terms are all far apart.
        let step = vec2f(0.7548777, 0.5698403);
        first = step * floor(pattern);
        second = first + step;
        blend = fract(pattern);
    }
    var texels = mean;
    var bias = 0.0;
    var other = mean.color;
    if color_slot >= 0 {
        texels.color = fetch_color(at, first, color_slot);
        if no_tile {
            other = fetch_color(at, second, color_slot);
            // The brighter and higher of the two wins. Beyond the clamp, the blend would jump between patterns.
            let lead = dot(other - texels.color, NO_TILE_BIAS);
            bias = clamp(lead, -0.3, 0.3);
        }
    }
    blend = smoothstep(0.3, 0.7, blend + bias);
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
    let top = smooth_ramp(TOP_PROJECTION_NORMAL_Y, normal.y);
    let sideways = normal.xz * normal.xz;
    let east = smoothstep(0.38, 0.62, sideways.x / max(sideways.x + sideways.y, 1e-6));
    return vec3f(top, (1.0 - top) * east, (1.0 - top) * (1.0 - east));
}

// A phase of `LocalOrigin`, in the coordinates of a projection.
fn projected_phase(phase: vec4f, right: vec3f, up: vec3f) -> vec2f {
    return vec2f(dot(phase.xyz, right), -dot(phase.xyw, up));
}

// `strength` fades the textures toward `plain`, which has their means and the ground's own normal.
fn sample_layer(index: i32, position: vec3f, plain: LayerSample, footprint: Footprint, strength: f32) -> LayerSample {
    let normal = plain.normal;
    let mean = Texels(vec4f(plain.albedo, plain.height), vec4f(FLAT_TEXEL, plain.roughness));
    let repeats = surface.layers[index].repeats_per_metre;
    let aspect = surface.layers[index].aspect;
    let color_slot = surface.layers[index].color_slot;
    let normal_slot = surface.layers[index].normal_slot;
    let no_tile = surface.layers[index].no_tile != 0u;

    // As a repeat shrinks on screen, the same textures come in eight times larger, and so on outward. Rock looks
    // right at any size, so it comes in early and sharp. Grass must have blurred first.
    let distant = surface.layers[index].distant_detail;
    let scale = select(0.0, max(log2(footprint.width_m * repeats * mix(OCTAVE_START_PX.x, OCTAVE_START_PX.y, distant * distant)) / 3.0, 0.0), distant > 0.0);
    let octave = floor(scale);
    let shares = vec2f(1.0 - smoothstep(0.35, 1.0, fract(scale)), smoothstep(0.0, 0.65, fract(scale)));
    let octave_weights = shares * strength;

    var projections = vec3f(1.0, 0.0, 0.0);
    if TRIPLANAR {
        projections = select(projections, projection_weights(normal), surface.layers[index].triplanar != 0u);
    }
    var sum = LayerSample(vec3f(0.0), 0.0, vec3f(0.0), 0.0);
    for (var axis = 0; axis < 3; axis++) {
        var chosen = vec3f(1.0, 0.0, 0.0);
        if TRIPLANAR {
            chosen = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), projections.y > 0.0), chosen, projections.x > 0.0);
        }
        let weight = dot(projections, chosen);
        projections *= 1.0 - chosen;
        // The image's right and up, and the direction that it faces. From above, up is north.
        let right = vec3f(1.0 - chosen.y, 0.0, chosen.y);
        let up = vec3f(0.0, 1.0 - chosen.x, -chosen.x);
        let facing = vec3f(chosen.y * sign(normal.x), chosen.x, chosen.z * sign(normal.z));
        let uv_from_world = transpose(mat2x3f(right, -up * aspect));
        let dx = uv_from_world * footprint.dx;
        let dy = uv_from_world * footprint.dy;
        let level = 0.5 * log2(max(dot(dx, dx), dot(dy, dy))) + surface.texture_levels;
        let uv = uv_from_world * position;
        // The exact phase is good for two octaves. Beyond them, f32 is finer than a texel.
        let exact_phase = projected_phase(local_origin.phases[2 * index], right, up);
        let plain_phase = uv_from_world * local_origin.position * repeats;

        var texels = mean;
        for (var step = select(1, 0, shares.x > 0.0); step < 2; step++) {
            let shrink = exp2(-3.0 * (octave + f32(step)));
            let phase = select(plain_phase, exact_phase, shrink > 0.1);
            let per_metre = repeats * shrink;
            let at = Lookup((uv * repeats + phase) * shrink, dx * per_metre, dy * per_metre, level + log2(per_metre));
            let fetched = fetch_texels(color_slot, normal_slot, no_tile, at, mean);
            let share = select(octave_weights.y, octave_weights.x, step == 0);
            let gain = select(vec2f(distant, DISTANT_HEIGHT_GAIN), vec2f(1.0), shrink == 1.0) * share;
            texels.color += (fetched.color - mean.color) * gain.xxxy;
            texels.normal += (fetched.normal - mean.normal) * gain.x;
            if shares.y <= 0.0 {
                break;
            }
        }

        let base = vec3f(dot(normal, right), dot(normal, up), dot(normal, facing));
        var bumped = reorient(base, unpack_normal(texels.normal.xyz, surface.layers[index].normal_strength));
        if DETAIL_NORMALS {
            let slot = surface.layers[index].detail_slot;
            if slot >= 0 {
                let per_metre = surface.layers[index].detail_repeats_per_metre * vec2f(1.0, surface.layers[index].detail_aspect / aspect);
                let detail_uv = uv * per_metre + projected_phase(local_origin.phases[2 * index + 1], right, up);
                let texel = fetch_normal(Lookup(detail_uv, dx * per_metre, dy * per_metre, level + log2(per_metre.x)), vec2f(0.0), slot);
                bumped = reorient(bumped, unpack_normal(texel.xyz, surface.layers[index].detail_strength * strength));
            }
        }
        sum.albedo += max(texels.color.rgb, vec3f(0.0)) * weight;
        sum.height += texels.color.a * weight;
        sum.normal += (right * bumped.x + up * bumped.y + facing * bumped.z) * weight;
        sum.roughness += texels.normal.a * weight;
        if !TRIPLANAR || !any(projections > vec3f(0.0)) {
            break;
        }
    }
    return sum;
}
