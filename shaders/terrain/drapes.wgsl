// Lays the drapes over the ground, in a pass of their own. They are not baked into the pages, so a change of opacity,
// order or ramp shows at once.

#import frame
#import lib/color
#import lib/map_views
#import lib/material
#import lighting/atmosphere
#import lighting/output
#import lighting/shading
#import lighting/sun
#import objects/fills
#import terrain/patch_table
#import terrain/shading_point
#import terrain/tiles
#import terrain/uniforms

override SHADED = false;

struct Drape {
    // In a map tile.
    plane: i32,
    opacity: f32,
    // 1 or 0.
    lit: f32,
    // Where its row is in `ramps`, or -1 for a picture.
    ramp_v: f32,
}

// From the bottom up, until one has no opacity.
@group(1) @binding(0) var<uniform> drapes: array<Drape, 8>;
@group(1) @binding(1) var ramps: texture_2d<f32>;

const RAMP_TEXELS = 256.0;
const DRAPE_ROUGHNESS = 0.95;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) hole: f32,
    @location(2) relief: vec3f,
    @location(3) maps: vec3f,
    @location(4) transmittance: vec3f,
    @location(5) in_scatter: vec3f,
}

@vertex
fn vertex(in: PatchVertex) -> Varyings {
    let point = patch_point(in);
    let haze = haze_toward(point.position);
    let clip = frame.clip_from_world * vec4f(point.position, 1.0);
    let relief = tile_coords(relief_transform(in), point.cell);
    return Varyings(clip, point.position, point.hole, relief, tile_coords(map_transform(in), point.cell), haze.transmittance, haze.in_scatter);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // Both are premultiplied sRGB.
    var lit = vec4f(0.0);
    var unlit = vec4f(0.0);
    for (var index = 0; index < 8 && drapes[index].opacity > 0.0; index++) {
        let drape = drapes[index];
        var color = tile_plane(in.maps, drape.plane);
        if drape.ramp_v >= 0.0 {
            let u = (color.r / max(color.a, 1e-3) * (RAMP_TEXELS - 1.0) + 0.5) / RAMP_TEXELS;
            color = textureSampleLevel(ramps, tile_sampler, vec2f(u, drape.ramp_v), 0.0) * color.a;
        }
        color *= drape.opacity;
        let share = select(0.0, drape.lit, SHADED);
        lit = lit * (1.0 - color.a) + color * share;
        unlit = unlit * (1.0 - color.a) + color * (1.0 - share);
    }
    let distance = length(in.position);
    var color = with_fog(unlit.rgb / max(unlit.a, 1e-3), distance) * unlit.a;
    if lit.a > 0.0 {
        let relief = relief_at(in.relief);
        let material = Material(linear_from_srgb(lit.rgb / lit.a), DRAPE_ROUGHNESS, relief.normal, 0.0, relief.sky_visibility);
        let radiance = shade(material, -in.position / distance, sun_visibility(in.relief, 0.0));
        color += output_color(radiance, Haze(in.transmittance, in.in_scatter), distance) * lit.a;
    }
    let alpha = lit.a + unlit.a;
    if surface.contours_per_metre > 0.0 {
        let line = contour_opacity((in.position.y + frame.eye_y) * surface.contours_per_metre, frame.line_scale);
        color = mix(color, with_fog(surface.contour_color, distance) * alpha, line * in.transmittance.g);
    }
    return with_fill(vec4f(color, alpha), in.position) * f32(in.hole == 0.0);
}
