//! What the terrain's coordinate system says about it: the true size of its cells, where north is, and which part of
//! the file to show.

use crate::error::{Error, Result};
use crate::geo::{GeoGrid, outline_bounds, wrap_longitude};
use crate::protocol::{HeightOptions, HeightsHeader, Window};
use glam::{DAffine2, DMat2, DVec2};

/// A grid's own cell size is kept where the ground's is within this fraction of it, as in UTM.
const SCALE_TOLERANCE: f64 = 0.005;
/// The cosine of the angle between a grid's axes on the ground, from which diagonals are out by `SCALE_TOLERANCE`.
const MAX_SHEAR: f64 = 2.0 * SCALE_TOLERANCE;
/// In cells. A sample that lies on the bounds is within them.
const CROP_TOLERANCE: f64 = 1e-6;
/// Terrain is wide if its scale changes by more than this fraction, halfway from its middle to a corner.
const MAX_SCALE_CHANGE: f64 = 0.05;
const FOOT_M: std::ops::Range<f64> = 0.30..0.31;

#[derive(Default)]
pub(super) struct Site {
    /// `None` without georeferencing.
    pub grid: Option<GeoGrid>,
    /// Degrees clockwise from the world's -z to true north.
    pub north: f64,
    /// The grid's unit, if that is a foot. Heights with no unit of their own are likely to be in it.
    pub foot_m: Option<f64>,
    /// Its rows do not cross its columns at right angles on the ground, or it is a mirror image.
    pub is_distorted: bool,
    /// No one scale is near enough to true all over it.
    pub is_wide: bool,
}

fn lengths(axes: DMat2) -> DVec2 {
    DVec2::new(axes.x_axis.length(), axes.y_axis.length())
}

fn shear(axes: DMat2) -> f64 {
    axes.x_axis.normalize().dot(axes.y_axis.normalize())
}

/// Columns run east and rows south in a picture of the ground, which makes the determinant negative.
fn is_mirrored(axes: DMat2) -> bool {
    axes.determinant() > 0.0
}

impl Site {
    /// It also puts the measured cell in the header.
    pub fn new(grid: Option<GeoGrid>, header: &mut HeightsHeader) -> Self {
        let Some(grid) = grid else { return Self::default() };
        let on_map = grid.georeference.map_from_sample().matrix2;
        let on_ground = grid.ground_axes(grid.last() / 2.0);
        let unit_m = grid.system.as_ref().map_or(0.0, |system| system.unit_m);
        let nominal = lengths(on_map) * unit_m;
        let is_true_scale = |measured: &DVec2| (nominal / *measured - 1.0).abs().max_element() <= SCALE_TOLERANCE;
        let cell_m = on_ground.map(lengths).filter(|measured| !is_true_scale(measured)).unwrap_or(nominal);
        if !header.is_cell_final && cell_m.x > 0.0 {
            let from_file = header.cell_m.replace(cell_m.to_array());
            header.version_1_cell_m = header.version_1_cell_m.or(from_file);
        }
        let axes = on_ground.unwrap_or(on_map);
        // A mirror image has no bearings that could be right.
        let north = if is_mirrored(axes) { 0.0 } else { axes.y_axis.x.atan2(-axes.y_axis.y).to_degrees() };
        let differs = |part: f64| {
            let there = grid.ground_axes(grid.last() * part).zip(on_ground);
            there.is_some_and(|(there, middle)| {
                (lengths(there) / lengths(middle) - 1.0).abs().max_element() > MAX_SCALE_CHANGE
            })
        };
        Self {
            is_wide: differs(0.25) || differs(0.75),
            // Rounded, so that a grid that is north up is exactly so.
            north: (north * 1e4).round() / 1e4 + 0.0,
            foot_m: FOOT_M.contains(&unit_m).then_some(unit_m),
            is_distorted: on_ground.is_some_and(|axes| is_mirrored(axes) || shear(axes).abs() > MAX_SHEAR),
            grid: Some(grid),
        }
    }

    /// The grid, if its longitudes and latitudes can be shown.
    pub fn positioned(&self) -> Option<&GeoGrid> {
        self.grid.as_ref().filter(|grid| grid.has_position())
    }

    pub fn cell_m_at(&self, lon_lat: DVec2) -> Option<DVec2> {
        let grid = self.positioned()?;
        grid.ground_axes(grid.sample(lon_lat)).map(lengths)
    }

    /// The grid to show in place of the file's: one that is square on the ground, and within the scene's bounds.
    pub fn window(&self, options: &HeightOptions, may_resample: bool) -> Result<Option<Window>> {
        let Some(grid) = &self.grid else { return Ok(None) };
        // A scene that says which way up the rows are gets them as they are.
        let is_squared = self.is_distorted && may_resample && options.flip_rows.is_none();
        let bounds = options.bounds.filter(|_| grid.has_position());
        if !is_squared && bounds.is_none() {
            return Ok(None);
        }
        let source_from_square = match grid.ground_axes(grid.last() / 2.0).filter(|_| is_squared) {
            Some(axes) => {
                let down = DVec2::new(-axes.x_axis.dot(axes.y_axis) / axes.x_axis.length_squared(), 1.0);
                DMat2::from_cols(DVec2::X, if is_mirrored(axes) { -down } else { down })
            }
            None => DMat2::IDENTITY,
        };
        let to_square = source_from_square.inverse();
        let [mut low, mut high] = outline_bounds([DVec2::ZERO, grid.last()], &|sample| to_square * sample);
        if let Some([west, south, east, north]) = bounds {
            // Only the part over the file is projected, since a projection may not hold far from it.
            let own = grid.lon_lat_bounds(1.0);
            let width = if east < west { east + 360.0 - west } else { east - west };
            let middle = wrap_longitude(west + width / 2.0, own[0].x.midpoint(own[1].x));
            let from = DVec2::new(middle - width / 2.0, south).max(own[0]);
            let to = DVec2::new(middle + width / 2.0, north).min(own[1]);
            let wanted = outline_bounds([from, to], &|lon_lat| to_square * grid.sample(lon_lat));
            low = low.max(wanted[0]);
            high = if to.cmpgt(from).all() { high.min(wanted[1]) } else { low };
        }
        let first = (low - CROP_TOLERANCE).ceil();
        let size = (high + CROP_TOLERANCE).floor() - first + 1.0;
        if !size.cmpge(DVec2::splat(2.0)).all() {
            let [[west, south], [east, north]] = grid.lon_lat_bounds(0.0).map(|at| ((at * 1e4).round() / 1e4).into());
            let [west, south, east, north]: [f64; 4] = [west, south, east, north];
            let message =
                format!("must hold a cell of the heights, which lie within {west}, {south}, {east}, {north}.");
            return Err(Error::scene("terrain.bounds", &message));
        }
        let source_from_sample = DAffine2::from_mat2_translation(source_from_square, source_from_square * first);
        Ok(Some(Window { size: size.as_ivec2().to_array(), source_from_sample: source_from_sample.to_cols_array() }))
    }
}
