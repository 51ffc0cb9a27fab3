//! Colour ramps, by name or as a list.

use super::values::{Color, schema};
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

/// Evenly spaced stops of Matplotlib's colour maps (the first six) and of ColorBrewer's (the next five).
const NAMED: [(&str, &[u32]); 12] = [
    (
        "viridis",
        &[
            0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c, 0x1fa088,
            0x28ae80, 0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725,
        ],
    ),
    (
        "magma",
        &[0x000004, 0x140e36, 0x3b0f70, 0x641a80, 0x8c2981, 0xb73779, 0xde4968, 0xf7705c, 0xfe9f6d, 0xfecf92, 0xfcfdbf],
    ),
    (
        "inferno",
        &[0x000004, 0x160b39, 0x420a68, 0x6a176e, 0x932667, 0xbc3754, 0xdd513a, 0xf37819, 0xfca50a, 0xf6d746, 0xfcffa4],
    ),
    (
        "plasma",
        &[0x0d0887, 0x41049d, 0x6a00a8, 0x8f0da4, 0xb12a90, 0xcc4778, 0xe16462, 0xf2844b, 0xfca636, 0xfcce25, 0xf0f921],
    ),
    ("cividis", &[0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838]),
    (
        "turbo",
        &[
            0x30123b, 0x4040a2, 0x466be3, 0x4294ff, 0x28bceb, 0x18ddc2, 0x32f298, 0x6dfe62, 0xa4fc3c, 0xcdec34,
            0xeecf3a, 0xfdac34, 0xfb7e21, 0xeb500e, 0xd02f05, 0xa91601, 0x7a0403,
        ],
    ),
    ("blues", &[0xf7fbff, 0xdeebf7, 0xc6dbef, 0x9ecae1, 0x6baed6, 0x4292c6, 0x2171b5, 0x08519c, 0x08306b]),
    ("greens", &[0xf7fcf5, 0xe5f5e0, 0xc7e9c0, 0xa1d99b, 0x74c476, 0x41ab5d, 0x238b45, 0x006d2c, 0x00441b]),
    ("reds", &[0xfff5f0, 0xfee0d2, 0xfcbba1, 0xfc9272, 0xfb6a4a, 0xef3b2c, 0xcb181d, 0xa50f15, 0x67000d]),
    (
        "spectral",
        &[0x9e0142, 0xd53e4f, 0xf46d43, 0xfdae61, 0xfee08b, 0xffffbf, 0xe6f598, 0xabdda4, 0x66c2a5, 0x3288bd, 0x5e4fa2],
    ),
    (
        "red-blue",
        &[0x67001f, 0xb2182b, 0xd6604d, 0xf4a582, 0xfddbc7, 0xf7f7f7, 0xd1e5f0, 0x92c5de, 0x4393c3, 0x2166ac, 0x053061],
    ),
    ("grey", &[0x000000, 0xffffff]),
];

/// Evenly spaced colours, which are mixed in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    name: Option<&'static str>,
    pub colors: Vec<Color>,
}

schema!(Ramp, "Ramp", inline: true, { "anyOf": [
    { "type": "string", "enum": NAMED.map(|(name, _)| name) },
    { "type": "array", "items": { "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" } },
] });

impl Ramp {
    pub fn named(name: &str) -> Option<Self> {
        let (name, stops) = NAMED.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        let color = |stop: &u32| Color([(stop >> 16) as u8, (stop >> 8) as u8, *stop as u8]);
        Some(Self { name: Some(name), colors: stops.iter().map(color).collect() })
    }
}

impl Serialize for Ramp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.name {
            Some(name) => serializer.serialize_str(name),
            None => self.colors.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Ramp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrList;
        impl<'de> Visitor<'de> for NameOrList {
            type Value = Ramp;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list of at least two colours, or one of")?;
                NAMED.iter().try_for_each(|(name, _)| write!(formatter, " \"{name}\""))
            }
            fn visit_str<E: de::Error>(self, name: &str) -> Result<Ramp, E> {
                Ramp::named(name).ok_or_else(|| E::invalid_value(de::Unexpected::Str(name), &self))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Ramp, A::Error> {
                let mut colors = Vec::new();
                while let Some(color) = items.next_element()? {
                    colors.push(color);
                }
                if colors.len() < 2 {
                    return Err(de::Error::invalid_length(colors.len(), &self));
                }
                Ok(Ramp { name: None, colors })
            }
        }
        deserializer.deserialize_any(NameOrList)
    }
}
