//! Chooses black and white for imagery that holds reflectances or sensor counts, and would otherwise look black or
//! white. All bands get the same stretch, because one for each band would change the hues.

use super::colors::{color_channels, nodata};
use crate::import::raster::{NumberType, Raster};
use crate::import::reading::Reading;

const MAX_PROBES: usize = 1 << 16;
/// This share of the values is left out at each end, as QGIS does.
const CLIPPED_SHARE: f64 = 0.02;
/// Integers are meant for display if their bright end reaches this share of full scale: on a map, and otherwise.
const DISPLAY_SHARE: [f32; 2] = [0.5, 0.125];
/// Floats up to this are linear light.
const MAX_LINEAR_LIGHT: f32 = 4.0;
/// Black and white lie this share of the spread beyond the clipped values, so that a uniform scene keeps its colour.
const MARGINS: [f32; 2] = [0.25, 0.1];

/// Collects values from one raster, or from all the sheets of a mosaic.
#[derive(Default)]
pub struct Stretch {
    probes: Vec<f32>,
    /// The values are already fit for display if their bright end is above this for integers, or below it for floats.
    display_limit: f32,
    is_float: bool,
}

impl Stretch {
    /// An artist's image is never stretched, and nor is one of 8 bits.
    pub fn may_apply(raster: &Raster) -> bool {
        let is_map = raster.metadata.gis.declares_bands() || raster.metadata.georeference.is_some();
        is_map && !matches!(raster.number_type, NumberType::Unsigned { bits: ..=8 })
    }

    /// The raster is one of `count`.
    pub fn include(&mut self, raster: &Raster, reading: &Reading, count: usize) {
        if !Self::may_apply(raster) {
            return;
        }
        self.is_float = raster.number_type == NumberType::Float;
        let share = DISPLAY_SHARE[usize::from(raster.metadata.georeference.is_none())];
        self.display_limit = if self.is_float { MAX_LINEAR_LIGHT } else { share * raster.full_scale() as f32 };
        let (channels, nodata) = (color_channels(raster), nodata(raster, reading));
        let sample = |pixel: usize, channel: usize| {
            let mut sample = [0.0];
            raster.read(pixel, channel, &mut sample);
            sample[0]
        };
        for pixel in (0..raster.pixel_count()).step_by((raster.pixel_count() / MAX_PROBES.div_ceil(count)) | 1) {
            let color = channels.map(|channel| sample(pixel, channel));
            let is_hidden = raster.metadata.gis.mask.get(pixel) == Some(&0)
                || raster.alpha_channel().is_some_and(|alpha| sample(pixel, alpha) <= 0.0);
            // Satellite scenes have black margins, which they seldom declare.
            if !is_hidden && color != [nodata; 3] && color != [0.0; 3] && color.iter().all(|value| value.abs() < 1e30) {
                self.probes.extend(color);
            }
        }
    }

    /// The values of black and of white, or `None` to leave the colours as they are.
    pub fn choose(mut self) -> Option<[f32; 2]> {
        self.probes.sort_unstable_by(f32::total_cmp);
        let (last, clipped) = (self.probes.len().checked_sub(1)?, (self.probes.len() as f64 * CLIPPED_SHARE) as usize);
        let (low, high) = (self.probes[clipped], self.probes[last - clipped]);
        if high <= 0.0 || (high <= self.display_limit) == self.is_float {
            return None;
        }
        // These are 8-bit colours in a wider type.
        if self.probes[0] >= 0.0 && self.probes[last] <= 255.0 && high > 64.0 {
            return Some([0.0, 255.0]);
        }
        let spread = if high > low { high - low } else { 4.0 * high };
        Some([(low - MARGINS[0] * spread).max(low.min(0.0)), high + MARGINS[1] * spread])
    }
}
