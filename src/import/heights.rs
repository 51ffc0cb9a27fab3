//! A raster as heights: one band of it, north up, with its holes and its units.

use super::raster::{self, Kind, Raster, Samples};
use super::{File, encoding, fill, grid};
use crate::error::{Error, Result};
use crate::protocol::{HeightOptions, HeightsHeader, Packet};
use crate::scene::Assumption;
use crate::terrain::{HeightRows, build_height_tiles};
use glam::IVec2;

/// Tools mark holes with the lowest float, often without saying so.
const BEYOND_ANY_HEIGHT: f32 = 1e30;

pub struct Band {
    raster: Raster,
    channel: usize,
    is_flipped: bool,
    nodata: f32,
    /// -1 for depths, whose scale is negative.
    sign: f32,
}

impl HeightRows for Band {
    fn size(&self) -> IVec2 {
        self.raster.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        let size = self.raster.size;
        let row = if self.is_flipped { size.y - 1 - first.y } else { first.y };
        self.raster.read(row as usize * size.x as usize + first.x as usize, self.channel, out);
        for sample in out {
            let is_valid = *sample != self.nodata && sample.abs() < BEYOND_ANY_HEIGHT;
            *sample = if is_valid { *sample * self.sign } else { f32::NAN };
        }
    }
}

struct Survey {
    range: [f32; 2],
    missing: u64,
    mean_rise: f64,
}

fn survey(rows: &dyn HeightRows) -> Survey {
    let size = rows.size();
    // Across several cells on a large map, where one cell's rise is mostly rounding.
    let reach = (size.max_element() / 512).clamp(1, size.min_element() - 1);
    let (mut row, mut below) = (vec![0.0; size.x as usize], vec![0.0; size.x as usize]);
    let (mut low, mut high, mut missing, mut rise, mut rises) = (f32::INFINITY, f32::NEG_INFINITY, 0, 0.0, 0.0);
    for y in 0..size.y {
        rows.read(IVec2::new(0, y), &mut row);
        for &sample in &row {
            low = if sample < low { sample } else { low };
            high = if sample > high { sample } else { high };
            missing += u64::from(sample.is_nan());
        }
        if y % reach == 0 && y + reach < size.y {
            rows.read(IVec2::new(0, y + reach), &mut below);
            for x in (0..(size.x - reach) as usize).step_by(reach as usize) {
                let [east, south] =
                    [row[x + reach as usize], below[x]].map(|other| f64::from(other) - f64::from(row[x]));
                let step = (east * east + south * south).sqrt();
                (rise, rises) = if step.is_nan() { (rise, rises) } else { (rise + step, rises + 1.0) };
            }
        }
    }
    Survey { range: [low, high], missing, mean_rise: rise / f64::from(reach) / f64::max(rises, 1.0) }
}

fn sample_noise(raster: &Raster) -> f32 {
    match &raster.samples {
        _ if raster.kind == Kind::Float => 0.0,
        _ if raster.metadata.is_lossy => 1.5,
        // An 8-bit map that was saved as 16.
        Samples::U16(samples) if samples.iter().all(|sample| sample % 257 == 0) => 128.5,
        _ => 0.5,
    }
}

impl Band {
    /// The header lacks all that `survey` finds.
    pub fn new(raster: Raster, reading: &mut HeightOptions, name: &str) -> Result<(Self, HeightsHeader)> {
        let (mut raster, channel) = encoding::choose_channel(raster, reading, name)?;
        let sample_noise = sample_noise(&raster);
        let mut metadata = std::mem::take(&mut raster.metadata);
        if metadata.is_south_up && reading.flip_rows.is_none() {
            let message = "The file's first row is its south edge, so the rows are flipped.";
            metadata.assumptions.push(Assumption::new("terrain.flipRows", "true", message));
        }
        let is_flipped = reading.flip_rows.unwrap_or(metadata.is_south_up);
        let header = HeightsHeader {
            size: raster.size.to_array(),
            full_scale: raster.full_scale(),
            metres: metadata.metres.map(|[offset, scale]| [offset, scale.abs()]),
            cell_m: metadata.cell_m,
            georeference: metadata.georeference.map(|own| if is_flipped { own.flipped(raster.size.y) } else { own }),
            sample_noise,
            assumptions: metadata.assumptions,
            ..HeightsHeader::default()
        };
        let nodata = metadata.nodata.map_or(f32::NAN, |nodata| nodata as f32);
        let sign = metadata.metres.map_or(1.0, |[_, scale]| scale.signum() as f32);
        Ok((Self { raster, channel, is_flipped, nodata, sign }, header))
    }

    pub fn open(file: File, reading: &mut HeightOptions) -> Result<(Self, HeightsHeader)> {
        file.read(|file| {
            let raster = raster::decode(&file, Some(reading))?;
            let IVec2 { x: columns, y: rows } = raster.size;
            if columns < 2 || rows < 2 {
                return Err(Error::format(format!(
                    "the image is {columns} x {rows}. Use a heightmap of at least 2 x 2."
                )));
            }
            drop(file.bytes);
            Self::new(raster, reading, &file.name)
        })
    }

    pub fn kind(&self) -> Kind {
        self.raster.kind
    }
}

pub fn assume_metres(header: &mut HeightsHeader, kind: Kind, is_unit_range: bool) {
    if header.metres.is_none() && (matches!(kind, Kind::Signed { .. }) || (kind == Kind::Float && !is_unit_range)) {
        let message = "The file does not give the unit of its heights. They are read as metres.";
        header.assumptions.push(Assumption::new("terrain.heightRange", format!("[0,{}]", header.full_scale), message));
        header.metres = Some([0.0, 1.0]);
    }
}

/// Several files are the tiles of a grid.
pub fn import(mut files: Vec<File>, reading: &HeightOptions, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let name = files.first().map(|file| file.name.clone()).unwrap_or_default();
    let (mut rows, mut header, kind): (Box<dyn HeightRows>, _, _) = if files.len() == 1 {
        let (band, header) = Band::open(files.remove(0), &mut reading.clone())?;
        let kind = band.kind();
        (Box::new(band), header, kind)
    } else {
        grid::join(files, reading)?
    };
    let mut survey = survey(&*rows);
    if survey.range[0] > survey.range[1] {
        return Err(
            Error::format("every sample is nodata. Check the exported area, or set terrain.nodata.").about(&name)
        );
    }
    if reading.fill_holes && survey.missing > 0 {
        let raster = Raster::of_floats(rows.size(), kind, fill::filled(&*rows), Default::default());
        rows = Box::new(Band { raster, channel: 0, is_flipped: false, nodata: f32::NAN, sign: 1.0 });
        survey.missing = 0;
    }
    // Lossy codecs and sharpening filters overshoot 0..1 by a little.
    assume_metres(&mut header, kind, survey.range[0] > -1e-3 && survey.range[1] < 1.001);
    let Survey { range: sample_range, missing: missing_samples, mean_rise } = survey;
    emit(Packet::Heights(HeightsHeader { sample_range, missing_samples, mean_rise, ..header }));
    build_height_tiles(&*rows, |tile| emit(Packet::HeightTile(tile)));
    Ok(())
}
