// The one grid, placed and displaced for each instance.

struct PatchInput {
    // Column, row, and the skirt bits that apply to this vertex.
    @location(0) grid: vec3f,
    // The north-west corner relative to the eye, and the cell's size.
    @location(1) place: vec4f,
    // Cells across and down (fewer at the terrain's edge), 1 / the parent's range, and the most morph.
    @location(2) extent: vec4f,
    // The atlas slot, the skirt bits that are set, the level, and the lowest Y.
    @location(3) source: vec4f,
    // Texture positions in the baked tiles: offset, step per cell and first layer.
    @location(4) relief: vec4f,
    @location(5) maps: vec4f,
    @location(6) page: vec4f,
    // While streamed detail comes in: the opacity, and the least morph.
    @location(7) fade: vec2f,
}

struct PatchPoint {
    position: vec3f,
    cell: vec2f,
    morph: f32,
    // 1 on a missing sample.
    hole: f32,
}

const MORPH_START = 0.7;
// Of each of the two skirts: whether it hangs at all, and whether it is turned to the opposite side.
const SKIRT_HANGS = 3u;
const SKIRT_TURNS = 12u;

fn place_vertex(in: PatchInput) -> PatchPoint {
    let slot = i32(in.source.x);
    let skirt_bits = u32(in.grid.z) & u32(in.source.y);
    let grid = select(in.grid.xy, 16.0 - in.grid.xy, (skirt_bits & SKIRT_TURNS) != 0u);
    let texel = vec2i(slot % 3 * 289 + i32(grid.y * 17.0 + grid.x), slot / 3);
    let stored = textureLoad(patch_heights, texel, 0).xy;
    let is_missing = stored.x > 1e29;
    let heights = select(stored, vec2f(in.source.w), is_missing) - frame.eye_y;

    let cell = min(grid, in.extent.xy);
    let ground = in.place.xy + cell * in.place.zw;
    let distance = length(vec3f(ground.x, heights.x, ground.y));
    let morph = max(min((distance * in.extent.z - MORPH_START) / (1.0 - MORPH_START), in.extent.w), in.fade.y);
    let skirt = select(0.0, distance * frame.skirt_per_metre, (skirt_bits & SKIRT_HANGS) != 0u);
    return PatchPoint(vec3f(ground.x, mix(heights.x, heights.y, morph) - skirt, ground.y), cell, morph, f32(is_missing));
}

fn in_tile(tile: vec4f, cell: vec2f) -> vec3f {
    return vec3f(tile.xy + cell * tile.z, tile.w);
}
