//! The light that falls on the terrain, from an HDRI or the built-in sky. Both become an environment map and a sun.

mod environment_map;
mod hdri;
mod sky;

pub use environment_map::{EnvironmentMap, azimuth_elevation, direction};
pub use hdri::{Hdri, Sunlight};

use crate::color::luminance;
use crate::scene::{Scene, given_or};
use glam::Vec3;
use std::f32::consts::PI;
use std::rc::Rc;

pub const DEFAULT_SUN_AZIMUTH: f64 = 245.0;
pub const DEFAULT_SUN_ELEVATION: f64 = 32.0;
/// Of meadow and rock, for the light that the land gives back.
const GROUND_ALBEDO: Vec3 = Vec3::new(0.15, 0.15, 0.11);
/// What automatic exposure makes of a white surface. Land is dark, so this is above 1.
const EXPOSED_WHITE: f32 = 1.5;
/// The most that it makes of a photograph's sky, which would otherwise burn out where there is no sun.
const BRIGHTEST_SKY: f32 = 0.72;
/// The eye sees into a clear day's shadows better than a screen can show.
const SHADOW_FILL: f32 = 1.45;

#[derive(Clone)]
pub struct Lighting {
    pub environment_map: Rc<EnvironmentMap>,
    /// The sun's elevation that the built-in sky was made for, or `None` for an HDRI.
    pub sky_elevation: Option<f32>,
    /// Degrees clockwise.
    pub rotation: f32,
    /// Turns the environment map's values into exposed radiance.
    pub environment_gain: f32,
    /// Azimuth and elevation, in degrees.
    pub sun_angles: [f32; 2],
    /// The exposed radiance of a white surface that faces the sun.
    pub sun_color: Vec3,
    /// The exposed radiance of a white surface under the environment map: see `EnvironmentMap::irradiance`.
    pub irradiance: [Vec3; 9],
    /// The exposed radiance of the land that hides part of the sky.
    pub bounce: Vec3,
}

impl Lighting {
    pub fn new(scene: &Scene, hdri: Option<(Rc<EnvironmentMap>, Option<Sunlight>)>, previous: Option<&Self>) -> Self {
        let environment = scene.environment.clone().unwrap_or_default();
        let sun = scene.sun.clone().unwrap_or_default();
        let angles_or = |[azimuth, elevation]: [f32; 2]| {
            [
                given_or(sun.azimuth, azimuth.into()).rem_euclid(360.0) as f32,
                given_or(sun.elevation, elevation.into()) as f32,
            ]
        };
        let mut sun_angles = angles_or([DEFAULT_SUN_AZIMUTH as f32, DEFAULT_SUN_ELEVATION as f32]);
        let sky_elevation = hdri.is_none().then_some(sun_angles[1]);

        let (environment_map, rotation, sun_irradiance) = match hdri {
            Some((environment_map, found)) => {
                let rotation = given_or(environment.rotation, 0.0).rem_euclid(360.0) as f32;
                let irradiance = match found {
                    Some(found) => {
                        sun_angles = angles_or([(found.azimuth + rotation).rem_euclid(360.0), found.elevation]);
                        Vec3::from(found.irradiance)
                    }
                    // The scene asks for a sun that the image lacks: make it as strong as a hazy day's.
                    None if sun.azimuth.is_some() || sun.elevation.is_some() => {
                        Vec3::new(1.05, 1.0, 0.9) * 3.0 * PI * luminance(environment_map.irradiance(0.0, None)[4])
                    }
                    None => Vec3::ZERO,
                };
                (environment_map, rotation, irradiance)
            }
            None => {
                let same = previous.filter(|previous| previous.sky_elevation == sky_elevation);
                let environment_map = same
                    .map_or_else(|| Rc::new(sky::environment_map(sun_angles[1])), |same| same.environment_map.clone());
                (environment_map, sun_angles[0], sky::sunlight(sun_angles[1]))
            }
        };

        let sun_height = sun_angles[1].to_radians().sin();
        let sun_color = sun_irradiance / PI * ((sun_angles[1] + 2.0) / 2.0).clamp(0.0, 1.0);
        let open_sky = environment_map.irradiance(rotation, None);
        let skylight = open_sky[1] + open_sky[4];
        // Slopes face a low sun, so it counts for more than level ground receives.
        let metered = luminance(skylight + sun_color * (0.55 + 0.45 * sun_height.max(0.0)));
        let for_sky = luminance(skylight) * EXPOSED_WHITE / BRIGHTEST_SKY;
        let metered = if sky_elevation.is_some() { sky::metered(metered) } else { metered.max(for_sky).max(1e-9) };
        let gain =
            EXPOSED_WHITE / metered * (given_or(scene.exposure, 1.0) * given_or(environment.intensity, 1.0)) as f32;

        let sun_color = sun_color * given_or(sun.intensity, 1.0) as f32;
        let bounce = GROUND_ALBEDO * (skylight + sun_color * (0.1 + 0.7 * sun_height.max(0.0)));
        let irradiance = if sky_elevation.is_some() {
            environment_map.irradiance(rotation, Some(bounce / SHADOW_FILL)).map(|term| term * SHADOW_FILL)
        } else {
            open_sky
        };
        Self {
            environment_map,
            sky_elevation,
            rotation,
            environment_gain: gain,
            sun_angles,
            sun_color: sun_color * gain,
            irradiance: irradiance.map(|term| term * gain),
            bounce: bounce * gain,
        }
    }

    pub fn to_sun(&self) -> Vec3 {
        direction(self.sun_angles[0], self.sun_angles[1])
    }
}
