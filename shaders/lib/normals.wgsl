// Reoriented Normal Mapping (Barré-Brisebois and Hill, "Blending in Detail", 2012): turns `detail` by the shortest
// arc that takes +Z to `base`. Both must be unit length.
fn reorient(base: vec3f, detail: vec3f) -> vec3f {
    // The arc is undefined for a base of -Z.
    let t = vec3f(base.xy, max(base.z + 1.0, 1e-3));
    let u = vec3f(-detail.xy, detail.z);
    return t * (dot(t, u) / t.z) - u;
}

// A normal map's filtered texel, with its tilt scaled by `strength` (negative in y for DirectX maps).
fn unpack_normal(texel: vec3f, strength: vec2f) -> vec3f {
    let normal = texel * (255.0 / 127.0) - 128.0 / 127.0;
    return normalize(vec3f(normal.xy * strength, max(normal.z, 0.02)));
}

// Stereographic, so that two bytes hold cliffs as exactly as plains.
fn project_normal(normal: vec3f) -> vec2f {
    return normal.xz / (1.0 + max(normal.y, 0.0));
}

fn unproject_normal(projected: vec2f) -> vec3f {
    let squared = dot(projected, projected);
    return vec3f(2.0 * projected.x, 1.0 - squared, 2.0 * projected.y) / (1.0 + squared);
}
