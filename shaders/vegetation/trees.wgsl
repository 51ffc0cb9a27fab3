// Trees: meshes near, and impostors beyond. An impostor that faces the sun is a tree's shadow: in the shadow map, or
// past that map's range, laid on the ground as a silhouette.

#import frame
#import lib/color
#import lib/math
#import lighting/output
#import lighting/shadow_map
#import objects/fills
#import terrain/uniforms
#import vegetation/instance
#import vegetation/plant

const MESH = 0;
const IMPOSTOR = 1;
const SILHOUETTE = 2;
const CASTER = 3;
// An impostor that is beyond the meshes and the shadow map.
const DISTANT = 4;
override FORM = 0;
override MULTISAMPLED = false;
override IMPOSTOR_VIEWS = 2;

// Brightness; 1 on wood; how far the crown faces right, from 0 to 1; and coverage, which multiplies the others.
@group(1) @binding(1) var foliage: texture_2d_array<f32>;
@group(1) @binding(2) var foliage_sampler: sampler;
// `foliage.rs` lays it out. A vertex is its position and occlusion, above its normal and 1 for bark. An impostor's
// outline is the v of its top and bottom, and its half width at each.
@group(1) @binding(3) var meshes: texture_2d<f32>;

const QUADS = 256u;
const VARIANTS = 4;
const LAYERS_PER_SPECIES = 1 + VARIANTS * IMPOSTOR_VIEWS;
const OUTLINE_ROW = 5 * VARIANTS * 8;
const BARK_LAYER = 5 * LAYERS_PER_SPECIES;
// An impostor's side, in tree heights.
const IMPOSTOR_SPAN = 1.1;
// Trees are from slender to broad, as multiples of the mesh's width.
const WIDTH_SCALES = vec2f(0.85, 1.25);
// How far the wind moves the top and the leaves, in tree heights, and how many times in one period of the time.
const GUST_LEAN = 0.05;
const SWAY = 0.015;
const SWAY_CYCLES = 64.0;
const RUSTLE = 0.05;
const RUSTLE_CYCLES = 200.0;
// A leaf takes skylight on its back too.
const LEAF_SKYLIGHT_GAIN = 1.8;
// The share of the sun that other leaves scatter into the shade.
const CROWN_BOUNCE = vec3f(0.07, 0.08, 0.03);
// Leaves thin out at these distances from the eye, which they would otherwise blind.
const CLEARED_M = vec2f(0.7, 2.0);
// Leaves pass light on, most of all at the rim of a crown that is seen against the sun.
const LEAF_TRANSLUCENCY = 0.08;
const BACKLIT_TRANSLUCENCY = 0.7;
// The share of the sky's light at the foot of a dense stand, and the sun's optical depth through it from overhead.
const FLOOR_SKYLIGHT = 0.36;
const STAND_DEPTH = 1.1;
// The colour of skylight that has come through leaves. Trunks take less, or they would glow against the floor.
const CANOPY_LIGHT = vec3f(1.7, 1.35, 0.6);
const CANOPY_LIGHT_ON_WOOD = vec3f(0.3, 0.28, 0.15);
// In tree heights. A tree's own caster is about this far from its leaves.
const SELF_SHADOW_MARGIN = 0.3;
// Mip biases: leaves are kept sharp, and silhouettes are blurred.
const FOLIAGE_MIP_BIAS = -0.4;
const SILHOUETTE_MIP_BIAS = 0.7;
// Less coverage than this would not fill one of four samples.
const MIN_COVERAGE = 0.13;
// The ground is taken to be a plane, which is not true for long, so silhouettes get no longer below this cosine.
const MIN_SHADOW_INCIDENCE = 0.2;
// In a forest many silhouettes overlap, so each is fainter by this much.
const FOREST_SHADOW_FADE = 0.3;
// Multiplies a silhouette's depth, which moves it toward the eye, so that bumps and grass do not poke through it.
const SHADOW_DEPTH_BIAS = 1.06;
// A silhouette multiplies encoded colours. It assumes this albedo, and that the encoding is about this power.
const SHADOWED_ALBEDO = 0.12;
const ENCODING_POWER = 0.62;

struct Varyings {
    @builtin(position) clip: vec4f,
    // With the layer, and the share of the pixels that the mesh takes.
    @location(0) uv: vec4f,
    // With the margin for `object_shade`. In a caster, that is its depth.
    @location(1) position: vec4f,
    // The leaves' colour and ambient occlusion. In a silhouette, its multiplier and opacity.
    @location(2) color: vec4f,
    // Both lights are dimmed by the haze already. The fourth numbers are the height in the tree, and the stand's cover.
    @location(3) skylight: vec4f,
    @location(4) sunlight: vec4f,
    @location(5) in_scatter: vec3f,
    @location(6) bark: vec3f,
    // The cosine to the sun, in z. An impostor also has it for normals that face its right, and that face the eye.
    @location(7) sun_cosines: vec3f,
    // The sun's optical depth at the foot of a dense stand, how nearly the sun is behind the tree, and the fog.
    @location(8) along_rays: vec3f,
}

// `up` is how far up the tree the point is, from 0 to 1.
fn lit(plant: Plant, position: vec3f, uv: vec3f, up: f32, occlusion: f32, normal: vec3f, sun_cosines: vec3f) -> Varyings {
    let distance = length(position);
    let backlit = pow(saturate(dot(position, frame.to_sun) / distance), 6.0);
    return Varyings(
        frame.clip_from_world * vec4f(position, 1.0),
        vec4f(uv, plant.mesh_share),
        vec4f(position, SELF_SHADOW_MARGIN * plant.size),
        vec4f(plant.color, occlusion),
        vec4f((skylight(plant, normal) + frame.ground_bounce * f32(FORM != SILHOUETTE)) * plant.haze.transmittance, up),
        vec4f(frame.sun_color * plant.sun * plant.haze.transmittance, fract(plant.parameter)),
        plant.haze.in_scatter,
        surface.species[i32(plant.parameter)].bark_color,
        sun_cosines,
        vec3f(STAND_DEPTH * frame.shadows / max(frame.to_sun.y, 0.2), backlit, fog_amount(distance)),
    );
}

fn width_scale(plant: Plant) -> f32 {
    return mix(WIDTH_SCALES.x, WIDTH_SCALES.y, fract(plant.random * 11.0));
}

fn variant_of(plant: Plant) -> i32 {
    return i32(plant.random * 255.0 + 0.5) % VARIANTS;
}

fn mesh(id: u32, plant: Plant) -> Varyings {
    let species = i32(plant.parameter);
    let texel = vec2i(i32(id / 4u), 8 * (species * VARIANTS + variant_of(plant)) + 2 * i32(id % 4u));
    let point = textureLoad(meshes, texel, 0);
    let facing = textureLoad(meshes, texel + vec2i(0, 1), 0);
    let local = point.xyz;
    let rotation = rotation_of(plant);
    let normal = rotation * facing.xyz;
    var offset = rotation * local * vec3f(width_scale(plant), 1.0, width_scale(plant));
    let sway = local.y * local.y * (GUST_LEAN * plant.gust + SWAY * oscillation(SWAY_CYCLES, plant.random));
    let rustle = RUSTLE * length(local.xz) * plant.gust * oscillation(RUSTLE_CYCLES, dot(local, vec3f(5.0))) * (1.0 - facing.w);
    offset += vec3f(frame.wind.x * sway, length(frame.wind) * rustle, frame.wind.y * sway) * plant.mesh_share;
    let uv = vec3f(quad_corner(id % 4u), f32(select(species * LAYERS_PER_SPECIES, BARK_LAYER, facing.w > 0.5)));
    return lit(plant, plant.foot + offset * plant.size, uv, local.y, point.w, normal, vec3f(0.0, 0.0, dot(normal, frame.to_sun)));
}

// A corner of the outline of the impostor that was drawn from nearest to this direction, and its layer.
fn impostor_uv(corner: vec2f, direction: vec3f, plant: Plant) -> vec3f {
    // Each tree changes over at an angle of its own.
    let rounding = select(0.5, 0.2 + 0.6 * plant.random, FORM == IMPOSTOR || FORM == DISTANT);
    let view = i32(asin(saturate(direction.y)) / (0.5 * PI) * f32(IMPOSTOR_VIEWS - 1) + rounding);
    let layer = i32(plant.parameter) * LAYERS_PER_SPECIES + 1 + variant_of(plant) * IMPOSTOR_VIEWS + view;
    let outline = textureLoad(meshes, vec2i(layer, OUTLINE_ROW), 0);
    let row = mix(outline.xz, outline.yw, corner.y);
    return vec3f(0.5 + (2.0 * corner.x - 1.0) * row.y, row.x, f32(layer));
}

// A corner of the billboard that faces `direction`, from the tree's foot.
fn billboard_corner(uv: vec2f, direction: vec3f, right: vec3f, plant: Plant) -> vec3f {
    let up = cross(direction, right);
    let at = (uv - 0.5) * IMPOSTOR_SPAN;
    return (right * (at.x * width_scale(plant)) - up * at.y + vec3f(0.0, 0.5, 0.0)) * plant.size;
}

fn impostor(corner: vec2f, plant: Plant) -> Varyings {
    let to_eye = -normalize(plant.foot + vec3f(0.0, 0.5 * plant.size, 0.0));
    let level = normalize(vec3f(to_eye.x, 0.0, to_eye.z + 1e-5));
    let direction = select(to_eye, level, to_eye.y < 0.0);
    let right = vec3f(level.z, 0.0, -level.x);
    let uv = impostor_uv(corner, direction, plant);
    let is_mirrored = fract(plant.random * 16.0) < 0.5;
    let position = plant.foot + billboard_corner(select(uv.xy, vec2f(1.0 - uv.x, uv.y), is_mirrored), direction, right, plant);
    // From the side the crown faces the eye. From above, its far half faces away.
    let steepness = direction.y * direction.y;
    let toward = level * mix(1.0, 5.0 * (uv.y - 0.5), steepness);
    let sun_cosines = vec3f(dot(select(right, -right, is_mirrored), frame.to_sun), dot(toward, frame.to_sun), 0.48 * frame.to_sun.y);
    let normal = normalize(level * (1.0 - direction.y) + vec3f(0.0, 0.7, 0.0));
    let up = mix(0.5 + (0.5 - uv.y) * IMPOSTOR_SPAN, 0.62, steepness);
    return lit(plant, position, uv, up, 1.0, normal, sun_cosines);
}

fn sunward_corner(uv: vec2f, plant: Plant) -> vec3f {
    let level = normalize(vec3f(frame.to_sun.x, 0.0, frame.to_sun.z + 1e-5));
    return billboard_corner(uv, frame.to_sun, vec3f(level.z, 0.0, -level.x), plant);
}

fn silhouette(uv: vec3f, plant: Plant) -> Varyings {
    let corner = sunward_corner(uv.xy, plant);
    let incidence = dot(frame.to_sun, plant.ground_normal);
    let projected = corner - frame.to_sun * (dot(corner, plant.ground_normal) / max(incidence, MIN_SHADOW_INCIDENCE));
    let position = plant.foot + along_ground(plant, projected.xz);
    var out = lit(plant, position, uv, 0.0, 1.0, plant.ground_normal, vec3f(0.0));
    out.clip.z *= SHADOW_DEPTH_BIAS;
    let shaded = out.skylight.rgb * SHADOWED_ALBEDO + out.in_scatter;
    let ratio = shaded / max(shaded + out.sunlight.rgb * (max(incidence, 0.0) * SHADOWED_ALBEDO), vec3f(1e-6));
    let opacity = plant.gust * (1.0 - FOREST_SHADOW_FADE * fract(plant.parameter)) * (1.0 - out.along_rays.z);
    out.color = vec4f(pow(ratio, vec3f(ENCODING_POWER)), opacity);
    return out;
}

fn caster(uv: vec3f, plant: Plant) -> Varyings {
    var out: Varyings;
    let coords = shadow_coords(plant.foot + sunward_corner(uv.xy, plant));
    out.clip = vec4f((coords.xy - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    out.uv = vec4f(uv, 0.0);
    out.position.w = coords.z;
    return out;
}

@vertex
fn vertex(@builtin(vertex_index) id: u32, @builtin(instance_index) instance: u32) -> Varyings {
    var out: Varyings;
    out.clip = CULLED;
    let slot = select(instance * QUADS + id / 4u, instance, FORM == MESH);
    let placement = placement_in(slot);
    if is_empty(placement) {
        return out;
    }
    let plant = plant_in(slot, placement);
    let corner = quad_corner(id % 4u);
    let is_distant = plant.mesh_share == 0.0 && shadow_map_share(max(length(plant.foot) - plant.size, 1.0)) <= 0.0;
    if FORM == MESH && plant.mesh_share > 0.0 {
        out = mesh(id, plant);
    } else if (FORM == IMPOSTOR && plant.mesh_share < 1.0 && !is_distant) || (FORM == DISTANT && is_distant) {
        out = impostor(corner, plant);
    } else if FORM == SILHOUETTE && plant.sun > 0.0 && shadow_map_share(length(plant.foot) + plant.size) < 1.0 {
        out = silhouette(impostor_uv(corner, frame.to_sun, plant), plant);
    } else if FORM == CASTER {
        out = caster(impostor_uv(corner, frame.to_sun, plant), plant);
    }
    return out;
}

fn foliage_at(uv: vec4f) -> vec4f {
    let bias = select(FOLIAGE_MIP_BIAS, SILHOUETTE_MIP_BIAS, FORM == SILHOUETTE);
    return textureSampleBias(foliage, foliage_sampler, uv.xy, i32(uv.z + 0.5), bias);
}

@fragment
fn cast_shadow(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.position.w, 1.0, 0.0, 0.0) * step(0.55, foliage_at(in.uv).a);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = foliage_at(in.uv);
    let distance = length(in.position.xyz);
    if FORM == SILHOUETTE {
        return vec4f(mix(vec3f(1.0), in.color.rgb, texel.a * in.color.a * (1.0 - shadow_map_share(distance))), 1.0);
    }
    var threshold = 0.5;
    if FORM == MESH && in.uv.z < f32(BARK_LAYER) - 0.5 {
        threshold += 0.6 * (1.0 - smooth_ramp(CLEARED_M, distance));
    }
    var coverage = step(threshold, texel.a);
    let edge_width = max(fwidth(texel.a), 0.1);
    if MULTISAMPLED {
        coverage = saturate((texel.a - threshold) / edge_width + 0.5);
    }
    // A dithered cross-fade: a mesh and its impostor share the pixels between them.
    let is_mesh_pixel = FORM != DISTANT && 255.0 * dither(in.clip.xy) * 0.99 + 0.5 < in.uv.w;
    if coverage < MIN_COVERAGE || is_mesh_pixel != (FORM == MESH) {
        discard;
    }
    let straight = texel.rgb / max(texel.a, 0.01);
    var cosine = in.sun_cosines.z;
    if FORM != MESH {
        let rightward = straight.z * 2.0 - 1.0;
        cosine += rightward * in.sun_cosines.x + sqrt(max(0.7 - rightward * rightward, 0.0)) * in.sun_cosines.y;
    }
    // The neighbours hide more of the sky and the sun lower down. Near the eye, the shadow map knows which of them do.
    let depth = saturate(0.9 - in.skylight.w) * in.sunlight.w;
    let mean_shade = exp(-depth * in.along_rays.x);
    var shade = mean_shade;
    if FORM != DISTANT {
        shade = shade_of_trees(in.position.xyz, in.position.w) * mix(mean_shade, 1.0, shadow_map_share(distance));
    }
    shade *= shade_of_models(in.position.xyz);
    var open_sky = vec3f(mix(1.0, FLOOR_SKYLIGHT, depth));
    var bounce = mean_shade;
    if FORM != DISTANT {
        open_sky += (adapted_skylight(open_sky.x, distance) - open_sky) * mix(CANOPY_LIGHT, CANOPY_LIGHT_ON_WOOD, straight.y);
        bounce = mix(adapted_skylight(bounce, distance), bounce, straight.y);
    }
    let skylight = (LEAF_SKYLIGHT_GAIN * in.skylight.rgb + CROWN_BOUNCE * in.sunlight.rgb * bounce) * open_sky;

    // Wrapped lighting, darker toward the inside of the crown.
    let occlusion = straight.x * in.color.a;
    let backlit = in.along_rays.y * occlusion * occlusion;
    let through = (LEAF_TRANSLUCENCY + BACKLIT_TRANSLUCENCY * backlit) * (1.0 - straight.y);
    let sunlight = in.sunlight.rgb * (shade * (saturate(0.8 * cosine + 0.2) * (0.2 + 1.7 * occlusion) + through));
    let radiance = mix(in.color.rgb, in.bark, straight.y) * (0.2 + 1.6 * occlusion) * (skylight + sunlight);
    let color = mix(encode_output(radiance + in.in_scatter), frame.fog_color, in.along_rays.z);
    return vec4f(with_fill(vec4f(color, 1.0), in.position.xyz).rgb, coverage);
}
