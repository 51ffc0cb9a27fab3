// The patches of the view that is being drawn. Each has triangles of its own, so they are not instances of one mesh.

#import terrain/patches

@group(0) @binding(10) var patch_table: texture_2d<f32>;

const ENTRIES_PER_ROW = 16u;
const TEXELS_PER_ENTRY = 8u;
// The grid's vertices, and one below each for a skirt's hem.
const IDS_PER_PATCH = 578u;

// All that a shader on the patches takes.
struct PatchVertex {
    @builtin(vertex_index) id: u32,
    @builtin(instance_index) first_entry: u32,
}

fn entry_texel(in: PatchVertex, texel: u32) -> vec4f {
    let entry = in.first_entry + in.id / IDS_PER_PATCH;
    return textureLoad(patch_table, vec2u(entry % ENTRIES_PER_ROW * TEXELS_PER_ENTRY + texel, entry / ENTRIES_PER_ROW), 0);
}

fn patch_point(in: PatchVertex) -> PatchPoint {
    let id = in.id % IDS_PER_PATCH;
    let vertex = f32(id % u32(PATCH_VERTICES));
    let row = floor((vertex + 0.5) / PATCH_SIDE);
    let shape = PatchShape(entry_texel(in, 0u), entry_texel(in, 1u), entry_texel(in, 2u));
    return place_vertex(shape, vec2f(vertex - row * PATCH_SIDE, row), id >= u32(PATCH_VERTICES));
}

// These three are for `tile_coords`.
fn relief_transform(in: PatchVertex) -> vec4f {
    return entry_texel(in, 3u);
}

fn map_transform(in: PatchVertex) -> vec4f {
    return entry_texel(in, 4u);
}

fn page_transform(in: PatchVertex) -> vec4f {
    return entry_texel(in, 5u);
}

fn patch_opacity(in: PatchVertex) -> f32 {
    return entry_texel(in, 6u).x;
}
