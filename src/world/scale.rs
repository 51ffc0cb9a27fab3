//! Places samples in the world: by the scene's numbers, else the file's, else a guess that is reported.

use super::jobs::Jobs;
use crate::protocol::HeightsHeader;
use crate::scene::defaults::{self, DataDefaults};
use crate::scene::{self, Assumption, Scene};
use glam::{DVec2, IVec2};

/// The mean rise over run of mountain country. A missing scale is chosen to give it.
const NATURAL_SLOPE: f64 = 0.5;
const NATURAL_RELIEF_M: f64 = 1500.0;
/// A smooth shape, such as one dome, would otherwise become as tall as it is wide.
const MAX_RELIEF_PER_WIDTH: f64 = 0.22;
/// The height range of a file that is flat, and has no unit.
const FLAT_RANGE_M: f64 = 100.0;

pub(super) struct Scale {
    pub cell_m: DVec2,
    pub extent_m: DVec2,
    /// The scene's `heightRange`, or a guess at it. `None` if the file's own unit is used.
    pub height_range_m: Option<[f64; 2]>,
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

impl Scale {
    pub fn choose(given: &scene::Terrain, file: &HeightsHeader, assumptions: &mut Vec<Assumption>) -> Self {
        let cells = (IVec2::from(file.size) - 1).as_dvec2();
        let relief = f64::from(file.sample_range[1]) - f64::from(file.sample_range[0]);
        // How many sample units are as long as one cell, if the land is to look natural.
        let units_per_cell =
            (file.mean_rise / NATURAL_SLOPE).max(relief / (MAX_RELIEF_PER_WIDTH * cells.max_element()));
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

        let mut guess_range = || {
            let mean_cell_m = cell_m.element_product().sqrt();
            let high = if is_flat { FLAT_RANGE_M } else { rounded(mean_cell_m / units_per_cell * file.full_scale) };
            let message =
                format!("The file's heights have no unit. A full range of 0 to {high} m gives natural slopes.");
            assumptions.push(Assumption::new("terrain.heightRange", format!("[0,{high}]"), message));
            [0.0, high]
        };
        let from_range = |[low, high]: [f64; 2]| (Some([low, high]), [low, (high - low) / file.full_scale]);
        let (height_range_m, [offset_m, metres_per_unit]) = match (given.height_range, file.metres) {
            (Some(range), _) => from_range(range.map(f64::from)),
            (None, Some(metres)) => (None, metres),
            (None, None) => from_range(guess_range()),
        };
        Self { cell_m, extent_m: cells * cell_m, height_range_m, offset_m, metres_per_unit }
    }
}

/// Fills in a scene's defaults from decoded files. Returns the terrain's scale, and the guesses made to find it.
pub(super) fn fill_defaults(scene: &mut Scene, header: &HeightsHeader, jobs: &Jobs) -> (Scale, Vec<Assumption>) {
    let given = &scene.terrain;
    let mut assumptions = header.assumptions.clone();
    assumptions.retain(|assumption| match assumption.key.as_str() {
        "terrain.cellSize" => given.cell_size.is_none() && given.size.is_none(),
        "terrain.heightRange" => given.height_range.is_none(),
        _ => true,
    });
    let scale = Scale::choose(given, header, &mut assumptions);
    let data = DataDefaults {
        cell_m: scale.cell_m.to_array(),
        height_range_m: scale.height_range_m,
        diagonal_m: scale.extent_m.length(),
        hdri_sun_angles: jobs.hdri().and_then(|(_, sun)| sun).map(|sun| [sun.azimuth, sun.elevation]),
    };
    defaults::fill(scene, &data);
    (scale, assumptions)
}
