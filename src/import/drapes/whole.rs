//! Imports a whole colour map or drape, from one file or from the sheets of a mosaic.

use super::colors::picture;
use super::header::{choose_content, describe_values, holds_values, placed_header, refusal};
use super::stretch::Stretch;
use super::values::ValueBand;
use crate::color::ColorSpace;
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::formats;
use crate::import::heights::HeightBand;
use crate::import::maps::emit_map;
use crate::import::mosaic::{Canvas, Edge, Footprint, Layout, report_progress};
use crate::import::raster::Raster;
use crate::import::reading::{Content, Reading};
use crate::import::rgba_image::RgbaImage;
use crate::protocol::{MapHeader, Packet, Task};
use crate::terrain::build_value_tiles;
use glam::{DAffine2, IVec2};

fn decode(file: &File, reading: &Reading) -> Result<Raster> {
    formats::decode(file, reading.number_options()).map_err(|error| error.about(&file.name))
}

fn emit_values(size: IVec2, band: ValueBand, header: MapHeader, emit: &mut dyn FnMut(Packet)) {
    let rows = HeightBand::from_samples(size, band.values);
    let values = Some(describe_values(&rows, band.white));
    emit(Packet::Map(MapHeader { values, assumptions: band.assumptions, ..header }));
    build_value_tiles(size, rows.into_samples(), |tile| emit(Packet::ValueTile(tile)));
}

fn import_one(file: File, task: &Task, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let mut reading = Reading::new(task);
    let mut raster = decode(&file, &reading)?;
    drop(file.bytes);
    choose_content(&raster, task, &mut reading);
    let (size, header) = (raster.size, placed_header(raster.size, raster.metadata.georeference.clone()));
    if reading.content == Content::Values {
        let band = ValueBand::new(raster, &mut reading.options).map_err(|error| error.about(&file.name))?;
        emit_values(size, band, header, emit);
    } else if let refusal @ Some(_) = refusal(&raster) {
        emit(Packet::Map(MapHeader { refusal, ..header }));
    } else {
        let mut stretch = Stretch::default();
        stretch.include(&raster, &reading, 1);
        reading.stretch = stretch.choose();
        let (image, assumptions) = (picture(&raster, &reading), raster.metadata.take_image_assumptions());
        drop(raster);
        emit_map(image, ColorSpace::Srgb, MapHeader { assumptions, ..header }, emit);
    }
    Ok(())
}

/// The mosaic's header, and for each file the transform from the mosaic's samples to its own.
fn lay_out(files: &[File], reading: &Reading) -> Result<(MapHeader, Vec<DAffine2>)> {
    let place = |file: &File| {
        let raster = formats::outline(file, reading.number_options())?;
        let unplaced =
            || Error::format("it has no georeference, so it cannot join the other files. Give it a world file.");
        Ok((raster.size, raster.metadata.georeference.ok_or_else(unplaced)?))
    };
    let places: Vec<_> =
        files.iter().map(|file| place(file).map_err(|error: Error| error.about(&file.name))).collect::<Result<_>>()?;
    let footprints: Vec<_> = files
        .iter()
        .zip(&places)
        .map(|(file, (size, georeference))| Footprint { name: &file.name, size: *size, georeference })
        .collect();
    let layout = Layout::new(&footprints, 1)?;
    let map_from_sample = layout.georeference.map_from_sample();
    let transforms = places.iter().map(|(_, own)| own.map_from_sample().inverse() * map_from_sample).collect();
    Ok((placed_header(layout.size, Some(layout.georeference)), transforms))
}

fn reader<T: Copy>(pixels: &[T], size: IVec2) -> impl Fn(IVec2, &mut [T]) {
    move |first, out| out.copy_from_slice(&pixels[first.y as usize * size.x as usize + first.x as usize..][..out.len()])
}

fn join_values(files: Vec<File>, reading: &Reading, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let (header, transforms) = lay_out(&files, reading)?;
    let (mut canvas, count) = (Canvas::new(header.size.into()), files.len());
    let (mut white, mut assumptions) = (None, Vec::new());
    for (number, (file, sheet_from_sample)) in files.into_iter().zip(transforms).enumerate() {
        let raster = decode(&file, reading)?;
        let size = raster.size;
        let band = ValueBand::new(raster, &mut reading.options.clone()).map_err(|error| error.about(&file.name))?;
        canvas.paint(size, sheet_from_sample, Edge::Clamp, &reader(&band.values, size));
        white = band.white.filter(|_| number == 0 || white.is_some());
        if assumptions.is_empty() {
            assumptions = band.assumptions;
        }
        report_progress(number + 1, count, emit);
    }
    emit_values(canvas.size, ValueBand { values: canvas.pixels, white, assumptions }, header, emit);
    Ok(())
}

fn join_pictures(
    files: Vec<File>,
    mut reading: Reading,
    may_stretch: bool,
    emit: &mut dyn FnMut(Packet),
) -> Result<()> {
    let (header, transforms) = lay_out(&files, &reading)?;
    let (mut canvas, count) = (Canvas::new(header.size.into()), files.len());
    // One stretch for all sheets hides their borders. Decoding them twice takes less memory than keeping them.
    let mut stretch = Stretch::default();
    for file in files.iter().filter(|_| may_stretch) {
        stretch.include(&decode(file, &reading)?, &reading, count);
    }
    let stretch = stretch.choose();
    for (number, (file, sheet_from_sample)) in files.into_iter().zip(transforms).enumerate() {
        let raster = decode(&file, &reading)?;
        reading.stretch = stretch.filter(|_| Stretch::may_apply(&raster));
        let image = picture(&raster, &reading);
        canvas.paint(image.size, sheet_from_sample, Edge::Clamp, &reader(&image.texels, image.size));
        report_progress(number + 1, count, emit);
    }
    emit_map(RgbaImage { size: canvas.size, texels: canvas.pixels }, ColorSpace::Srgb, header, emit);
    Ok(())
}

pub fn import(task: &Task, mut files: Vec<File>, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    if files.len() < 2 {
        return import_one(files.pop().ok_or_else(|| Error::internal("a job had no file"))?, task, emit);
    }
    let mut reading = Reading::new(task);
    let first = decode(&files[0], &reading)?;
    let (has_values, may_stretch) =
        (matches!(task, Task::Drape(_)) && holds_values(&first), Stretch::may_apply(&first));
    drop(first);
    if has_values || reading.content == Content::Values {
        reading.content = Content::Values;
        join_values(files, &reading, emit)
    } else {
        join_pictures(files, reading, may_stretch, emit)
    }
}
