use fellscape::error::Result;
use fellscape::web::{CanvasRenderer, Decoder, Engine};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub const SIDE: usize = 64;
pub const BLUE: [u8; 4] = [0x33, 0x66, 0x99, 255];
pub const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn heightmap(side: u32, height: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::ImageBuffer::from_fn(side, side, |x, z| image::Luma([height(x, z) as u16]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn file(name: &str) -> Vec<u8> {
    match name {
        // 1 m high in the west, and 10 m higher in each cell to the east.
        "ramp" => heightmap(3, |x, _| 10 * x + 1),
        "plain" => heightmap(65, |_, _| 0),
        // 10 m high, along x = 10. It is in centimetres, because steps of a metre would be smoothed as terraces.
        "wall" => heightmap(65, |x, _| if x == 10 { 1000 } else { 0 }),
        "hills" => heightmap(1025, |x, z| (40.0 + 20.0 * (x as f32 / 23.0).sin() * (z as f32 / 31.0).cos()) as u32),
        _ => b"not an image".to_vec(),
    }
}

pub fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// Unlit blue ground in front of magenta.
pub fn scene(src: &str, cell_m: f64, changes: Value) -> Value {
    let top_m = if src == "wall" { 655.35 } else { 65535.0 };
    let terrain = json!({ "src": src, "cellSize": [cell_m, cell_m], "heightRange": [0, top_m] });
    let base =
        json!({ "terrain": terrain, "layers": [{ "color": "#336699" }], "view": "albedo", "background": "#ff00ff" });
    merged(base, changes)
}

/// Matt grey ground in clear air.
pub fn lit(src: &str, changes: Value) -> Value {
    let layers = json!([{ "color": "#808080", "roughness": 1 }]);
    merged(scene(src, 1.0, json!({ "view": "shaded", "fog": false, "layers": layers })), changes)
}

/// Does what the host does. Gives the engine's summary, with the names of the files that it asked for as `decoded`.
pub fn commit(engine: &mut Engine, scene: &Value, is_update: bool) -> Result<Value> {
    let mut pending = engine.begin(&scene.to_string(), is_update, None)?;
    let mut decoded = Vec::new();
    for job in serde_json::from_str::<Vec<Value>>(&pending.jobs()?).unwrap() {
        let mut decoder = Decoder::new();
        for source in job["sources"].as_array().unwrap() {
            decoder.add(source.as_str().unwrap_or_default().into(), source.as_str().map(file));
            decoded.extend(source.as_str().map(String::from));
        }
        let packets = Rc::new(RefCell::new(Vec::new()));
        let sink = packets.clone();
        let emit = Closure::<dyn Fn(Vec<u8>)>::new(move |packet| sink.borrow_mut().push(packet));
        decoder.run(&serde_json::from_value::<Vec<u8>>(job["task"].clone()).unwrap(), emit.as_ref().unchecked_ref())?;
        for packet in packets.take() {
            pending.accept(job["number"].as_u64().unwrap() as usize, &packet)?;
        }
    }
    let [info, y_range]: [Value; 2] = serde_json::from_str(&engine.commit(pending, None)?).unwrap();
    Ok(json!({ "info": info, "yRange": y_range, "decoded": decoded }))
}

pub fn engine_with(scene: &Value) -> Engine {
    let mut engine = Engine::new();
    commit(&mut engine, scene, false).unwrap();
    engine
}

pub async fn canvas_renderer(options: Value) -> CanvasRenderer {
    let canvas = web_sys::window().unwrap().document().unwrap().create_element("canvas").unwrap().unchecked_into();
    let options = merged(json!({ "antialias": false, "anisotropy": 1 }), options);
    let limits = json!({ "maxTextureSize": 1024, "maxTextureUnits": 8, "maxArrayLayers": 256 });
    let renderer = CanvasRenderer::open(canvas, options.to_string(), limits.to_string()).await.unwrap();
    let device = renderer.device();
    assert_eq!(device.is_object(), cfg!(feature = "webgpu"), "the back end");
    // Chromium can freeze if a device is collected with work in flight.
    std::mem::forget(device);
    renderer
}

pub async fn drawing(scene: &Value) -> Engine {
    let mut engine = engine_with(scene);
    engine.attach(canvas_renderer(json!({})).await);
    engine
}

/// By default a whole frame on the canvas, from 100 m straight above (32, 32). The picture is then 128 m wide.
pub fn frame(engine: &mut Engine, changes: Value) -> Value {
    let fov = 2.0 * 0.64_f64.atan().to_degrees();
    let request = json!({
        "camera": [32, 100, 32, 32, 0, 32, fov], "avatar": [], "timeSeconds": 0, "size": [SIDE, SIDE],
        "budgetMs": 1e9, "budgetPages": 1e9, "drawWhen": "always",
    });
    let request = js_sys::JSON::parse(&merged(request, changes).to_string()).unwrap();
    serde_json::from_str(&engine.frame(request.unchecked_ref()).unwrap()).unwrap()
}

/// Calls `poll` until the callback that `start` is given has been called.
pub async fn until_called<T>(subject: &mut T, start: impl FnOnce(&mut T, js_sys::Function), poll: impl Fn(&T)) {
    let calls = js_sys::Array::new();
    start(subject, js_sys::Function::new_no_args("this.push(1)").bind0(&calls));
    while calls.length() == 0 {
        let pause = js_sys::Promise::new(&mut |resolve, _| {
            _ = web_sys::window().unwrap().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 5)
        });
        wasm_bindgen_futures::JsFuture::from(pause).await.unwrap();
        poll(subject);
    }
}

#[derive(PartialEq)]
pub struct Picture(pub Vec<u8>);

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.0.as_chunks().0[y * SIDE + x]
    }

    pub fn centre(&self) -> [u8; 4] {
        self.at(SIDE / 2, SIDE / 2)
    }
}

pub async fn picture_of_snapshot(engine: &mut Engine, id: u32, changes: Value) -> Picture {
    assert_eq!(frame(engine, merged(changes, json!({ "snapshot": id })))["wasDrawn"], true);
    until_called(engine, |engine, ready| engine.read_pixels(ready).unwrap(), |engine| engine.poll().unwrap()).await;
    Picture(engine.take_pixels().unwrap())
}

pub async fn picture(engine: &mut Engine, changes: Value) -> Picture {
    engine.take_snapshot(0);
    let picture = picture_of_snapshot(engine, 0, changes).await;
    engine.drop_snapshot(0);
    picture
}

#[track_caller]
pub fn assert_color(found: [u8; 4], expected: [u8; 4]) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not within {tolerance} of {expected:?}");
}
