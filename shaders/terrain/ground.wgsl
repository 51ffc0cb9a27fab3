// Draws the ground: near patches blend their layers live, and far ones read a cached page.

#import frame
#import lib/color
#import lib/map_views
#import lib/material
#import lib/math
#import lib/normals
#import lighting/atmosphere
#import lighting/output
#import lighting/shading
#import lighting/sun
#import lighting/shadow_map
#import objects/fills
#import terrain/patch_table
#import terrain/patches
#import terrain/shading_point
#import terrain/surface
#import terrain/tiles
#import terrain/uniforms
#import terrain/weights

override PAGED = false;
override FADES = false;
override VIEW_MODE = 0;

// In place of the layers, for the paged entry points.
@group(1) @binding(0) var page_colors: texture_2d_array<f32>;
@group(1) @binding(1) var page_normals: texture_2d_array<f32>;
@group(1) @binding(2) var page_sampler: sampler;

const VIEW_SHADED = 0;
const VIEW_ALBEDO = 1;
const VIEW_NORMAL = 2;
const VIEW_HEIGHT = 3;
const VIEW_SLOPE = 4;
const VIEW_LOD = 5;
const VIEW_WIREFRAME = 6;
const SHOWS_MATERIAL = VIEW_MODE <= VIEW_NORMAL;
const SHOWS_GRID = VIEW_MODE >= VIEW_LOD;

// Ground is this much darker where it is wet, which it is to this height above the water.
const WET_DARKENING = 0.35;
const WET_HEIGHT_M = 0.25;
// Under water, light is trapped below the surface and silt covers the bed.
const SILT_DARKENING = 0.72;
// For water as deep as its clarity. Red goes first.
const WATER_ABSORPTION = vec3f(1.8, 0.36, 0.4);
const FINEST_FOOTPRINT_M = 0.01;
const WIRE_COLOR = vec3f(0.08, 0.09, 0.11);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Non-zero all over a triangle that has a missing corner.
    @location(1) hole: f32,
    @location(2) relief: vec3f,
    // Coordinates in the page, or for live shading in the map tile. The grid views put the cell and level here.
    @location(3) source: vec3f,
    @location(4) transmittance: vec3f,
    @location(5) in_scatter: vec3f,
    @location(6) opacity: f32,
}

@vertex
fn vertex(in: PatchVertex) -> Varyings {
    let point = patch_point(in);
    var source = vec3f(point.cell, point.level);
    if PAGED {
        source = tile_coords(page_transform(in), point.cell);
    } else if !SHOWS_GRID {
        source = tile_coords(map_transform(in), point.cell);
    }
    var opacity = 1.0;
    if FADES {
        opacity = patch_opacity(in);
    }
    let haze = haze_toward(point.position);
    let clip = frame.clip_from_world * vec4f(point.position, 1.0);
    let relief = tile_coords(relief_transform(in), point.cell);
    return Varyings(clip, point.position, point.hole, relief, source, haze.transmittance, haze.in_scatter, opacity);
}

fn paged_material(in: Varyings) -> Material {
    let layer = i32(in.source.z + 0.5);
    let color = textureSample(page_colors, page_sampler, in.source.xy, layer);
    let normal = textureSample(page_normals, page_sampler, in.source.xy, layer);
    return Material(color.rgb, normal.b, unproject_normal(signed_from_texel(normal).xy), normal.a, color.a);
}

fn live_material(in: Varyings) -> Material {
    if !SHOWS_MATERIAL {
        return Material();
    }
    let distance = length(in.position);
    let relief = relief_at(in.relief);
    // From the smooth normal, because the derivatives jump between triangles and the choice of scale would too.
    let foreshortening = max(abs(dot(relief.normal, -in.position / distance)), 0.1);
    let width_m = distance * frame.pixel_rad * max(1.0, 1.0 / (foreshortening * frame.anisotropy));
    let footprint = Footprint(dpdx(in.position), dpdy(in.position), width_m);
    return surface_at(ShadingPoint(in.position, relief, in.source, footprint));
}

fn grid_color(cell: vec2f, level: f32) -> vec3f {
    let color = 0.6 + 0.35 * cos(level * 1.1 + vec3f(0.0, 2.1, 4.2));
    if VIEW_MODE == VIEW_LOD {
        let to_border = min(cell, PATCH_CELLS - cell) / fwidth(cell);
        return color * mix(0.6, 1.0, saturate(min(to_border.x, to_border.y)));
    }
    let lines = vec3f(cell, cell.x + cell.y);
    let to_line = abs(lines - round(lines)) / fwidth(lines);
    return mix(color, WIRE_COLOR, smoothstep(0.2, 0.9, min(to_line.x, min(to_line.y, to_line.z))));
}

fn ground_color(in: Varyings, dry: Material) -> vec3f {
    if SHOWS_GRID {
        return grid_color(in.source.xy, in.source.z);
    }
    if VIEW_MODE == VIEW_HEIGHT {
        return height_color((in.position.y + frame.eye_y - surface.lowest_y) / surface.y_span);
    }
    if VIEW_MODE == VIEW_SLOPE {
        let normal = relief_at(in.relief).normal;
        return slope_color(degrees(atan2(length(normal.xz) * surface.per_exaggeration, normal.y)));
    }
    if VIEW_MODE == VIEW_ALBEDO {
        return srgb_from_linear(dry.albedo);
    }
    if VIEW_MODE == VIEW_NORMAL {
        return dry.normal * 0.5 + 0.5;
    }
    var material = dry;
    if frame.water_y > NO_WATER_Y {
        let depth = frame.water_y - in.position.y;
        material.albedo *= (1.0 - WET_DARKENING * smoothstep(-WET_HEIGHT_M, 0.0, depth)) * (1.0 - SILT_DARKENING * smoothstep(0.0, WET_HEIGHT_M, depth)) * exp(-max(depth, 0.0) * frame.per_clarity * WATER_ABSORPTION);
    }
    let distance = length(in.position);
    let radiance = shade(material, -in.position / distance, sun_visibility(in.relief, 0.0) * object_shade(in.position, 0.0));
    return output_color(radiance, Haze(in.transmittance, in.in_scatter), distance);
}

fn pixel(in: Varyings, material: Material) -> vec4f {
    var color = ground_color(in, material);
    if surface.contours_per_metre > 0.0 {
        let line = contour_opacity((in.position.y + frame.eye_y) * surface.contours_per_metre, frame.line_scale);
        color = mix(color, with_fog(surface.contour_color, length(in.position)), line * in.transmittance.g);
    }
    return with_fill(vec4f(color, 1.0), in.position) * select(1.0, in.opacity, FADES);
}

@fragment
fn live(in: Varyings) -> @location(0) vec4f {
    return pixel(in, live_material(in));
}

@fragment
fn paged(in: Varyings) -> @location(0) vec4f {
    return pixel(in, paged_material(in));
}

// The weights of layers 3x to 3x + 2, in column x of the target.
@fragment
fn weight_columns(in: Varyings) -> @location(0) vec4f {
    let point = ShadingPoint(in.position, relief_at(in.relief), in.source, Footprint(vec3f(0.0), vec3f(0.0), FINEST_FOOTPRINT_M));
    let weights = layer_weights(point, variation_at(point));
    var three = vec3f(0.0);
    for (var channel = 0; channel < 3; channel++) {
        let index = 3 * i32(in.clip.x) + channel;
        three += one_hot(channel).rgb * dot(weights * one_hot(index >> 2u), one_hot(index & 3));
    }
    return vec4f(three, 1.0);
}

// These two are entry points of their own, because a shader that can discard loses early depth testing.
@fragment
fn live_with_holes(in: Varyings) -> @location(0) vec4f {
    let color = pixel(in, live_material(in));
    if in.hole != 0.0 {
        discard;
    }
    return color;
}

@fragment
fn paged_with_holes(in: Varyings) -> @location(0) vec4f {
    let color = pixel(in, paged_material(in));
    if in.hole != 0.0 {
        discard;
    }
    return color;
}
