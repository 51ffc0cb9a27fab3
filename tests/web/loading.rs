use crate::support::{commit, engine_with, scene};
use fellscape::error::Code;
use fellscape::web::Engine;
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn a_load_reports_the_terrain() {
    let summary = commit(&mut Engine::new(), &scene("ramp", 10.0, json!({ "colour": 1 })), false).unwrap();
    let info = &summary["info"];
    assert_eq!([&info["columns"], &info["rows"]], [3, 3]);
    assert_eq!([&info["minHeight"], &info["maxHeight"]], [1.0, 21.0]);
    assert_eq!(info["warnings"][0]["key"], "colour");
}

#[wasm_bindgen_test]
fn an_update_decodes_only_the_files_that_it_changes() {
    let mut engine = engine_with(&scene("ramp", 10.0, json!({})));
    let mut decoded = |scene, is_update| commit(&mut engine, &scene, is_update).unwrap()["decoded"].take();
    assert_eq!(decoded(scene("ramp", 5.0, json!({ "sun": { "azimuth": 9 } })), true), json!([]));
    assert_eq!(decoded(scene("ramp", 5.0, json!({ "splats": ["wall"] })), true), json!(["wall"]));
    assert_eq!(decoded(scene("ramp", 5.0, json!({})), false), json!(["ramp"]));
    assert_eq!(engine.height_at(5.0, 0.0), Some(11.0));
}

#[wasm_bindgen_test]
fn a_failed_load_has_a_code_and_leaves_the_scene() {
    let mut engine = engine_with(&scene("ramp", 10.0, json!({})));
    for (bad, code, subject) in [
        (scene("ramp", 1.0, json!({ "exposure": -1 })), Code::Scene, "exposure"),
        (scene("ramp", 1.0, json!({ "layers": vec![json!({}); 17] })), Code::TooLarge, "layers"),
    ] {
        let error = commit(&mut engine, &bad, true).unwrap_err();
        assert!(error.code == code && error.message.starts_with(subject), "{error}");
        assert_eq!(js_sys::Reflect::get(&JsValue::from(error), &"code".into()).unwrap(), code.name());
    }
    assert!(commit(&mut engine, &scene("text", 1.0, json!({})), true).unwrap_err().message.starts_with("text: "));
    assert_eq!(engine.height_at(10.0, 0.0), Some(11.0));
}

#[wasm_bindgen_test]
fn a_scene_cannot_be_committed_before_it_is_decoded() {
    let mut engine = Engine::new();
    let pending = engine.begin(&scene("ramp", 1.0, json!({})).to_string(), false, None).unwrap();
    assert_eq!(engine.commit(pending, None).unwrap_err().code, Code::Internal);
    assert_eq!(engine.height_at(0.0, 0.0), None);
}
