// The one grid, placed and displaced for each patch (CDLOD: Strugar 2009).

#import frame

@group(0) @binding(3) var patch_heights: texture_2d<f32>;

const PATCH_CELLS = 16.0;
const PATCH_SIDE = 17.0;
const PATCH_VERTICES = 289;
const PATCHES_PER_ROW = 3;
// A vertex starts to move toward its parent's surface at this share of the parent's range.
const MORPH_START = 0.7;

struct PatchShape {
    // The north-west corner relative to the eye, then the size of a cell.
    @location(1) grid_m: vec4f,
    // Its cells across and down, which are fewer at the terrain's edge; its level; and its lowest Y.
    @location(2) extent: vec4f,
    // 1 over the parent's range, the least and the most morph, and the slot in `patch_heights`.
    @location(3) morph: vec4f,
}

struct PatchPoint {
    position: vec3f,
    cell: vec2f,
    // With the morph as its fraction.
    level: f32,
    // 1 on a missing sample.
    hole: f32,
}

// `grid` is a column and a row. A hem is the lower edge of a skirt.
fn place_vertex(shape: PatchShape, grid: vec2f, is_hem: bool) -> PatchPoint {
    let slot = i32(shape.morph.w);
    let texel = vec2i(slot % PATCHES_PER_ROW * PATCH_VERTICES + i32(grid.y * PATCH_SIDE + grid.x), slot / PATCHES_PER_ROW);
    // The patch's own height, and its parent's.
    let stored = textureLoad(patch_heights, texel, 0).xy;
    let is_missing = stored.x > 1e29;
    let heights = select(stored, shape.extent.ww, is_missing) - frame.eye_y;

    let cell = min(grid, shape.extent.xy);
    let ground = shape.grid_m.xy + cell * shape.grid_m.zw;
    let distance = length(vec3f(ground.x, heights.x, ground.y));
    let morph = max(min((distance * shape.morph.x - MORPH_START) / (1.0 - MORPH_START), shape.morph.z), shape.morph.y);
    let skirt = select(0.0, distance * frame.skirt_per_metre, is_hem);
    let top = mix(heights.x, heights.y, morph);
    // A skirt stops at the block's base. Its hem moves away from the eye, so that it covers the same pixels but stays
    // behind any wall that it meets.
    let hem = vec3f(ground.x, max(top - skirt, min(top, frame.base_y)), ground.y);
    return PatchPoint(hem * (1.0 + (top - hem.y) / max(distance, 1e-6)), cell, shape.extent.z + morph, f32(is_missing));
}
