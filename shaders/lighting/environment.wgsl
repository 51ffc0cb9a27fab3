// The light from the sky: the built-in one, or an HDRI.

#import frame
#import lib/math

@group(0) @binding(8) var environment_map: texture_2d<f32>;
@group(0) @binding(9) var environment_sampler: sampler;

fn environment_at(direction: vec3f, level: f32) -> vec3f {
    // Straight up there is no azimuth, and atan2(0, 0) is undefined.
    let turns = atan2(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5 - frame.environment_turns;
    let uv = vec2f(turns, acos(clamp(direction.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(environment_map, environment_sampler, uv, level).rgb * frame.environment_gain;
}

// The radiance of a white surface with this normal, under the open sky.
fn irradiance(n: vec3f) -> vec3f {
    let linear = frame.irradiance[0].rgb * n.x + frame.irradiance[1].rgb * n.y + frame.irradiance[2].rgb * n.z;
    let squares = frame.irradiance[3].rgb * (n.x * n.x) + frame.irradiance[4].rgb * (n.y * n.y) + frame.irradiance[5].rgb * (n.z * n.z);
    let products = frame.irradiance[6].rgb * (n.x * n.y) + frame.irradiance[7].rgb * (n.y * n.z) + frame.irradiance[8].rgb * (n.z * n.x);
    return max(linear + squares + products, vec3f(0.0));
}
