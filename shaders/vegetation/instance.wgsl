// One plant, and how it is packed into a slot: one texel in each of two integer textures.

#import lib/normals
#import lighting/atmosphere

const SLOTS_ACROSS = 512;

// Slots zigzag along pairs of rows, because a GPU shades 2 x 2 texels at once. `scatter.rs` has the same layout.
fn slot_texel(slot: i32) -> vec2i {
    return vec2i((slot >> 1u) % SLOTS_ACROSS, slot / (2 * SLOTS_ACROSS) * 2 + (slot & 1));
}

fn slot_at(texel: vec2i) -> i32 {
    return 2 * ((texel.y >> 1u) * SLOTS_ACROSS + texel.x) + (texel.y & 1);
}

struct Plant {
    foot: vec3f,
    size: f32,
    // Broadleaf and not conifer, or moss and not stone.
    is_second_kind: bool,
    // Each group has its own use for it: a tuft's radius, a stone's shape, or a tree's species plus its stand's cover.
    parameter: f32,
    color: vec3f,
    random: f32,
    ground_normal: vec3f,
    // How much of each reaches its foot.
    sun: f32,
    sky: f32,
    haze: Haze,
    // For a tree that is too far away to sway, the opacity of its shadow.
    gust: f32,
    // 1 where a tree is a mesh and 0 where it is an impostor. For grass, the colour of its flowers, or 0.
    mesh_share: f32,
}

// All zero in an empty slot.
struct PackedPlant {
    @location(0) placement: vec4u,
    @location(1) shading: vec4u,
}

// WebGL2 has no `pack4x8unorm`.
fn pack_bytes(values: vec4f) -> u32 {
    let bytes = vec4u(saturate(values) * 255.0 + 0.5) << vec4u(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

// Colours are stored as square roots, for precision in the darks.
fn pack_plant(plant: Plant) -> PackedPlant {
    let signed_size = select(plant.size, -plant.size, plant.is_second_kind);
    return PackedPlant(vec4u(bitcast<vec3u>(plant.foot), pack2x16float(vec2f(signed_size, plant.parameter))), vec4u(
        pack_bytes(vec4f(sqrt(plant.color), plant.random)),
        pack_bytes(vec4f(project_normal(plant.ground_normal) * 0.5 + 0.5, plant.sun, plant.sky)),
        pack_bytes(vec4f(plant.haze.transmittance, plant.gust)),
        pack_bytes(vec4f(sqrt(plant.haze.in_scatter / 2.0), plant.mesh_share)),
    ));
}

fn is_empty(placement: vec4u) -> bool {
    return (placement.w & 0x7fffu) == 0u;
}

fn unpack_plant(placement: vec4u, shading: vec4u) -> Plant {
    let size = unpack2x16float(placement.w);
    let color = unpack4x8unorm(shading.x);
    let ground = unpack4x8unorm(shading.y);
    let transmittance = unpack4x8unorm(shading.z);
    let in_scatter = unpack4x8unorm(shading.w);
    return Plant(
        bitcast<vec3f>(placement.xyz),
        abs(size.x),
        size.x < 0.0,
        size.y,
        color.rgb * color.rgb,
        color.a,
        unproject_normal(ground.xy * 2.0 - 1.0),
        ground.z,
        ground.w,
        Haze(transmittance.rgb, 2.0 * in_scatter.rgb * in_scatter.rgb),
        transmittance.a,
        in_scatter.a,
    );
}
