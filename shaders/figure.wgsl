// The walker, and the shadow under it.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
    // How much of the sun and of the sky the ground there sees.
    @location(3) seen: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec3f, @location(3) relief: vec3f) -> Varyings {
    var clip = frame.clip_from_world * vec4f(position, 1.0);
    // A shadow is nearer the eye, in the same place on screen, so that the ground does not poke through it.
    clip.z *= select(1.0, 1.04, all(normal == vec3f(0.0)));
    let sun = select(1.0, smoothstep(0.0, 1.0, ground_plane(relief, 2).r), SHADOWS);
    return Varyings(clip, position, normal, color, vec2f(sun, ground_plane(relief, 0).b));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    if all(in.normal == vec3f(0.0)) {
        let sunlight = luminance(frame.sun_color) * max(frame.to_sun.y, 0.0) * in.seen.x * f32(SHADOWS);
        let sun_share = sunlight / max(sunlight + luminance(irradiance(vec3f(0.0, 1.0, 0.0))), 1e-6);
        return vec4f(0.0, 0.0, 0.0, 0.75 * mix(in.color.y, in.color.x, sun_share));
    }
    let distance = length(in.position);
    let radiance = shade(Material(in.color, 0.8, normalize(in.normal), 0.0, in.seen.y), -in.position / distance, in.seen.x);
    return vec4f(display(radiance, haze_toward(in.position), distance), 1.0);
}
