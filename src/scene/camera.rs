//! The camera.

use super::{FieldOfView, Number, defaults};
use glam::DVec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(expecting = "an object")]
pub struct Camera {
    pub position: [Number; 3],
    pub target: [Number; 3],
    /// The vertical field of view, in degrees.
    #[cfg_attr(feature = "schema", schemars(extend("default" = defaults::FOV)))]
    pub fov: Option<FieldOfView>,
}

impl Camera {
    pub const DEFAULT_FOV: f64 = defaults::FOV;

    pub fn new(position: DVec3, target: DVec3, fov: f64) -> Self {
        Self {
            position: position.to_array().map(Number),
            target: target.to_array().map(Number),
            fov: Some(FieldOfView(fov)),
        }
    }
}
