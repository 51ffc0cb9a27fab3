// Looks up the plant that a vertex belongs to. One instance holds many plants, because tiny instances waste a GPU.

@group(1) @binding(0) var sown: texture_2d_array<u32>;
@group(1) @binding(1) var foliage: texture_2d_array<f32>;
@group(1) @binding(2) var foliage_filter: sampler;

// The corner in the mesh of the family's first kind, and in that of its second.
struct PlantInput {
    @builtin(instance_index) batch: u32,
    @location(0) first_position: vec4f,
    @location(1) first_normal: vec4f,
    @location(2) first_uv: vec2f,
    @location(3) second_position: vec4f,
    @location(4) second_normal: vec4f,
    @location(5) second_uv: vec2f,
    // Its number in the batch, and the batch's size.
    @location(6) member: vec2u,
}

struct Plant {
    foot: vec3f,
    size: f32,
    is_second: bool,
    // A tuft's radius, a stone's shape, or the strength of a tree's shadow.
    spread: f32,
    color: vec3f,
    random: f32,
    ground_normal: vec3f,
    sun: f32,
    sky: f32,
    haze: Haze,
    gust: f32,
    // 1 where a tree is a mesh and 0 where it is an impostor.
    nearness: f32,
}

// Outside the picture, so that its triangles are dropped.
const NOWHERE = vec4f(0.0, 0.0, -2.0, 1.0);

fn slot_of(in: PlantInput) -> vec2i {
    let slot = i32(in.batch * in.member.y + in.member.x);
    return vec2i(slot % SLOTS_ACROSS, slot / SLOTS_ACROSS);
}

// Its last component is 0 if the slot is empty.
fn body_of(in: PlantInput) -> vec4u {
    return textureLoad(sown, slot_of(in), 0, 0);
}

fn plant_of(in: PlantInput, body: vec4u) -> Plant {
    let light = textureLoad(sown, slot_of(in), 1, 0);
    let size = unpack2x16float(body.w);
    let color = unpack4x8unorm(light.x);
    let ground = unpack4x8unorm(light.y);
    let air = unpack4x8unorm(light.z);
    let glow = unpack4x8unorm(light.w);
    let haze = Haze(air.rgb, 2.0 * glow.rgb * glow.rgb);
    let normal = unproject_normal(ground.xy * 2.0 - 1.0);
    return Plant(bitcast<vec3f>(body.xyz), abs(size.x), size.x < 0.0, size.y, color.rgb * color.rgb, color.a, normal, ground.z, ground.w, haze, air.a, glow.a);
}

// Round the vertical, by the plant's own angle.
fn spin_of(plant: Plant) -> mat3x3f {
    let angle = 2.0 * PI * plant.random;
    let turn = vec2f(cos(angle), sin(angle));
    return mat3x3f(vec3f(turn.x, 0.0, turn.y), vec3f(0.0, 1.0, 0.0), vec3f(-turn.y, 0.0, turn.x));
}

// `cycles` is a whole number: so many in the 256 seconds after which the clock starts again.
fn flutter(cycles: f32, phase: f32) -> f32 {
    return sin(2.0 * PI * (fract(frame.seconds * cycles / 256.0) + phase));
}

// As the ground under it is lit by the sky.
fn skylight(plant: Plant, normal: vec3f) -> vec3f {
    return (irradiance(normal) + frame.bounce * (1.0 - plant.sky)) * plant.sky;
}

// A step along the ground's plane.
fn along_ground(plant: Plant, step: vec2f) -> vec3f {
    return vec3f(step.x, -dot(plant.ground_normal.xz, step) / plant.ground_normal.y, step.y);
}
