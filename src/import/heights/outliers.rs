//! Finds the range of a raster without the few samples that lie far beyond all the others.

use super::rows::for_each_row;
use crate::protocol::HeightsHeader;
use crate::terrain::HeightRows;

const MAX_PROBES: usize = 1 << 16;
/// At most one sample in this many, at each end, can be an outlier.
const RARITY: usize = 1000;
/// Outliers lie beyond the other samples by this multiple of their spread, with nothing in between.
const MIN_GAP_PER_SPREAD: f32 = 5.0;
/// In sample units. A mast on a plain is not an outlier.
const MIN_HEIGHT_SPREAD: f32 = 100.0;

/// Valid samples from all over the raster, sorted.
pub fn sorted_probes(rows: &dyn HeightRows) -> Vec<f32> {
    let step = (rows.size().as_usizevec2().element_product() / MAX_PROBES) | 1;
    let (mut probes, mut skip) = (Vec::new(), 0);
    for_each_row(rows, |row| {
        probes.extend(row.iter().skip(skip).step_by(step).filter(|sample| !sample.is_nan()));
        skip = (skip + step - row.len() % step) % step;
    });
    probes.sort_unstable_by(f32::total_cmp);
    probes
}

/// `None` if there are no outliers. `range` is that of all the samples, whose spread counts as at least `min_spread`.
pub fn typical_range(rows: &dyn HeightRows, range: [f32; 2], min_spread: f32) -> Option<[f32; 2]> {
    if range[1] - range[0] <= MIN_GAP_PER_SPREAD * min_spread {
        return None;
    }
    let probes = Some(sorted_probes(rows)).filter(|probes| probes.len() >= 16)?;
    let rare = probes.len().div_ceil(RARITY);
    let (low, high) = (probes[rare], probes[probes.len() - 1 - rare]);
    let reach = MIN_GAP_PER_SPREAD * (high - low).max(min_spread);
    let fences = [low - reach, high + reach];
    if reach == 0.0 || (range[0] >= fences[0] && range[1] <= fences[1]) {
        return None;
    }
    let (mut inside, mut nearest_outside) = ([low, high], [f32::NEG_INFINITY, f32::INFINITY]);
    for_each_row(rows, |row| {
        for &sample in row {
            if sample < fences[0] {
                nearest_outside[0] = nearest_outside[0].max(sample);
            } else if sample > fences[1] {
                nearest_outside[1] = nearest_outside[1].min(sample);
            } else {
                inside = [inside[0].min(sample), inside[1].max(sample)];
            }
        }
    });
    // A small island in a wide sea passes the fence too, but its slopes fill the gap.
    let is_apart = |end: usize| (nearest_outside[end] - inside[end]).abs() > (inside[1] - inside[0]).max(min_spread);
    Some([0, 1].map(|end| if is_apart(end) { inside[end] } else { range[end] })).filter(|typical| *typical != range)
}

/// Fills in `typical_range`, with a warning. `sign` is -1 if the rows are the stored values, negated.
pub fn note_outliers(rows: &dyn HeightRows, sign: f32, header: &mut HeightsHeader) {
    let range = header.sample_range;
    header.typical_range = typical_range(rows, range, MIN_HEIGHT_SPREAD);
    if let Some(typical) = header.typical_range {
        let value = sign * if typical[1] < range[1] { range[1] } else { range[0] };
        let message = format!(
            "A few samples, such as {value}, lie far beyond all the others. If they mark missing data, set terrain.nodata."
        );
        header.warnings.push(["terrain.nodata".into(), message]);
    }
}
