// The shape of the land at a point, as `bake_relief` stores it.

#import lib/color
#import lib/normals

struct Relief {
    normal: vec3f,
    sky_visibility: f32,
    // The mean fall to the ground around, near and farther: positive on ridges, negative in hollows.
    fine_convexity: f32,
    broad_convexity: f32,
    // The tangent of the steepest rise to nearby ground.
    steepest_rise: f32,
}

fn unpack_relief(normal_texel: vec4f, height_texel: vec4f) -> Relief {
    let signed_texel = signed_from_texel(normal_texel);
    let broad_convexity = signed_from_texel(height_texel).a / 2.0;
    return Relief(unproject_normal(signed_texel.xy), normal_texel.b, signed_texel.a / 2.0, broad_convexity, height_texel.b * 2.0);
}

// 0..1 within the tile's range.
fn unpack_height(height_texel: vec4f) -> f32 {
    return dot(height_texel.rg, vec2f(256.0, 1.0) / 257.0);
}
