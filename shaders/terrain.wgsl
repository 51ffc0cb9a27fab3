// Draws the ground: near patches blend their layers live, and far ones read a cached page.

@group(1) @binding(0) var page_colors: texture_2d_array<f32>;
@group(1) @binding(1) var page_normals: texture_2d_array<f32>;
@group(1) @binding(2) var paging: sampler;

const VIEW_SHADED = 0;
const VIEW_ALBEDO = 1;
const VIEW_NORMAL = 2;
const VIEW_HEIGHT = 3;
const VIEW_SLOPE = 4;
const VIEW_LOD = 5;
const VIEW_WIREFRAME = 6;

struct Varyings {
    @builtin(position) clip: vec4f,
    // The last component is non-zero all over a triangle that has a missing corner.
    @location(0) position: vec4f,
    @location(1) relief: vec3f,
    // In the map tile for live shading, and in the page otherwise. The grid views put the cell and level here.
    @location(2) source: vec3f,
    @location(3) transmittance: vec3f,
    // With the opacity.
    @location(4) glow: vec4f,
}

@vertex
fn vertex(in: PatchInput) -> Varyings {
    let point = place_vertex(in);
    var source = in_tile(select(in.maps, in.page, PAGED), point.cell);
    if VIEW == VIEW_LOD || VIEW == VIEW_WIREFRAME {
        source = vec3f(point.cell, in.source.z + point.morph);
    }
    let haze = haze_toward(point.position);
    let clip = frame.clip_from_world * vec4f(point.position, 1.0);
    return Varyings(clip, vec4f(point.position, point.hole), in_tile(in.relief, point.cell), source, haze.transmittance, vec4f(haze.glow, in.fade.x));
}

fn paged_material(at: vec3f) -> Material {
    let color = textureSample(page_colors, paging, at.xy, i32(at.z + 0.5));
    let shape = textureSample(page_normals, paging, at.xy, i32(at.z + 0.5));
    return Material(color.rgb, shape.b, unproject_normal(signed_from_texel(shape).xy), shape.a, color.a);
}

fn live_material(in: Varyings, to_eye: vec3f, distance: f32) -> Material {
    let relief = relief_at(in.relief);
    // From the smooth normal, because the derivatives jump between triangles and the choice of scale would too.
    let foreshortening = max(abs(dot(relief.normal, to_eye)), 0.1);
    let width_m = distance * frame.pixel_rad * max(1.0, 1.0 / (foreshortening * frame.anisotropy));
    let footprint = Footprint(dpdx(in.position.xyz), dpdy(in.position.xyz), width_m);
    return surface_at(Spot(in.position.xyz, relief, in.source, footprint));
}

fn grid_view(cell: vec2f, level: f32) -> vec3f {
    let color = 0.6 + 0.35 * cos(level * 1.1 + vec3f(0.0, 2.1, 4.2));
    if VIEW == VIEW_LOD {
        let to_border = min(cell, 16.0 - cell) / fwidth(cell);
        return color * mix(0.6, 1.0, saturate(min(to_border.x, to_border.y)));
    }
    let lines = vec3f(cell, cell.x + cell.y);
    let to_line = abs(lines - round(lines)) / fwidth(lines);
    return mix(color, vec3f(0.08, 0.09, 0.11), smoothstep(0.2, 0.9, min(to_line.x, min(to_line.y, to_line.z))));
}

fn ground_color(in: Varyings) -> vec3f {
    if VIEW == VIEW_LOD || VIEW == VIEW_WIREFRAME {
        return grid_view(in.source.xy, in.source.z);
    }
    if VIEW == VIEW_HEIGHT {
        return height_color((in.position.y + frame.eye_y - surface.lowest_y) / surface.y_span);
    }
    if VIEW == VIEW_SLOPE {
        let normal = relief_at(in.relief).normal;
        return slope_color(degrees(atan2(length(normal.xz) * surface.per_exaggeration, normal.y)));
    }
    let distance = length(in.position.xyz);
    let to_eye = -in.position.xyz / distance;
    var material: Material;
    if PAGED {
        material = paged_material(in.source);
    } else {
        material = live_material(in, to_eye, distance);
    }
    if VIEW == VIEW_ALBEDO {
        return srgb_from_linear(material.albedo);
    }
    if VIEW == VIEW_NORMAL {
        return material.normal * 0.5 + 0.5;
    }
    if WATER {
        // Ground darkens where it is wet, and the water over it swallows red first.
        let depth = frame.water_y - in.position.y;
        material.albedo *= (1.0 - 0.35 * smoothstep(-0.25, 0.0, depth)) * exp(-max(depth, 0.0) * vec3f(0.45, 0.09, 0.1));
    }
    var sun_visibility = 1.0;
    if SHADOWS {
        sun_visibility = smoothstep(0.0, 1.0, ground_plane(in.relief, 2).r);
    }
    return display(shade(material, to_eye, sun_visibility), Haze(in.transmittance, in.glow.rgb), distance);
}

fn color_of(in: Varyings) -> vec4f {
    var color = ground_color(in);
    if CONTOURS {
        let ink = contour_ink((in.position.y + frame.eye_y) * surface.contours_per_metre);
        color = mix(color, fog_over(surface.contour_color, length(in.position.xyz)), ink * in.transmittance.g);
    }
    return vec4f(color, 1.0) * select(1.0, in.glow.a, FADES);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return color_of(in);
}

// An entry point of its own, because a shader that can discard loses early depth testing.
@fragment
fn fragment_with_holes(in: Varyings) -> @location(0) vec4f {
    let color = color_of(in);
    if in.position.w != 0.0 {
        discard;
    }
    return color;
}
