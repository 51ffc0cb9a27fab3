//! The argument of `Engine::frame`: a JavaScript object, read one field at a time.

use crate::avatar::Avatar;
use crate::render::DrawWhen;
use crate::view::{Camera, View};
use glam::{DVec2, DVec3};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface FrameRequest {
  /** Position, target and field of view. */
  camera: Float64Array;
  /** The feet's position, the heading, the gait's phase, the speed and the share airborne. Empty with no avatar. */
  avatar: Float64Array;
  /** Features and models, as `src/render/host/list.rs` reads them. */
  objects?: Float32Array;
  /** Moves the ripples and the wind. */
  timeSeconds: number;
  /** By which streamed detail fades in. Without it, detail appears at once. */
  fadeClockSeconds?: number;
  /** Of the whole picture, in pixels. */
  size: [width: number, height: number];
  /** The part of the picture to draw. The default is all of it. */
  region?: [left: number, top: number, width: number, height: number];
  /** Below 1, the picture is drawn at this scale, rounded up to whole pixels, in the canvas's top left corner. */
  resolutionScale?: number;
  /** Divides the height error that is allowed, and multiplies the range of plants. */
  detail?: number;
  /** Multiplies the widths of lines. */
  lineScale?: number;
  /** The CPU's time for baking tiles. */
  budgetMs: number;
  /** How many pages the GPU may bake. */
  budgetPages: number;
  /** "complete" draws only if nothing is left to bake. */
  drawWhen: "never" | "complete" | "always";
  /** Allows a frame with no textures or plants, whose shaders are slow to compile. */
  allowsPreview?: boolean;
  /** Draws only the weights of the ground's layers, three to a column of pixels. */
  showsWeights?: boolean;
  /** Stops where a pipeline is missing, and leaves it to `compileStep`. */
  defersCompiling?: boolean;
  /** Leaves relief and shadows to `takeBakeJob`, and draws no texture before all are uploaded. */
  defersBaking?: boolean;
  /** Draws this snapshot off screen, for `readPixels`, in place of the present scene on the canvas. */
  snapshot?: number;
}

export interface FrameStatus {
  wasDrawn: boolean;
  /** Nothing is left to bake or to fade in, from the data that has arrived. */
  isComplete: boolean;
  needsPipelines: boolean;
  /** Nothing more can be baked until a job comes back. */
  awaitsJobs: boolean;
  /** Some tiles still have the relief of the ground before an edit. */
  hasOldRelief: boolean;
  pagesBaked: number;
  isFading: boolean;
  /** The tiles still have the shadows of an earlier sun, or of earlier ground. */
  hasOldShadows: boolean;
  /** Something in view moves with time. */
  isAnimated: boolean;
  triangles: number;
  drawCalls: number;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "FrameRequest")]
    pub type FrameRequest;

    #[wasm_bindgen(method, getter)]
    fn camera(this: &FrameRequest) -> Vec<f64>;
    #[wasm_bindgen(method, getter, js_name = avatar)]
    fn avatar_numbers(this: &FrameRequest) -> Vec<f64>;
    #[wasm_bindgen(method, getter)]
    pub fn objects(this: &FrameRequest) -> Option<Vec<f32>>;
    #[wasm_bindgen(method, getter, js_name = timeSeconds)]
    pub fn time_s(this: &FrameRequest) -> f64;
    #[wasm_bindgen(method, getter, js_name = fadeClockSeconds)]
    pub fn fade_clock_s(this: &FrameRequest) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn size(this: &FrameRequest) -> Vec<f64>;
    #[wasm_bindgen(method, getter)]
    fn region(this: &FrameRequest) -> Option<Vec<f64>>;
    #[wasm_bindgen(method, getter, js_name = resolutionScale)]
    pub fn resolution_scale(this: &FrameRequest) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    pub fn detail(this: &FrameRequest) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = defersBaking)]
    pub fn defers_baking(this: &FrameRequest) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = lineScale)]
    pub fn line_scale(this: &FrameRequest) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = budgetMs)]
    pub fn budget_ms(this: &FrameRequest) -> f64;
    #[wasm_bindgen(method, getter, js_name = budgetPages)]
    pub fn budget_pages(this: &FrameRequest) -> f64;
    #[wasm_bindgen(method, getter, js_name = drawWhen)]
    fn draw_when_name(this: &FrameRequest) -> String;
    #[wasm_bindgen(method, getter, js_name = allowsPreview)]
    pub fn allows_preview(this: &FrameRequest) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = showsWeights)]
    pub fn shows_weights(this: &FrameRequest) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = defersCompiling)]
    pub fn defers_compiling(this: &FrameRequest) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    pub fn snapshot(this: &FrameRequest) -> Option<u32>;
}

/// `camera` is position, target and field of view.
pub(super) fn view_of(camera: &[f64], size_px: DVec2) -> View {
    View::new(&Camera::new(DVec3::from_slice(camera), DVec3::from_slice(&camera[3..]), camera[6]), size_px)
}

impl FrameRequest {
    pub(super) fn view(&self) -> View {
        let whole = view_of(&self.camera(), DVec2::from_slice(&self.size()));
        self.region().map_or(whole, |region| whole.cropped(DVec2::from_slice(&region), DVec2::from_slice(&region[2..])))
    }

    pub(super) fn avatar(&self) -> Option<Avatar> {
        let [x, y, z, heading, phase, speed_m_s, airborne] = self.avatar_numbers().try_into().ok()?;
        Some(Avatar { feet: DVec3::new(x, y, z), heading, phase, speed_m_s, airborne })
    }

    pub(super) fn draw_when(&self) -> DrawWhen {
        match self.draw_when_name().as_str() {
            "always" => DrawWhen::Always,
            "complete" => DrawWhen::Complete,
            _ => DrawWhen::Never,
        }
    }
}
