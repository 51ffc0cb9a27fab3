// Lays the polygons' mask over a surface. The ground, and what covers it or grows on it, each call this last.

#import frame
#import lighting/output
#import terrain/tiles

override FILLS = false;

// Premultiplied sRGB. The last cascade holds all the polygons.
@group(0) @binding(13) var fill_mask: texture_2d_array<f32>;

// From a cascade's middle to where filtering would reach past its edge.
const USABLE_CASCADE = 0.498;

fn in_finer_cascade(best: vec3f, place: vec2f, cascade: vec4f, layer: f32) -> vec3f {
    let uv = (place + cascade.xy) * cascade.z;
    return select(best, vec3f(uv + 0.5, layer), max(abs(uv.x), abs(uv.y)) < USABLE_CASCADE);
}

// `color` is premultiplied sRGB.
fn with_fill(color: vec4f, position: vec3f) -> vec4f {
    if !FILLS {
        return color;
    }
    var at = in_finer_cascade(vec3f(0.0), position.xz, frame.fill_cascades[3], 3.0);
    let is_inside = at.z > 0.0;
    at = in_finer_cascade(at, position.xz, frame.fill_cascades[2], 2.0);
    at = in_finer_cascade(at, position.xz, frame.fill_cascades[1], 1.0);
    at = in_finer_cascade(at, position.xz, frame.fill_cascades[0], 0.0);
    let opacity = select(0.0, 1.0 - fog_amount(length(position)), is_inside);
    let fill = textureSampleLevel(fill_mask, tile_sampler, at.xy, i32(at.z), 0.0) * opacity;
    return vec4f(color.rgb * (1.0 - fill.a) + fill.rgb * color.a, color.a);
}
