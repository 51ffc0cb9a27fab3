//! The keys that name one channel of an image.

use super::reader::OBJECT_OR_OTHER;
use super::{Source, Sources, scene_types};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

scene_types! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Channel { R, G, B, A }

    #[derive(Copy)]
    #[serde(expecting = "an object or false")]
    pub struct SplatChannel {
        /// The splat's place in `splats`, counted from 0.
        pub index: u32,
        pub channel: Channel,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SplatAlpha { Weight, Opacity }

    /// One channel of an image.
    #[serde(expecting = "an object")]
    pub struct ImageChannel {
        pub src: Sources,
        /// The channel that holds the values. Without it, the image decides.
        pub channel: Option<Channel>,
        /// Swaps black and white, as from gloss to roughness.
        pub invert: Option<bool>,
    }
}

impl Channel {
    pub fn letter(self) -> char {
        char::from(b"rgba"[self as usize])
    }
}

/// Where in an image a grey value is. What is left out is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packing {
    pub channel: Option<Channel>,
    pub invert: Option<bool>,
}

/// A grey input: an image, or one channel of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grey(pub ImageChannel);

impl Grey {
    pub fn finest(grey: &Option<Self>) -> Option<&Source> {
        grey.as_ref()?.0.src.0.last()
    }

    pub fn packing(grey: &Option<Self>) -> Packing {
        grey.as_ref().map(|Self(own)| Packing { channel: own.channel, invert: own.invert }).unwrap_or_default()
    }
}

impl Serialize for Grey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            ImageChannel { src, channel: None, invert: None } => src.serialize(serializer),
            packed => packed.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Grey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn plain(src: Sources) -> ImageChannel {
            ImageChannel { src, channel: None, invert: None }
        }
        struct AnyForm;
        impl<'de> Visitor<'de> for AnyForm {
            type Value = ImageChannel;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}; a list; or an object with src and channel", super::values::SOURCE_KINDS)
            }
            fn visit_str<E: de::Error>(self, value: &str) -> Result<ImageChannel, E> {
                Sources::deserialize(value.into_deserializer()).map(plain)
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<ImageChannel, A::Error> {
                Sources::deserialize(de::value::SeqAccessDeserializer::new(items)).map(plain)
            }
            fn visit_newtype_struct<D: Deserializer<'de>>(self, object: D) -> Result<ImageChannel, D::Error> {
                ImageChannel::deserialize(object)
            }
        }
        deserializer.deserialize_newtype_struct(OBJECT_OR_OTHER, AnyForm).map(Self)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Grey {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Grey".into()
    }
    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let source = generator.subschema_for::<Source>();
        let forms = (&source, serde_json::json!({ "type": "array", "items": source }));
        let packed = generator.subschema_for::<ImageChannel>();
        schemars::json_schema!({ "x-source": "progressive", "anyOf": [forms.0, forms.1, packed] })
    }
}
