// A level surface over the patches that reach below it. Depth comes from the same morphed heights that draw the
// bed, so the shoreline is exact without reading the depth buffer.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec4f,
    // The relief tile's texture position, and the water's depth.
    @location(1) relief: vec4f,
    @location(2) transmittance: vec3f,
    @location(3) glow: vec3f,
}

@vertex
fn vertex(in: PatchInput) -> Varyings {
    let bed = place_vertex(in);
    let position = vec3f(bed.position.x, frame.water_y, bed.position.z);
    let relief = vec4f(in_tile(in.relief, bed.cell), frame.water_y - bed.position.y);
    let haze = haze_toward(position);
    return Varyings(frame.clip_from_world * vec4f(position, 1.0), vec4f(position, bed.hole), relief, haze.transmittance, haze.glow);
}

const DEEP_WATER = vec3f(0.005, 0.026, 0.032);
const SHALLOW_WATER = vec3f(0.025, 0.085, 0.07);
const SHOAL_WATER = vec3f(0.09, 0.115, 0.075);

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let distance = length(in.position.xyz);
    let to_eye = -in.position.xyz / distance;
    let depth = max(in.relief.w, 0.0);
    let place = in.position.xz + frame.eye_phase;
    let width = distance * frame.pixel_rad / sqrt(max(abs(to_eye.y), 0.01));

    // Wind ruffles the surface in patches. Ripples too small to see become roughness.
    let gust = saturate(0.55 + 0.6 * fractal_noise(place * vec2f(0.5, 1.0), 1024.0, width).x);
    let swell = fractal_noise(place * vec2f(0.5, 1.0) + frame.seconds * vec2f(0.25, 0.5), 32.0, width).xy;
    let ripples = fractal_noise(place * vec2f(1.0, 2.0) - frame.seconds * vec2f(0.25, -0.125), 8.0, width).yz;
    let tilt = (0.06 * swell + 0.08 * ripples) * (0.3 + gust);
    let normal = normalize(vec3f(tilt.x, 1.0, tilt.y));
    let roughness = mix(0.1, 0.2 + 0.12 * gust, smoothstep(0.02, 2.0, width));

    var sun_visibility = 1.0;
    if SHADOWS {
        sun_visibility = smoothstep(0.0, 1.0, ground_plane(in.relief.xyz, 2).r);
    }
    let light = irradiance(vec3f(0.0, 1.0, 0.0)) + frame.sun_color * max(frame.to_sun.y, 0.0) * (0.3 + 0.7 * sun_visibility);
    let body = mix(mix(DEEP_WATER, SHALLOW_WATER, exp(-depth / 7.0)), SHOAL_WATER, exp(-depth / 0.8)) * light;

    // Low rays meet the hills around, whose height follows from how much sky the bed sees.
    var bounced = reflect(-to_eye, normal);
    bounced.y = abs(bounced.y) + 0.5 * roughness * gust;
    let skyline = sqrt(saturate(1.0 - ground_plane(in.relief.xyz, 0).b));
    let sky = panorama_at(normalize(bounced), frame.panorama_last_level - 4.0);
    let mirrored = mix(frame.bounce * vec3f(0.3, 0.45, 0.4) + sky * 0.12, sky, smoothstep(0.0, 1.0, bounced.y / (skyline + 0.01) - 0.15));
    let reflectance = 0.02 + 0.85 * grazing(abs(dot(normal, to_eye)));
    let half_way = normalize(to_eye + frame.to_sun);
    let glint = specular_lobe(normal, to_eye, frame.to_sun, roughness) * (0.02 + grazing(dot(half_way, to_eye)));
    let sunlight = frame.sun_color * (glint * max(frame.to_sun.y, 0.0) * sun_visibility);

    // The bed is drawn unrefracted, so a grazing ray would see far along it: the water closes in to match.
    let opacity = 1.0 - exp(-depth * 0.3 / (0.05 + 0.95 * abs(to_eye.y)));
    let cover = mix(opacity, 1.0, max(reflectance, saturate(luminance(sunlight))));
    let radiance = (body * opacity * (1.0 - reflectance) + mirrored * reflectance + sunlight) / cover;
    let shore = smoothstep(0.0, 0.06 + 0.5 * fwidth(in.relief.w), depth) * f32(in.position.w == 0.0);
    return vec4f(display(radiance, Haze(in.transmittance, in.glow), distance), 1.0) * (cover * shore);
}
