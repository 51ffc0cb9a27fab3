// GGX with Hammon's (2017) approximation of the Smith term, times pi, because lights here are divided by it.
fn specular_lobe(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    // Clamped so that a highlight is never smaller than the sun's disc.
    let alpha = max(roughness * roughness, 0.008);
    let half_vector = normalize(to_eye + to_light);
    let n_h = max(dot(normal, half_vector), 0.0);
    let n_l = max(dot(normal, to_light), 1e-3);
    let n_v = max(dot(normal, to_eye), 1e-3);
    let spread = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    return spread * spread * 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
}

// Schlick's weight for the reflectance at grazing angles.
fn fresnel_weight(cosine: f32) -> f32 {
    let x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

// How much of the surroundings a surface mirrors. Rough ground hides its own grazing reflection.
fn environment_reflectance(f0: vec3f, roughness: f32, n_v: f32) -> vec3f {
    let smoothness = 1.0 - roughness;
    return f0 + (max(vec3f(smoothness * smoothness), f0) - f0) * fresnel_weight(n_v);
}
