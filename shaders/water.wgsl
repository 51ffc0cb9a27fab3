// Water, on the terrain's own grid. A flood is a level surface whose depth comes from the same morphed heights that draw
// the bed, so its shoreline is exact without reading the depth buffer. A lake that the heights hold lies on the ground.

#import frame
#import lib/color
#import lib/math
#import lighting/atmosphere
#import lighting/backdrop
#import lighting/output
#import lighting/sun
#import lighting/water
#import noise
#import objects/fills
#import terrain/patch_table
#import terrain/tiles
#import terrain/uniforms
#import terrain/water_map

override LAKES = false;

// The view as the water reflects it, upside down.
@group(1) @binding(0) var mirror: texture_2d<f32>;

// Water is at the mirror's level if it is within this many metres, and this many pixels, of it.
const MIRROR_TOLERANCE = vec2f(0.6, 1.5);
// A ripple shifts the reflection as if its source were this far beyond the water, and as far again as the eye is.
const SOURCE_DISTANCE_M = 10.0;
// A lake's bank is dark to this height above it.
const WET_HEIGHT_M = 0.12;
const WET_DARKENING = 0.2;
// Waves break in water this deep, with `waves` at 1. Surf begins and is full at these values of `waves`.
const BREAKING_DEPTH_M = 2.6;
const SURF_WAVES = vec2f(0.35, 0.6);
const BREAKERS = 2.5;
const SURF_CYCLES = 32.0;
const FOAM_ALBEDO = 0.7;
const SHORE_FADE_DEPTH_M = 0.06;
// A lake does not lie on a triangle that rises by more than about this many pixels.
const MAX_CLIMB_PX = 3.0;
// Noise moves its shore by this share of a texel of the map, and repeats after this many of them.
const SHORE_JITTER = 0.16;
const SHORE_PERIOD_TEXELS = 16.0;
// Multiplies its depth in the buffer, which moves it toward the eye.
const LAKE_DEPTH_BIAS = 1.0005;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Non-zero all over a triangle that has a missing corner.
    @location(1) hole: f32,
    @location(2) relief: vec3f,
    @location(3) depth: f32,
    @location(4) transmittance: vec3f,
    @location(5) in_scatter: vec3f,
    @location(6) maps: vec3f,
}

@vertex
fn vertex(in: PatchVertex) -> Varyings {
    let bed = patch_point(in);
    let position = vec3f(bed.position.x, select(frame.flood_y, bed.position.y, LAKES), bed.position.z);
    var clip = frame.clip_from_world * vec4f(position, 1.0);
    clip.z *= select(1.0, LAKE_DEPTH_BIAS, LAKES);
    let relief = tile_coords(relief_transform(in), bed.cell);
    let haze = haze_toward(position);
    let maps = tile_coords(map_transform(in), bed.cell);
    return Varyings(clip, position, bed.hole, relief, frame.flood_y - bed.position.y, haze.transmittance, haze.in_scatter, maps);
}

fn mirror_texel(position: vec3f, ray: vec3f, rise: f32) -> vec3f {
    let source = position + vec3f(ray.x, -ray.y - rise, ray.z) * (SOURCE_DISTANCE_M + length(position));
    let clip = frame.clip_from_world * vec4f(source, 1.0);
    let uv = (clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * frame.mirror_scale;
    return textureSampleLevel(mirror, tile_sampler, clamp(uv, frame.mirror_bounds.xy, frame.mirror_bounds.zw), 0.0).rgb;
}

fn reflection(in: Varyings, water: WaterSurface) -> vec3f {
    let ray = reflected_ray(water);
    let tolerance_m = MIRROR_TOLERANCE.x + MIRROR_TOLERANCE.y * length(in.position) * frame.pixel_rad;
    // The mirror has only what is on the screen, and rough water reflects from far above that.
    let mirrored = (1.0 - smoothstep(1.0, 2.0, abs(in.position.y - frame.mirror_y) / tolerance_m)) * (1.0 - smoothstep(0.1, 0.25, water.blur));
    var radiance = vec3f(0.0);
    if mirrored < 1.0 {
        radiance = estimated_reflection(ray, sky_visibility(in.relief));
    }
    if mirrored > 0.0 {
        // Ripples smear a reflection toward the eye, and hardly to the sides.
        let smear = water.blur * (0.12 + 50.0 * dither(in.clip.xy));
        let color = 0.5 * (mirror_texel(in.position, ray, smear) + mirror_texel(in.position, ray, -smear));
        // The mirror has the haze of the whole way, so that between the eye and the water is taken out.
        let hazy = radiance_from_tone(linear_from_srgb(color));
        radiance = mix(radiance, max(hazy - in.in_scatter, vec3f(0.0)) / max(in.transmittance, vec3f(0.02)), mirrored);
    }
    return radiance;
}

// The share of the surface that is foam: lines of breakers that run up the shallows, and the lace that they leave.
fn surf(position: vec3f, depth: f32, waves: f32) -> f32 {
    let inshore = 1.0 - depth / (BREAKING_DEPTH_M * waves + 1e-3);
    if inshore <= 0.0 || waves <= SURF_WAVES.x {
        return 0.0;
    }
    let place = position.xz + frame.noise_offset_m;
    let width = length(position) * frame.pixel_rad;
    let sets = fractal_noise(place, 512.0, max(width, 4.0));
    let behind_crest = fract(-BREAKERS * inshore + 0.5 * sets.x + fract(frame.seconds * SURF_CYCLES / TIME_PERIOD_S));
    let breaker = mix((1.0 - behind_crest) * smoothstep(0.0, 0.06, behind_crest), 0.5, smoothstep(1.0, 5.0, width));
    let foam = breaker * smoothstep(0.0, 0.5, inshore) * (0.9 + 0.3 * sets.y) + 0.5 * smoothstep(0.8, 1.0, inshore);
    return smoothstep(0.35, 0.9, foam + 0.3 * fractal_noise(place, 16.0, width).x) * smooth_ramp(SURF_WAVES, waves);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = length(in.position);
    var depth = in.depth;
    var cover = f32(in.hole == 0.0);
    // A flood that reaches the surroundings, as a sea does, has the sea's waves in both.
    var waves = frame.waves.x;
    if WATER_MAP >= 0 {
        let mapped = mapped_water(in.maps);
        waves = mix(waves, frame.waves.y, max(mapped.level_sea, mapped.sea_bed));
        if LAKES {
            let texel_m = surface.water_texel_m;
            let pixel_m = distance * frame.pixel_rad;
            let jitter = fractal_noise(in.position.xz + local_origin.position.xz, SHORE_PERIOD_TEXELS * texel_m, pixel_m).x;
            depth = (mapped.offshore_m + SHORE_JITTER * texel_m * jitter) * BED_SLOPE;
            let face = cross(dpdx(in.position), dpdy(in.position));
            let climb_m = length(face.xz) / max(abs(face.y), 1e-12) * texel_m * surface.per_exaggeration;
            cover *= 1.0 - smoothstep(0.5, 1.0, climb_m / max(MAX_CLIMB_PX * pixel_m, 0.01 * texel_m));
        } else {
            cover *= smoothstep(0.3, 0.5, mapped.sea_bed);
        }
    }
    // The ground darkens itself beside a flood.
    let wet = select(0.0, WET_DARKENING * cover * smoothstep(-WET_HEIGHT_M, 0.0, depth) * in.transmittance.g, LAKES);
    cover *= smoothstep(0.0, SHORE_FADE_DEPTH_M + 0.5 * fwidth(depth), depth);
    if cover <= 0.0 {
        return with_fill(vec4f(0.0, 0.0, 0.0, wet), in.position);
    }
    let sun = sun_visibility(in.relief, 0.0);
    let surface_here = water_surface(in.position, waves);
    let clear = water_radiance(surface_here, depth, sun, reflection(in, surface_here));
    let water = mix(clear, vec4f(FOAM_ALBEDO * water_light(sun), 1.0), surf(in.position, depth, waves));
    let color = output_color(water.rgb, Haze(in.transmittance, in.in_scatter), distance);
    let opacity = water.a * cover;
    return with_fill(vec4f(with_edge_fade(color, in.position, in.clip.xy) * opacity, mix(wet, 1.0, opacity)), in.position);
}
