//! One file of heights that may be joined or cropped. Where the format allows, its pixels wait until they are needed.

use crate::error::Result;
use crate::import::file::File;
use crate::import::formats;
use crate::import::gis::apply_crs;
use crate::import::heights::HeightBand;
use crate::import::heights::encoding::{map_tile_in_name, place_by_name};
use crate::import::raster::{NumberType, Raster};
use crate::protocol::{HeightOptions, HeightsHeader, Packet};
use crate::terrain::HeightRows;

/// How often a job reports its progress, at most.
const PROGRESS_STEPS: usize = 100;

/// A terrain's samples, north up.
pub struct Heights {
    pub rows: Box<dyn HeightRows>,
    pub number_type: NumberType,
    /// -1 if they are the stored values, negated.
    pub sign: f32,
}

enum Pixels {
    Waiting(File),
    Decoded(Box<Raster>),
}

pub struct Sheet {
    pub name: String,
    /// Only its size, its cell and its georeference, as stored.
    pub placement: HeightsHeader,
    pixels: Pixels,
}

impl Sheet {
    /// Among several files, a colour image with a z/x/y name is a map tile.
    pub fn new(file: File, options: &HeightOptions, is_one_of_several: bool) -> Result<Self> {
        file.decode_with(|file| {
            let mut raster = formats::outline(&file, Some(options))?;
            let may_be_tile = raster.metadata.georeference.is_none() && map_tile_in_name(&file.name).is_some();
            if raster.size.min_element() < 2 || (may_be_tile && !raster.has_pixels()) {
                raster = HeightBand::decode(&file, options)?;
            }
            if may_be_tile && raster.is_8_bit_color() {
                raster.metadata.is_map_tile = is_one_of_several;
                place_by_name(&mut raster.metadata, raster.size, &file.name);
            }
            apply_crs(&mut raster.metadata, options.crs.as_deref());
            let metadata = &raster.metadata;
            let placement = HeightsHeader {
                size: raster.size.to_array(),
                cell_m: metadata.cell_m,
                is_cell_final: metadata.is_cell_final,
                georeference: metadata.georeference.clone(),
                assumptions: metadata.assumptions.iter().filter(|it| it.key == "terrain.cellSize").cloned().collect(),
                ..HeightsHeader::default()
            };
            let name = file.name.clone();
            let pixels = if raster.has_pixels() { Pixels::Decoded(Box::new(raster)) } else { Pixels::Waiting(file) };
            Ok(Self { name, placement, pixels })
        })
    }

    /// Decodes the pixels now, if they are still waiting.
    pub fn raster(&mut self, options: &HeightOptions) -> Result<&Raster> {
        if let Pixels::Waiting(file) = &self.pixels {
            let raster = HeightBand::decode(file, options).map_err(|error| error.about(&self.name))?;
            self.pixels = Pixels::Decoded(Box::new(raster));
        }
        match &self.pixels {
            Pixels::Decoded(raster) => Ok(raster),
            Pixels::Waiting(_) => unreachable!("it was decoded above"),
        }
    }

    /// The rows are as stored. The choices that are made go into `options`.
    pub fn open(self, options: &mut HeightOptions) -> Result<(HeightBand, HeightsHeader)> {
        let raster = match self.pixels {
            Pixels::Waiting(file) => HeightBand::decode(&file, options),
            Pixels::Decoded(raster) => Ok(*raster),
        };
        raster.and_then(|raster| HeightBand::new(raster, options, &self.name)).map_err(|error| error.about(&self.name))
    }
}

/// Adds what another file assumed, was warned of or read differently, unless the header has a note on the same key.
pub fn merge_notes(header: &mut HeightsHeader, other: HeightsHeader) {
    for assumption in other.assumptions {
        if header.assumptions.iter().all(|known| known.key != assumption.key) {
            header.assumptions.push(assumption);
        }
    }
    for warning in other.warnings {
        if header.warnings.iter().all(|known| known[0] != warning[0]) {
            header.warnings.push(warning);
        }
    }
    let members = |keys: &str| {
        let object = format!("{{{}}}", keys.trim_end_matches(','));
        serde_json::from_str::<serde_json::Map<_, _>>(&object).unwrap_or_default()
    };
    let known = members(&header.version_1_keys);
    for (key, value) in members(&other.version_1_keys).into_iter().filter(|(key, _)| !known.contains_key(key)) {
        header.version_1_keys += &format!("\"{key}\":{value},");
    }
}

pub fn report_progress(done: usize, count: usize, emit: &mut dyn FnMut(Packet)) {
    if count > 1 && done * PROGRESS_STEPS / count > (done - 1) * PROGRESS_STEPS / count {
        emit(Packet::Progress(done as f32 / count as f32));
    }
}
