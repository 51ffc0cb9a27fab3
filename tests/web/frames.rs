use crate::support::{SIDE, commit, drawing, frame, lit, picture, scene};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn a_frame_is_drawn_only_when_it_is_due() {
    let engine = &mut drawing(&scene("plain", 1.0, json!({}))).await;
    let mut outcome = |draw_when, pages| {
        let status = frame(engine, json!({ "drawWhen": draw_when, "budgetPages": pages }));
        assert_eq!(status["triangles"].as_u64() > Some(0), status["wasDrawn"]);
        [status["isComplete"] == true, status["wasDrawn"] == true]
    };
    assert_eq!(outcome("complete", 0), [false, false]);
    assert_eq!(outcome("always", 0), [false, true]);
    assert_eq!(outcome("never", 99), [true, false]);
    assert_eq!(outcome("complete", 0), [true, true]);
}

#[wasm_bindgen_test]
async fn only_webgl2_stops_for_its_compiler() {
    let engine = &mut drawing(&scene("plain", 1.0, json!({}))).await;
    let mut stops = 0;
    while frame(engine, json!({ "defersCompiling": true }))["needsPipelines"] == true {
        while engine.compile_step().unwrap() {}
        stops += 1;
        assert!(stops < 4);
    }
    assert_eq!(stops > 0, cfg!(feature = "webgl2"));
    assert_eq!(frame(engine, json!({ "defersCompiling": true }))["wasDrawn"], true);
}

#[wasm_bindgen_test]
async fn time_alone_decides_the_ripples() {
    let engine = &mut drawing(&lit("plain", json!({ "water": { "level": 5, "animate": true } }))).await;
    let at = |seconds: f64| json!({ "timeSeconds": seconds, "camera": [32, 7, 60, 32, 5, 55, 50] });
    let first = picture(engine, at(3.0)).await;
    assert!(picture(engine, at(4.0)).await != first);
    assert!(picture(engine, at(3.0)).await == first);
    assert_eq!(frame(engine, at(3.0))["isAnimated"], true);
    commit(engine, &lit("plain", json!({ "water": { "level": 5 } })), true).unwrap();
    assert_eq!(frame(engine, at(3.0))["isAnimated"], false);
}

#[wasm_bindgen_test]
async fn a_region_is_that_part_of_the_whole_picture() {
    let engine = &mut drawing(&scene("plain", 1.0, json!({}))).await;
    let whole = picture(engine, json!({})).await;
    let lower_rows = picture(engine, json!({ "region": [0, 24, SIDE, SIDE - 24] })).await;
    assert!(lower_rows.0 == whole.0[4 * SIDE * 24..]);
}

#[wasm_bindgen_test]
async fn light_fog_and_water_change_without_baking_a_page() {
    let with = |exposure: f64, azimuth: f64, far: f64, level: f64| {
        let changes = json!({ "exposure": exposure, "sun": { "azimuth": azimuth }, "fog": { "far": far }, "water": { "level": level } });
        lit("wall", changes)
    };
    let engine = &mut drawing(&with(1.0, 90.0, 900.0, 1.0)).await;
    frame(engine, json!({}));
    let bytes = engine.gpu_bytes();
    for (changed, needs_shadows) in [
        (with(2.0, 90.0, 900.0, 1.0), false),
        (with(2.0, 90.0, 500.0, 1.0), false),
        (with(2.0, 90.0, 500.0, 2.0), true),
        (with(2.0, 80.0, 500.0, 2.0), true),
    ] {
        commit(engine, &changed, true).unwrap();
        assert_eq!(frame(engine, json!({ "budgetMs": -1, "budgetPages": 0 }))["isComplete"], !needs_shadows);
        assert_eq!(frame(engine, json!({ "budgetPages": 0 }))["isComplete"], true);
        assert_eq!(engine.gpu_bytes(), bytes);
    }
}
