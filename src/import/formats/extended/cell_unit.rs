//! Guesses whether a grid's cells are in degrees or metres, where the file does not name the unit.

use crate::geo::{Projection, metres_per_degree};
use crate::scene::Assumption;
use glam::DVec2;

/// The largest cell size that is read as degrees, for a grid anywhere and for one that starts at 0, 0.
const MAX_CELL_DEGREES: f64 = 0.1;
const MAX_LOCAL_CELL_DEGREES: f64 = 0.002;

/// Cells are degrees if they are small and the grid fits on the globe. One that starts at 0, 0 is probably a local
/// model.
pub fn guess_cell_m(cell: DVec2, centre: DVec2, size: DVec2) -> ([f64; 2], Projection, Assumption) {
    let (low, high) = (centre - cell * size / 2.0, centre + cell * size / 2.0);
    let fits_globe = low.cmpge(DVec2::new(-181.0, -91.0)).all() && high.cmple(DVec2::new(361.0, 91.0)).all();
    let is_local = low.x.abs() <= cell.x && low.y.abs().min(high.y.abs()) <= cell.y;
    let is_degrees =
        fits_globe && cell.max_element() < if is_local { MAX_LOCAL_CELL_DEGREES } else { MAX_CELL_DEGREES };
    let (cell_m, unit) = if is_degrees { (cell * metres_per_degree(centre.y), "degrees") } else { (cell, "metres") };
    let message = format!("The file does not name the unit of its cell size, {}. It is read as {unit}.", cell.x);
    let projection = if is_degrees { Projection::Degrees } else { Projection::Other(0) };
    (
        cell_m.to_array(),
        projection,
        Assumption::new("terrain.cellSize", format!("[{},{}]", cell_m.x, cell_m.y), message),
    )
}
