// The sky. It is drawn after the ground, so that only the pixels that show it are shaded.

#import frame
#import lib/color
#import lib/math
#import lighting/environment
#import lighting/output
#import noise

// The noise values over which cloud thickens, and the sines of elevation over which it fades in from the horizon.
const CLOUD_NOISE = vec2f(0.15, 1.5);
const CLOUD_SINES = vec2f(0.02, 0.2);
const CLOUD_OPACITY = 0.7;
// In heights of the cloud layer.
const CLOUD_BANK_PERIOD = 14.0;
const CLOUD_WISP_PERIOD = 3.1;
// The sun's disc fades out between these radii.
const SUN_DISC_RAD = vec2f(0.006, 0.008);
const SUN_DISC_GAIN = 60.0;
const SUN_GLARE = 0.0006;
// Linear fog hides the sky up to this sine of elevation.
const FOG_TOP_SINE = 0.25;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = quad_corner(index) * 4.0 - 1.0;
    return Varyings(vec4f(corner, 0.0, 1.0), frame.ray_centre + corner.x * frame.ray_right + corner.y * frame.ray_up);
}

// Thin high cloud on a level plane, lit by the sun and the sky around it.
fn with_clouds(sky: vec3f, ray: vec3f) -> vec3f {
    let height = max(ray.y, 0.0) + 0.08;
    let on_plane = ray.xz / height * vec2f(0.9, 1.0);
    let footprint = frame.pixel_rad / (height * height);
    let banks = fractal_noise(on_plane + 3.0, CLOUD_BANK_PERIOD, footprint);
    let wisps = fractal_noise(on_plane + banks.yz * 0.1, CLOUD_WISP_PERIOD, footprint);
    let cover = smooth_ramp(CLOUD_NOISE, banks.x + 0.45 * wisps.x) * smooth_ramp(CLOUD_SINES, ray.y);
    let forward = max(dot(ray, frame.to_sun), 0.0);
    let cloud = frame.sun_color * (0.6 + 0.7 * forward * forward * forward) + sky * 0.75;
    return mix(sky, cloud, CLOUD_OPACITY * cover);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    var radiance = environment_at(ray, 0.0);
    var fog = 0.0;
    if BUILT_IN_SKY {
        let from_sun = length(ray - frame.to_sun);
        let disc = 1.0 - smoothstep(SUN_DISC_RAD.x, SUN_DISC_RAD.y + frame.pixel_rad, from_sun);
        radiance = with_clouds(radiance, ray) + frame.sun_color * (SUN_DISC_GAIN * disc + SUN_GLARE / (from_sun * from_sun + 0.0002));
        fog = select(0.0, 1.0 - smoothstep(0.0, FOG_TOP_SINE, ray.y), frame.fog_scale > 0.0);
    }
    let color = encode_output(radiance);
    return vec4f(select(mix(color + dither(in.clip.xy), frame.fog_color, fog), color, OUTPUT_RADIANCE), 1.0);
}
