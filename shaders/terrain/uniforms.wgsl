// The settings of the ground's surface, and the origin that its positions are measured from.

#import lib/climate

struct Layer {
    // The means of the textures, which are used wherever they are not worth fetching.
    mean_albedo: vec3f,
    mean_roughness: f32,
    tint: vec3f,
    saturation: f32,
    // Layers of the texture arrays, or -1.
    color_slot: i32,
    normal_slot: i32,
    detail_slot: i32,
    // 0 by its map, 1 by its rule, 2 by its rule and mask.
    weighting: u32,
    repeats_per_metre: f32,
    detail_repeats_per_metre: f32,
    normal_strength: vec2f,
    detail_strength: vec2f,
    no_tile: u32,
    triplanar: u32,
    distant_detail: f32,
    height_contrast: f32,
    roughness: f32,
    metalness: f32,
    // The width of one repeat over its length.
    aspect: f32,
    detail_aspect: f32,
    // 4 times its weight map, plus its channel of that.
    weight_slot: i32,
    padding: f32,
    // Lowest and highest Y, then least and most slope in radians.
    rule: vec4f,
    // The x and z of the bearing that it faces, its reach to each side in radians, and the rule's feather.
    facing: vec4f,
}

struct ScatterRule {
    // Its suitability on each layer, on green and on grey parts of the colour map, and on anything.
    layer_suitability: mat4x4f,
    rule: vec4f,
    facing: vec4f,
    tint: vec3f,
    // The share of a stand's ground that has a tree.
    closure: f32,
    on_map: vec2f,
    on_any: f32,
    // Its channel of the mask maps, or -1.
    mask: i32,
    density: f32,
    size: f32,
    // Broadleaf and not conifer, or moss and not stone.
    is_second_kind: u32,
    tree_line_y: f32,
    // Radians.
    max_slope: f32,
    // How far above the water it begins.
    shore_m: f32,
    // 1 over the height across which trees thin out.
    per_thinning: f32,
    // The share of its trees that are of its second species.
    second_share: f32,
}

struct Species {
    leaf_color: vec3f,
    height_m: f32,
    bark_color: vec3f,
    padding: f32,
}

struct Surface {
    layers: array<Layer, 18>,
    scatter_rules: array<ScatterRule, 8>,
    // Two conifers, two broadleaves and a shrub.
    species: array<Species, 5>,
    climate: Climate,
    layer_count: i32,
    // The base-2 logarithm of the layers' size.
    texture_levels: f32,
    macro_variation: f32,
    per_exaggeration: f32,
    normal_map_strength: vec2f,
    lowest_y: f32,
    water_texel_m: f32,
    water_y: f32,
    beach_m: f32,
    slope_gain: f32,
    rule_softness_m: f32,
    color_map_texel_m: f32,
    // The period of the broadest noise.
    macro_period_m: f32,
    y_span: f32,
    contours_per_metre: f32,
    // sRGB.
    contour_color: vec3f,
    occlusion_strength: f32,
}

// The eye, or a page's corner. Phases are worked out in f64, so that textures stay sharp far from the world's origin.
struct LocalOrigin {
    // For each layer, where the origin is in its textures, then in its detail normal: x and z in widths of a repeat
    // are in `xz`, and y and z in lengths are in `yw`.
    phases: array<vec4f, 36>,
    position: vec3f,
    padding: f32,
    noise_phase: vec2f,
    more_padding: vec2f,
}

@group(0) @binding(1) var<uniform> surface: Surface;
@group(0) @binding(2) var<uniform> local_origin: LocalOrigin;
