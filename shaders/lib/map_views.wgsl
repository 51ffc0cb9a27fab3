// The map-like views. Colours are sRGB, and docs/scene.md lists their stops for legends.

fn ramp(at: f32, a: vec3f, b: vec3f, c: vec3f, d: vec3f, e: vec3f) -> vec3f {
    let parts = saturate(4.0 * at - vec4f(0.0, 1.0, 2.0, 3.0));
    return mix(mix(mix(mix(a, b, parts.x), c, parts.y), d, parts.z), e, parts.w) / 255.0;
}

// 0 is the lowest ground and 1 the highest.
fn height_color(at: f32) -> vec3f {
    return ramp(at, vec3f(47, 107, 79), vec3f(155, 187, 106), vec3f(233, 216, 160), vec3f(168, 118, 79), vec3f(255));
}

fn slope_color(degrees: f32) -> vec3f {
    return ramp(degrees / 60.0, vec3f(238, 243, 232), vec3f(242, 226, 107), vec3f(240, 150, 60), vec3f(201, 48, 44), vec3f(74, 18, 89));
}

const MINOR_CONTOUR_OPACITY = 0.7;
const MINOR_CONTOUR_PX = 1.0;
const INDEX_CONTOUR_OPACITY = 0.9;
const INDEX_CONTOUR_PX = 1.9;
const INDEX_CONTOUR_EVERY = 5.0;

fn lines_at(level: f32, per_pixel: f32, width_px: f32, scale: f32) -> f32 {
    let line = saturate(0.5 + 0.5 * width_px * scale - abs(level - round(level)) / max(per_pixel, 1e-9));
    // Crowded lines fade before they alias. A lake or plain that lies exactly on a level has no line.
    return line * smoothstep(2.5, 5.0, 1.0 / max(per_pixel * scale, 1e-9)) * f32(per_pixel * scale > 1e-6);
}

// `level` is the height in intervals. `scale` multiplies the lines' widths.
fn contour_opacity(level: f32, scale: f32) -> f32 {
    let per_pixel = length(vec2f(dpdx(level), dpdy(level)));
    let minor = lines_at(level, per_pixel, MINOR_CONTOUR_PX, scale);
    let index = lines_at(level / INDEX_CONTOUR_EVERY, per_pixel / INDEX_CONTOUR_EVERY, INDEX_CONTOUR_PX, scale);
    return max(MINOR_CONTOUR_OPACITY * minor, INDEX_CONTOUR_OPACITY * index);
}
