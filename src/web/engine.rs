//! What one viewer calls. Cameras cross as seven numbers: position, target and field of view.

use super::pending::Pending;
use super::screen::Screen;
use super::streams::Streams;
use crate::error::{Code, Error, Result};
use crate::figure::Figure;
use crate::render::{Capture, Slice};
use crate::scene::Camera;
use crate::view::View;
use crate::world::{World, WorldBuilder};
use glam::{DVec2, DVec3};
use serde_json::json;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// WebGPU compiles shaders without holding up the page, so only WebGL2 needs it done in small steps beforehand.
const COMPILES_AHEAD: bool = cfg!(feature = "webgl2");

fn view(camera: &[f64], width: f64, height: f64) -> View {
    View::new(
        &Camera::new(DVec3::from_slice(camera), DVec3::from_slice(&camera[3..]), camera[6]),
        DVec2::new(width, height),
    )
}

fn numbers(vector: Option<DVec3>) -> Option<Vec<f64>> {
    vector.map(|vector| vector.to_array().to_vec())
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    pub(super) world: Option<Rc<World>>,
    capture: Option<Capture>,
    screen: Option<Screen>,
    figure: Option<Figure>,
    pub triangles: u32,
    #[wasm_bindgen(js_name = drawCalls)]
    pub draw_calls: u32,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The world outlives its screen, so a new one picks up where a lost one left off.
    pub fn attach(&mut self, mut screen: Screen) {
        self.world.iter().for_each(|world| screen.renderer.show(world.clone()));
        self.screen = Some(screen);
    }

    pub fn detach(&mut self) {
        (self.capture, self.screen) = (None, None);
    }

    /// With `reuse`, files that the present scene has decoded are not asked for again.
    pub fn begin(&self, scene: &str, reuse: bool) -> Result<Pending> {
        WorldBuilder::new(scene, self.world.as_deref().filter(|_| reuse)).map(Pending)
    }

    /// Returns JSON: the public `TerrainInfo`, and what else the host needs to know of the scene.
    pub fn commit(&mut self, pending: Pending) -> Result<String> {
        let world = Rc::new(pending.0.finish()?);
        let [azimuth, elevation] = world.lighting.sun_angles;
        let summary = json!({ "info": world.info(), "sun": { "azimuth": azimuth, "elevation": elevation }, "yRange": world.terrain.y_range() });
        self.screen.iter_mut().for_each(|screen| screen.renderer.show(world.clone()));
        self.world = Some(world);
        Ok(summary.to_string())
    }

    pub fn streams(&self) -> Option<Streams> {
        let World { streams, streamed, terrain, .. } =
            self.world.as_deref().filter(|world| !world.streams.is_empty())?;
        Some(Streams { streams: streams.clone(), sources: streamed.clone(), terrain: Some(terrain.clone()) })
    }

    #[wasm_bindgen(js_name = toWorld)]
    pub fn to_world(&self, longitude: f64, latitude: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.to_world(DVec2::new(longitude, latitude))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = toLonLat)]
    pub fn to_lon_lat(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.to_lon_lat(DVec2::new(x, z))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = openingCamera)]
    pub fn opening_camera(&self, aspect: f64) -> Option<Vec<f64>> {
        let Camera { position, target, fov } = self.world.as_ref()?.opening_camera(aspect);
        let fov = crate::scene::given_or(fov, Camera::DEFAULT_FOV);
        Some(position.into_iter().chain(target).map(f64::from).chain([fov]).collect())
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        self.world.as_ref()?.terrain.height_at(DVec2::new(x, z))
    }

    #[wasm_bindgen(js_name = normalAt)]
    pub fn normal_at(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        numbers(self.world.as_ref()?.terrain.normal_at(DVec2::new(x, z)))
    }

    /// `ray` is the origin, then the direction.
    pub fn raycast(&self, ray: &[f64]) -> Option<Vec<f64>> {
        numbers(self.world.as_ref()?.terrain.raycast(DVec3::from_slice(ray), DVec3::from_slice(&ray[3..])))
    }

    #[wasm_bindgen(js_name = rayThrough)]
    pub fn ray_through(&self, camera: &[f64], width: f64, height: f64, x: f64, y: f64) -> Vec<f64> {
        view(camera, width, height).ray(DVec2::new(x, y)).to_array().to_vec()
    }

    pub fn project(&self, camera: &[f64], width: f64, height: f64, point: &[f64]) -> Option<Vec<f64>> {
        view(camera, width, height).project(DVec3::from_slice(point)).map(|pixel| pixel.to_array().to_vec())
    }

    /// Empty, or the feet's position, the heading, the gait's phase, the speed, and how far it is off the ground.
    #[wasm_bindgen(js_name = setFigure)]
    pub fn set_figure(&mut self, numbers: &[f64]) {
        self.figure = <[f64; 7]>::try_from(numbers).ok().map(|[x, y, z, heading, phase, speed_m_s, airborne]| Figure {
            feet: DVec3::new(x, y, z),
            heading,
            phase,
            speed_m_s,
            airborne,
        });
    }

    /// `view` is the picture's width and height, then the left, top, width and height of the part to draw.
    /// Bakes for about `milliseconds`, and returns whether nothing is left to bake or to fade in.
    /// With no limit on the time, nothing fades. With `defers_compiling`, the caller must ask `lacksPipelines` next.
    pub fn prepare(
        &mut self,
        camera: &[f64],
        viewport: &[f64],
        milliseconds: f64,
        pages: usize,
        allows_draft: bool,
        defers_compiling: bool,
    ) -> Result<bool> {
        let size = DVec2::from_slice(&viewport[4..]);
        let view = view(camera, viewport[0], viewport[1]).cropped(DVec2::from_slice(&viewport[2..]), size);
        let deadline = now() + milliseconds;
        let clock_s = deadline.is_finite().then(|| now() / 1000.0);
        self.screen()?.renderer.figure = self.figure;
        let defers_compiling = COMPILES_AHEAD && defers_compiling;
        let slice = Slice { has_time: &|| now() < deadline, pages, clock_s, allows_draft, defers_compiling };
        Ok(self.screen()?.renderer.prepare(&view, &slice))
    }

    #[wasm_bindgen(js_name = lacksPipelines)]
    pub fn lacks_pipelines(&mut self, for_frame: bool) -> Result<bool> {
        Ok(COMPILES_AHEAD && self.screen()?.renderer.lacks_pipelines(for_frame))
    }

    #[wasm_bindgen(js_name = compileSome)]
    pub fn compile_some(&mut self) -> Result<bool> {
        Ok(COMPILES_AHEAD && self.screen()?.renderer.compile_some())
    }

    /// Draws the prepared view on the canvas.
    pub fn present(&mut self, width: u32, height: u32, seconds: f32) -> Result<()> {
        let stats = self.screen()?.present([width, height], seconds)?;
        (self.triangles, self.draw_calls) = (stats.triangles, stats.draw_calls);
        Ok(())
    }

    /// Draws the prepared view off screen, and calls `ready` when `takeCapture` can be called.
    pub fn capture(&mut self, width: u32, height: u32, seconds: f32, ready: js_sys::Function) -> Result<()> {
        let renderer = &mut self.screen()?.renderer;
        let capture = Capture::new(&renderer.gpu, [width, height], renderer.format());
        renderer.draw(&capture.texture.view, seconds);
        capture.request(&renderer.gpu, move || _ = ready.call0(&JsValue::NULL));
        self.capture = Some(capture);
        Ok(())
    }

    #[wasm_bindgen(js_name = takeCapture)]
    pub fn take_capture(&mut self) -> Result<Vec<u8>> {
        self.screen()?.check()?;
        self.capture.take().ok_or_else(lost)?.pixels()
    }

    /// Lets WebGL2 notice finished work, and reports any fault of the GPU's since the last call.
    pub fn poll(&mut self) -> Result<()> {
        let screen = self.screen()?;
        screen.renderer.gpu.device.poll(wgpu::PollType::Poll).map_err(Error::internal)?;
        screen.check()
    }

    #[wasm_bindgen(js_name = isFading)]
    pub fn is_fading(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.renderer.is_fading())
    }

    #[wasm_bindgen(js_name = showsMotion)]
    pub fn shows_motion(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.renderer.shows_motion())
    }

    #[wasm_bindgen(js_name = gpuBytes)]
    pub fn gpu_bytes(&self) -> f64 {
        self.screen.as_ref().map_or(0.0, |screen| screen.renderer.gpu.bytes() as f64)
    }
}

fn lost() -> Error {
    Error::new(Code::DeviceLost, "The graphics device is not available.")
}

impl Engine {
    fn screen(&mut self) -> Result<&mut Screen> {
        self.screen.as_mut().ok_or_else(lost)
    }
}
