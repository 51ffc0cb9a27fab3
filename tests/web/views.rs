//! Several views in one frame. The host draws only one, so these call the renderer directly.

use crate::support::{Picture, SIDE, canvas_renderer, engine_with, lit, until_called};
use fellscape::render::{Budget, ColorFormat, Frame, OffscreenTarget, RenderView, Renderer};
use fellscape::view::{Camera, View};
use glam::{DVec2, DVec3};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const DISPLAY: ColorFormat = wgpu::TextureFormat::Rgba8Unorm;
const NO_BAKING: Budget = Budget { has_time: &|| false, pages: 0 };

fn view(eye: [f64; 3], target: [f64; 3]) -> View {
    View::new(&Camera::new(eye.into(), DVec3::from(target), 20.0), DVec2::splat(SIDE as f64))
}

/// Over opposite corners of the hills, so that they share no fine tile.
fn far_apart() -> [View; 2] {
    [view([100.0, 200.0, 100.0], [200.0, 40.0, 200.0]), view([900.0, 200.0, 900.0], [800.0, 40.0, 800.0])]
}

/// One frame, which must be complete.
async fn draw(renderer: &mut Renderer, frame: &Frame<'_>, views: &[(View, ColorFormat)]) -> Vec<Picture> {
    let target = |&(_, format): &_| OffscreenTarget::new(&renderer.gpu, [SIDE as u32; 2], format);
    let mut targets: Vec<_> = views.iter().map(target).collect();
    let mut pairs: Vec<_> =
        views.iter().zip(&mut targets).map(|(&(view, _), target)| RenderView { view, target }).collect();
    assert!(renderer.frame(frame, &mut pairs).unwrap().is_complete);
    let mut pictures = Vec::new();
    for target in &targets {
        let start = |renderer: &mut Renderer, ready: js_sys::Function| {
            target.start_reading(&renderer.gpu, move || _ = ready.call0(&JsValue::NULL))
        };
        until_called(renderer, start, |renderer| _ = renderer.gpu.device.poll(wgpu::PollType::Poll)).await;
        pictures.push(Picture(target.pixels().unwrap()));
    }
    pictures
}

#[wasm_bindgen_test]
async fn each_of_two_views_looks_as_it_does_alone() {
    let engine = engine_with(&lit(
        "hills",
        json!({ "water": { "level": 30 }, "vegetation": [{ "kind": "conifer", "layer": 0 }] }),
    ));
    let frame = Frame::complete(engine.world_of(None).unwrap());
    // Only the first view has a mirror.
    let mut canvas = canvas_renderer(json!({ "unmirrored": true })).await;
    let views = far_apart().map(|view| (view, DISPLAY));
    let together = draw(&mut canvas.renderer, &frame, &views).await;
    assert!(together[0] != together[1]);
    for (index, picture) in together.iter().enumerate() {
        assert!(draw(&mut canvas.renderer, &frame, &views[index..=index]).await[0] == *picture, "view {index}");
    }
    canvas.check().unwrap();
}

#[wasm_bindgen_test]
async fn views_do_not_evict_each_other_from_small_caches() {
    let engine = engine_with(&lit("hills", json!({})));
    let frame = Frame::complete(engine.world_of(None).unwrap());
    let mut canvas = canvas_renderer(json!({ "memoryBudgetMiB": 8 })).await;
    let views = far_apart().map(|view| (View { focal_px: 8.0 * view.focal_px, ..view }, DISPLAY));
    let first = draw(&mut canvas.renderer, &frame, &views).await;
    // The same views in the other order are selected again, but the first of them now has the first choice.
    draw(&mut canvas.renderer, &frame, &[views[1], views[0]]).await;
    assert!(draw(&mut canvas.renderer, &frame, &views).await == first);
    assert!(draw(&mut canvas.renderer, &Frame { budget: NO_BAKING, ..frame }, &views).await == first);
    canvas.check().unwrap();
}
