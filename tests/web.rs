//! Runs in a real browser, under wasm-bindgen-test: decodes a PNG, draws it with WebGL2, and reads it back.
#![cfg(all(target_arch = "wasm32", feature = "webgl2", feature = "import"))]

use fellscape::web::{Decoder, Engine, Screen};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

/// A 3 x 3 ramp that rises 10 m to the east in each 10 m cell.
fn engine_with_ramp() -> Engine {
    let mut png = std::io::Cursor::new(Vec::new());
    let ramp = image::ImageBuffer::from_fn(3, 3, |x, _| image::Luma([x as u16 * 10 + 1]));
    ramp.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let scene = r##"{"terrain": {"src": "ramp", "cellSize": [10, 10], "heightRange": [0, 65535]},
        "layers": [{"color": "#336699"}], "view": "albedo", "background": "#ff00ff"}"##;
    let mut engine = Engine::new();
    let pending = Rc::new(RefCell::new(Some(engine.begin(scene, false).unwrap())));
    let jobs: serde_json::Value = serde_json::from_str(&pending.borrow().as_ref().unwrap().jobs().unwrap()).unwrap();
    let receiver = pending.clone();
    let accept = Closure::<dyn Fn(Vec<u8>)>::new(move |packet: Vec<u8>| {
        receiver.borrow_mut().as_mut().unwrap().accept(0, &packet).unwrap()
    });
    let mut decoder = Decoder::new();
    decoder.add("ramp".into(), Some(png.into_inner()));
    decoder
        .run(&serde_json::from_value::<Vec<u8>>(jobs[0]["task"].clone()).unwrap(), accept.as_ref().unchecked_ref())
        .unwrap();
    engine.commit(pending.take().unwrap()).unwrap();
    engine
}

#[wasm_bindgen_test]
fn queries_keep_all_sixteen_bits() {
    let engine = engine_with_ramp();
    assert_eq!(
        [engine.height_at(0.0, 0.0), engine.height_at(15.0, 7.0), engine.height_at(21.0, 0.0)],
        [Some(1.0), Some(16.0), None]
    );
}

#[wasm_bindgen_test]
async fn webgl2_draws_the_layer_in_front_of_the_background() {
    let window = web_sys::window().unwrap();
    let canvas = window.document().unwrap().create_element("canvas").unwrap().unchecked_into();
    let limits = r#"{"maxTextureSize": 1024, "maxTextureUnits": 8, "maxArrayLayers": 256}"#;
    let mut engine = engine_with_ramp();
    engine.attach(Screen::open(canvas, "{}".into(), limits.into()).await.unwrap());
    while !engine
        .prepare(
            &[10.0, 60.0, 10.0, 10.0, 0.0, 10.0, 50.0],
            &[64.0, 64.0, 0.0, 0.0, 64.0, 64.0],
            100.0,
            9,
            false,
            false,
        )
        .unwrap()
    {}

    let calls = js_sys::Array::new();
    engine.capture(64, 64, 0.0, js_sys::Function::new_no_args("this.push(1)").bind0(&calls)).unwrap();
    while calls.length() == 0 {
        let pause = js_sys::Promise::new(&mut |resolve, _| {
            _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 5)
        });
        wasm_bindgen_futures::JsFuture::from(pause).await.unwrap();
        engine.poll().unwrap();
    }
    let pixels = engine.take_capture().unwrap();
    assert_eq!(pixels[..3], [0xff, 0x00, 0xff]);
    let centre = &pixels[4 * (32 * 64 + 32)..][..3];
    assert!(centre.iter().zip([0x33, 0x66, 0x99]).all(|(found, expected)| found.abs_diff(expected) <= 1), "{centre:?}");
}
