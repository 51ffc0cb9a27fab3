// The walker's avatar, and its shadow, which is a blob for each part. Their vertices have no normal.

#import frame
#import lib/color
#import lib/material
#import lighting/atmosphere
#import lighting/environment
#import lighting/output
#import lighting/shading
#import lighting/sun
#import lighting/shadow_map
#import terrain/tiles

const CLOTH_ROUGHNESS = 0.8;
// Several parts' blobs overlap at most points.
const BLOB_OPACITY = 0.42;
// Multiplies the blob's depth, which moves it toward the eye, so that it lies over the ground and the grass.
const BLOB_DEPTH_BIAS = 1.5;

struct AvatarVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // In a blob: how much sun it takes away, and how much sky.
    @location(2) color: vec3f,
    @location(3) tile: vec3f,
    @location(4) height_m: f32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
    @location(3) sun: f32,
    @location(4) sky: f32,
}

@vertex
fn vertex(in: AvatarVertex) -> Varyings {
    let is_blob = all(in.normal == vec3f(0.0));
    var clip = frame.clip_from_world * vec4f(in.position, 1.0);
    clip.z *= select(1.0, BLOB_DEPTH_BIAS, is_blob);
    let sun = sun_visibility(in.tile, select(in.height_m, 0.0, is_blob));
    return Varyings(clip, in.position, in.normal, in.color, sun, sky_visibility(in.tile));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let sun = in.sun * object_shade(in.position, 0.0);
    if all(in.normal == vec3f(0.0)) {
        let sunlight = luminance(frame.sun_color) * max(frame.to_sun.y, 0.0) * sun * frame.shadows;
        let sun_share = sunlight / max(sunlight + luminance(irradiance(vec3f(0.0, 1.0, 0.0))), 1e-6);
        return vec4f(0.0, 0.0, 0.0, BLOB_OPACITY * mix(in.color.y, in.color.x, sun_share));
    }
    let distance = length(in.position);
    let radiance = shade(Material(in.color, CLOTH_ROUGHNESS, normalize(in.normal), 0.0, in.sky), -in.position / distance, sun);
    return vec4f(output_color(radiance, haze_toward(in.position), distance), 1.0);
}
