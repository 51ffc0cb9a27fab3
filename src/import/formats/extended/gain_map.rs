//! Ultra HDR: a JPEG that is followed by a second one, the gain map, which says how much brighter each pixel really is.
//! The gain map's parameters are in its XMP, or in the binary form of ISO 21496-1.

use crate::error::Result;
use crate::import::formats::jpeg;
use crate::import::raster::Raster;
use crate::import::rgba_image::RgbaImage;
use glam::Vec3;

const START_OF_IMAGE: &[u8] = b"\xff\xd8\xff";
const ISO_NAME: &[u8] = b"urn:iso:std:iso:ts:21496:-1\0";
const ISO_MULTICHANNEL: u8 = 0x80;
const XMP_DEFAULT_OFFSET: f32 = 1.0 / 64.0;

/// Each is for red, green and blue. The gains are in stops.
struct Parameters {
    min_gain: Vec3,
    max_gain: Vec3,
    gamma: Vec3,
    base_offset: Vec3,
    full_offset: Vec3,
}

/// The payloads of a JPEG's segments, up to its pixels.
fn segments(jpeg: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = jpeg.get(2..).unwrap_or_default();
    std::iter::from_fn(move || {
        let [0xff, 0xc0..=0xd9 | 0xdb.., high, low, ..] = *rest else { return None };
        let segment;
        (segment, rest) = rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
        segment.get(4..)
    })
}

/// A property is an attribute, or an element that holds one number or a list of three.
fn xmp_property(xmp: &str, name: &str) -> Option<Vec3> {
    let (_, rest) = xmp.split_once(&format!("hdrgm:{name}"))?;
    let text = match rest.trim_start().strip_prefix('=') {
        Some(quoted) => quoted.split(['"', '\'']).nth(1)?,
        None => rest.split("</hdrgm:").next()?,
    };
    match text.split(['<', '>', ',']).filter_map(|part| part.trim().parse().ok()).collect::<Vec<f32>>()[..] {
        [all] => Some(Vec3::splat(all)),
        [red, green, blue] => Some(Vec3::new(red, green, blue)),
        _ => None,
    }
}

fn from_xmp(segment: &[u8]) -> Option<Parameters> {
    let xmp = String::from_utf8_lossy(segment);
    let or = |name: &str, default: f32| xmp_property(&xmp, name).unwrap_or(Vec3::splat(default));
    Some(Parameters {
        max_gain: xmp_property(&xmp, "GainMapMax")?,
        min_gain: or("GainMapMin", 0.0),
        gamma: or("Gamma", 1.0),
        base_offset: or("OffsetSDR", XMP_DEFAULT_OFFSET),
        full_offset: or("OffsetHDR", XMP_DEFAULT_OFFSET),
    })
}

/// Two versions and a byte of flags, then fractions: two headrooms, and five for each channel.
fn from_iso(segment: &[u8]) -> Option<Parameters> {
    let [0, 0, _, _, flags, fractions @ ..] = segment.strip_prefix(ISO_NAME)? else { return None };
    let numbers: Vec<_> = fractions.as_chunks().0.iter().map(|&bytes| u32::from_be_bytes(bytes)).collect();
    let stride = if flags & ISO_MULTICHANNEL == 0 { 0 } else { 5 };
    let parameter = |number: usize| {
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let [above, below] = numbers.as_chunks().0.get(2 + channel * stride + number)?;
            Some(*above as i32 as f32 / *below as f32)
        });
        Some(Vec3::new(red?, green?, blue?))
    };
    Some(Parameters {
        min_gain: parameter(0)?,
        max_gain: parameter(1)?,
        gamma: parameter(2)?,
        base_offset: parameter(3)?,
        full_offset: parameter(4)?,
    })
}

pub struct GainMap {
    parameters: Parameters,
    raster: Raster,
}

impl GainMap {
    /// `None` if the file is not a JPEG with a gain map.
    pub fn find(file: &[u8]) -> Option<Result<Self>> {
        let later = (1..file.len()).map(|at| &file[at..]).filter(|rest| rest.starts_with(START_OF_IMAGE));
        later.take(if file.starts_with(START_OF_IMAGE) { 16 } else { 0 }).find_map(|image| {
            let parameters = segments(image).find_map(from_xmp).or_else(|| segments(image).find_map(from_iso))?;
            Some(jpeg::decode(image).map(|raster| Self { parameters, raster }))
        })
    }

    /// `radiance` is the first image's, which has this size.
    pub fn apply(self, radiance: &mut [Vec3], size: glam::IVec2) {
        let Parameters { min_gain, max_gain, gamma, base_offset, full_offset } = self.parameters;
        let factors: [Vec3; 256] = std::array::from_fn(|level| {
            let share = gamma.map(|gamma| (level as f32 / 255.0).powf(1.0 / gamma));
            (min_gain + (max_gain - min_gain) * share).exp2()
        });
        for (texel, gain) in radiance.iter_mut().zip(RgbaImage::new(&self.raster).upsample(size)) {
            let factor = Vec3::from([0, 1, 2].map(|channel| factors[usize::from(gain[channel])][channel]));
            *texel = (*texel + base_offset) * factor - full_offset;
        }
    }
}
