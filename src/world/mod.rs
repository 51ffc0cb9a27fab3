//! A scene with all its files decoded: everything that the GPU's state can be rebuilt from.

mod atmosphere;
mod builder;
mod scale;
mod scatter;
mod streamed;
mod surface;

use crate::protocol::Job;
pub use atmosphere::Atmosphere;
pub use builder::WorldBuilder;
pub use scatter::{Family, ScatterRule};
pub use streamed::{Described, Streamed};
pub use surface::{Shared, Surface, SurfaceLayer, Weighting};

use crate::light::Lighting;
use crate::scene::{Assumption, Camera, Scene, ViewMode, Warning, given_or};
use crate::stream::Streams;
use crate::terrain::{Georeference, Terrain};
use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use std::rc::Rc;

pub struct World {
    pub scene: Scene,
    pub terrain: Terrain,
    pub surface: Surface,
    pub lighting: Lighting,
    pub atmosphere: Atmosphere,
    pub streams: Rc<Streams>,
    pub streamed: Vec<Streamed>,
    georeference: Option<Georeference>,
    /// Before exaggeration.
    height_range_m: [f64; 2],
    missing_samples: Option<u64>,
    assumptions: Vec<Assumption>,
    warnings: Vec<Warning>,
    /// Kept so that an update decodes only what it changes.
    decoded: Vec<(Job, builder::Decoded)>,
}

impl World {
    pub fn water_level(&self) -> Option<f64> {
        self.scene.water.as_ref().map(|water| water.level.0)
    }

    pub fn view_mode(&self) -> ViewMode {
        self.scene.view.unwrap_or_default()
    }

    pub fn casts_shadows(&self) -> bool {
        let is_allowed = self.scene.sun.as_ref().is_none_or(|sun| sun.shadows != Some(false));
        is_allowed && self.view_mode() == ViewMode::Shaded && self.lighting.sun_color.max_element() > 0.0
    }

    /// Metres a second, east and south.
    pub fn wind(&self) -> DVec2 {
        let wind = self.scene.wind.unwrap_or_default();
        let (sine, cosine) = given_or(wind.direction, 270.0).to_radians().sin_cos();
        DVec2::new(-sine, cosine) * given_or(wind.speed, 3.0)
    }

    pub fn to_world(&self, lon_lat: DVec2) -> Option<DVec2> {
        Some(self.georeference?.to_sample(lon_lat, self.terrain.cells().as_dvec2() / 2.0)? * self.terrain.cell_m)
    }

    pub fn to_lon_lat(&self, position_m: DVec2) -> Option<DVec2> {
        self.georeference?.to_lon_lat(position_m / self.terrain.cell_m)
    }

    /// The public `TerrainInfo`.
    pub fn info(&self) -> Value {
        let assumptions = self.assumptions.iter().map(|Assumption { key, value, message }| {
            json!({ "key": key, "value": serde_json::from_str::<Value>(value).ok(), "message": message })
        });
        let size = self.terrain.field.samples.size;
        json!({
            "columns": size.x,
            "rows": size.y,
            "cellSize": self.terrain.cell_m.to_array(),
            "minHeight": self.height_range_m[0],
            "maxHeight": self.height_range_m[1],
            "missingSamples": self.missing_samples,
            "assumptions": assumptions.collect::<Vec<_>>(),
            "warnings": self.warnings,
        })
    }

    /// The scene's camera, or a view from the south that fits all of the terrain in a picture of this shape.
    pub fn opening_camera(&self, aspect: f64) -> Camera {
        if let Some(camera) = self.scene.camera {
            return camera;
        }
        let (extent, [low, high]) = (self.terrain.extent_m(), self.terrain.y_range());
        let target = DVec3::new(extent.x / 2.0, low + 0.1 * (high - low), extent.y * 0.58);
        let back = crate::light::direction(180.0, 33.0).as_dvec3();
        let up = back.cross(DVec3::X);
        let half_view = DVec2::new(aspect, 1.0) * (Camera::DEFAULT_FOV / 2.0).to_radians().tan();
        let distance_to_fit = |corner: u32| {
            let pick = |bit: u32, near: f64, far: f64| if corner & bit == 0 { near } else { far };
            let offset = DVec3::new(pick(1, 0.0, extent.x), pick(2, low, high), pick(4, 0.0, extent.y)) - target;
            offset.dot(back) + (DVec2::new(offset.x, offset.dot(up)).abs() / half_view).max_element()
        };
        let distance = (0..8).map(distance_to_fit).fold(0.0, f64::max);
        Camera::new(target + back * distance * 1.04, target, Camera::DEFAULT_FOV)
    }
}
