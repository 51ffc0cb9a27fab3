// The light from the sky: the built-in one, or an HDRI.

#import frame
#import lib/math
#import terrain/tiles

@group(0) @binding(8) var environment_map: texture_2d<f32>;
@group(0) @binding(9) var environment_sampler: sampler;
@group(0) @binding(11) var irradiance_map: texture_2d<f32>;

// Texels across each of its two hemispheres.
const IRRADIANCE_SIDE = 33.0;

fn environment_at(direction: vec3f, level: f32) -> vec3f {
    // Straight up there is no azimuth, and atan2(0, 0) is undefined.
    let turns = atan2(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5 - frame.environment_turns;
    let uv = vec2f(turns, acos(clamp(direction.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(environment_map, environment_sampler, uv, level).rgb * frame.environment_gain;
}

// The radiance of a white surface with this normal, under the open sky.
fn irradiance(normal: vec3f) -> vec3f {
    let texel = normal.xz / (1.0 + abs(normal.y)) * (0.5 * IRRADIANCE_SIDE - 0.5);
    let uv = texel / vec2f(IRRADIANCE_SIDE, 2.0 * IRRADIANCE_SIDE) + vec2f(0.5, select(0.25, 0.75, normal.y < 0.0));
    return textureSampleLevel(irradiance_map, tile_sampler, uv, 0.0).rgb;
}
