//! Limits on where the orbit controls may take the camera. The host applies them.

use super::values::schema;
use super::{Degrees, Elevation, NonNegative, scene_types};
use serde::de::{self, Deserializer, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

scene_types! {
    /// Limits for the orbit controls.
    #[serde(expecting = "an object")]
    pub struct Orbit {
        /// The nearest and farthest that the camera may be from its target, in metres.
        pub distance: Option<[NonNegative; 2]>,
        /// The lowest and highest angles of the camera above its target, in degrees.
        pub tilt: Option<[Elevation; 2]>,
        /// The range of bearings, clockwise from the first to the second, in degrees from true north.
        pub azimuth: Option<[Degrees; 2]>,
        /// Whether the target can be moved. With "terrain", it stays over the terrain.
        pub pan: Option<Pan>,
        /// Whether the distance can be changed.
        pub zoom: Option<bool>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pan {
    Switch(bool),
    OverTerrain,
}

schema!(Pan, "Pan", inline: true, { "anyOf": [{ "const": "terrain" }, { "const": true }, { "const": false }] });

impl Serialize for Pan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Switch(is_on) => serializer.serialize_bool(is_on),
            Self::OverTerrain => serializer.serialize_str("terrain"),
        }
    }
}

impl<'de> Deserialize<'de> for Pan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AnyForm;
        impl Visitor<'_> for AnyForm {
            type Value = Pan;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("true, false or \"terrain\"")
            }
            fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Pan, E> {
                Ok(Pan::Switch(is_on))
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Pan, E> {
                if text == "terrain" {
                    Ok(Pan::OverTerrain)
                } else {
                    Err(E::invalid_value(Unexpected::Str(text), &self))
                }
            }
        }
        deserializer.deserialize_any(AnyForm)
    }
}
