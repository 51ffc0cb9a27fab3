// Bakes the surface into one mip level of a page. Each level is shaded at its own footprint, so that a page's second
// level matches its parent's first.

struct Varyings {
    @builtin(position) clip: vec4f,
    // 0..1 across the tile, and beyond that in the apron.
    @location(0) place: vec2f,
}

struct Page {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Varyings(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), (uv * 264.0 - 4.5) / 256.0);
}

@fragment
fn fragment(in: Varyings) -> Page {
    let texel_m = anchor.page_size_m * abs(dpdx(in.place.x));
    let place = clamp(in.place, anchor.page_inside.xy, anchor.page_inside.zw);
    let relief_place = vec3f(anchor.page_relief.xy + place * anchor.page_relief.z, anchor.page_relief.w);
    let setting = ground_plane(relief_place, 1);
    let relief = unpack_relief(ground_plane(relief_place, 0), setting);

    let ground = place * anchor.page_size_m;
    let position = vec3f(ground.x, anchor.page_y_span * unpack_height(setting), ground.y);
    let rise = -relief.normal.xz / max(relief.normal.y, 0.1) * texel_m;
    // The page is filtered again when it is drawn, so it is baked a little sharp.
    let sharp = 0.6;
    let footprint = Footprint(vec3f(texel_m.x, rise.x, 0.0) * sharp, vec3f(0.0, rise.y, texel_m.y) * sharp, max(texel_m.x, texel_m.y) * 0.75);
    let maps = vec3f(anchor.page_maps.xy + place * anchor.page_maps.z, anchor.page_maps.w);

    let material = surface_at(Spot(position, relief, maps, footprint));
    let normal = project_normal(material.normal) * (127.0 / 255.0) + 128.0 / 255.0;
    return Page(vec4f(material.albedo, material.occlusion), vec4f(normal, material.roughness, material.metalness));
}
