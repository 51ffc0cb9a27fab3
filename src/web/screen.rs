//! A renderer and the canvas that it draws on.

use crate::error::{Code, Error, Result};
use crate::render::{FrameStats, Gpu, Limits, Options, Renderer, unsupported};
use std::sync::{Arc, Mutex};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub struct Screen {
    pub(super) renderer: Renderer,
    surface: wgpu::Surface<'static>,
    size: [u32; 2],
    /// wgpu's callbacks must be `Send`, so they leave their news here for the next frame to find.
    fault: Arc<Mutex<Option<Error>>>,
}

#[wasm_bindgen]
impl Screen {
    /// `options` and `limits` are JSON.
    pub async fn open(canvas: HtmlCanvasElement, options: String, limits: String) -> Result<Screen> {
        let options: Options =
            serde_json::from_str(&options).map_err(|cause| Error::scene("options", &cause.to_string()))?;
        let limits: Limits =
            serde_json::from_str(&limits).map_err(|cause| Error::scene("limits", &cause.to_string()))?;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let make_surface = || instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone())).map_err(unsupported);
        // A WebGL2 adapter belongs to its canvas. WebGPU leaves the canvas alone until it has a device.
        let early_surface = cfg!(not(feature = "webgpu")).then(make_surface).transpose()?;
        let request = wgpu::RequestAdapterOptions { compatible_surface: early_surface.as_ref(), ..Default::default() };
        let adapter = instance.request_adapter(&request).await.map_err(unsupported)?;
        let gpu = Gpu::new(&adapter, Some(limits), wgpu::Features::empty()).await?;
        let surface = early_surface.map_or_else(make_surface, Ok)?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm)
        };
        let format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(is_plain)
            .ok_or_else(|| unsupported("it has no 8-bit canvas format"))?;

        let fault = Arc::new(Mutex::new(None));
        let reported = fault.clone();
        gpu.device.on_uncaptured_error(Arc::new(move |cause| {
            let error = match cause {
                wgpu::Error::OutOfMemory { .. } => {
                    Error::new(Code::DeviceLost, "The GPU is out of memory. Lower memoryBudgetMiB.")
                }
                _ => Error::internal(cause),
            };
            if let Ok(mut fault) = reported.lock() {
                fault.get_or_insert(error);
            }
        }));
        let mut screen = Self { renderer: Renderer::new(gpu, format, options), surface, size: [0; 2], fault };
        screen.resize([1; 2]);
        Ok(screen)
    }

    /// The `GPUDevice`, for the host to watch. Undefined on WebGL2.
    pub fn device(&self) -> JsValue {
        #[cfg(feature = "webgpu")]
        if let Some(device) = self.renderer.gpu.device.as_webgpu() {
            return device.into();
        }
        JsValue::UNDEFINED
    }

    /// The limits in force, as JSON.
    pub fn limits(&self) -> Result<String> {
        serde_json::to_string(&self.renderer.gpu.limits).map_err(Error::internal)
    }
}

impl Screen {
    fn resize(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.renderer.format(),
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: size[0],
            height: size[1],
            present_mode: wgpu::PresentMode::Fifo,
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Opaque,
            view_formats: Vec::new(),
        };
        self.surface.configure(&self.renderer.gpu.device, &configuration);
    }

    pub(super) fn check(&self) -> Result<()> {
        self.fault.lock().ok().and_then(|mut fault| fault.take()).map_or(Ok(()), Err)
    }

    pub(super) fn present(&mut self, size: [u32; 2], seconds: f32) -> Result<FrameStats> {
        self.resize(size);
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return Err(Error::new(Code::DeviceLost, "The canvas gave no frame to draw on."));
        };
        let stats = self.renderer.draw(&frame.texture.create_view(&Default::default()), seconds);
        self.renderer.gpu.queue.present(frame);
        self.check().map(|()| stats)
    }
}
