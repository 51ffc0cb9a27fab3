// Bakes the surface into one mip level of a page. Each level is shaded at its own footprint, so that a page's second
// level matches its parent's first.

#import lib/math
#import lib/normals
#import lib/relief
#import terrain/shading_point
#import terrain/surface
#import terrain/tiles

// Positions on a page run from 0 to 1 across its tile, and beyond that in the apron.
struct Page {
    // For `tile_coords`.
    relief: vec4f,
    maps: vec4f,
    // The part of the page that is inside the terrain.
    inside_min: vec2f,
    inside_max: vec2f,
    size_m: vec2f,
    y_span: f32,
    padding: f32,
}

@group(1) @binding(3) var<uniform> page: Page;

const TILE_CELLS = 256.0;
const APRON = 4.0;
// The page is filtered again when it is drawn, so textures, and then noise, are baked with a smaller footprint.
const TEXTURE_FOOTPRINT = 0.6;
const NOISE_FOOTPRINT = 0.75;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) on_page: vec2f,
}

struct PageTexel {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = quad_corner(index) * 2.0;
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), (uv * (TILE_CELLS + 2.0 * APRON) - (APRON + 0.5)) / TILE_CELLS);
}

@fragment
fn fragment(in: Varyings) -> PageTexel {
    let texel_m = page.size_m * abs(dpdx(in.on_page.x));
    let on_page = clamp(in.on_page, page.inside_min, page.inside_max);
    let relief_coords = tile_coords(page.relief, on_page);
    let height_texel = tile_plane(relief_coords, HEIGHT_PLANE);
    let relief = unpack_relief(tile_plane(relief_coords, NORMAL_PLANE), height_texel);

    let ground = on_page * page.size_m;
    let position = vec3f(ground.x, page.y_span * unpack_height(height_texel), ground.y);
    let rise = -relief.normal.xz / max(relief.normal.y, 0.1) * texel_m;
    let footprint = Footprint(
        vec3f(texel_m.x, rise.x, 0.0) * TEXTURE_FOOTPRINT,
        vec3f(0.0, rise.y, texel_m.y) * TEXTURE_FOOTPRINT,
        max(texel_m.x, texel_m.y) * NOISE_FOOTPRINT,
    );

    let material = surface_at(ShadingPoint(position, relief, tile_coords(page.maps, on_page), footprint));
    let normal = project_normal(material.normal) * (127.0 / 255.0) + 128.0 / 255.0;
    return PageTexel(vec4f(material.albedo, material.occlusion), vec4f(normal, material.roughness, material.metalness));
}
