//! Imports a whole heightmap: first its header, then the tiles of its pyramid.

use super::band::{HeightBand, assume_metres};
use super::fill;
use super::statistics::Statistics;
use crate::error::{Error, Result};
use crate::import::file::File;
#[cfg(feature = "import-extended")]
use crate::import::{heights::outliers, mosaic, raster::NumberType};
use crate::protocol::{HeightOptions, HeightsHeader, Packet};
use crate::terrain::{HeightRows, build_height_tiles};

/// Several files are joined as a mosaic.
#[cfg(feature = "import-extended")]
pub fn import(files: Vec<File>, options: &HeightOptions, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let name = files.first().map(|file| file.name.clone()).unwrap_or_default();
    let (mut header, samples) = mosaic::open_heights(files, options, emit)?;
    let Some(mosaic::Heights { rows, number_type, sign }) = samples else {
        emit(Packet::Heights(header));
        return Ok(());
    };
    measure(&*rows, &mut header).map_err(|error| error.about(&name))?;
    // In an image without a unit, every value from black to white is in range.
    if header.length_from_sample.is_some() || !matches!(number_type, NumberType::Unsigned { bits: ..=16 }) {
        outliers::note_outliers(&*rows, sign, &mut header);
    }
    let range = header.sample_range;
    assume_metres(&mut header, number_type, Some(range));
    emit_heights(rows, header, options, emit);
    Ok(())
}

/// The host sends mosaics and crops to the extended decoder.
#[cfg(not(feature = "import-extended"))]
pub fn import(mut files: Vec<File>, options: &HeightOptions, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let file = files
        .pop()
        .filter(|_| files.is_empty())
        .ok_or_else(|| Error::internal("a mosaic reached the wrong decoder"))?;
    let name = file.name.clone();
    let (band, mut header) = HeightBand::open(file, &mut options.clone())?;
    measure(&band, &mut header).map_err(|error| error.about(&name))?;
    let range = header.sample_range;
    assume_metres(&mut header, band.number_type(), Some(range));
    emit_heights(Box::new(band), header, options, emit);
    Ok(())
}

fn measure(rows: &dyn HeightRows, header: &mut HeightsHeader) -> Result<()> {
    Statistics {
        sample_range: header.sample_range,
        missing_samples: header.missing_samples,
        mean_rise: header.mean_rise,
    } = Statistics::measure(rows);
    header.is_range_exact = true;
    if header.sample_range[0] > header.sample_range[1] {
        return Err(Error::format("every sample is nodata. Check the exported area, or set terrain.nodata."));
    }
    Ok(())
}

fn emit_heights(
    mut rows: Box<dyn HeightRows>,
    mut header: HeightsHeader,
    options: &HeightOptions,
    emit: &mut dyn FnMut(Packet),
) {
    if options.fill_holes && header.missing_samples > 0 {
        rows = Box::new(HeightBand::from_samples(rows.size(), fill::fill_holes(&*rows)));
        header.missing_samples = 0;
    }
    #[cfg(feature = "import-extended")]
    if options.smoothing > 0.0 && header.sample_noise > 0.0 {
        let (size, given) = (rows.size(), super::rows::read_all(&*rows));
        let smooth = super::smoothing::smoothed(&given, size.x as usize, header.sample_noise, options.smoothing);
        rows = Box::new(HeightBand::from_samples(size, smooth));
        header.sample_range = super::rows::range_without(&*rows, f32::NAN);
    }
    emit(Packet::Heights(header));
    build_height_tiles(&*rows, |tile| emit(Packet::HeightTile(tile)));
}
