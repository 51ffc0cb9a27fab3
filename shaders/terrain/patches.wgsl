// The one grid, placed and displaced for each patch (CDLOD: Strugar 2009).

#import frame

@group(0) @binding(3) var patch_heights: texture_2d<f32>;

const PATCH_CELLS = 16.0;
const PATCH_VERTICES = 289;
const PATCHES_PER_ROW = 3;
// A vertex starts to move toward its parent's surface at this share of the parent's range.
const MORPH_START = 0.7;
// One bit for each of the two skirts: it is lowered, and it is flipped to the opposite side.
const SKIRT_LOWERED = 3;
const SKIRT_FLIPPED = 12;

struct PatchGeometry {
    // The north-west corner relative to the eye, then the size of a cell.
    @location(1) grid_m: vec4f,
    // Across and down. There are fewer at the terrain's edge.
    @location(2) cells: vec2f,
    // 1 over the parent's range, then the least and the most morph.
    @location(3) morph: vec3f,
    // The slot in `patch_heights`, the skirt bits, and the level.
    @location(4) ids: vec3i,
    @location(5) min_y: f32,
    // For `tile_coords`.
    @location(6) relief: vec4f,
    @location(7) maps: vec4f,
}

// With `PatchGeometry`, all that a shader on the grid takes.
struct PatchVertex {
    // Column, row, and the skirt bits that apply to this vertex.
    @location(0) grid: vec3f,
    @location(8) page: vec4f,
    @location(9) opacity: f32,
}

struct PatchPoint {
    position: vec3f,
    cell: vec2f,
    morph: f32,
    // 1 on a missing sample.
    hole: f32,
}

fn place_vertex(geometry: PatchGeometry, vertex: vec3f) -> PatchPoint {
    let slot = geometry.ids.x;
    let skirt_bits = i32(vertex.z) & geometry.ids.y;
    let grid = select(vertex.xy, PATCH_CELLS - vertex.xy, (skirt_bits & SKIRT_FLIPPED) != 0);
    let texel = vec2i(slot % PATCHES_PER_ROW * PATCH_VERTICES + i32(grid.y * (PATCH_CELLS + 1.0) + grid.x), slot / PATCHES_PER_ROW);
    // The patch's own height, and its parent's.
    let stored = textureLoad(patch_heights, texel, 0).xy;
    let is_missing = stored.x > 1e29;
    let heights = select(stored, vec2f(geometry.min_y), is_missing) - frame.eye_y;

    let cell = min(grid, geometry.cells);
    let ground = geometry.grid_m.xy + cell * geometry.grid_m.zw;
    let distance = length(vec3f(ground.x, heights.x, ground.y));
    let morph = max(min((distance * geometry.morph.x - MORPH_START) / (1.0 - MORPH_START), geometry.morph.z), geometry.morph.y);
    let skirt = select(0.0, distance * frame.skirt_per_metre, (skirt_bits & SKIRT_LOWERED) != 0);
    let top = mix(heights.x, heights.y, morph);
    // A skirt stops at the block's base. Its hem moves away from the eye, so that it covers the same pixels but stays
    // behind any wall that it meets.
    let hem = vec3f(ground.x, max(top - skirt, min(top, frame.base_y)), ground.y);
    return PatchPoint(hem * (1.0 + (top - hem.y) / max(distance, 1e-6)), cell, morph, f32(is_missing));
}
