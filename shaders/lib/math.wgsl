const PI = 3.14159265;

// 1 inside the range and 0 outside, with soft edges that reach `softness` to each side.
fn smooth_band(value: f32, range: vec2f, softness: f32) -> f32 {
    return smoothstep(-softness, softness, value - range.x) * smoothstep(-softness, softness, range.y - value);
}

// Rises smoothly from 0 to 1 over the range.
fn smooth_ramp(range: vec2f, value: f32) -> f32 {
    return smoothstep(range.x, range.y, value);
}

// 1 in the component with this index. Indexing a vector by a variable is slow on some GPUs.
fn one_hot(index: i32) -> vec4f {
    return select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(index));
}

// (0, 0), (1, 0), (0, 1) and (1, 1): a triangle strip, or with the first three doubled, a triangle over the unit square.
fn quad_corner(vertex_index: u32) -> vec2f {
    return vec2f(f32(vertex_index & 1u), f32(vertex_index >> 1u));
}

// PCG4D (Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020), as four numbers in 0..1.
fn hash(seed: vec4u) -> vec4f {
    var v = seed * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> vec4u(16u);
    }
    return vec4f(v >> vec4u(8u)) / 16777216.0;
}
