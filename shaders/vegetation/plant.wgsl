// What the shaders of every group share: finding the plant that a vertex belongs to, and moving and lighting it.

#import frame
#import lib/math
#import lighting/environment
#import vegetation/instance

@group(1) @binding(0) var instances: texture_2d_array<u32>;

// The vertex in the mesh of the group's first kind, and in that of its second.
struct PlantVertex {
    @builtin(instance_index) batch: u32,
    @location(0) first_position: vec3f,
    @location(1) first_occlusion: f32,
    @location(2) first_normal: vec3f,
    @location(3) first_uv: vec3f,
    @location(4) second_position: vec3f,
    @location(5) second_occlusion: f32,
    @location(6) second_normal: vec3f,
    @location(7) second_uv: vec3f,
    // Which copy of the mesh it is in, and how many a batch has.
    @location(8) copy: vec2u,
}

// A clip position outside the picture, so that its triangles are dropped.
const CULLED = vec4f(0.0, 0.0, -2.0, 1.0);

fn slot_of(in: PlantVertex) -> u32 {
    return in.batch * in.copy.y + in.copy.x;
}

// Most slots are empty, so this half is read first.
fn placement_in(slot: u32) -> vec4u {
    return textureLoad(instances, slot_texel(i32(slot)), 0, 0);
}

fn plant_in(slot: u32, placement: vec4u) -> Plant {
    return unpack_plant(placement, textureLoad(instances, slot_texel(i32(slot)), 1, 0));
}

// Round the vertical, by the plant's own angle.
fn rotation_of(plant: Plant) -> mat3x3f {
    let angle = 2.0 * PI * plant.random;
    let turn = vec2f(cos(angle), sin(angle));
    return mat3x3f(vec3f(turn.x, 0.0, turn.y), vec3f(0.0, 1.0, 0.0), vec3f(-turn.y, 0.0, turn.x));
}

// `cycles` is the whole number of them in one period of the time.
fn oscillation(cycles: f32, phase: f32) -> f32 {
    return sin(2.0 * PI * (fract(frame.seconds * cycles / TIME_PERIOD_S) + phase));
}

// The same ambient light as the ground under it gets.
fn skylight(plant: Plant, normal: vec3f) -> vec3f {
    return (irradiance(normal) + frame.ground_bounce * (1.0 - plant.sky)) * plant.sky;
}

// A step along the ground's plane.
fn along_ground(plant: Plant, step: vec2f) -> vec3f {
    return vec3f(step.x, -dot(plant.ground_normal.xz, step) / plant.ground_normal.y, step.y);
}
