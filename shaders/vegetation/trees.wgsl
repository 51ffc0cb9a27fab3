// Trees: meshes near, impostors beyond, and each one's silhouette laid on the ground as its shadow.

#import frame
#import lib/color
#import lib/math
#import lighting/atmosphere
#import lighting/output
#import vegetation/instance
#import vegetation/plant

const MESH = 0;
const IMPOSTOR = 1;
const SHADOW = 2;
override FORM = 0;
override MULTISAMPLED = false;
override IMPOSTOR_VIEWS = 2;

// Brightness; 1 on wood; how far the crown faces right, from 0 to 1; and coverage, which multiplies the others.
@group(1) @binding(1) var foliage: texture_2d_array<f32>;
@group(1) @binding(2) var foliage_sampler: sampler;

const BARK_LAYER = 2.0;
const FIRST_IMPOSTOR_LAYER = 3.0;
// An impostor's side, in tree heights.
const IMPOSTOR_SPAN = 1.1;
const BARK_COLOR = vec3f(0.125, 0.1, 0.075);
// Trees are from slender to broad, as multiples of the mesh's width.
const WIDTH_SCALES = vec2f(0.95, 1.3);
// How far the wind moves the top and the leaves, in tree heights, and how many times in one period of the time.
const GUST_LEAN = 0.05;
const SWAY = 0.015;
const SWAY_CYCLES = 64.0;
const RUSTLE = 0.05;
const RUSTLE_CYCLES = 200.0;
// A leaf takes skylight on its back too.
const LEAF_SKYLIGHT_GAIN = 1.8;
// Leaves pass light on, so the shaded side is never black.
const LEAF_TRANSLUCENCY = 0.12;
// Mip biases: leaves are kept sharp, and shadows are blurred.
const FOLIAGE_MIP_BIAS = -0.4;
const SHADOW_MIP_BIAS = 0.7;
// Less coverage than this would not fill one of four samples.
const MIN_COVERAGE = 0.13;
// The ground is taken to be a plane, which is not true for long, so shadows get no longer below this cosine.
const MIN_SHADOW_INCIDENCE = 0.35;
// Multiplies a shadow's depth, which moves it toward the eye, so that bumps and grass do not poke through it.
const SHADOW_DEPTH_BIAS = 1.06;
// A shadow multiplies encoded colours. It assumes this albedo, and that the encoding is about this power.
const SHADOWED_ALBEDO = 0.12;
const ENCODING_POWER = 0.62;

struct Varyings {
    @builtin(position) clip: vec4f,
    // With the layer.
    @location(0) uv: vec3f,
    @location(1) mesh_share: f32,
    // The leaves' colour and ambient occlusion. In a shadow, its multiplier and opacity.
    @location(2) color: vec4f,
    // Both lights are dimmed by the haze already.
    @location(3) skylight: vec3f,
    @location(4) sunlight: vec3f,
    @location(5) in_scatter: vec3f,
    @location(6) distance: f32,
    // The cosine to the sun, in z. An impostor also has it for normals that face its right, and that face the eye.
    @location(7) sun_cosines: vec3f,
}

fn lit(plant: Plant, position: vec3f, uv: vec3f, occlusion: f32, normal: vec3f, sun_cosines: vec3f) -> Varyings {
    return Varyings(
        frame.clip_from_world * vec4f(position, 1.0),
        uv,
        plant.mesh_share,
        vec4f(plant.color, occlusion),
        (skylight(plant, normal) + frame.ground_bounce * f32(FORM != SHADOW)) * plant.haze.transmittance,
        frame.sun_color * plant.sun * plant.haze.transmittance,
        plant.haze.in_scatter,
        length(position),
        sun_cosines,
    );
}

fn width_scale(plant: Plant) -> f32 {
    return mix(WIDTH_SCALES.x, WIDTH_SCALES.y, fract(plant.random * 11.0));
}

fn mesh(in: PlantVertex, plant: Plant) -> Varyings {
    let local = select(in.first_position, in.second_position, plant.is_second_kind);
    let occlusion = select(in.first_occlusion, in.second_occlusion, plant.is_second_kind);
    let uv = select(in.first_uv, in.second_uv, plant.is_second_kind);
    let rotation = rotation_of(plant);
    let normal = rotation * select(in.first_normal, in.second_normal, plant.is_second_kind);
    var offset = rotation * local * vec3f(width_scale(plant), 1.0, width_scale(plant));
    let sway = local.y * local.y * (GUST_LEAN * plant.gust + SWAY * oscillation(SWAY_CYCLES, plant.random));
    let rustle = RUSTLE * length(local.xz) * plant.gust * oscillation(RUSTLE_CYCLES, dot(local, vec3f(5.0))) * f32(uv.z < BARK_LAYER);
    offset += vec3f(frame.wind.x * sway, length(frame.wind) * rustle, frame.wind.y * sway) * plant.mesh_share;
    return lit(plant, plant.foot + offset * plant.size, uv, occlusion, normal, vec3f(0.0, 0.0, dot(normal, frame.to_sun)));
}

// The impostor that was drawn from nearest to this direction. Each tree changes over at an angle of its own.
fn impostor_layer(direction: vec3f, plant: Plant) -> f32 {
    let view = asin(saturate(direction.y)) / (0.5 * PI) * f32(IMPOSTOR_VIEWS - 1) + 0.2 + 0.6 * plant.random;
    return FIRST_IMPOSTOR_LAYER + floor(view) + select(0.0, f32(IMPOSTOR_VIEWS), plant.is_second_kind);
}

// A corner of the billboard that faces `direction`, from the tree's foot.
fn billboard_corner(uv: vec2f, direction: vec3f, right: vec3f, plant: Plant) -> vec3f {
    let up = cross(direction, right);
    let at = (uv - 0.5) * IMPOSTOR_SPAN;
    return (right * (at.x * width_scale(plant)) - up * at.y + vec3f(0.0, 0.5, 0.0)) * plant.size;
}

fn impostor(uv: vec2f, plant: Plant) -> Varyings {
    let to_eye = -normalize(plant.foot + vec3f(0.0, 0.5 * plant.size, 0.0));
    let level = normalize(vec3f(to_eye.x, 0.0, to_eye.z + 1e-5));
    let direction = select(to_eye, level, to_eye.y < 0.0);
    let right = vec3f(level.z, 0.0, -level.x);
    let is_mirrored = fract(plant.random * 16.0) < 0.5;
    let position = plant.foot + billboard_corner(select(uv, vec2f(1.0 - uv.x, uv.y), is_mirrored), direction, right, plant);
    // From the side the crown faces the eye. From above, its far half faces away.
    let toward = level * mix(1.0, 5.0 * (uv.y - 0.5), direction.y * direction.y);
    let sun_cosines = vec3f(dot(select(right, -right, is_mirrored), frame.to_sun), dot(toward, frame.to_sun), 0.48 * frame.to_sun.y);
    let normal = normalize(level * (1.0 - direction.y) + vec3f(0.0, 0.7, 0.0));
    return lit(plant, position, vec3f(uv, impostor_layer(direction, plant)), 1.0, normal, sun_cosines);
}

fn shadow(uv: vec2f, plant: Plant) -> Varyings {
    let level = normalize(vec3f(frame.to_sun.x, 0.0, frame.to_sun.z + 1e-5));
    let corner = billboard_corner(uv, frame.to_sun, vec3f(level.z, 0.0, -level.x), plant);
    let incidence = dot(frame.to_sun, plant.ground_normal);
    let projected = corner - frame.to_sun * (dot(corner, plant.ground_normal) / max(incidence, MIN_SHADOW_INCIDENCE));
    let position = plant.foot + along_ground(plant, projected.xz);
    var out = lit(plant, position, vec3f(uv, impostor_layer(frame.to_sun, plant)), 1.0, plant.ground_normal, vec3f(0.0));
    out.clip.z *= SHADOW_DEPTH_BIAS;
    let shaded = out.skylight * SHADOWED_ALBEDO + out.in_scatter;
    let ratio = shaded / max(shaded + out.sunlight * (max(incidence, 0.0) * SHADOWED_ALBEDO), vec3f(1e-6));
    out.color = vec4f(pow(ratio, vec3f(ENCODING_POWER)), plant.parameter * (1.0 - fog_amount(out.distance)));
    return out;
}

@vertex
fn vertex(in: PlantVertex) -> Varyings {
    var out: Varyings;
    out.clip = CULLED;
    let placement = placement_of(in);
    if is_empty(placement) {
        return out;
    }
    let plant = plant_of(in, placement);
    if FORM == MESH && plant.mesh_share > 0.0 {
        out = mesh(in, plant);
    } else if FORM == IMPOSTOR && plant.mesh_share < 1.0 {
        out = impostor(in.first_uv.xy, plant);
    } else if FORM == SHADOW && plant.sun > 0.0 {
        out = shadow(in.first_uv.xy, plant);
    }
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let bias = select(FOLIAGE_MIP_BIAS, SHADOW_MIP_BIAS, FORM == SHADOW);
    let texel = textureSampleBias(foliage, foliage_sampler, in.uv.xy, i32(in.uv.z + 0.5), bias);
    if FORM == SHADOW {
        return vec4f(mix(vec3f(1.0), in.color.rgb, texel.a * in.color.a), 1.0);
    }
    let coverage = saturate((texel.a - 0.5) / max(fwidth(texel.a), 0.1) + 0.5);
    // A dithered cross-fade: a mesh and its impostor share the pixels between them.
    let is_mesh_pixel = 255.0 * dither(in.clip.xy) * 0.99 + 0.5 < in.mesh_share;
    if coverage < select(0.5, MIN_COVERAGE, MULTISAMPLED) || is_mesh_pixel != (FORM == MESH) {
        discard;
    }
    let straight = texel.rgb / max(texel.a, 0.01);
    var cosine = in.sun_cosines.z;
    if FORM == IMPOSTOR {
        let rightward = straight.z * 2.0 - 1.0;
        cosine += rightward * in.sun_cosines.x + sqrt(max(0.7 - rightward * rightward, 0.0)) * in.sun_cosines.y;
    }
    // Wrapped lighting, darker toward the inside of the crown.
    let occlusion = straight.x * in.color.a;
    let sunlight = in.sunlight * (saturate(0.75 * cosine + 0.25) * (0.2 + 1.5 * occlusion) + LEAF_TRANSLUCENCY);
    let radiance = mix(in.color.rgb, BARK_COLOR, straight.y) * (0.22 + 1.4 * occlusion) * (LEAF_SKYLIGHT_GAIN * in.skylight + sunlight);
    return vec4f(output_color(radiance, Haze(vec3f(1.0), in.in_scatter), in.distance), coverage);
}
