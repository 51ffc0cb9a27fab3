struct Material {
    albedo: vec3f,
    roughness: f32,
    normal: vec3f,
    metalness: f32,
    // 1 under the open sky.
    occlusion: f32,
}
