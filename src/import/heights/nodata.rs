//! Finds a nodata value that the file does not declare: a customary one, with a wide gap between it and the ground.

use super::rows::range_without;
use crate::protocol::HeightsHeader;
use crate::scene::Assumption;
use crate::terrain::HeightRows;

pub const CUSTOMARY: [f32; 10] =
    [-999.0, -8888.0, -9999.0, -32767.0, -32768.0, -99999.0, -999_999.0, 32767.0, 65535.0, 99999.0];
/// Black, in the RGB encodings.
const CUSTOMARY_CODES: [f32; 1] = [0.0];
/// In sample units. Real ground that reaches such a value has other samples nearer to it than this.
const MIN_GAP: f32 = 500.0;
/// The least gap, as a share of the value, for samples in units so small that ground has wider gaps than that.
const MIN_GAP_SHARE: f32 = 0.1;
/// The least gap below white in an image without a unit, which an artist may have painted, as a multiple of the relief.
const MIN_WHITE_GAP_PER_RELIEF: f32 = 4.0;

/// Whether `value` is clearly apart from the range of the other samples, which may be empty.
pub fn is_apart(value: f32, [low, high]: [f32; 2], are_lengths: bool) -> bool {
    let (gap, relief) = ((low - value).max(value - high), high - low);
    if value > 0.0 && !are_lengths {
        relief > 0.0 && gap > MIN_WHITE_GAP_PER_RELIEF * relief
    } else {
        gap > MIN_GAP.max(MIN_GAP_SHARE * value.abs())
    }
}

/// `value` is as `terrain.nodata` takes it.
pub fn note_guess(header: &mut HeightsHeader, value: f64) {
    let message = format!("The value {value} lies far from all the others, so it is read as missing data.");
    header.assumptions.push(Assumption::new("terrain.nodata", format!("{value}"), message));
    header.version_1_keys += "\"nodata\":false,";
}

/// `rows` has the samples as they are stored. A guess is noted in the header.
pub fn guess(rows: &dyn HeightRows, is_encoded: bool, header: &mut HeightsHeader) -> Option<f32> {
    let customary: &[f32] = if is_encoded { &CUSTOMARY_CODES } else { &CUSTOMARY };
    let lengths = header.length_from_sample;
    let is_nodata = |&end: &f32| customary.contains(&end) && is_apart(end, range_without(rows, end), lengths.is_some());
    let value = range_without(rows, f32::NAN).into_iter().find(is_nodata)?;
    note_guess(header, lengths.filter(|_| is_encoded).map_or(value.into(), |[offset, _]| offset));
    Some(value)
}
