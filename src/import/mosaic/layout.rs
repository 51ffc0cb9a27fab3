//! The grid that georeferenced sheets join on, as `gdalbuildvrt -resolution highest` chooses it: their union, in the
//! finest of their cells.

use crate::error::{Code, Error, Result};
use crate::geo::Georeference;
use crate::import::gis::crs::Traits;
use crate::import::raster::{MAX_SAMPLES, MAX_SIDE};
use glam::{DAffine2, DMat2, DVec2, IVec2};

/// In cells. A sheet's far edge may stray this far from the grid's direction.
const MAX_SKEW: f64 = 0.25;
/// Sheets that pass the size limit, and fill less than this share of their union, do not belong together.
const MIN_COVERED_SHARE: f64 = 1e-3;

/// Where one sheet lies.
pub struct Footprint<'a> {
    pub name: &'a str,
    pub size: IVec2,
    pub georeference: &'a Georeference,
}

pub struct Layout {
    pub size: IVec2,
    pub georeference: Georeference,
    /// The first sheet that names a system, or else the first.
    pub reference: usize,
    /// The grid's cell as a multiple of the finest. It is above 1 only to stay within the size limit.
    pub coarsening: f64,
}

fn mismatch(sheet: &Footprint, other: &Footprint, problem: &str) -> Error {
    Error::format(format!("it {problem} {}. Join them first: gdalwarp -of COG *.tif out.tif", other.name))
        .about(sheet.name)
}

/// Compares each way of writing a system with every other one.
fn check_systems(sheets: &[Footprint]) -> Result<()> {
    let mut systems: Vec<(&Footprint, Traits)> = Vec::new();
    for sheet in sheets {
        let Some(crs) = &sheet.georeference.crs else { continue };
        if systems.iter().all(|(other, _)| other.georeference.crs.as_ref() != Some(crs)) {
            let traits = Traits::of(crs);
            if let Some((other, _)) = systems.iter().find(|(_, other)| other.clearly_differ(&traits)) {
                return Err(mismatch(sheet, other, "is in another coordinate system than"));
            }
            systems.push((sheet, traits));
        }
    }
    Ok(())
}

/// The directions of a sheet's columns and rows on the map, with the rows turned to run south.
fn directions(sheet: &Footprint) -> DMat2 {
    let axes = sheet.georeference.map_from_sample().matrix2;
    DMat2::from_cols(axes.x_axis.normalize(), axes.y_axis.normalize() * -axes.determinant().signum())
}

impl Layout {
    /// `sheets` is not empty. The grid has at least `min_side` samples each way.
    pub fn new(sheets: &[Footprint], min_side: i32) -> Result<Self> {
        check_systems(sheets)?;
        let reference = sheets.iter().position(|sheet| sheet.georeference.crs.is_some()).unwrap_or(0);
        let map_from_frame = DAffine2::from_mat2(directions(&sheets[reference]));
        let (mut low, mut high, mut cell, mut area) = (DVec2::MAX, DVec2::MIN, DVec2::MAX, 0.0);
        for sheet in sheets {
            let frame_from_sample = map_from_frame.inverse() * sheet.georeference.map_from_sample();
            let (axes, size) = (frame_from_sample.matrix2, sheet.size.as_dvec2());
            let own_cell = DVec2::new(axes.x_axis.x, axes.y_axis.y).abs();
            let skew = DVec2::new(axes.y_axis.x * size.y, axes.x_axis.y * size.x).abs();
            if !skew.cmple(MAX_SKEW * own_cell).all() {
                return Err(mismatch(sheet, &sheets[reference], "is rotated differently from"));
            }
            let [a, b] = [DVec2::ZERO, size].map(|corner| frame_from_sample.transform_point2(corner - 0.5));
            (low, high, cell) = (low.min(a.min(b)), high.max(a.max(b)), cell.min(own_cell));
            area += (own_cell * size).element_product();
        }
        let finest = ((high - low) / cell).round().max(DVec2::splat(min_side.into()));
        let excess = (finest.element_product() / MAX_SAMPLES as f64).sqrt().max(finest.max_element() / MAX_SIDE as f64);
        if !excess.is_finite() || (excess > 1.0 && area < MIN_COVERED_SHARE * (high - low).element_product()) {
            let position = |sheet: &Footprint| sheet.georeference.centre(sheet.size);
            let distance = |sheet: &&Footprint| position(sheet).distance(position(&sheets[0]));
            let farthest = sheets.iter().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&sheets[0]);
            let message = format!(
                "it lies too far from {} to share a grid. Leave one out, or bring them to one system with gdalwarp.",
                sheets[0].name
            );
            return Err(Error::new(Code::TooLarge, message).about(farthest.name));
        }
        let coarsening = excess.max(1.0);
        let size = (finest / coarsening).floor().as_ivec2().max(IVec2::splat(min_side));
        let cell = cell * coarsening;
        let frame_from_sample = DAffine2::from_scale_angle_translation(cell, 0.0, low + cell / 2.0);
        let georeference =
            Georeference::new(sheets[reference].georeference.crs.clone(), map_from_frame * frame_from_sample);
        Ok(Self { size, georeference, reference, coarsening })
    }
}
