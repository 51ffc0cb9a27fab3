// Blades of grass. They are a few pixels each, so they are lit at the vertices.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

fn blade(in: PlantInput, plant: Plant) -> Varyings {
    let up = in.first_uv.x;
    let own = fract(in.first_uv.y + 7.0 * plant.random);
    let spin = spin_of(plant);
    let root = plant.foot + along_ground(plant, (spin * in.first_position.xyz).xz * plant.spread);
    let push = frame.wind * (plant.gust * plant.gust * 1.6 + 0.22 * (0.3 + plant.gust) * flutter(384.0, own));
    let bend = vec3f(push.x, -0.4 * dot(push, push), push.y) * (in.first_normal.y * up);
    let shape = spin * in.first_normal.xyz + bend;

    // A blade always turns its face to the eye, and is never so thin that it would flicker.
    let distance = length(root);
    let across = normalize(vec3f(-root.z, 0.0, root.x + 1e-4));
    let half_width = max(0.02 * plant.size, min(0.45 * distance * frame.pixel_rad, 0.12 * plant.size));
    let position = root + shape * plant.size + across * (in.first_position.y * half_width);

    // On average as bright as the ground that it replaces: dark at the root, pale at the tip and where a gust lays it.
    let normal = normalize(plant.ground_normal + vec3f(shape.x, 0.0, shape.z) * 0.7);
    let backlit = max(dot(root, frame.to_sun) / distance, 0.0);
    let sunlight = max(dot(normal, frame.to_sun), 0.0) + 0.45 * up * backlit * backlit;
    let depth = mix(0.55, 1.6, up) * (0.8 + 0.4 * own) + 0.5 * up * length(push);
    let straw = vec3f(1.0) + vec3f(0.7, 0.3, 0.35) * up * smoothstep(0.75, 1.0, fract(own * 5.0));
    let contrast = 1.0 / (1.0 + distance / 30.0);
    let albedo = plant.color * mix(vec3f(1.08), depth * straw, contrast);
    let radiance = albedo * (skylight(plant, normal) + frame.sun_color * (sunlight * plant.sun));
    return Varyings(frame.clip_from_world * vec4f(position, 1.0), display(radiance, plant.haze, distance));
}

@vertex
fn vertex(in: PlantInput) -> Varyings {
    let body = body_of(in);
    if (body.w & 0x7fffu) == 0u {
        return Varyings(NOWHERE, vec3f(0.0));
    }
    return blade(in, plant_of(in, body));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}
