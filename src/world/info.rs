//! What the host is told about a world.

use super::World;
use crate::scene::{Assumption, Color, Keyed, Warning};
use serde::Serialize;

/// The public `TerrainInfo`, except that each assumption's value is JSON text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Info<'a> {
    columns: i32,
    rows: i32,
    cell_size: [f64; 2],
    min_height: f64,
    max_height: f64,
    is_range_exact: bool,
    crs: Option<&'a String>,
    north: f64,
    ramps: Keyed<RampInfo<'a>>,
    snow_line: Option<f64>,
    water_level: Option<f64>,
    missing_samples: Option<f64>,
    assumptions: &'a [Assumption],
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct RampInfo<'a> {
    colors: &'a Vec<Color>,
    range: [f64; 2],
}

impl World {
    pub fn info(&self) -> Info<'_> {
        let (header, size) = (&self.heights.header, self.terrain.field.samples.size);
        let [min_height, max_height] = self.height_range_m;
        let mut ramps = Vec::new();
        for drape in self.drapes.iter().filter(|drape| !drape.ramp.is_empty()) {
            ramps.push((drape.id.clone(), RampInfo { colors: &drape.ramp, range: drape.range }));
        }
        Info {
            columns: size.x,
            rows: size.y,
            cell_size: self.terrain.cell_m.to_array(),
            min_height,
            max_height,
            is_range_exact: header.is_range_exact,
            crs: self.heights.site().grid.as_ref().and_then(|grid| grid.system.as_ref()?.name.as_ref()),
            north: self.north(),
            ramps: Keyed(ramps),
            snow_line: Some(self.surface.snow_line_m).filter(|&line| line < max_height),
            water_level: self.water_level(),
            missing_samples: self.streams.heights.is_none().then_some(header.missing_samples as f64),
            assumptions: &self.notes.assumptions,
            warnings: &self.notes.warnings,
        }
    }
}
