//! Places samples in the world: by the scene's numbers, else the file's, else a guess that is reported.

use crate::protocol::HeightsHeader;
use crate::scene::{self, Assumption};
use glam::{DVec2, IVec2};

/// The mean rise over run of mountain country. A missing scale is chosen to give it.
const NATURAL_SLOPE: f64 = 0.5;
const NATURAL_RELIEF_M: f64 = 1500.0;
/// A smooth shape, such as one dome, would otherwise become as tall as it is wide.
const MAX_RELIEF_PER_WIDTH: f64 = 0.22;

pub(super) struct Scale {
    pub cell_m: DVec2,
    /// Metres are `offset_m + metres_per_unit * sample`.
    pub offset_m: f64,
    pub metres_per_unit: f64,
}

/// To two significant digits.
fn rounded(value: f64) -> f64 {
    let digits = 1 - value.log10().floor() as i32;
    let unit = 10_f64.powi(digits.abs());
    if digits > 0 { (value * unit).round() / unit } else { (value / unit).round() * unit }
}

pub(super) fn choose(given: &scene::Terrain, file: &HeightsHeader, assumptions: &mut Vec<Assumption>) -> Scale {
    let cells = (IVec2::from(file.size) - 1).as_dvec2();
    let relief = f64::from(file.sample_range[1]) - f64::from(file.sample_range[0]);
    // How many sample units are as long as one cell, if the land is to look natural.
    let units_per_cell = (file.mean_rise / NATURAL_SLOPE).max(relief / (MAX_RELIEF_PER_WIDTH * cells.max_element()));
    let is_flat = relief == 0.0;

    let pair = |pair: [scene::Positive; 2]| DVec2::from(pair.map(f64::from));
    let stated =
        given.cell_size.map(pair).or(given.size.map(|size| pair(size) / cells)).or(file.cell_m.map(DVec2::from));
    let cell_m = stated.unwrap_or_else(|| {
        // From the file alone, so that a new height range does not also change the width.
        let metres_per_unit = file.metres.map_or(NATURAL_RELIEF_M / relief, |[_, scale]| scale);
        let cell_m = if is_flat { 1.0 } else { rounded(units_per_cell * metres_per_unit) };
        let message = format!("The file does not say how wide its cells are. {cell_m} m gives natural slopes.");
        assumptions.push(Assumption::new("terrain.cellSize", format!("[{cell_m},{cell_m}]"), message));
        DVec2::splat(cell_m)
    });

    let [offset_m, metres_per_unit] = match (given.height_range, file.metres) {
        (Some([low, high]), _) => [low.0, (high.0 - low.0) / file.full_scale],
        (None, Some(metres)) => metres,
        (None, None) => {
            let mean_cell_m = cell_m.element_product().sqrt();
            let high = if is_flat { 100.0 } else { rounded(mean_cell_m / units_per_cell * file.full_scale) };
            let message =
                format!("The file's heights have no unit. A full range of 0 to {high} m gives natural slopes.");
            assumptions.push(Assumption::new("terrain.heightRange", format!("[0,{high}]"), message));
            [0.0, high / file.full_scale]
        }
    };
    Scale { cell_m, offset_m, metres_per_unit }
}
