//! The range, the holes and the mean slope of a heightmap, in one pass.

use crate::terrain::HeightRows;
use glam::IVec2;

/// The slope is measured at about this many points along the longer side. On a large map that spans several cells,
/// because the rise across one cell is mostly quantisation error.
const SLOPE_POINTS: i32 = 512;

pub struct Statistics {
    /// The lowest and the highest sample. The first is above the second if every sample is missing.
    pub sample_range: [f32; 2],
    pub missing_samples: u64,
    /// In sample units per cell.
    pub mean_rise: f64,
}

impl Statistics {
    pub fn measure(rows: &dyn HeightRows) -> Self {
        let size = rows.size();
        let stride = (size.max_element() / SLOPE_POINTS).min(size.min_element() - 1).max(1);
        let (mut row, mut below) = (vec![0.0; size.x as usize], vec![0.0; size.x as usize]);
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        let mut missing_samples = 0;
        let mut total_rise = 0.0;
        let mut rise_count = 0.0;
        for y in 0..size.y {
            rows.read(IVec2::new(0, y), &mut row);
            for &sample in &row {
                low = if sample < low { sample } else { low };
                high = if sample > high { sample } else { high };
                missing_samples += u64::from(sample.is_nan());
            }
            if y % stride == 0 && y + stride < size.y {
                rows.read(IVec2::new(0, y + stride), &mut below);
                for x in (0..(size.x - stride) as usize).step_by(stride as usize) {
                    let [east, south] =
                        [row[x + stride as usize], below[x]].map(|other| f64::from(other) - f64::from(row[x]));
                    let rise = (east * east + south * south).sqrt();
                    if !rise.is_nan() {
                        total_rise += rise;
                        rise_count += 1.0;
                    }
                }
            }
        }
        let mean_rise = total_rise / f64::from(stride) / f64::max(rise_count, 1.0);
        Self { sample_range: [low, high], missing_samples, mean_rise }
    }
}
