//! The part of a raster's metadata that only GIS formats and sidecar files have.

use super::vertical::VerticalSystem;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Alpha {
    /// As in image formats, where the last of two or four channels is alpha.
    #[default]
    Implied,
    Absent,
    Band(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ColorModel {
    /// Grey from black, or red, green and blue.
    #[default]
    Additive,
    MinIsWhite,
    Cmyk,
}

#[derive(Clone, Default)]
pub struct Band {
    pub description: Option<String>,
    /// GDAL's colour interpretation, in lower case.
    pub color: Option<String>,
    pub offset: Option<f64>,
    pub scale: Option<f64>,
    pub unit: Option<String>,
    /// The lowest and the highest stored value, if they are exact.
    pub statistics: Option<[f64; 2]>,
}

#[derive(Default)]
pub struct GisMetadata {
    /// There may be fewer than the raster has channels.
    pub bands: Vec<Band>,
    pub alpha: Alpha,
    pub is_premultiplied: bool,
    /// A byte for each pixel, which is 0 where it has no data. Empty if there is no mask.
    pub mask: Vec<u8>,
    pub color_model: ColorModel,
    /// The system of a file that names one but has no transform, which a sidecar may supply.
    pub crs: Option<String>,
    pub vertical: VerticalSystem,
    /// Each is a scene key and a message.
    pub warnings: Vec<[String; 2]>,
}

const ELEVATION_WORDS: [&str; 9] = ["z", "dem", "dtm", "dsm", "height", "heights", "altitude", "topo", "bathymetry"];
/// A band that is named for the heights and for one of these holds something else.
const DERIVED_WORDS: [&str; 9] =
    ["slope", "aspect", "hillshade", "error", "uncertainty", "std", "stddev", "count", "mask"];

impl Band {
    fn is_elevation(&self) -> bool {
        let description = self.description.as_deref().unwrap_or_default().to_lowercase();
        let words = || description.split(|letter: char| !letter.is_alphabetic());
        words().any(|word| word.starts_with("elev") || ELEVATION_WORDS.contains(&word))
            && !words().any(|word| DERIVED_WORDS.contains(&word))
    }

    /// Offset and scale from stored values to what they measure, if the file gives either.
    pub fn value_from_sample(&self) -> Option<[f64; 2]> {
        let scale = self.scale.filter(|scale| (1e-12..1e12).contains(&scale.abs()));
        let offset = self.offset.filter(|offset| offset.abs() < 1e12);
        scale.or(offset).map(|_| [offset.unwrap_or(0.0), scale.unwrap_or(1.0)])
    }
}

impl GisMetadata {
    pub fn band(&self, channel: usize) -> Band {
        self.bands.get(channel).cloned().unwrap_or_default()
    }

    pub fn band_mut(&mut self, channel: usize) -> &mut Band {
        self.bands.resize(self.bands.len().max(channel + 1), Band::default());
        &mut self.bands[channel]
    }

    /// The first band that is described as heights.
    pub fn elevation_band(&self) -> Option<usize> {
        self.bands.iter().position(Band::is_elevation)
    }

    pub fn band_of_color(&self, color: &str) -> Option<usize> {
        self.bands.iter().position(|band| band.color.as_deref() == Some(color))
    }

    /// Whether the format is one that GIS tools write, which declares its bands.
    pub fn declares_bands(&self) -> bool {
        self.alpha != Alpha::Implied
    }

    /// Masks one of `count` pixels.
    pub fn mask_out(&mut self, pixel: usize, count: usize) {
        self.mask.resize(count, 255);
        self.mask[pixel] = 0;
    }
}
