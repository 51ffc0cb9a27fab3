//! What the GPU is told of one view: its matrix and near plane, and the light and atmosphere as its eye sees them.

use super::frame::Frame;
use super::gpu::noise;
use super::gpu::uniform;
use super::host::FILL_CASCADES;
use super::lighting::shadow_map::ShadowVolume;
use crate::color::linear_from_srgb;
use crate::light::Air;
use crate::scene::{Color, Water, given_or};
use crate::terrain::Selection;
use crate::view::View;
use crate::world::{Atmosphere, Background, World};
use bytemuck::Zeroable;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec2, Vec3, Vec3Swizzles, Vec4};

/// All that moves repeats after this long, so the time stays exact in f32. `frame.wgsl` has the same number.
const TIME_PERIOD_S: f64 = 256.0;
/// Koschmieder's law: at the visibility, contrast is down to 2%.
const EXTINCTION_AT_VISIBILITY: f64 = 3.912;
/// What the bed adds to the colour of shallow water.
const SEDIMENT_COLOR: Vec3 = Vec3::new(0.009, 0.026, 0.006);
const LAKE_WAVES: f64 = 0.2;
const SEA_WAVES: f64 = 0.65;
/// The wind speed that bends plants half as far as they can go.
const HALF_BENT_M_S: f64 = 7.0;
/// Neighbouring patches may each be off by the tolerance, in opposite directions, and by more if seen from above.
const SKIRT_PER_ERROR: f64 = 3.5;
/// The near plane's distance, as a share of that to the nearest thing drawn.
const NEAR_PER_NEAREST: f64 = 0.9;
/// Inside a patch's bounds, it is this share of the height above the ground instead.
const NEAR_PER_CLEARANCE: f64 = 0.15;
/// On terrain that is narrower than this, those distances shrink with it.
const SMALL_TERRAIN_M: f64 = 50.0;
/// The water's level where there is none.
const FAR_BELOW: f64 = -1e30;

uniform! {
    pub struct FrameUniform {
        clip_from_world: [f32; 16],
        ray_centre: Vec3,
        eye_y: f32,
        ray_right: Vec3,
        pixel_rad: f32,
        ray_up: Vec3,
        skirt_per_metre: f32,
        to_sun: Vec3,
        environment_turns: f32,
        sun_color: Vec3,
        environment_gain: f32,
        ground_bounce: Vec3,
        environment_last_level: f32,
        haze_extinction: Vec3,
        haze_falloff: f32,
        fog_color: Vec3,
        fog_scale: f32,
        noise_offset_m: [f32; 2],
        fog_offset: f32,
        haze_eye_height: f32,
        water_y: f32,
        base_y: f32,
        seconds: f32,
        anisotropy: f32,
        wind: [f32; 2],
        gust_drift: [f32; 2],
        line_scale: f32,
        shadows: f32,
        flood_y: f32,
        air: f32,
        deep_color: Vec3,
        surroundings_y: f32,
        plain_albedo: Vec3,
        clouds: f32,
        edges: Vec4,
        per_fade: Vec4,
        sea_sides: Vec4,
        background: Vec4,
        shallow_color: Vec3,
        per_clarity: f32,
        waves: [f32; 2],
        mirror_y: f32,
        mirror_scale: f32,
        mirror_bounds: Vec4,
        shadow_u: Vec4,
        shadow_v: Vec4,
        shadow_depth: Vec4,
        per_shadow_range: f32,
        shadow_span_m: f32,
        model_shadow_texel: f32,
        padding: f32,
        model_shadow_u: Vec4,
        model_shadow_v: Vec4,
        model_shadow_depth: Vec4,
        clearings: [Vec4; 8],
        fill_cascades: [Vec4; FILL_CASCADES],
    }
}

pub fn clear_color(world: &World) -> wgpu::Color {
    match world.background() {
        Background::Transparent => wgpu::Color::TRANSPARENT,
        Background::Color(Color(bytes)) => {
            let [r, g, b] = bytes.map(|byte| f64::from(byte) / 255.0);
            wgpu::Color { r, g, b, a: 1.0 }
        }
        Background::Sky => wgpu::Color::BLACK,
    }
}

/// Reversed Z with no far plane.
fn clip_from_world(view: &View, near_m: f64) -> DMat4 {
    let scale = 2.0 * view.focal_px / view.size_px;
    let shift = (2.0 * view.centre_px / view.size_px - 1.0) * DVec2::new(1.0, -1.0);
    let x = view.right * scale.x + view.forward * shift.x;
    let y = view.up * scale.y + view.forward * shift.y;
    DMat4::from_cols(x.extend(0.0), y.extend(0.0), DVec4::W * near_m, view.forward.extend(0.0)).transpose()
}

/// How much farther away the frustum's corners are than its near plane.
fn corner_ratio(view: &View) -> f64 {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
    corners.iter().map(|&corner| view.ray(corner * view.size_px).length()).fold(1.0, f64::max)
}

/// WebGL2 gains little precision from reversed Z, so the near plane goes as far out as it can.
fn near_plane_m(world: &World, view: &View, nearest_m: f64) -> f64 {
    let surface_y =
        world.terrain.height_at(view.eye.xz()).map(|ground| ground.max(world.flood_level().unwrap_or(f64::MIN)));
    let unit_m = (world.terrain.extent_m().max_element() / SMALL_TERRAIN_M).min(1.0);
    let clearance_m = surface_y.map_or(unit_m, |y| (view.eye.y - y).abs());
    let within_bounds_m = (NEAR_PER_CLEARANCE * clearance_m).clamp(1e-3 * unit_m, unit_m);
    (NEAR_PER_NEAREST * nearest_m.min(1e12)).max(within_bounds_m) / corner_ratio(view)
}

impl FrameUniform {
    /// Nothing that is drawn is nearer to the eye than `nearest_m`.
    pub fn new(frame: &Frame, view: &View, selection: &Selection, nearest_m: f64) -> Self {
        let world = &**frame.world;
        let light = &world.lighting;
        let wind = world.wind();
        let seconds = frame.time_s.rem_euclid(TIME_PERIOD_S) as f32;
        let half_view = view.size_px / 2.0 / view.focal_px;
        let Water { color, clarity, waves, .. } = world.scene.water.clone().unwrap_or_default();
        let deep_color = color.map_or(Vec3::ZERO, |Color(bytes)| linear_from_srgb(bytes));
        let mut uniform = Self {
            clip_from_world: clip_from_world(view, near_plane_m(world, view, nearest_m)).as_mat4().to_cols_array(),
            ray_centre: view.ray(view.size_px / 2.0).as_vec3(),
            eye_y: view.eye.y as f32,
            ray_right: (view.right * half_view.x).as_vec3(),
            pixel_rad: (1.0 / view.focal_px) as f32,
            ray_up: (view.up * half_view.y).as_vec3(),
            skirt_per_metre: (SKIRT_PER_ERROR * selection.error_px / view.focal_px) as f32,
            to_sun: light.to_sun(),
            environment_turns: light.rotation / 360.0,
            sun_color: light.sun_color,
            environment_gain: light.environment_gain,
            ground_bounce: light.ground_bounce,
            noise_offset_m: noise::phase(view.eye),
            water_y: (world.water_level().unwrap_or(FAR_BELOW) - view.eye.y) as f32,
            base_y: (world.terrain.base_y() - view.eye.y) as f32,
            seconds,
            wind: (wind / (wind.length() + HALF_BENT_M_S)).as_vec2().to_array(),
            // The speed is rounded to 0.25 m/s. In one period of time, gusts then move whole periods of their noise.
            gust_drift: ((wind * 4.0).round().as_vec2() / 4.0 * seconds).to_array(),
            line_scale: frame.line_scale as f32,
            shadows: world.allows_shadows().into(),
            flood_y: (world.flood_level().unwrap_or(FAR_BELOW) - view.eye.y) as f32,
            air: (light.air != Air::None).into(),
            clouds: (light.air == Air::Earth).into(),
            deep_color,
            shallow_color: deep_color + SEDIMENT_COLOR,
            per_clarity: 1.0 / given_or(clarity, 1.0) as f32,
            waves: [LAKE_WAVES, SEA_WAVES].map(|usual| given_or(waves, usual) as f32),
            mirror_y: FAR_BELOW as f32,
            mirror_scale: frame.resolution_scale.min(1.0) as f32,
            per_shadow_range: -FAR_BELOW as f32,
            ..Self::zeroed()
        };
        if let Some(surroundings) = world.surroundings() {
            let [first, last]: [Vec2; 2] =
                [DVec2::ZERO, world.terrain.extent_m()].map(|at| (at - view.eye.xz()).as_vec2());
            uniform.edges = Vec4::new(first.y, last.x, last.y, first.x);
            uniform.per_fade = DVec4::from(surroundings.fades_m).recip().as_vec4();
            uniform.sea_sides = surroundings.sea_sides.into();
            if world.water_level().is_some() && surroundings.sea_sides != [0.0; 4] {
                uniform.waves[0] = uniform.waves[1];
            }
            uniform.plain_albedo = surroundings.albedo;
            uniform.surroundings_y = (surroundings.y - view.eye.y) as f32;
            uniform.base_y = (world.terrain.y_range()[0].min(surroundings.y) - view.eye.y) as f32;
            if let Background::Color(color) = world.background() {
                uniform.background = color.to_unit().extend(1.0);
            }
        }
        match world.atmosphere {
            Atmosphere::Clear => {}
            Atmosphere::Haze { visibility_m, scale_height_m } => {
                uniform.haze_extinction = light.air.haze_spectrum() * (EXTINCTION_AT_VISIBILITY / visibility_m) as f32;
                uniform.haze_falloff = (1.0 / scale_height_m) as f32;
                uniform.haze_eye_height = ((view.eye.y - world.terrain.y_range()[0]) / scale_height_m) as f32;
            }
            Atmosphere::LinearFog { color, near_m, far_m } => {
                uniform.fog_color = color.to_unit();
                uniform.fog_scale = (1.0 / (far_m - near_m)) as f32;
                uniform.fog_offset = (-near_m / (far_m - near_m)) as f32;
            }
        }
        uniform
    }

    /// For a mirror's view. The water's surface becomes the near plane, and depth falls with the height above that.
    pub fn clip_below(&mut self, view: &View, level: f64) {
        let fall = 0.99 / corner_ratio(view);
        let depth = (view.forward - DVec3::Y * fall).extend(fall * (level - view.eye.y));
        for (column, value) in depth.to_array().into_iter().enumerate() {
            self.clip_from_world[4 * column + 2] = value as f32;
        }
        // Water reflects the sky whatever is behind the terrain.
        self.background = Vec4::ZERO;
        // The mask may not be drawn yet, so no point is inside it.
        self.fill_cascades = [Vec4::new(FAR_BELOW as f32, 0.0, 1.0, 0.0); FILL_CASCADES];
    }

    pub fn set_shadow_volume(&mut self, volume: &ShadowVolume, eye: DVec3) {
        [self.shadow_u, self.shadow_v, self.shadow_depth] = volume.planes(eye);
        self.per_shadow_range = 1.0 / volume.range_m as f32;
        self.shadow_span_m = volume.span_m() as f32;
    }
}
