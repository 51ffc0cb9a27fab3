// A line is a chain of capsules on the screen, so its joins and ends are round. A marker is one of no length.
// They are read from a texture, because instances of two triangles waste a GPU.

#import frame
#import lib/math

// A stroke is two texels. Each is an end: pixels from the view's top left, and the distance along its axis that the
// depth test takes. The first then has the stroke's shape, and the second its colour in sRGB.
// The shape's low 16 bits are the radius, and its two other bytes are how much of each round end is drawn.
@group(1) @binding(0) var strokes: texture_2d_array<u32>;

const RADIUS_STEPS_PER_PX = 32.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    // Along and across from the start, and then the length and how far its soft edge reaches.
    @location(0) local_px: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Varyings {
    let first = textureLoad(strokes, vec2u(index / 4u * 2u, row), 0, 0);
    let second = textureLoad(strokes, vec2u(index / 4u * 2u + 1u, row), 0, 0);
    let start = bitcast<vec3f>(first.xyz);
    let end = bitcast<vec3f>(second.xyz);
    let radius_px = f32(first.w & 0xffffu) / RADIUS_STEPS_PER_PX;

    let corner = quad_corner(index % 4u);
    let span = end.xy - start.xy;
    let length_px = length(span);
    let along = select(vec2f(1.0, 0.0), span / length_px, length_px > 1e-3);
    let reach = radius_px + 0.5;
    let caps = unpack4x8unorm(first.w).zw * reach;
    let local = vec2f(mix(-caps.x, length_px + caps.y, corner.x), (2.0 * corner.y - 1.0) * reach);
    let pixel = start.xy + along * local.x + vec2f(-along.y, along.x) * local.y;
    let half_size = vec2f(length(frame.ray_right), length(frame.ray_up)) / frame.pixel_rad;
    let near = frame.clip_from_world[3].z;
    let depth = min(near / mix(start.z, end.z, corner.x), 1.0);
    let clip = vec4f((pixel / half_size - 1.0) * vec2f(1.0, -1.0), depth, 1.0);
    let color = unpack4x8unorm(second.w);
    return Varyings(clip, vec4f(local, length_px, reach), vec4f(color.rgb, 1.0) * color.a);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let from_axis = length(vec2f(in.local_px.x - clamp(in.local_px.x, 0.0, in.local_px.z), in.local_px.y));
    return in.color * saturate(in.local_px.w - from_axis);
}
