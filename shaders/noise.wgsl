// One small tiling texture serves every pattern.

@group(0) @binding(6) var noise: texture_2d<f32>;
@group(0) @binding(7) var noise_sampler: sampler;

const NOISE_TEXELS = 256.0;

// Three channels in about -1..1.
fn signed_noise(texel: vec4f) -> vec3f {
    return texel.rgb * 3.0 - 1.5;
}

// Repeats every `period_m`, and is filtered to `footprint_m`.
fn fractal_noise(position: vec2f, period_m: f32, footprint_m: f32) -> vec3f {
    let level = log2(footprint_m * NOISE_TEXELS / period_m);
    return signed_noise(textureSampleLevel(noise, noise_sampler, position / period_m, level));
}
