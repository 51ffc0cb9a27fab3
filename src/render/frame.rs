//! The uniform of `frame.wgsl`: camera, light and air.

use super::uniform::uniform;
use crate::scene::Color;
use crate::terrain::Selection;
use crate::view::View;
use crate::world::{Atmosphere, Background, World};
use bytemuck::Zeroable;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec3, Vec3Swizzles};

/// A multiple of the period of every noise that is looked up by phase.
pub const NOISE_PERIOD_M: f64 = 4096.0;
/// Koschmieder: at the visibility, contrast is down to 2%.
const EXTINCTION_AT_VISIBILITY: f64 = 3.912;
/// Haze scatters blue most.
const HAZE_SPECTRUM: Vec3 = Vec3::new(0.68, 1.0, 1.6);
/// The wind that bends plants half as far as they go.
const HALF_BENT_M_S: f64 = 7.0;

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
        panorama_turns: f32,
        sun_color: Vec3,
        environment_gain: f32,
        bounce: Vec3,
        panorama_last_level: f32,
        irradiance: [[f32; 4]; 9],
        haze_extinction: Vec3,
        haze_falloff: f32,
        fog_color: Vec3,
        fog_scale: f32,
        eye_phase: [f32; 2],
        fog_offset: f32,
        haze_eye_height: f32,
        water_y: f32,
        base_y: f32,
        seconds: f32,
        anisotropy: f32,
        wind: [f32; 2],
        gust_drift: [f32; 2],
    }
}

/// The colour behind the terrain, if it is a flat one.
pub fn flat_background(world: &World) -> Option<Color> {
    if let Background::Color(color) = world.background() { Some(color) } else { None }
}

pub fn encoded(color: Color) -> Vec3 {
    Vec3::from(color.0.map(f32::from)) / 255.0
}

/// Reversed Z with no far plane. WebGL2 gains little from the reversal, so the near plane goes as far out as it can.
fn clip_from_world(view: &View, near_m: f64) -> DMat4 {
    let scale = 2.0 * view.focal_px / view.size_px;
    let shift = (2.0 * view.centre_px / view.size_px - 1.0) * DVec2::new(1.0, -1.0);
    let x = view.right * scale.x + view.forward * shift.x;
    let y = view.up * scale.y + view.forward * shift.y;
    DMat4::from_cols(x.extend(0.0), y.extend(0.0), DVec4::W * near_m, view.forward.extend(0.0)).transpose()
}

fn near_plane_m(world: &World, view: &View, selection: &Selection) -> f64 {
    let surface_y =
        world.terrain.height_at(view.eye.xz()).map(|ground| ground.max(world.water_level().unwrap_or(f64::MIN)));
    let clearance_m = surface_y.map_or(1.0, |y| (view.eye.y - y).abs());
    // The frustum's corners reach farther than its near plane.
    let reach = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
        .iter()
        .map(|&corner| view.ray(corner * view.size_px).length())
        .fold(1.0, f64::max);
    (0.9 * selection.nearest_m.min(1e12)).max((0.15 * clearance_m).clamp(1e-3, 1.0)) / reach
}

impl FrameUniform {
    pub fn new(world: &World, view: &View, selection: &Selection, seconds: f32) -> Self {
        let (light, eye, wind) = (&world.lighting, view.eye, world.wind());
        let half_view = view.size_px / 2.0 / view.focal_px;
        let mut frame = Self {
            clip_from_world: clip_from_world(view, near_plane_m(world, view, selection)).as_mat4().to_cols_array(),
            ray_centre: view.ray(view.size_px / 2.0).as_vec3(),
            eye_y: eye.y as f32,
            ray_right: (view.right * half_view.x).as_vec3(),
            pixel_rad: (1.0 / view.focal_px) as f32,
            ray_up: (view.up * half_view.y).as_vec3(),
            // Neighbours may each be off by the tolerance, in opposite directions, and by more if seen from above.
            skirt_per_metre: (3.5 * selection.error_px / view.focal_px) as f32,
            to_sun: light.to_sun(),
            panorama_turns: light.rotation / 360.0,
            sun_color: light.sun_color,
            environment_gain: light.environment_gain,
            bounce: light.bounce,
            irradiance: light.irradiance.map(|term| term.extend(0.0).to_array()),
            eye_phase: noise_phase(eye),
            water_y: (world.water_level().unwrap_or(-1e30) - eye.y) as f32,
            base_y: (world.terrain.base_y() - eye.y) as f32,
            seconds,
            wind: (wind / (wind.length() + HALF_BENT_M_S)).as_vec2().to_array(),
            // In quarters of a metre a second, the gusts' 64 m of noise comes round whole as the clock does.
            gust_drift: ((wind * 4.0).round().as_vec2() / 4.0 * seconds).to_array(),
            ..Self::zeroed()
        };
        match world.atmosphere {
            Atmosphere::Clear => {}
            Atmosphere::Haze { visibility_m, scale_height_m } => {
                frame.haze_extinction = HAZE_SPECTRUM * (EXTINCTION_AT_VISIBILITY / visibility_m) as f32;
                frame.haze_falloff = (1.0 / scale_height_m) as f32;
                frame.haze_eye_height = ((eye.y - world.terrain.y_range()[0]) / scale_height_m) as f32;
            }
            Atmosphere::LinearFog { color, near_m, far_m } => {
                frame.fog_color = encoded(color);
                frame.fog_scale = (1.0 / (far_m - near_m)) as f32;
                frame.fog_offset = (-near_m / (far_m - near_m)) as f32;
            }
        }
        frame
    }
}

pub fn noise_phase(position: DVec3) -> [f32; 2] {
    position.xz().rem_euclid(DVec2::splat(NOISE_PERIOD_M)).as_vec2().to_array()
}
