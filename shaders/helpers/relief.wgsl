// The lie of the land at a point, as terrain/relief.rs bakes it.
struct Relief {
    normal: vec3f,
    sky: f32,
    // The mean fall to the ground around, near and farther: positive on ridges, negative in hollows.
    fine_convexity: f32,
    broad_convexity: f32,
    // The tangent of the steepest rise to nearby ground.
    steepest_rise: f32,
}

fn unpack_relief(shape: vec4f, setting: vec4f) -> Relief {
    let signed_shape = signed_from_texel(shape);
    let broad_convexity = signed_from_texel(setting).a / 2.0;
    return Relief(unproject_normal(signed_shape.xy), shape.b, signed_shape.a / 2.0, broad_convexity, setting.b * 2.0);
}

// 0..1 within the tile's range.
fn unpack_height(setting: vec4f) -> f32 {
    return dot(setting.rg, vec2f(256.0, 1.0) / 257.0);
}
