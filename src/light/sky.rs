//! The built-in sky: Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique" (2020).
//!
//! Its tables are small enough for the CPU, which needs no float render target and gives the irradiance without a
//! read-back. The sky is made with the sun due north and then turned, so only a new elevation costs anything.
//! Lengths are kilometres, and the sun's irradiance outside the air is 1.

use super::environment_map::{EnvironmentMap, direction};
use glam::{Vec2, Vec3};
use std::f32::consts::PI;
use std::sync::LazyLock;

const EARTH_RADIUS: f32 = 6360.0;
const AIR_DEPTH: f32 = 100.0;
const OBSERVER_ALTITUDE: f32 = 1.0;
const RAYLEIGH: Vec3 = Vec3::new(5.802e-3, 13.558e-3, 33.1e-3);
const OZONE: Vec3 = Vec3::new(0.65e-3, 1.881e-3, 0.085e-3);
/// Several times the paper's pristine air, as on a real summer's day.
const MIE: f32 = 0.018;
const MIE_ALBEDO: f32 = 0.9;
const MIE_ASYMMETRY: f32 = 0.72;
const EARTH_ALBEDO: f32 = 0.25;
/// Takes some of the yellow out of the sun, as a camera set to daylight does.
const WHITE_BALANCE: Vec3 = Vec3::new(0.93, 1.0, 1.06);
/// A camera's film shows the sky brighter beside the land than the tone curve here would.
const SKY_GAIN: f32 = 1.5;
const WIDTH: usize = 256;
/// The sky gets no darker below this. The last of the twilight serves as moonlight.
pub(super) const MIN_SUN_ELEVATION: f32 = -10.0;

struct Air {
    rayleigh: Vec3,
    mie: f32,
    extinction: Vec3,
}

fn air(altitude: f32) -> Air {
    let (rayleigh, mie) = (RAYLEIGH * (-altitude / 8.0).exp(), MIE * (-altitude / 1.2).exp());
    let ozone = OZONE * (1.0 - (altitude - 25.0).abs() / 15.0).max(0.0);
    Air { rayleigh, mie: mie * MIE_ALBEDO, extinction: rayleigh + mie + ozone }
}

/// A function of two numbers in 0..1, interpolated.
struct Table {
    columns: usize,
    values: Vec<Vec3>,
}

impl Table {
    fn new(columns: usize, rows: usize, function: impl Fn(Vec2) -> Vec3) -> Self {
        let place = |at: usize| {
            Vec2::new((at % columns) as f32 / (columns - 1) as f32, (at / columns) as f32 / (rows - 1) as f32)
        };
        Self { columns, values: (0..columns * rows).map(place).map(function).collect() }
    }

    fn get(&self, at: Vec2) -> Vec3 {
        let last = Vec2::new(self.columns as f32, (self.values.len() / self.columns) as f32) - 1.0;
        let at = (at * last).clamp(Vec2::ZERO, last - 1e-4);
        let row = |y: usize| {
            let pair = &self.values[y * self.columns + at.x as usize..];
            pair[0].lerp(pair[1], at.x.fract())
        };
        row(at.y as usize).lerp(row(at.y as usize + 1), at.y.fract())
    }

    /// Over the cosine of the sun's zenith angle and the altitude, with entries crowded near the horizon and ground.
    fn of_sun(columns: usize, rows: usize, function: impl Fn(f32, f32) -> Vec3) -> Self {
        Self::new(columns, rows, |at| {
            let signed = 2.0 * at.x - 1.0;
            function(signed * signed.abs(), (at.y * at.y * AIR_DEPTH).clamp(0.01, AIR_DEPTH - 0.1))
        })
    }

    fn at_sun(&self, cosine: f32, altitude: f32) -> Vec3 {
        self.get(Vec2::new(0.5 + 0.5 * cosine.abs().sqrt().copysign(cosine), (altitude / AIR_DEPTH).sqrt()))
    }
}

/// Walks a ray to the ground or to space. `visit` gets each step's place, its air, and how much of what it
/// scatters reaches the start. Returns the transmittance, and whether the ground was hit.
fn march(altitude: f32, ray: Vec3, steps: u32, mut visit: impl FnMut(Vec3, &Air, Vec3)) -> (Vec3, bool) {
    let start = Vec3::Y * (EARTH_RADIUS + altitude);
    let along = start.y * ray.y;
    let discriminant = |height: f32| along * along + (height - altitude) * (2.0 * EARTH_RADIUS + height + altitude);
    let hits_ground = ray.y < 0.0 && discriminant(0.0) > 0.0;
    let length = if hits_ground { -along - discriminant(0.0).sqrt() } else { -along + discriminant(AIR_DEPTH).sqrt() };
    let mut transmittance = Vec3::ONE;
    for step in 0..steps {
        let [near, far] = [step, step + 1].map(|step| length * (step as f32 / steps as f32).powi(2));
        let place = start + ray * (near + far) / 2.0;
        let air = air((place.length() - EARTH_RADIUS).max(0.0));
        let passed = (-air.extinction * (far - near)).exp();
        visit(place, &air, transmittance * (1.0 - passed) / air.extinction);
        transmittance *= passed;
    }
    (transmittance, hits_ground)
}

fn look_up(table: &Table, place: Vec3, to_sun: Vec3) -> Vec3 {
    let radius = place.length();
    table.at_sun(place.dot(to_sun) / radius, (radius - EARTH_RADIUS).max(0.0))
}

static TRANSMITTANCE: LazyLock<Table> = LazyLock::new(|| {
    Table::of_sun(64, 20, |cosine, altitude| {
        match march(altitude, direction(0.0, cosine.asin().to_degrees()), 20, |_, _, _| {}) {
            (transmittance, false) => transmittance,
            _ => Vec3::ZERO,
        }
    })
});

/// The paper's section 5.5: light scattered twice, summed over all further orders as a geometric series.
static MULTIPLE_SCATTERING: LazyLock<Table> = LazyLock::new(|| {
    const RAYS: u32 = 20;
    Table::of_sun(24, 8, |cosine, altitude| {
        let to_sun = direction(0.0, cosine.asin().to_degrees());
        let (mut second_order, mut returned) = (Vec3::ZERO, Vec3::ZERO);
        for ray in 0..RAYS {
            let height = (2.0 * ray as f32 + 1.0) / RAYS as f32 - 1.0;
            let ray = direction(137.508 * ray as f32, height.asin().to_degrees());
            let (transmittance, hit_ground) = march(altitude, ray, 8, |place, air, weight| {
                let scattered = weight * (air.rayleigh + air.mie);
                second_order += scattered * look_up(&TRANSMITTANCE, place, to_sun) / (4.0 * PI);
                returned += scattered;
            });
            if hit_ground {
                second_order += transmittance * TRANSMITTANCE.at_sun(cosine, 0.0) * cosine.max(0.0) * EARTH_ALBEDO / PI;
            }
        }
        second_order / (RAYS as f32 - returned)
    })
});

fn radiance(ray: Vec3, to_sun: Vec3) -> Vec3 {
    let (cosine, g) = (ray.dot(to_sun), MIE_ASYMMETRY);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie_phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
    let mut sum = Vec3::ZERO;
    march(OBSERVER_ALTITUDE, ray, 14, |place, air, weight| {
        let single = look_up(&TRANSMITTANCE, place, to_sun) * (air.rayleigh * rayleigh_phase + air.mie * mie_phase);
        sum += weight * (single + look_up(&MULTIPLE_SCATTERING, place, to_sun) * (air.rayleigh + air.mie));
    });
    sum * WHITE_BALANCE * SKY_GAIN
}

pub(super) fn sunlight(elevation: f32) -> Vec3 {
    TRANSMITTANCE.at_sun(elevation.to_radians().sin(), OBSERVER_ALTITUDE + 1.0) * WHITE_BALANCE
}

/// Exposure follows the failing light only part of the way, so that dusk is dim and night is dark.
pub(super) fn metered(light: f32) -> f32 {
    const NOON: f32 = 0.3;
    NOON * (light / NOON).max(2e-3).powf(0.85)
}

pub(super) fn environment_map(sun_elevation: f32) -> EnvironmentMap {
    let to_sun = direction(0.0, sun_elevation.max(MIN_SUN_ELEVATION));
    // The lowest rays look through so much air that they turn brown, which reads as smog.
    let view = Table::new(24, 24, |at| radiance(direction(180.0 * at.x * at.x, 1.5 + 88.5 * at.y * at.y), to_sun));
    let haze = view.get(Vec2::new(0.8, 0.25));
    let texel = |at: usize| {
        let from_sun = (((at % WIDTH) as f32 + 0.5) * 2.0 / WIDTH as f32 - 1.0).abs();
        let height = 1.0 - ((at / WIDTH) as f32 + 0.5) * 4.0 / WIDTH as f32;
        let sky = view.get(Vec2::new(from_sun.sqrt(), height.max(0.0).sqrt()));
        // Below the horizon is more haze, darker toward the nadir.
        let depth = (-height).max(0.0);
        sky.lerp(haze * (0.35 + 0.45 * (1.0 - depth).powi(3)), 1.0 - (1.0 - depth).powi(9))
    };
    EnvironmentMap::new(WIDTH, (0..WIDTH * WIDTH / 2).map(texel).collect())
}
