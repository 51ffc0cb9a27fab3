//! A world's defaults, and what an update shares with the world before it.

use crate::support::{assert_near, info, land, png, without_nulls, world};
use fellscape::light::direction;
use fellscape::protocol::{Header, HeightsHeader, SourceMetadata};
use fellscape::scene::Color;
use fellscape::stream::{Chunk, CogLevel};
use fellscape::vegetation::lod_rings;
use fellscape::world::{Background, StreamSource, World, WorldBuilder};
use glam::Vec3;
use serde_json::{Value, json};
use std::rc::Rc;

/// A Radiance file of 128 x 64, with an even sky and perhaps a sun.
fn hdr(to_sun: Option<Vec3>) -> Vec<u8> {
    let mut bytes = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n".to_vec();
    for at in 0..128 * 64 {
        let azimuth = ((at % 128) as f32 + 0.5) / 128.0 * 360.0 - 180.0;
        let toward = direction(azimuth, 90.0 - ((at / 128) as f32 + 0.5) / 64.0 * 180.0);
        let is_sun = to_sun.is_some_and(|to_sun| toward.angle_between(to_sun).to_degrees() < 4.0);
        bytes.extend([128, 128, 128, if is_sun { 140 } else { 129 }]);
    }
    bytes
}

/// The scene, with a heightmap whose samples reach from 0 to the largest.
fn with_heights(mut scene: Value) -> Value {
    scene["terrain"]["src"] = "heights.png".into();
    scene
}

fn load(scene: &Value) -> World {
    let sample = |x, y| match (x, y) {
        (0, 0) => 0,
        (1, 0) => u16::MAX,
        _ => (land(x, y) * 60_000.0) as u16,
    };
    let heights = png(33, 33, |x, y| image::Luma([sample(x, y)]));
    let green = png(4, 4, |_, _| image::Rgb([40_u8, 120, 30]));
    let [sunny, overcast] = [Some(direction(70.0, 35.0)), None].map(hdr);
    let files = [("heights.png", &heights), ("green.png", &green), ("sunny.hdr", &sunny), ("overcast.hdr", &overcast)];
    world(&with_heights(scene.clone()), &files.map(|(name, bytes)| (name, &bytes[..]))).unwrap()
}

/// Panics if the scene needs a file that `previous` has not decoded.
fn update(previous: &World, scene: &Value) -> World {
    WorldBuilder::new(&with_heights(scene.clone()).to_string(), Some(previous)).unwrap().finish().unwrap()
}

fn filled(world: &World, scene: &Value) -> Value {
    without_nulls(
        serde_json::from_str(&world.with_defaults(&with_heights(scene.clone()).to_string()).unwrap()).unwrap(),
    )
}

#[test]
fn a_scene_with_its_defaults_filled_in_makes_the_same_world() {
    let layers = json!([
        {},
        { "material": "scree", "where": {} },
        { "albedo": ["green.png", "green.png"], "roughnessMap": "green.png", "detailNormal": { "src": "green.png" } },
    ]);
    let vegetation = json!([{ "kind": "conifer" }, { "kind": "broadleaf", "where": { "slope": [5, 30] } }]);
    for scene in [
        json!({}),
        json!({ "terrain": { "size": [900, 700], "exaggeration": 2 }, "water": { "level": 9 }, "fog": false }),
        json!({ "layers": layers, "vegetation": vegetation, "fog": { "near": 50 }, "contours": { "interval": 5 } }),
        json!({ "terrain": { "colorMap": "green.png" }, "background": "transparent", "sun": null }),
        json!({ "environment": { "src": "sunny.hdr", "rotation": -100, "background": false } }),
        json!({ "environment": { "src": "overcast.hdr" } }),
        json!({ "environment": { "src": "overcast.hdr" }, "sun": { "azimuth": 10 }, "view": "slope" }),
    ] {
        let given = load(&scene);
        let complete = filled(&given, &scene);
        assert!(!complete.to_string().contains("null"), "{complete}");
        let again = update(&given, &complete);
        assert_eq!(info(&again)["warnings"], json!([]));
        assert_eq!(again.scene, given.scene);
        assert!(again.terrain == given.terrain && again.surface == given.surface, "{scene}");
        assert_eq!(again.atmosphere, given.atmosphere);
        assert!(Rc::ptr_eq(&again.lighting.unexposed, &given.lighting.unexposed), "{scene}");
    }
}

#[test]
fn the_defaults_are_those_of_the_manual() {
    let world = load(&json!({}));
    let scene = json!({
        "terrain": { "size": [2400, 3200] },
        "layers": [{}, { "material": "snow", "detailNormal": { "src": "green.png" } }],
        "contours": { "interval": 5 },
        "fog": { "near": 100 },
    });
    let complete = filled(&world, &scene);
    assert_eq!(complete["sun"], json!({ "azimuth": 245.0, "elevation": 32.0, "intensity": 1.0, "shadows": true }));
    assert_eq!(complete["fog"], json!({ "color": "#cfd9de", "near": 100.0, "far": 8100.0 }));
    assert_eq!(complete["contours"]["color"], "#3a2414");
    assert_eq!(complete["terrain"].get("cellSize"), None);
    let [plain, snow] = [0, 1].map(|index| &complete["layers"][index]);
    assert_eq!(
        [&plain["color"], &plain["roughness"], &plain["tileSize"]],
        [&json!("#808080"), &json!(0.9), &json!(8.0)]
    );
    assert_eq!([&snow["roughness"], &snow["tileSize"], &snow["detailNormal"]["tileSize"]], [1.0, 4.0, 0.5]);
}

#[test]
fn a_key_stays_absent_where_that_has_a_meaning() {
    let scene = json!({
        "terrain": { "colorMap": "green.png" },
        "environment": { "src": "overcast.hdr" },
        "vegetation": [{ "kind": "conifer" }, { "kind": "conifer", "where": {} }],
    });
    let world = load(&scene);
    assert_eq!((world.surface.grain.len(), world.lighting.sun_color), (2, Vec3::ZERO));
    let complete = filled(&world, &scene);
    for key in ["/macroVariation", "/sun/azimuth", "/layers", "/vegetation/0/where", "/vegetation/1/where/height"] {
        assert_eq!(complete.pointer(key), None, "{key}");
    }
}

#[test]
fn the_sun_of_an_hdri_is_the_default_and_turns_with_it() {
    let scene = json!({ "environment": { "src": "sunny.hdr", "rotation": 100 } });
    let sun = &filled(&load(&scene), &scene)["sun"];
    assert_near(sun["azimuth"].as_f64().unwrap(), 170.0, 1.0);
    assert_near(sun["elevation"].as_f64().unwrap(), 35.0, 1.0);
}

#[test]
fn the_background_is_the_sky_unless_the_scene_hides_it() {
    let world = load(&json!({}));
    let plain = Background::Color(Color([0x2b, 0x30, 0x37]));
    for (scene, expected) in [
        (json!({}), Background::Sky),
        (json!({ "view": "height" }), plain),
        (json!({ "environment": { "background": false } }), plain),
        (json!({ "background": "#f80" }), Background::Color(Color([0xff, 0x88, 0]))),
        (json!({ "background": "transparent", "view": "height" }), Background::Transparent),
    ] {
        assert_eq!(update(&world, &scene).background(), expected, "{scene}");
    }
}

#[test]
fn the_snow_line_is_reported_before_exaggeration() {
    let snow_line = |high: f64| {
        info(&load(&json!({ "terrain": { "heightRange": [0, high], "exaggeration": 3 } })))["snowLine"].as_f64()
    };
    assert_near(snow_line(1000.0).unwrap(), 720.0, 1e-6);
    assert_near(snow_line(5000.0).unwrap(), 2900.0, 1e-6);
    assert_eq!(snow_line(50.0), None);
}

#[test]
fn an_update_shares_the_light_that_its_keys_do_not_affect() {
    let before = load(&json!({ "layers": [{ "albedo": "green.png" }] }));
    // Whether the sky's environment map is kept, and whether its integral is.
    for (mut scene, keeps_sky, keeps_irradiance) in [
        (json!({ "exposure": 2 }), true, true),
        (json!({ "fog": { "visibility": 900 } }), true, true),
        (json!({ "water": { "level": 9 } }), true, true),
        (json!({ "layers": [{ "tint": "#f00" }] }), true, true),
        (json!({ "sun": { "azimuth": 9 } }), true, false),
        (json!({ "sun": { "intensity": 2 } }), true, false),
        (json!({ "sun": { "elevation": 9 } }), false, false),
    ] {
        scene["layers"] = json!([{ "albedo": "green.png", "tint": scene["layers"][0]["tint"] }]);
        let after = update(&before, &scene);
        assert_eq!(Rc::ptr_eq(&after.lighting.environment_map, &before.lighting.environment_map), keeps_sky, "{scene}");
        assert_eq!(Rc::ptr_eq(&after.lighting.unexposed, &before.lighting.unexposed), keeps_irradiance, "{scene}");
        assert!(Rc::ptr_eq(&after.terrain.field, &before.terrain.field) && Rc::ptr_eq(&after.streams, &before.streams));
        assert!(after.surface.layers[0].material == before.surface.layers[0].material);
        // What is shared gives the same light as a new world would have.
        let fresh = load(&scene).lighting;
        assert_eq!((after.lighting.irradiance, after.lighting.sun_color), (fresh.irradiance, fresh.sun_color));
    }
}

#[test]
fn the_water_level_changes_the_material_only_with_a_beach_or_a_forest() {
    for (mut scene, is_same) in [
        (json!({ "layers": [{}] }), true),
        (json!({ "layers": [{}], "vegetation": [{ "kind": "grass" }] }), true),
        (json!({ "layers": [{}], "vegetation": [{ "kind": "conifer" }] }), false),
        (json!({}), false),
    ] {
        scene["water"] = json!({ "level": 5 });
        let before = load(&scene);
        scene["exposure"] = 2.into();
        assert!(update(&before, &scene).surface.has_same_material(&before.surface));
        scene["water"]["level"] = 6.into();
        assert_eq!(update(&before, &scene).surface.has_same_material(&before.surface), is_same, "{scene}");
    }
    let plain = load(&json!({ "layers": [{}] }));
    assert!(!update(&plain, &json!({ "layers": [{ "tint": "#f00" }] })).surface.has_same_material(&plain.surface));
}

#[test]
fn equal_seeds_do_not_cancel() {
    let seed_of = |seeds: [u32; 2]| {
        let vegetation = json!([{ "kind": "conifer", "seed": seeds[0] }, { "kind": "broadleaf", "seed": seeds[1] }]);
        lod_rings(&load(&json!({ "layers": [{}], "vegetation": vegetation })).surface, 1.0).next().unwrap().seed
    };
    let mut seeds = [[0, 0], [5, 5], [6, 6], [5, 0], [5, 6]].map(seed_of);
    seeds.sort();
    assert!(seeds.windows(2).all(|pair| pair[0] != pair[1]), "{seeds:?}");
}

#[test]
fn an_update_keeps_the_streams_and_the_range_of_a_streamed_terrain() {
    let scene = with_heights(json!({ "layers": [{}] }));
    let mut builder = WorldBuilder::new(&scene.to_string(), None).unwrap();
    let metadata = SourceMetadata {
        header: Header::Heights(HeightsHeader {
            size: [256; 2],
            length_from_sample: Some([0.0, 1.0]),
            full_scale: 1.0,
            ..Default::default()
        }),
        reading: Vec::new(),
        samples: Vec::new(),
        is_flipped: false,
        levels: vec![CogLevel {
            size: [256; 2],
            chunk: [256; 2],
            planes: 1,
            offsets: [0; 2],
            lengths: [0; 2],
            mask: None,
        }],
    };
    builder.stream(0, StreamSource { id: 1, name: "cog".into(), metadata, tiles: None }).unwrap();
    builder.locate().unwrap();
    let (streams, sources) = builder.streams();
    for (_, key) in streams.missing_chunks() {
        let texels = (0..256 * 256).map(|at| ((at % 256) as f32).to_bits()).collect();
        sources[0].tiles.accept(key, Some(Chunk { size: [256; 2], texels })).unwrap();
    }
    let before = builder.finish().unwrap();
    let after = update(&before, &json!({ "layers": [{}], "sun": { "elevation": 9 } }));
    assert!(!after.streams.is_empty() && Rc::ptr_eq(&after.streams, &before.streams));
    assert_eq!(after.terrain.sample_range, [0.0, 255.0]);
}
