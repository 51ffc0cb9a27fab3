// Stones and fallen trunks, with flat faces, and cushions of moss, with ragged outlines.

#import frame
#import lib/material
#import lighting/atmosphere
#import lighting/output
#import lighting/shading
#import lighting/shadow_map
#import noise
#import objects/fills
#import vegetation/instance
#import vegetation/plant

// As a share of its width.
const MOSS_HEIGHT = 0.16;
// Moss is cut off at about this share of its mesh's radius.
const MOSS_RADIUS = 0.6;
// Far inside any outline.
const STONE_RADIUS = -9.0;
// Repeats of the noise in a metre.
const STONE_GRAIN = 0.35;
const MOSS_GRAIN = 0.7;
const MOTTLE_CONTRAST = 0.3;
const SPECKLE_CONTRAST = 0.4;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) noise_uv: vec2f,
    @location(2) radius: f32,
    @location(3) normal: vec3f,
    @location(4) albedo: vec3f,
    @location(5) sun: f32,
    @location(6) sky: f32,
    @location(7) transmittance: vec3f,
    @location(8) in_scatter: vec3f,
}

@vertex
fn vertex(in: PlantVertex) -> Varyings {
    var out: Varyings;
    out.clip = CULLED;
    let placement = placement_in(slot_of(in));
    if is_empty(placement) {
        return out;
    }
    let plant = plant_in(slot_of(in), placement);
    let is_moss = plant.is_second_kind;
    let local = select(in.first_position, in.second_position, is_moss);
    let occlusion = select(in.first_occlusion, in.second_occlusion, is_moss);
    let rotation = rotation_of(plant);
    // A parameter above 1 is a log's length over its width.
    let stretch = vec3f(max(0.7 + 0.6 * plant.parameter, plant.parameter), select(1.2 - 0.5 * saturate(plant.parameter), MOSS_HEIGHT, is_moss), 1.0);
    let offset = rotation * (local * stretch) * plant.size;
    out.position = plant.foot + normalize(along_ground(plant, offset.xz + 1e-6)) * length(offset.xz) + plant.ground_normal * offset.y;
    out.clip = frame.clip_from_world * vec4f(out.position, 1.0);
    out.noise_uv = (offset.xz + offset.y) * select(STONE_GRAIN, MOSS_GRAIN, is_moss) + 9.0 * plant.random;
    out.radius = select(STONE_RADIUS, length(local.xz), is_moss);
    out.normal = plant.ground_normal + 0.4 * (rotation * in.second_normal);
    out.albedo = plant.color * (0.4 + 0.6 * occlusion);
    out.sun = plant.sun;
    out.sky = plant.sky * occlusion;
    out.transmittance = plant.haze.transmittance;
    out.in_scatter = plant.haze.in_scatter;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let mottle = signed_noise(textureSample(noise, noise_sampler, in.noise_uv));
    let speckle = signed_noise(textureSample(noise, noise_sampler, in.noise_uv * 5.0));
    let face = normalize(cross(dpdx(in.position), dpdy(in.position)));
    if in.radius + 0.45 * mottle.x + 0.3 * speckle.x > MOSS_RADIUS {
        discard;
    }
    let distance = length(in.position);
    let is_stone = in.radius < -1.0;
    let normal = select(in.normal, -face * sign(dot(face, in.position)), is_stone);
    let albedo = in.albedo * max(1.0 + MOTTLE_CONTRAST * mottle.y + SPECKLE_CONTRAST * speckle.y, 0.2);
    let material = Material(albedo, 1.0, normalize(normal + 0.15 * mottle + 0.2 * speckle), 0.0, in.sky);
    let radiance = shade(material, -in.position / distance, in.sun * object_shade(in.position, 0.0));
    return with_fill(vec4f(output_color(radiance, Haze(in.transmittance, in.in_scatter), distance), 1.0), in.position);
}
