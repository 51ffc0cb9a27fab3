use crate::support::{
    BLUE, MAGENTA, SIDE, assert_color, canvas_renderer, commit, drawing, engine_with, lit, picture,
    picture_of_snapshot, scene,
};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn the_layer_is_drawn_in_front_of_the_background_on_any_device() {
    let engine = &mut drawing(&scene("plain", 1.0, json!({}))).await;
    let first = picture(engine, json!({})).await;
    // 64 m of ground, in the middle of 128 m.
    for (x, expected) in [(15, MAGENTA), (16, BLUE), (47, BLUE), (48, MAGENTA)] {
        assert_color(first.at(x, SIDE / 2), expected);
    }
    engine.detach();
    engine.attach(canvas_renderer(json!({})).await);
    assert!(picture(engine, json!({})).await == first);
}

#[wasm_bindgen_test]
async fn a_snapshot_keeps_its_scene_through_later_commits() {
    let engine = &mut drawing(&scene("plain", 1.0, json!({}))).await;
    engine.take_snapshot(7);
    commit(engine, &scene("wall", 1.0, json!({ "layers": [{ "color": "#c86432" }] })), false).unwrap();
    assert_color(picture(engine, json!({})).await.centre(), [0xc8, 0x64, 0x32, 255]);
    assert_color(picture_of_snapshot(engine, 7, json!({})).await.centre(), BLUE);
}

#[wasm_bindgen_test]
async fn a_transparent_background_gives_premultiplied_coverage() {
    let mut engine = engine_with(&scene("plain", 1.0, json!({ "background": "transparent" })));
    engine.attach(canvas_renderer(json!({ "antialias": true })).await);
    // Half a pixel to the east, so that the ground's edge passes through the middle of a column.
    let fov = 2.0 * 0.64_f64.atan().to_degrees();
    let picture = picture(&mut engine, json!({ "camera": [33, 100, 32, 33, 0, 32, fov] })).await;
    assert_eq!(picture.at(14, SIDE / 2), [0; 4]);
    assert_color(picture.at(15, SIDE / 2), BLUE.map(|channel| channel / 2));
    assert_color(picture.at(16, SIDE / 2), BLUE);
}

#[wasm_bindgen_test]
async fn the_avatar_is_lit_where_it_stands_out_of_the_terrain_s_shadow() {
    // At 45°, the wall's shadow ends at x = 20, and its top is 3 m above x = 17.
    let sun = |shadows: bool| json!({ "sun": { "azimuth": 270, "elevation": 45, "shadows": shadows } });
    let engine = &mut drawing(&lit("wall", sun(true))).await;
    // The jacket, from the sun's side.
    let jacket = |feet_y: f64| json!({ "avatar": [17, feet_y, 32, 270, 0, 0, 1], "camera": [14, feet_y + 1.2, 32, 17, feet_y + 1.2, 32, 20] });
    let in_shadow = picture(engine, jacket(0.0)).await.centre();
    let above_it = picture(engine, jacket(3.0)).await.centre();
    commit(engine, &lit("wall", sun(false)), true).unwrap();
    let unshadowed = picture(engine, jacket(3.0)).await.centre();
    assert_color(above_it, unshadowed);
    assert!(in_shadow[0] < unshadowed[0] - 40, "{in_shadow:?} against {unshadowed:?}");
}
