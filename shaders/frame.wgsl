// Group 0: what every pass shares. Positions are relative to the eye, and radiance is already exposed.

struct Frame {
    clip_from_world: mat4x4f,
    // The ray through clip (x, y) is centre + x * right + y * up.
    ray_centre: vec3f,
    eye_y: f32,
    ray_right: vec3f,
    // The width of a pixel at one metre.
    pixel_rad: f32,
    ray_up: vec3f,
    skirt_per_metre: f32,
    to_sun: vec3f,
    panorama_turns: f32,
    sun_color: vec3f,
    environment_gain: f32,
    bounce: vec3f,
    panorama_last_level: f32,
    irradiance: array<vec4f, 9>,
    // At the lowest ground, per metre.
    haze_extinction: vec3f,
    haze_falloff: f32,
    // sRGB. Fog is distance * scale + offset.
    fog_color: vec3f,
    fog_scale: f32,
    // The eye's position, less a multiple of every noise period.
    eye_phase: vec2f,
    fog_offset: f32,
    // Above the lowest ground, times the falloff.
    haze_eye_height: f32,
    // Relative to the eye.
    water_y: f32,
    base_y: f32,
    seconds: f32,
    anisotropy: f32,
    // How hard it pushes, up to about 1, and how far it has carried the gusts.
    wind: vec2f,
    gust_drift: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(3) var patch_heights: texture_2d<f32>;
@group(0) @binding(4) var ground: texture_2d_array<f32>;
@group(0) @binding(7) var noise: texture_2d<f32>;
@group(0) @binding(8) var panorama: texture_2d<f32>;
@group(0) @binding(9) var clamped: sampler;
@group(0) @binding(11) var repeated: sampler;
@group(0) @binding(12) var around: sampler;

// One plane of a baked tile. `at` is a texture position and the tile's first layer.
fn ground_plane(at: vec3f, plane: i32) -> vec4f {
    return textureSampleLevel(ground, clamped, at.xy, i32(at.z + 0.5) + plane, 0.0);
}

// Three channels of fractal noise in about -1..1, which repeats every `period_m`, filtered to `footprint_m`.
fn fractal_noise(position: vec2f, period_m: f32, footprint_m: f32) -> vec3f {
    let level = log2(footprint_m * 256.0 / period_m);
    return textureSampleLevel(noise, repeated, position / period_m, level).rgb * 3.0 - 1.5;
}
