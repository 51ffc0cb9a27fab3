// Stones, with flat faces, and cushions of moss, with ragged outlines.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // A place in the noise; then how far out it is toward the rim of moss, which is negative on a stone.
    @location(1) grain: vec3f,
    @location(2) normal: vec3f,
    @location(3) albedo: vec3f,
    // How much of the sun and of the sky it sees.
    @location(4) seen: vec2f,
    @location(5) transmittance: vec3f,
    @location(6) glow: vec3f,
}

@vertex
fn vertex(in: PlantInput) -> Varyings {
    var out: Varyings;
    out.clip = NOWHERE;
    let body = body_of(in);
    if (body.w & 0x7fffu) == 0u {
        return out;
    }
    let plant = plant_of(in, body);
    let corner = select(in.first_position, in.second_position, plant.is_second);
    let spin = spin_of(plant);
    let shape = vec3f(0.7 + 0.6 * plant.spread, select(1.2 - 0.5 * plant.spread, 0.16, plant.is_second), 1.0);
    let offset = spin * (corner.xyz * shape) * plant.size;
    let position = plant.foot + normalize(along_ground(plant, offset.xz + 1e-6)) * length(offset.xz) + plant.ground_normal * offset.y;
    let normal = plant.ground_normal + 0.4 * (spin * in.second_normal.xyz);
    let grain = vec3f((offset.xz + offset.y) * select(0.35, 0.7, plant.is_second) + 9.0 * plant.random, select(-9.0, length(corner.xz), plant.is_second));
    let seen = vec2f(plant.sun, plant.sky * corner.w);
    let albedo = plant.color * (0.4 + 0.6 * corner.w);
    return Varyings(frame.clip_from_world * vec4f(position, 1.0), position, grain, normal, albedo, seen, plant.haze.transmittance, plant.haze.glow);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let mottle = textureSample(noise, repeated, in.grain.xy).rgb * 3.0 - 1.5;
    let speckle = textureSample(noise, repeated, in.grain.xy * 5.0).rgb * 3.0 - 1.5;
    let face = normalize(cross(dpdx(in.position), dpdy(in.position)));
    if in.grain.z + 0.45 * mottle.x + 0.3 * speckle.x > 0.6 {
        discard;
    }
    let distance = length(in.position);
    let normal = select(in.normal, -face * sign(dot(face, in.position)), in.grain.z < -1.0);
    let albedo = in.albedo * max(1.0 + 0.3 * mottle.y + 0.4 * speckle.y, 0.2);
    let material = Material(albedo, 1.0, normalize(normal + 0.15 * mottle + 0.2 * speckle), 0.0, in.seen.y);
    return vec4f(display(shade(material, -in.position / distance, in.seen.x), Haze(in.transmittance, in.glow), distance), 1.0);
}
