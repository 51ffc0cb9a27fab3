// Places the built-in materials by reading the land.

struct Site {
    // Rise over run, before exaggeration, and raised for the slopes that wide cells flatten.
    steepness: f32,
    steepest_rise: f32,
    fine_convexity: f32,
    broad_convexity: f32,
    // 0 at the snow line and -1 at the lowest ground.
    altitude: f32,
    // 1 facing north and -1 facing south, on steep ground.
    northness: f32,
    // 0 at the water's edge and 1 at the top of the beach.
    above_shore: f32,
}

// Grass, rock, scree and dirt; then sand and snow. `broad` and `fine` are noise in about -1..1.
fn automatic_weights(site: Site, broad: vec3f, fine: vec3f) -> array<vec4f, 2> {
    let altitude = site.altitude + 0.07 * broad.x + 0.025 * fine.x;
    let alpine = smoothstep(-0.55, 0.0, altitude);
    let steepness = site.steepness * (1.0 + 0.16 * fine.y + 0.12 * broad.y);

    // Soil holds on steeper ground low down, and never on a steep rib.
    let exposure = steepness + (1.5 * site.fine_convexity + 0.5 * site.broad_convexity) * min(steepness * 1.6, 1.0);
    let rock_from = mix(1.12, 0.68, alpine);
    let rock = smoothstep(rock_from - 0.13, rock_from + 0.13, exposure);

    // Scree rests in concave ground under cliffs, and covers all that is too high for grass.
    let fed = smoothstep(rock_from - 0.2, rock_from + 0.2, site.steepest_rise + 0.1 * fine.z);
    let resting = smoothstep(0.35, 0.6, steepness) * smoothstep(-0.02, 0.07, -site.fine_convexity - 0.5 * site.broad_convexity);
    let barren = smoothstep(-0.26, -0.08, altitude + 0.15 * max(steepness - 0.5, -0.2));
    let scree = max(fed * resting * (0.45 + 0.55 * alpine), barren);

    let dirt = 0.6 * smoothstep(0.5, 1.15, exposure * 0.7 + 0.3 * alpine + 0.22 * fine.z + 0.15 * broad.z);
    let sand = (1.0 - smoothstep(0.5, 1.3, site.above_shore + 0.6 * fine.x + 0.4 * broad.z)) * (1.0 - smoothstep(0.35, 0.7, steepness));

    // Snow lasts lower down in gullies and in shade, and slides off cliffs.
    let cold = altitude + 0.1 * site.northness - 0.7 * site.fine_convexity - 0.4 * site.broad_convexity;
    let slides_from = 0.95 + 1.0 * saturate(altitude * 2.5);
    let snow = smoothstep(-0.04, 0.02, cold) * (1.0 - smoothstep(slides_from - 0.14, slides_from + 0.14, exposure));

    var ground = vec4f(1.0 - dirt, 0.0, 0.0, dirt);
    ground = mix(ground, vec4f(0.0, 0.0, 1.0, 0.0), scree);
    ground = mix(ground, vec4f(0.0, 1.0, 0.0, 0.0), rock) * (1.0 - sand);
    return array(ground * (1.0 - snow), vec4f(sand * (1.0 - snow), snow, 0.0, 0.0));
}
