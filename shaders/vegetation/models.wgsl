// Models that are scattered as plants. Each is drawn for every slot of their ring, and keeps those of its own rule.

#import lib/math
#import objects/model_surface
#import vegetation/instance

@group(1) @binding(2) var plants: texture_2d_array<u32>;

@vertex
fn vertex(in: ModelVertex, @builtin(instance_index) slot: u32) -> Varyings {
    let texel = slot_texel(i32(slot));
    let placement = textureLoad(plants, texel, 0, 0);
    let plant = unpack_plant(placement, textureLoad(plants, texel, 1, 0));
    var out: Varyings;
    out.clip = vec4f(0.0, 0.0, -2.0, 1.0);
    if !is_empty(placement) && i32(plant.parameter) == PLANT {
        let turn = vec2f(cos(2.0 * PI * plant.random), sin(2.0 * PI * plant.random));
        out = model_varyings(in, plant.foot + turned(in.position.xyz, turn) * plant.size, turn, plant.sun, plant.sky);
        // The colour is stored at half its size, so that a tint can brighten.
        out.color *= vec4f(2.0 * plant.color, 1.0);
    }
    return out;
}
