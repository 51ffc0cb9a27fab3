// The shadows of near trees and of models, from the two layers of the shadow map.

#import frame
#import lib/math
#import terrain/tiles

override TREE_SHADOWS = false;
override MODEL_SHADOWS = false;

// The depth of the caster that is nearest the sun, and 1 where there is one.
@group(0) @binding(12) var shadow_map: texture_2d_array<f32>;

// The map's say fades out over these shares of its range.
const SHADOW_MAP_FADE = vec2f(0.7, 1.0);
// Leaves let this much of the sun through.
const LEAF_TRANSMISSION = 0.11;
// The share of the canopy's shade that is left near the eye, and the distances over which the rest comes back.
const ADAPTED_SHADE = 0.1;
const ADAPTATION_M = vec2f(8.0, 50.0);

fn shadow_map_share(distance: f32) -> f32 {
    return 1.0 - smooth_ramp(SHADOW_MAP_FADE, distance * frame.per_shadow_range);
}

// Eyes and cameras open up under a canopy, and the exposure does not. So the sky that trees hide counts for less nearby.
fn adapted_skylight(share: f32, distance: f32) -> f32 {
    return mix(mix(1.0, share, ADAPTED_SHADE), share, smooth_ramp(ADAPTATION_M, distance));
}

fn shadow_coords(position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(frame.shadow_u, frame.shadow_v, frame.shadow_depth);
}

// How much of the sun the trees let through. Casters that are within `margin_m` of the position do not count.
fn shade_of_trees(position: vec3f, margin_m: f32) -> f32 {
    if !TREE_SHADOWS {
        return 1.0;
    }
    let share = shadow_map_share(length(position));
    if share <= 0.0 {
        return 1.0;
    }
    let coords = shadow_coords(position);
    let texel = textureSampleLevel(shadow_map, tile_sampler, coords.xy, 0, 0.0);
    let ahead_m = (texel.r / max(texel.g, 0.01) - coords.z) * frame.shadow_span_m;
    return 1.0 - (1.0 - LEAF_TRANSMISSION) * share * texel.g * saturate(0.5 * (ahead_m - margin_m) + 1.0);
}

fn model_shadow_coords(position: vec3f) -> vec3f {
    return vec4f(position, 1.0) * mat3x4f(frame.model_shadow_u, frame.model_shadow_v, frame.model_shadow_depth);
}

fn is_behind_model(texel: vec2f, depth: f32) -> f32 {
    let caster = textureLoad(shadow_map, vec2i(texel), 1, 0);
    // Two steps of the stored depth.
    return caster.g * step(depth + 0.002, caster.r);
}

fn shade_of_models(position: vec3f) -> f32 {
    if !MODEL_SHADOWS {
        return 1.0;
    }
    let coords = model_shadow_coords(position);
    let inside = saturate(50.0 * (0.495 - max(abs(coords.x - 0.5), abs(coords.y - 0.5))));
    if inside <= 0.0 {
        return 1.0;
    }
    let texel = coords.xy / frame.model_shadow_texel - 0.5;
    let part = fract(texel);
    let upper = mix(is_behind_model(texel, coords.z), is_behind_model(texel + vec2f(1.0, 0.0), coords.z), part.x);
    let lower = mix(is_behind_model(texel + vec2f(0.0, 1.0), coords.z), is_behind_model(texel + 1.0, coords.z), part.x);
    return 1.0 - inside * mix(upper, lower, part.y);
}

// How much of the sun the trees and the models let through.
fn object_shade(position: vec3f, margin_m: f32) -> f32 {
    return shade_of_trees(position, margin_m) * shade_of_models(position);
}
