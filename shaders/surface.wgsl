// The ground's material at a point. It depends on the position and the footprint, never on the camera, so the same
// function serves live shading and cached pages.

struct Spot {
    // Relative to the anchor.
    position: vec3f,
    relief: Relief,
    // A texture position in the map tile, and its first layer.
    maps: vec3f,
    footprint: Footprint,
}

struct Variation {
    broad: vec3f,
    fine: vec3f,
}

// Noise from the size of the landscape down to a metre. Each scale warps the next, which hides their periods.
fn variation_at(spot: Spot) -> Variation {
    let position = spot.position.xz + anchor.noise_phase;
    let width = spot.footprint.width_m;
    let period = surface.landscape_m;
    let broad = fractal_noise(spot.position.xz + anchor.position.xz, period, width);
    let middle = fractal_noise(position + broad.yz * (period / 64.0), period / 16.0, width);
    let fine = fractal_noise(position + middle.yz * 2.0, 32.0, width);
    return Variation(broad + 0.4 * middle, 0.85 * middle.zxy + 0.5 * fine);
}

fn within(value: f32, range: vec2f, softness: f32) -> f32 {
    return smoothstep(-softness, softness, value - range.x) * smoothstep(-softness, softness, range.y - value);
}

fn weight_map(spot: Spot, plane: i32) -> vec4f {
    if plane < 0 {
        return vec4f(0.0);
    }
    return ground_plane(spot.maps, plane);
}

// Column g holds the weights of layers 4g to 4g + 3. Whatever they leave short of one is the colour map's.
fn layer_weights(spot: Spot, variation: Variation) -> mat4x4f {
    let normal = spot.relief.normal;
    let y = spot.position.y + anchor.position.y;
    let steepness = length(normal.xz) / max(normal.y, 0.01) * surface.per_exaggeration;
    if AUTOMATIC {
        let gain = surface.per_exaggeration * surface.slope_gain;
        let site = Site(
            steepness * surface.slope_gain,
            spot.relief.steepest_rise * gain,
            spot.relief.fine_convexity * gain,
            spot.relief.broad_convexity * gain,
            (y - surface.snow_line_y) / (surface.snow_line_y - surface.lowest_y),
            -normal.z,
            (y - surface.water_y) / surface.beach_m,
        );
        let weights = automatic_weights(site, variation.broad, variation.fine);
        return mat4x4f(weights[0], weights[1], vec4f(0.0), vec4f(0.0));
    }

    let mapped = mat4x4f(weight_map(spot, WEIGHTS_0), weight_map(spot, WEIGHTS_1), weight_map(spot, WEIGHTS_2), weight_map(spot, WEIGHTS_3));
    var weights = mat4x4f(mapped[0] * MAPPED_0, mapped[1] * MAPPED_1, mapped[2] * MAPPED_2, mapped[3] * MAPPED_3);
    let total = dot(weights * vec4f(1.0), vec4f(1.0));
    if COLOR_MAP >= 0 {
        weights *= 1.0 / max(total, 1.0);
    } else {
        // Less than half of one 8-bit step is no weight at all.
        weights[0].x += select(0.0, 1.0, total < 0.002);
        weights *= 1.0 / select(total, total + 1.0, total < 0.002);
    }
    if RULES {
        let wander = variation.fine * surface.macro_variation * 6.0;
        let slope = atan(steepness) + 0.035 * wander.x * min(steepness * 4.0, 1.0);
        for (var index = 0; index < surface.layer_count; index++) {
            let weighting = surface.layers[index].weighting;
            let rule = surface.layers[index].rule;
            let own = select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(index & 3));
            let group = select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(index >> 2u));
            let mask = select(f32(weighting), dot(mapped * group, own), weighting == 2u);
            let cover = mask * within(y + wander.y * surface.rule_softness_m, rule.xy, surface.rule_softness_m) * within(slope, rule.zw, 0.035);
            weights = weights * (1.0 - cover) + mat4x4f(own * group.x, own * group.y, own * group.z, own * group.w) * cover;
        }
    }
    return weights;
}

fn terrain_normal(spot: Spot) -> vec3f {
    if NORMAL_MAP < 0 {
        return spot.relief.normal;
    }
    let normal = unpack_normal(ground_plane(spot.maps, NORMAL_MAP).rgb, surface.normal_map_strength);
    return vec3f(normal.x, normal.z, -normal.y);
}

// Patches that are lighter or darker, and drier or lusher. Snow and other pale ground takes little of it.
fn vary(albedo: vec3f, variation: Variation, relief: Relief) -> vec3f {
    let amount = surface.macro_variation * (1.0 - 0.9 * saturate(luminance(albedo) * 1.5));
    let lushness = saturate((albedo.g - albedo.b) / max(albedo.g, 1e-3));
    let brightness = 0.6 * variation.broad.x + 0.7 * variation.fine.y + 2.5 * relief.fine_convexity;
    let dryness = (0.9 * variation.broad.z + 0.7 * variation.fine.x + 5.0 * relief.fine_convexity + relief.normal.z) * (0.1 + lushness);
    // Where there are no trees, dark scrub takes the slopes of green ground, and leaves the flats to meadow.
    let sloping = min(length(relief.normal.xz), 0.5);
    let scrub = smoothstep(0.55, 0.85, 0.55 * variation.broad.y + 0.75 * variation.fine.z + 1.1 * sloping - 0.3 * relief.normal.z);
    let darkening = 1.0 - f32(TREES_END == 0) * min(amount * 3.0, 1.0) * scrub * smoothstep(0.4, 0.65, lushness) * vec3f(0.6, 0.53, 0.42);
    return albedo * darkening * max(1.0 + amount * (brightness + dryness * vec3f(1.0, 0.3, 0.1)), vec3f(0.2));
}

fn heaviest(weights: mat4x4f) -> f32 {
    let most = max(max(weights[0], weights[1]), max(weights[2], weights[3]));
    return max(max(most.x, most.y), max(most.z, most.w));
}

// The first layer with any weight, or 16.
fn first_weighted(weights: mat4x4f) -> i32 {
    var first = vec4f(16.0);
    for (var group = GROUPS - 1; group >= 0; group--) {
        first = select(first, vec4f(0.0, 1.0, 2.0, 3.0) + 4.0 * f32(group), weights[group] > vec4f(0.0));
    }
    return i32(min(min(first.x, first.y), min(first.z, first.w)));
}

fn surface_at(spot: Spot) -> Material {
    var variation = Variation(vec3f(0.0), vec3f(0.0));
    if VARIED {
        variation = variation_at(spot);
    }
    let normal = terrain_normal(spot);
    var weights = layer_weights(spot, variation);
    let all_weights = weights;
    let most = heaviest(weights);
    let uncovered = select(0.0, saturate(1.0 - dot(weights * vec4f(1.0), vec4f(1.0))), COLOR_MAP >= 0);

    // A colour map borrows the light and shade of grass or rock once its own texels are larger than a pixel.
    var grain = vec2f(0.0);
    if GRAIN {
        let magnified = 1.0 - smoothstep(0.25, 1.0, spot.footprint.width_m / surface.color_map_texel_m);
        let steep = 1.0 - smoothstep(0.72, 0.84, normal.y);
        grain = vec2f(1.0 - steep, steep) * magnified * uncovered;
    }
    var map_share = uncovered;
    var blend = Material(vec3f(0.0), 0.0, vec3f(0.0), 0.0, 0.0);
    var total = 0.0;
    // Each pixel walks only its own layers, so a border costs what it shows.
    for (var turn = 0; turn < 4 * GROUPS + 2; turn++) {
        var index = first_weighted(weights);
        var weight = 0.0;
        let is_grain = index >= 16;
        if is_grain {
            if max(grain.x, grain.y) <= 0.0 {
                break;
            }
            index = select(17, 16, grain.x > 0.0);
            weight = select(grain.y, grain.x, grain.x > 0.0);
            grain *= vec2f(0.0, f32(index == 16));
        } else {
            let own = select(vec4f(0.0), vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(index & 3));
            for (var group = 0; group < GROUPS; group++) {
                let taken = own * f32(group == index >> 2u);
                weight += dot(weights[group], taken);
                weights[group] *= 1.0 - taken;
            }
        }

        // A faint layer gives its mean colour and costs no fetch.
        let strength = select(smoothstep(0.12, 0.3, weight / most), 1.0, is_grain);
        var layer = LayerSample(surface.layers[index].mean_albedo, 0.5, normal, surface.layers[index].mean_roughness);
        if TEXTURED {
            if strength > 0.0 {
                layer = sample_layer(index, spot.position, normal, spot.footprint, strength);
            }
        }
        if is_grain {
            let lightness = luminance(layer.albedo) / luminance(surface.layers[index].mean_albedo);
            map_share += (lightness - 1.0) * 0.8 * weight;
            blend.normal += (layer.normal - normal) * 0.8 * weight;
            continue;
        }
        // Where layers meet, the higher one shows: stones stand out of grass, where a fade would be a blur.
        let contrast = surface.layers[index].height_contrast;
        weight *= exp2((layer.height - 0.5) * contrast) * mix(1.0, weight / most, sign(contrast));
        let saturated = mix(vec3f(luminance(layer.albedo)), layer.albedo, surface.layers[index].saturation);
        let tinted = max(saturated, vec3f(0.0)) * surface.layers[index].tint;
        blend.albedo += tinted * weight;
        blend.normal += layer.normal * weight;
        blend.roughness += layer.roughness * surface.layers[index].roughness * weight;
        blend.metalness += surface.layers[index].metalness * weight;
        total += weight;
    }

    if VARIED {
        blend.albedo = vary(blend.albedo / max(total, 1e-9), variation, spot.relief) * total;
    }
    if COLOR_MAP >= 0 {
        blend.albedo += linear_from_srgb(ground_plane(spot.maps, COLOR_MAP).rgb) * map_share;
    }
    total += uncovered;
    var occlusion = spot.relief.sky;
    if OCCLUSION_MAP >= 0 {
        occlusion *= ground_plane(spot.maps, OCCLUSION_MAP).r;
    }
    let open = Material(
        saturate(blend.albedo / total),
        saturate((blend.roughness + 0.95 * uncovered) / total),
        normalize(blend.normal + normal * uncovered),
        blend.metalness / total,
        occlusion,
    );
    if TREES_END > 0 {
        return under_forest(open, spot, soil_at(spot, all_weights, variation));
    }
    return open;
}

fn relief_at(at: vec3f) -> Relief {
    if AUTOMATIC {
        return unpack_relief(ground_plane(at, 0), ground_plane(at, 1));
    }
    return unpack_relief(ground_plane(at, 0), vec4f(0.0));
}
