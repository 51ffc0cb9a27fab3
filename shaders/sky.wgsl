// The backdrop, drawn last so that it shades only what the ground leaves.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Varyings(vec4f(corner, 0.0, 1.0), frame.ray_centre + corner.x * frame.ray_right + corner.y * frame.ray_up);
}

// Thin high cloud on a level sheet, lit by the sun and the sky around it.
fn with_clouds(sky: vec3f, ray: vec3f) -> vec3f {
    let height = max(ray.y, 0.0) + 0.08;
    let sheet = ray.xz / height * vec2f(0.9, 1.0);
    let footprint = frame.pixel_rad / (height * height);
    let banks = fractal_noise(sheet + 3.0, 14.0, footprint);
    let wisps = fractal_noise(sheet + banks.yz * 0.1, 3.1, footprint);
    let cover = smoothstep(0.15, 1.5, banks.x + 0.45 * wisps.x) * smoothstep(0.02, 0.2, ray.y);
    let forward = max(dot(ray, frame.to_sun), 0.0);
    let cloud = frame.sun_color * (0.6 + 0.7 * forward * forward * forward) + sky * 0.75;
    return mix(sky, cloud, 0.7 * cover);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    var radiance = panorama_at(ray, 0.0);
    var fog = 0.0;
    if BUILT_IN_SKY {
        let from_sun = length(ray - frame.to_sun);
        let disc = 1.0 - smoothstep(0.006, 0.008 + frame.pixel_rad, from_sun);
        radiance = with_clouds(radiance, ray) + frame.sun_color * (60.0 * disc + 0.0006 / (from_sun * from_sun + 0.0002));
        // Linear fog hides the horizon as it hides the farthest ground.
        fog = select(0.0, 1.0 - smoothstep(0.0, 0.25, ray.y), frame.fog_scale > 0.0);
    }
    return vec4f(mix(srgb_from_linear(tone_map(radiance)) + dither(in.clip.xy), frame.fog_color, fog), 1.0);
}
