//! The wasm boundary, in a real browser. It is built once with the `webgpu` feature and once with `webgl2`.
#![cfg(all(target_arch = "wasm32", any(feature = "webgpu", feature = "webgl2"), feature = "import"))]

mod frames;
mod loading;
mod pixels;
mod queries;
mod support;
mod views;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
