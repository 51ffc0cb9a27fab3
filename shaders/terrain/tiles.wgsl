// The tiles that the CPU bakes. Each is a run of layers, or planes, in one texture array.

@group(0) @binding(4) var tiles: texture_2d_array<f32>;
@group(0) @binding(5) var tile_sampler: sampler;

// The planes of a relief tile. A map tile has one for each of the scene's maps.
const NORMAL_PLANE = 0;
const HEIGHT_PLANE = 1;
const SHADOW_PLANE = 2;

// `transform` is an offset, a scale and the tile's first layer. The result is a texture position and that layer.
fn tile_coords(transform: vec4f, cell: vec2f) -> vec3f {
    return vec3f(transform.xy + cell * transform.z, transform.w);
}

fn tile_plane(coords: vec3f, plane: i32) -> vec4f {
    return textureSampleLevel(tiles, tile_sampler, coords.xy, i32(coords.z + 0.5) + plane, 0.0);
}

// The share of the sky that the ground sees.
fn sky_visibility(relief_coords: vec3f) -> f32 {
    return tile_plane(relief_coords, NORMAL_PLANE).b;
}
