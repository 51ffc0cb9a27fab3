//! The camera and the viewpoints, as a scene gives them. The host turns their places into positions.

use super::reader::OBJECT_OR_OTHER;
use super::{FieldOfView, Number, scene_types};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::fmt;

scene_types! {
    #[serde(expecting = "an object")]
    pub struct Camera {
        pub position: CameraPoint,
        pub target: CameraPoint,
        /// The vertical field of view, in degrees.
        #[cfg_attr(feature = "schema", schemars(extend("default" = super::defaults::FOV)))]
        pub fov: Option<FieldOfView>,
    }

    #[serde(expecting = "an object")]
    pub struct Viewpoint {
        pub name: String,
        pub position: CameraPoint,
        pub target: CameraPoint,
        pub fov: Option<FieldOfView>,
    }

    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct Place {
        /// Longitude and latitude, and perhaps metres above the ground.
        #[cfg_attr(feature = "schema", schemars(length(min = 2, max = 3)))]
        pub lon_lat: Vec<Number>,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum CameraPoint {
    Position([Number; 3]),
    Place(Place),
}

/// An untagged enum would lose the path of a bad key inside.
impl<'de> Deserialize<'de> for CameraPoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = CameraPoint;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an array of length 3, or an object with lonLat")
            }
            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<CameraPoint, A::Error> {
                let numbers: Vec<Number> = Vec::deserialize(SeqAccessDeserializer::new(items))?;
                let position = numbers[..].try_into().map_err(|_| de::Error::invalid_length(numbers.len(), &self))?;
                Ok(CameraPoint::Position(position))
            }
            fn visit_newtype_struct<D: Deserializer<'de>>(self, object: D) -> Result<CameraPoint, D::Error> {
                Place::deserialize(object).map(CameraPoint::Place)
            }
        }
        deserializer.deserialize_newtype_struct(OBJECT_OR_OTHER, Either)
    }
}
