// The view that is being drawn. Positions are relative to its eye, and radiance is already exposed.

// Water, haze, contours and shadows are switched by uniforms and not here, so that switching them compiles nothing.
// False with an HDRI.
override BUILT_IN_SKY = false;

// `seconds` starts again after this long.
const TIME_PERIOD_S = 256.0;
// With no water, `water_y` is below this.
const NO_WATER_Y = -1e29;

struct Frame {
    clip_from_world: mat4x4f,
    // The ray through clip (x, y) is centre + x * right + y * up.
    ray_centre: vec3f,
    eye_y: f32,
    ray_right: vec3f,
    // The width of a pixel at one metre.
    pixel_rad: f32,
    ray_up: vec3f,
    // A skirt's depth, for each metre from the eye.
    skirt_per_metre: f32,
    to_sun: vec3f,
    environment_turns: f32,
    sun_color: vec3f,
    environment_gain: f32,
    // The radiance of the land around.
    ground_bounce: vec3f,
    environment_last_level: f32,
    // At the lowest ground, per metre.
    haze_extinction: vec3f,
    // 0 with no haze.
    haze_falloff: f32,
    // sRGB. Fog is distance * scale + offset.
    fog_color: vec3f,
    fog_scale: f32,
    // The eye's position, less a multiple of every noise period.
    noise_offset_m: vec2f,
    fog_offset: f32,
    // Above the lowest ground, times the falloff.
    haze_eye_height: f32,
    // Relative to the eye.
    water_y: f32,
    base_y: f32,
    seconds: f32,
    anisotropy: f32,
    // Its length is how hard it pushes, up to about 1.
    wind: vec2f,
    // How far the wind has carried the gusts.
    gust_drift: vec2f,
    // Multiplies the widths of lines.
    line_scale: f32,
    // 1 or 0.
    shadows: f32,
    // That of `water_y`, or else of the sea over a sea bed, which the water map keeps off dry land.
    flood_y: f32,
    // 1 or 0, as `clouds` is.
    air: f32,
    deep_color: vec3f,
    // The rest is for terrain that fades at its edge.
    surroundings_y: f32,
    plain_albedo: vec3f,
    clouds: f32,
    // For the north, east, south and west sides: the z or x of each, 1 over the width of its fade, and 1 if it is sea.
    edges: vec4f,
    per_fade: vec4f,
    sea_sides: vec4f,
    // sRGB, with an alpha of 1 if it is flat.
    background: vec4f,
    shallow_color: vec3f,
    // 1 over the metres that one can see into water.
    per_clarity: f32,
    // Of lakes, and of the sea.
    waves: vec2f,
    // The level that the mirror was drawn for, and the share of its texture's sides that it fills.
    mirror_y: f32,
    mirror_scale: f32,
    // The least and the greatest coordinates in that texture that were drawn.
    mirror_bounds: vec4f,
    // From a position to the shadow map's u and v, and to its depth, which rises toward the sun.
    shadow_u: vec4f,
    shadow_v: vec4f,
    shadow_depth: vec4f,
    // The shadow map has no say beyond 1 over this distance.
    per_shadow_range: f32,
    shadow_span_m: f32,
    // The share of the map's side that a texel is.
    model_shadow_texel: f32,
    padding: f32,
    // As for the trees. They are zero where models cast no shadows.
    model_shadow_u: vec4f,
    model_shadow_v: vec4f,
    model_shadow_depth: vec4f,
    // The x, z and radius of the nearest models on the ground. A radius of 0 ends the list.
    clearings: array<vec4f, 8>,
    // From an x and z to each cascade of the polygons' mask, as an offset and a scale.
    fill_cascades: array<vec4f, 4>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
