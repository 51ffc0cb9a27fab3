//! Imports a whole heightmap: first its header, then the tiles of its pyramid.

use super::band::{HeightBand, assume_metres};
use super::statistics::Statistics;
use super::{fill, mosaic};
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::protocol::{HeightOptions, HeightsHeader, Packet};
use crate::terrain::{HeightRows, build_height_tiles};

/// Several files are joined as a mosaic.
pub fn import(mut files: Vec<File>, options: &HeightOptions, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let name = files.first().map(|file| file.name.clone()).unwrap_or_default();
    let (mut rows, mut header, number_type): (Box<dyn HeightRows>, _, _) = if files.len() == 1 {
        let (band, header) = HeightBand::open(files.remove(0), &mut options.clone())?;
        let number_type = band.number_type();
        (Box::new(band), header, number_type)
    } else {
        mosaic::join(files, options)?
    };
    let Statistics { sample_range, mut missing_samples, mean_rise } = Statistics::measure(&*rows);
    if sample_range[0] > sample_range[1] {
        return Err(
            Error::format("every sample is nodata. Check the exported area, or set terrain.nodata.").about(&name)
        );
    }
    if options.fill_holes && missing_samples > 0 {
        rows = Box::new(HeightBand::from_samples(rows.size(), number_type, fill::fill_holes(&*rows)));
        missing_samples = 0;
    }
    assume_metres(&mut header, number_type, Some(sample_range));
    emit(Packet::Heights(HeightsHeader { sample_range, missing_samples, mean_rise, ..header }));
    build_height_tiles(&*rows, |tile| emit(Packet::HeightTile(tile)));
    Ok(())
}
