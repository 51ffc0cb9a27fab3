// The cut sides of the block: one quad under each triangle edge that borders a hole or the outside.

struct Varyings {
    @builtin(position) clip: vec4f,
    // The position, and the height of the ground above it.
    @location(0) position: vec4f,
    @location(1) normal: vec3f,
    @location(2) transmittance: vec3f,
    @location(3) glow: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) end: vec3f) -> Varyings {
    // Three rows: the base, the ground, and the water's surface where that is higher.
    let rim = select(start, end, (index & 1u) == 1u);
    let y = select(select(max(rim.y, frame.water_y), rim.y, index < 4u), frame.base_y, index < 2u);
    let position = vec3f(rim.x, y, rim.z);
    let along = normalize(end.xz - start.xz);
    let haze = haze_toward(position);
    let clip = frame.clip_from_world * vec4f(position, 1.0);
    return Varyings(clip, vec4f(position, rim.y), vec3f(along.y, 0.0, -along.x), haze.transmittance, haze.glow);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = length(in.position.xyz);
    let height = in.position.y - frame.base_y;
    let scale = surface.landscape_m / 4.0;
    let along = in.position.x + in.position.z + anchor.position.x + anchor.position.z;
    // Faint strata that follow the ground above them a little, under a dark band of soil.
    let bed = height - 0.25 * (in.position.w - frame.base_y);
    let strata = fractal_noise(vec2f(along * 0.04, bed), scale, distance * frame.pixel_rad);
    let soil = 1.0 - smoothstep(0.0, scale * 0.012, in.position.w - in.position.y);
    var albedo = mix(vec3f(0.2, 0.17, 0.14) * (1.0 + 0.22 * strata.x + vec3f(0.05, 0.0, -0.05) * strata.y), vec3f(0.07, 0.055, 0.04), soil);
    albedo = select(albedo, vec3f(0.015, 0.075, 0.095), in.position.y > in.position.w + distance * 1e-5);
    let radiance = shade(Material(albedo, 1.0, in.normal, 0.0, 1.0), -in.position.xyz / distance, 0.6);
    return vec4f(display(radiance, Haze(in.transmittance, in.glow), distance), 1.0);
}
