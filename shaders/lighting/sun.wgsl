#import frame
#import terrain/tiles

// `bake_shadow` stores lengths as the fourth root of their share of this.
const MAX_SHADOW_LENGTH_M = 8192.0;

// How much of the sun reaches a point, from 0 to 1.
// `tile` is the point's place in the relief tile under it. `height_m` is above the ground, or above water that covers it.
fn sun_visibility(tile: vec3f, height_m: f32) -> f32 {
    if frame.shadows == 0.0 {
        return 1.0;
    }
    let texel = tile_plane(tile, SHADOW_PLANE);
    var lit = texel.r;
    if height_m > 0.0 {
        let roots = texel.gb * texel.gb;
        let shadow_top_m = roots.x * roots.x * MAX_SHADOW_LENGTH_M;
        let penumbra_m = roots.y * roots.y * MAX_SHADOW_LENGTH_M;
        lit = max(lit, 0.5 + (height_m - shadow_top_m) / max(penumbra_m, 1e-3));
    }
    return smoothstep(0.0, 1.0, lit);
}
