//! Renders a scene file to a PNG without a browser, and times the GPU's passes.
//!
//! cargo run --release --example render -- scene.json picture.png [1920x1080] [low|medium|high] [viewpoint]

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> native::Outcome<()> {
    native::run(&std::env::args().skip(1).collect::<Vec<_>>())
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use fellscape::geo::System;
    use fellscape::import::{self, File};
    use fellscape::protocol::BUILT_IN_SCHEME;
    use fellscape::render::{Budget, DrawWhen, Frame, Gpu, OffscreenTarget, Options, RenderView, Renderer, Timer};
    use fellscape::scene::{CameraPoint, Source, defaults, given_or};
    use fellscape::view::{Camera, View};
    use fellscape::world::{World, WorldBuilder};
    use glam::UVec2;
    use std::path::Path;
    use std::rc::Rc;
    use std::time::Instant;

    pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
    const TIMED_FRAMES: usize = 5;

    fn load(scene: &Path) -> Outcome<World> {
        let read = |Source(name): Source| -> Outcome<File> {
            let path = match name.strip_prefix(BUILT_IN_SCHEME) {
                Some("world") => Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/climate/world.jpg"),
                Some(material) => {
                    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/materials/{material}.jpg"))
                }
                None => scene.with_file_name("").join(&name),
            };
            Ok(File::new(name, std::fs::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?))
        };
        let mut builder = WorldBuilder::new(&std::fs::read_to_string(scene)?, None)?;
        while !builder.pending().is_empty() {
            for (number, job) in builder.pending() {
                let files =
                    job.sources.iter().cloned().map(|source| source.map(read).transpose()).collect::<Outcome<_>>()?;
                let mut packets = Vec::new();
                import::run(&job.request(), files, &mut |packet| packets.push(packet))?;
                packets.into_iter().try_for_each(|packet| builder.accept(number, packet))?;
            }
            builder.read_systems(&|_, _| System::unread("The projection library runs only in a browser."));
            builder.locate()?;
            builder.review()?;
        }
        Ok(builder.finish()?)
    }

    /// Each timed span's name and milliseconds.
    fn read_spans(gpu: &Gpu, timer: &Timer) -> Outcome<Vec<(&'static str, f64)>> {
        let names = timer.spans.take();
        let resolved = gpu.buffer(
            "timestamps",
            16 * names.len(),
            wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        );
        let readable = gpu.buffer("timestamps", 16 * names.len(), wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.encoder("timestamps");
        encoder.resolve_query_set(&timer.queries, 0..2 * names.len() as u32, &resolved.raw, 0);
        encoder.copy_buffer_to_buffer(&resolved.raw, 0, &readable.raw, 0, None);
        gpu.submit(encoder);
        readable.raw.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&readable.raw.get_mapped_range(..)?);
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        Ok(names
            .into_iter()
            .zip(ticks)
            .map(|(name, [start, end])| (name, end.saturating_sub(start) as f64 * ms_per_tick))
            .collect())
    }

    pub fn run(arguments: &[String]) -> Outcome<()> {
        let [scene, picture, rest @ ..] = arguments else {
            return Err("usage: render scene.json picture.png [1920x1080] [low|medium|high] [viewpoint]".into());
        };
        let (width, height) =
            rest.first().map_or("1920x1080", String::as_str).split_once('x').ok_or("give the size as 1920x1080")?;
        let size = UVec2::new(width.parse()?, height.parse()?);
        let quality = serde_json::from_value(rest.get(1).map_or("high", String::as_str).into())?;
        let started = Instant::now();
        let world = Rc::new(load(Path::new(scene))?);
        println!("decoding: {:.0?}", started.elapsed());
        let given = match rest.get(2) {
            None => world.scene.camera.as_ref().map(|camera| (&camera.position, &camera.target, camera.fov)),
            Some(name) => {
                let found = world.scene.viewpoints.iter().flatten().find(|viewpoint| viewpoint.name == *name);
                Some(found.map(|found| (&found.position, &found.target, found.fov)).ok_or("no such viewpoint")?)
            }
        };
        let camera = match given {
            None => world.opening_camera(f64::from(size.x) / f64::from(size.y)),
            Some((CameraPoint::Position(position), CameraPoint::Position(target), fov)) => {
                let [position, target] = [position, target].map(|point| point.map(f64::from).into());
                Camera::new(position, target, given_or(fov, defaults::FOV))
            }
            Some(_) => return Err("give the camera as x, y and z".into()),
        };

        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let preference = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&preference))?;
        println!("adapter: {}", adapter.get_info().name);
        let timestamps = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let gpu = pollster::block_on(Gpu::new(&adapter, None, timestamps))?;
        let mut renderer = Renderer::new(gpu, Options { quality, ..Options::default() });
        renderer.timer = (!timestamps.is_empty()).then(|| Timer::new(&renderer.gpu.device));

        let view = View::new(&camera, size.as_dvec2());
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let mut capture = OffscreenTarget::new(&renderer.gpu, size.to_array(), format);
        let views = &mut [RenderView { view, target: &mut capture }];
        let whole = Frame::complete(&world);
        let started = Instant::now();
        let budget = Budget { pages: 0, ..Budget::UNLIMITED };
        renderer.frame(&Frame { budget, draw_when: DrawWhen::Never, ..whole }, views)?;
        println!("baking on the CPU: {:.0?}", started.elapsed());
        let mut status = renderer.frame(&whole, views)?;
        for _ in 1..if renderer.timer.is_some() { TIMED_FRAMES } else { 1 } {
            status = renderer.frame(&whole, views)?;
        }
        println!(
            "{} triangles, {} draw calls, {} MiB",
            status.triangles,
            status.draw_calls,
            renderer.gpu.bytes() >> 20
        );
        capture.start_reading(&renderer.gpu, || {});
        renderer.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        image::save_buffer(picture, &capture.pixels()?, size.x, size.y, image::ColorType::Rgba8)?;

        let Some(timer) = &renderer.timer else {
            println!("This adapter has no timestamp queries.");
            return Ok(());
        };
        let spans = read_spans(&renderer.gpu, timer)?;
        let times = |wanted| spans.iter().filter(|(name, _)| *name == wanted).map(|(_, ms)| *ms).collect::<Vec<_>>();
        let pages = times("page bake");
        println!("page passes: {} in {:.2} ms", pages.len(), pages.iter().sum::<f64>());
        for name in ["scatter", "view"] {
            let mut passes = times(name);
            passes.sort_by(f64::total_cmp);
            if let Some(median) = passes.get(passes.len() / 2) {
                println!("{name} pass: {median:.2} ms (median of {TIMED_FRAMES})");
            }
        }
        Ok(())
    }
}
