// Blends the backdrop over the ground near the terrain's edge.

#import frame
#import lighting/backdrop
#import lighting/edge
#import objects/fills
#import terrain/patch_table

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) hole: f32,
}

@vertex
fn vertex(in: PatchVertex) -> Varyings {
    let point = patch_point(in);
    return Varyings(frame.clip_from_world * vec4f(point.position, 1.0), point.position, point.hole);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let fade = edge_fade(in.position) * f32(in.hole == 0.0);
    if fade <= 0.0 {
        return vec4f(0.0);
    }
    return with_fill(vec4f(backdrop(normalize(in.position), in.clip.xy), 1.0), in.position) * fade;
}
