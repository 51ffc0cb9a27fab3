//! The size of a cell in metres, as far as it can be told without a projection library.

use super::crs::Traits;
use super::extent::outer_bounds;
use crate::error::{Error, Result};
use crate::geo::{DEGREES, EQUATORIAL_RADIUS_M, Georeference, WEB_MERCATOR, mercator_latitude, metres_per_degree};
use crate::protocol::HeightsHeader;
use crate::scene::Assumption;
use glam::{DAffine2, DVec2, IVec2};
use std::ops::Range;

/// The largest cell size that is read as degrees whatever the heights are, for a grid anywhere and for one that starts
/// at 0, 0.
const MAX_CELL_DEGREES: f64 = 0.1;
const MAX_LOCAL_CELL_DEGREES: f64 = 0.002;
/// Larger cells, up to this size, are degrees if the ground would otherwise be absurdly steep.
const MAX_COARSE_CELL_DEGREES: f64 = 5.0;
/// No ground is this many times as high as it is wide.
const MAX_RELIEF_PER_WIDTH: f64 = 2.0;
/// A smaller relief may be that of a small model, however steep it is.
const MIN_CONTINENTAL_RELIEF: f64 = 100.0;
/// In map units.
const PLAUSIBLE_CELLS: Range<f64> = 1e-10..1e7;

/// The lengths of a cell's sides, where a unit on the map has the given lengths.
pub fn sides(map_from_sample: DAffine2, per_unit: DVec2) -> DVec2 {
    let axes = map_from_sample.matrix2;
    DVec2::new((axes.x_axis * per_unit).length(), (axes.y_axis * per_unit).length())
}

pub fn check(georeference: &Georeference) -> Result<()> {
    let cell = sides(georeference.map_from_sample(), DVec2::ONE);
    let Some(side) = cell.to_array().into_iter().find(|side| !PLAUSIBLE_CELLS.contains(side)) else { return Ok(()) };
    Err(Error::format(format!("its cellsize is {side:e}, which no terrain has. Correct the file's georeferencing.")))
}

/// What a grid's position says of its unit.
struct Grid {
    cell: f64,
    width: f64,
    fits_globe: bool,
    spans_globe: bool,
    /// It starts at 0, 0, so it is probably a local model.
    is_local: bool,
}

impl Grid {
    fn new(georeference: &Georeference, size: IVec2) -> Self {
        let (cell, [low, high]) = (sides(georeference.map_from_sample(), DVec2::ONE), outer_bounds(georeference, size));
        Self {
            cell: cell.max_element(),
            width: (high - low).max_element(),
            fits_globe: low.cmpge(DVec2::new(-181.0, -91.0)).all() && high.cmple(DVec2::new(361.0, 91.0)).all(),
            spans_globe: (high - low).abs_diff_eq(DVec2::new(360.0, 180.0), 1.5 * cell.x),
            is_local: low.x.abs() <= cell.x && low.y.abs().min(high.y.abs()) <= cell.y,
        }
    }

    fn has_fine_degrees(&self) -> bool {
        self.fits_globe && self.cell < if self.is_local { MAX_LOCAL_CELL_DEGREES } else { MAX_CELL_DEGREES }
    }

    fn may_have_coarse_degrees(&self) -> bool {
        self.fits_globe && !self.is_local && (MAX_CELL_DEGREES..=MAX_COARSE_CELL_DEGREES).contains(&self.cell)
    }
}

/// Gives a picture that names no system the system of degrees, if its pixels are too small to be metres.
pub fn guess_picture_crs(georeference: &mut Georeference, size: IVec2) {
    let grid = Grid::new(georeference, size);
    if georeference.crs.is_none() && grid.fits_globe && grid.cell < MAX_LOCAL_CELL_DEGREES {
        georeference.crs = Some(DEGREES.into());
    }
}

/// Whether `complete` needs the relief.
pub fn depends_on_relief(header: &HeightsHeader) -> bool {
    let unnamed = header.georeference.as_ref().filter(|it| it.crs.is_none() && header.cell_m.is_none());
    unnamed.is_some_and(|it| Grid::new(it, header.size.into()).may_have_coarse_degrees())
}

/// Fills in the cell of georeferenced heights whose format did not give it. Where no system is named, the unit is a
/// guess. `relief` is the range of the heights, in their own unit.
pub fn complete(header: &mut HeightsHeader, relief: f64) {
    let (Some(georeference), None) = (&mut header.georeference, header.cell_m) else { return };
    let size = IVec2::from(header.size);
    let grid = Grid::new(georeference, size);
    let is_too_steep = relief > MIN_CONTINENTAL_RELIEF.max(MAX_RELIEF_PER_WIDTH * grid.width);
    let traits = georeference.crs.as_deref().map(Traits::of).unwrap_or_default();
    let is_degrees = traits.is_geographic.unwrap_or_else(|| {
        grid.has_fine_degrees() || (grid.may_have_coarse_degrees() && (is_too_steep || grid.spans_globe))
    });
    let cell_m = |is_degrees: bool, unit_m: f64| {
        let per_unit = if is_degrees { metres_per_degree(georeference.centre(size).y) } else { DVec2::splat(unit_m) };
        sides(georeference.map_from_sample(), per_unit).to_array()
    };
    let unit_m = traits.unit_m.filter(|unit| (1e-6..1e6).contains(unit)).unwrap_or(1.0);
    let (now @ [x, y], in_version_1) = (cell_m(is_degrees, unit_m), cell_m(grid.has_fine_degrees(), 1.0));
    header.cell_m = Some(now);
    header.version_1_cell_m = (in_version_1 != now).then_some(in_version_1);
    if georeference.crs.is_none() {
        let (side, unit) =
            (sides(georeference.map_from_sample(), DVec2::ONE).x, if is_degrees { "degrees" } else { "metres" });
        let message = format!("The file does not name the unit of its cell size, {side}. It is read as {unit}.");
        header.assumptions.push(Assumption::new("terrain.cellSize", format!("[{x},{y}]"), message));
        header.is_cell_final = true;
        georeference.crs = is_degrees.then(|| DEGREES.into());
    }
}

/// Proportional to a cell's sides on the ground, at the middle of the raster.
fn relative_sides(georeference: &Georeference, size: IVec2) -> DVec2 {
    let middle = georeference.centre(size).y;
    let per_unit = match georeference.crs.as_deref() {
        Some(WEB_MERCATOR) => DVec2::splat(mercator_latitude(middle / EQUATORIAL_RADIUS_M).cos()),
        Some(crs) if Traits::of(crs).is_geographic == Some(true) => metres_per_degree(middle),
        _ => DVec2::ONE,
    };
    sides(georeference.map_from_sample(), per_unit)
}

/// Moves a header to another grid of `size` samples on the same map.
pub fn regrid(header: &mut HeightsHeader, size: IVec2, source_from_sample: DAffine2) {
    let moved = header.georeference.as_ref().map(|source| source.resampled(source_from_sample));
    let growth = match (&header.georeference, &moved) {
        (Some(source), Some(moved)) => relative_sides(moved, size) / relative_sides(source, header.size.into()),
        _ => sides(source_from_sample, DVec2::ONE),
    };
    header.cell_m = header.cell_m.map(|cell_m| (DVec2::from(cell_m) * growth).to_array());
    (header.size, header.georeference) = (size.to_array(), moved);
    let assumption = header.assumptions.iter_mut().find(|assumption| assumption.key == "terrain.cellSize");
    if let (Some(assumption), Some([x, y])) = (assumption, header.cell_m) {
        assumption.value = format!("[{x},{y}]");
    }
}
