//! Opens the files of a terrain as one raster. Sheets are painted straight onto the window, if there is one, so those
//! outside it are never decoded.

use super::by_name;
use super::layout::{Footprint, Layout};
use super::paint::{Canvas, Edge};
use super::sheet::{Heights, Sheet, merge_notes, report_progress};
use crate::error::{Error, Result};
use crate::geo::flip_rows;
use crate::import::file::File;
use crate::import::gis::cell;
use crate::import::heights::rows::range_without;
use crate::import::heights::{HeightBand, orient};
use crate::import::raster::{NumberType, Raster, check_size};
use crate::protocol::{HeightOptions, HeightsHeader, Packet, Window};
use crate::scene::Encoding;
use crate::terrain::HeightRows;
use glam::{DAffine2, IVec2};

fn relief(rows: &dyn HeightRows, header: &HeightsHeader) -> f64 {
    let [low, high] = range_without(rows, f32::NAN);
    f64::from(high - low) * header.length_from_sample.map_or(1.0, |[_, scale]| scale)
}

/// Terrain tools may give every file of a grid the same position.
fn joins_by_position(sheets: &[Sheet]) -> bool {
    let is_named = |sheet: &Sheet| by_name::index_in_name(&sheet.name).is_some();
    let is_on_first = |sheet: &Sheet| sheet.placement.georeference == sheets[0].placement.georeference;
    sheets.iter().all(|sheet| sheet.placement.georeference.is_some())
        && !sheets.iter().all(|sheet| is_named(sheet) && is_on_first(sheet))
}

/// The size, the cell and the georeference of the sheets' union.
fn place(sheets: &[Sheet]) -> Result<HeightsHeader> {
    let footprints: Vec<_> = sheets
        .iter()
        .filter_map(|Sheet { name, placement, .. }| {
            Some(Footprint { name, size: placement.size.into(), georeference: placement.georeference.as_ref()? })
        })
        .collect();
    let layout = Layout::new(&footprints, 2)?;
    let mut header = sheets[layout.reference].placement.clone();
    let sheet_from_map = footprints[layout.reference].georeference.map_from_sample().inverse();
    cell::regrid(&mut header, layout.size, sheet_from_map * layout.georeference.map_from_sample());
    header.georeference = Some(layout.georeference);
    if layout.coarsening > 1.0 {
        let message = format!(
            "Joined, the files would pass the limit of 16,385 x 16,385 samples, so their cells are made {:.2} times as wide. For full detail, join them into one COG.",
            layout.coarsening
        );
        header.warnings.push(["terrain.src".into(), message]);
    }
    Ok(header)
}

/// Moves the header onto the window. Returns the transform from the window's samples to those that it had.
fn crop(header: &mut HeightsHeader, window: Window) -> Result<DAffine2> {
    let [columns, rows] = window.size.map(|side| side.max(2) as u64);
    let size = check_size(columns, rows, 4).map_err(|error| error.about("terrain.bounds"))?;
    let source_from_sample = DAffine2::from_cols_array(&window.source_from_sample);
    cell::regrid(header, size, source_from_sample);
    Ok(source_from_sample)
}

/// Brings sheets into the sample units of the first one.
struct Painter {
    canvas: Canvas<f32>,
    /// The header, the sample type and the sign of the first sheet that was painted.
    first: Option<(HeightsHeader, NumberType, f32)>,
}

impl Painter {
    fn paint(&mut self, heights: &Heights, header: HeightsHeader, sheet_from_sample: DAffine2) {
        let (first, ..) = self.first.get_or_insert_with(|| (header.clone(), heights.number_type, heights.sign));
        // A sheet that states no unit takes that of the others.
        first.vertical_unit_m = first.vertical_unit_m.or(header.vertical_unit_m);
        let units = header.vertical_unit_m.zip(first.vertical_unit_m).map_or(1.0, |(own, common)| own / common);
        let [[own_offset, own_scale], [offset, scale]] =
            [&header, &*first].map(|header| header.length_from_sample.unwrap_or([0.0, 1.0]));
        let (gain, bias) = (own_scale * units / scale, (own_offset * units - offset) / scale);
        first.sample_noise = first.sample_noise.min(header.sample_noise * gain as f32);
        merge_notes(first, header);
        self.canvas.paint(heights.rows.size(), sheet_from_sample, Edge::Extrapolate, &|at, out| {
            heights.rows.read(at, out);
            if (gain, bias) != (1.0, 0.0) {
                out.iter_mut().for_each(|sample| *sample = (f64::from(*sample) * gain + bias) as f32);
            }
        });
    }

    fn finish(self, mut placement: HeightsHeader) -> Result<(HeightsHeader, Heights)> {
        let (mut first, number_type, sign) =
            self.first.ok_or_else(|| Error::scene("terrain.bounds", "no file has heights there. Check the bounds."))?;
        first.assumptions.retain(|assumption| assumption.key != "terrain.cellSize");
        placement.full_scale = first.full_scale;
        placement.length_from_sample = first.length_from_sample;
        placement.vertical_unit_m = first.vertical_unit_m;
        placement.sample_noise = first.sample_noise;
        merge_notes(&mut placement, first);
        let rows = Box::new(HeightBand::from_samples(self.canvas.size, self.canvas.pixels));
        Ok((placement, Heights { rows, number_type, sign }))
    }
}

fn heights_of(band: HeightBand) -> Heights {
    Heights { number_type: band.number_type(), sign: band.sign(), rows: Box::new(band) }
}

/// The range of a raster's first channel, without its declared nodata.
fn stored_relief(raster: &Raster) -> f64 {
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    let nodata = raster.metadata.nodata.map(|nodata| nodata as f32);
    raster.for_each_row(0, |_, row| {
        row.iter().filter(|&&it| Some(it) != nodata).for_each(|&it| (low, high) = (low.min(it), high.max(it)));
    });
    f64::from(high - low)
}

/// Joins sheets by position, or crops one sheet.
fn paint_sheets(
    mut sheets: Vec<Sheet>,
    options: &HeightOptions,
    emit: &mut dyn FnMut(Packet),
) -> Result<(HeightsHeader, Option<Heights>)> {
    let count = sheets.len();
    let mut placement = if count == 1 { sheets[0].placement.clone() } else { place(&sheets)? };
    let is_flipped = orient(&mut placement, options.flip_rows);
    let flip = if is_flipped { flip_rows(placement.size[1]) } else { DAffine2::IDENTITY };
    let relief = if cell::depends_on_relief(&placement) { stored_relief(sheets[0].raster(options)?) } else { 0.0 };
    cell::complete(&mut placement, relief);
    if options.bounds.is_some() && options.window.is_none() {
        return Ok((placement, None));
    }
    let source_from_sample = options.window.map_or(Ok(DAffine2::IDENTITY), |window| crop(&mut placement, window))?;
    let mut painter = Painter { canvas: Canvas::new(placement.size.into()), first: None };
    let mut encoding = None;
    for (number, mut sheet) in sheets.into_iter().enumerate() {
        let sheet_from_sample = match (&sheet.placement.georeference, &placement.georeference) {
            (Some(own), Some(all)) if count > 1 => own.map_from_sample().inverse() * all.map_from_sample(),
            _ => flip * source_from_sample,
        };
        if painter.canvas.span(IVec2::from(sheet.placement.size), sheet_from_sample).is_some() {
            // A flat sheet does not show its encoding, so it takes that of the sheets before it.
            let inherited = encoding.filter(|_| sheet.raster(options).is_ok_and(Raster::is_8_bit_color));
            let mut own = HeightOptions { encoding: options.encoding.or(inherited), ..options.clone() };
            let (band, header) = sheet.open(&mut own)?;
            encoding = own.encoding.filter(|&found| found != Encoding::Grey).or(encoding);
            painter.paint(&heights_of(band), header, sheet_from_sample);
        }
        report_progress(number + 1, count, emit);
    }
    painter.finish(placement).map(|(header, heights)| (header, Some(heights)))
}

/// The header's statistics are not filled in. With bounds and no window, there are no samples.
pub fn open_heights(
    mut files: Vec<File>,
    options: &HeightOptions,
    emit: &mut dyn FnMut(Packet),
) -> Result<(HeightsHeader, Option<Heights>)> {
    let count = files.len();
    let last = files.pop().ok_or_else(|| Error::internal("a job had no file"))?;
    if count == 1 && options.bounds.is_none() && options.window.is_none() {
        let (band, mut header) = HeightBand::open(last, &mut options.clone())?;
        let relief = if cell::depends_on_relief(&header) { relief(&band, &header) } else { 0.0 };
        cell::complete(&mut header, relief);
        return Ok((header, Some(heights_of(band))));
    }
    let sheets = files.into_iter().chain([last]).map(|file| Sheet::new(file, options, count > 1));
    let sheets: Vec<_> = sheets.collect::<Result<_>>()?;
    if count == 1 || joins_by_position(&sheets) {
        return paint_sheets(sheets, options, emit);
    }
    let (mut header, heights) = by_name::join(sheets, options, emit)?;
    let Some(window) = options.window else { return Ok((header, options.bounds.is_none().then_some(heights))) };
    let (whole, source_from_sample) = (header.clone(), crop(&mut header, window)?);
    let mut painter = Painter { canvas: Canvas::new(header.size.into()), first: None };
    painter.paint(&heights, whole, source_from_sample);
    painter.finish(header).map(|(header, heights)| (header, Some(heights)))
}
