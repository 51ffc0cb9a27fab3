use crate::support::{assert_near, engine_with, scene};
use fellscape::web::Engine;
use serde_json::json;
use std::f64::consts::FRAC_1_SQRT_2;
use wasm_bindgen_test::wasm_bindgen_test;

/// The plane y = x + 1, from 0 to 20 m.
fn ramp() -> Engine {
    engine_with(&scene("ramp", 10.0, json!({})))
}

#[wasm_bindgen_test]
fn heights_keep_all_sixteen_bits() {
    let engine = ramp();
    assert_eq!(
        [engine.height_at(0.0, 0.0), engine.height_at(15.0, 7.0), engine.height_at(21.0, 0.0)],
        [Some(1.0), Some(16.0), None]
    );
}

#[wasm_bindgen_test]
fn normals_and_rays_meet_the_plane() {
    let engine = ramp();
    assert_near(&engine.normal_at(5.0, 5.0).unwrap(), &[-FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0], 1e-6);
    assert_near(&engine.raycast(&[0.0, 13.0, 4.0, 1.0, -1.0, 0.0]).unwrap(), &[6.0, 7.0, 4.0], 1e-6);
    assert_eq!(engine.raycast(&[0.0, 13.0, 4.0, 0.0, 1.0, 0.0]), None);
}

#[wasm_bindgen_test]
fn a_right_angle_of_view_puts_the_picture_s_top_at_45_degrees() {
    let engine = ramp();
    let facing_north = [0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 90.0];
    assert_near(&engine.ray_through(&facing_north, 200.0, 100.0, 100.0, 0.0), &[0.0, 1.0, -1.0], 1e-9);
    assert_near(&engine.project(&facing_north, 200.0, 100.0, &[5.0, 0.0, -5.0]).unwrap(), &[150.0, 50.0], 1e-9);
    assert_eq!(engine.project(&facing_north, 200.0, 100.0, &[0.0, 0.0, 5.0]), None);
}
