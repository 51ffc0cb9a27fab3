// From a surface's properties to a pixel: sun, sky, air and film.

struct Material {
    albedo: vec3f,
    roughness: f32,
    normal: vec3f,
    metalness: f32,
    occlusion: f32,
}

struct Haze {
    transmittance: vec3f,
    glow: vec3f,
}

fn panorama_at(direction: vec3f, level: f32) -> vec3f {
    // Straight up there is no azimuth, and atan2(0, 0) is undefined.
    let turns = atan2(direction.x, 1e-9 - direction.z) / (2.0 * PI) + 0.5 - frame.panorama_turns;
    let uv = vec2f(turns, acos(clamp(direction.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(panorama, around, uv, level).rgb * frame.environment_gain;
}

fn irradiance(n: vec3f) -> vec3f {
    let linear = frame.irradiance[0].rgb * n.x + frame.irradiance[1].rgb * n.y + frame.irradiance[2].rgb * n.z;
    let squares = frame.irradiance[3].rgb * (n.x * n.x) + frame.irradiance[4].rgb * (n.y * n.y) + frame.irradiance[5].rgb * (n.z * n.z);
    let products = frame.irradiance[6].rgb * (n.x * n.y) + frame.irradiance[7].rgb * (n.y * n.z) + frame.irradiance[8].rgb * (n.z * n.x);
    return max(linear + squares + products, vec3f(0.0));
}

fn shade(material: Material, to_eye: vec3f, sun_visibility: f32) -> vec3f {
    let normal = material.normal;
    let n_v = dot(normal, to_eye);
    let head_on = mix(vec3f(0.03), material.albedo, material.metalness);
    let reflectance = environment_reflectance(head_on, material.roughness, n_v);
    let diffuse = material.albedo * (1.0 - material.metalness) * (1.0 - reflectance);

    let skylight = irradiance(normal);
    var mirrored = skylight;
    if GLOSSY {
        let level = frame.panorama_last_level + 2.0 * log2(max(material.roughness, 0.02));
        mirrored = panorama_at(normalize(mix(reflect(-to_eye, normal), normal, material.roughness * material.roughness)), level);
    }
    // What hides the sky gives some light back, but the more it hides, the more it is in shade itself.
    let ambient = (diffuse * (skylight + frame.bounce * (1.0 - material.occlusion)) + reflectance * mirrored) * material.occlusion;

    let glint = specular_lobe(normal, to_eye, frame.to_sun, material.roughness) * reflectance;
    return ambient + (diffuse + glint) * frame.sun_color * (max(dot(normal, frame.to_sun), 0.0) * sun_visibility);
}

// Aerial perspective through air that thins exponentially with height. What the haze hides, it replaces with the
// sky behind it, so that distant ridges meet the horizon.
fn haze_toward(position: vec3f) -> Haze {
    if !HAZE {
        return Haze(vec3f(1.0), vec3f(0.0));
    }
    let distance = max(length(position), 1e-6);
    let climb = max(position.y * frame.haze_falloff, -frame.haze_eye_height);
    // The mean density along the ray, relative to its low end. The series replaces 0 / 0 on level rays.
    let rise = abs(position.y * frame.haze_falloff);
    let mean = select((1.0 - exp(-rise)) / rise, 1.0 - 0.5 * rise, rise < 0.01);
    let density = exp(min(-frame.haze_eye_height - min(climb, 0.0), 0.0)) * mean;
    let transmittance = exp(-frame.haze_extinction * (density * distance));

    // Below the horizon an HDRI shows its own ground, which is not the colour of the air.
    let behind = normalize(vec3f(position.x, max(position.y, distance * select(0.2, 0.03, BUILT_IN_SKY)), position.z));
    let sky = panorama_at(behind, frame.panorama_last_level - select(2.0, 4.0, BUILT_IN_SKY));
    // A photograph's sky can be far brighter than its air: lit cloud, or the glare round a low sun.
    let dimming = select(max(luminance(sky) / 0.45, 1.0), 1.0, BUILT_IN_SKY);
    return Haze(transmittance, sky / dimming * (1.0 - transmittance));
}

fn fog_over(encoded: vec3f, distance: f32) -> vec3f {
    return mix(encoded, frame.fog_color, saturate(distance * frame.fog_scale + frame.fog_offset));
}

fn display(radiance: vec3f, haze: Haze, distance: f32) -> vec3f {
    return fog_over(srgb_from_linear(tone_map(radiance * haze.transmittance + haze.glow)), distance);
}
