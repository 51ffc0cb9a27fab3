use crate::support::{seeded, without_nulls};
use fellscape::error::Code;
use fellscape::scene::{parse, to_json};
use fellscape::view::{Camera, View};
use glam::{DVec2, DVec3};
use proptest::prelude::*;
use serde_json::{Value, json};

fn with(mut keys: Value) -> String {
    keys.as_object_mut().unwrap().entry("terrain").or_insert(json!({ "src": "h.png" }));
    keys.to_string()
}

#[test]
fn a_wrong_value_is_refused_with_its_path() {
    for (keys, path) in [
        (json!({ "terrain": {} }), "terrain.src"),
        (json!({ "terrain": { "src": 3 } }), "terrain.src"),
        (json!({ "terrain": { "src": "h", "cellSize": [1, 0] } }), "terrain.cellSize[1]"),
        (json!({ "terrain": { "src": "h", "cellSize": [1, 1, 1] } }), "terrain.cellSize"),
        (json!({ "terrain": { "src": "h", "cellSize": [1, 1], "size": [1, 1] } }), "terrain.size"),
        (json!({ "terrain": { "src": "h", "heightRange": [9, 1] } }), "terrain.heightRange"),
        (json!({ "layers": [{}, { "tint": "red" }] }), "layers[1].tint"),
        (json!({ "layers": [{ "where": { "slope": [0, 120] } }] }), "layers[0].where.slope[1]"),
        (json!({ "layers": [{ "tint": [1, 1] }] }), "layers[0].tint"),
        (json!({ "layers": [{ "tint": [1, -1, 1] }] }), "layers[0].tint[1]"),
        (json!({ "layers": [{ "mask": false }] }), "layers[0].mask"),
        (json!({ "layers": [{ "mask": { "channel": "g" } }] }), "layers[0].mask.src"),
        (json!({ "layers": [{ "heightMap": { "src": "a", "channel": "x" } }] }), "layers[0].heightMap.channel"),
        (json!({ "layers": [{ "splat": { "index": 0, "channel": "r" } }] }), "layers[0].splat.index"),
        (json!({ "layers": [{ "splat": true }] }), "layers[0].splat"),
        (json!({ "layers": [{ "material": "lava" }] }), "layers[0].material"),
        (json!({ "fog": { "near": "far" } }), "fog.near"),
        (json!({ "fog": { "near": 9, "far": 1 } }), "fog.far"),
        (json!({ "fog": true }), "fog"),
        (json!({ "background": "clear" }), "background"),
        (json!({ "water": { "level": 1, "height": 1 } }), "water.level"),
        (json!({ "vegetation": [{ "kind": "grass", "layer": 0 }] }), "vegetation[0].layer"),
        (json!({ "vegetation": [{ "kind": "moss", "seed": -1 }] }), "vegetation[0].seed"),
        (json!({ "vegetation": [{ "kind": "moss", "where": { "slope": [9, 1] } }] }), "vegetation[0].where.slope"),
        (json!({ "sun": [1, 2, 3, true] }), "sun"),
        (json!({ "version": 3, "layers": "a newer form" }), "version"),
    ] {
        let error = parse(&with(keys)).unwrap_err();
        assert_eq!((error.code, error.message.split(": ").next()), (Code::Scene, Some(path)), "{error}");
    }
    assert_eq!(parse(&with(json!({ "layers": vec![json!({}); 17] }))).unwrap_err().code, Code::TooLarge);
}

#[test]
fn an_unknown_key_is_a_warning_that_names_the_nearest() {
    let (_, warnings) =
        parse(&with(json!({ "$schema": "s", "fog": { "visiblity": 9 }, "layers": [{ "tilesize": 2 }] }))).unwrap();
    let found: Vec<_> =
        warnings.iter().map(|warning| (warning.key.as_str(), warning.message.rsplit('"').nth(1).unwrap())).collect();
    assert_eq!(found, [("fog.visiblity", "visibility"), ("layers[0].tilesize", "tileSize")]);
    for far in ["banana", "season"] {
        let (_, warnings) = parse(&with(json!({ far: 1 }))).unwrap();
        assert!(!warnings[0].message.contains("nearest"), "{}", warnings[0].message);
    }
}

#[test]
fn a_scene_is_written_as_it_was_read() {
    let given = json!({
        "attribution": "A \"quote\", a {brace and a colon:",
        "terrain": { "src": ["a", "b"], "band": 2, "nodata": -1e-7, "raw": { "type": "u16" }, "grid": {} },
        "splats": ["s", ["coarse", "fine"]],
        "layers": [
            { "splat": false, "tint": [1.5, 1.0, 0.0], "mask": ["coarse", "fine"], "heightMap": "h" },
            { "splat": { "index": 1, "channel": "a" }, "roughnessMap": { "src": "r", "channel": "g", "invert": true } },
            { "tint": "#00ff0a", "noTile": false, "where": { "slope": [0.5, 90.0] } },
        ],
        "vegetation": [],
        "fog": false,
        "background": "transparent",
        "viewpoints": [{ "name": "[", "position": [0.0, 1.0, 2.0], "target": [3.0, 4.0, 5.0] }],
    });
    let written = to_json(&parse(&given.to_string()).unwrap().0).unwrap();
    assert_eq!(without_nulls(serde_json::from_str(&written).unwrap()), given);
}

#[test]
fn looking_straight_down_puts_north_at_the_top() {
    let view = View::new(&Camera::new(DVec3::Y * 10.0, DVec3::ZERO, 90.0), DVec2::new(200.0, 100.0));
    assert!(view.project(DVec3::new(10.0, 0.0, -10.0)).unwrap().abs_diff_eq(DVec2::new(150.0, 0.0), 1e-9));
    assert_eq!(view.project(DVec3::Y * 11.0), None);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn projecting_undoes_a_ray(target in [-9.0..9.0, -9.0..9.0, 1.0..9.0], pixel in [0.0..300.0, 0.0..200.0], fov in 5.0..120.0) {
        let eye = DVec3::new(5e5, 100.0, 5e5);
        let view = View::new(&Camera::new(eye, eye + DVec3::from(target), fov), DVec2::new(300.0, 200.0));
        prop_assert!(view.project(eye + view.ray(pixel.into()) * 7.0).unwrap().abs_diff_eq(pixel.into(), 1e-5));
    }
}
