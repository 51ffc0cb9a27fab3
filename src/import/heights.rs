//! A raster as heights.

use super::File;
use super::raster::{self, Raster, Samples};
use crate::error::{Error, Result};
use crate::terrain::{HeightRows, build_height_tiles};
use crate::world::{HeightsHeader, Packet};
use glam::IVec2;

impl HeightRows for Raster {
    fn size(&self) -> IVec2 {
        self.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        Raster::read(self, first.y as usize * self.size.x as usize + first.x as usize, 0, out);
    }
}

pub struct Survey {
    pub range: [f32; 2],
    pub missing: u64,
    pub mean_rise: f64,
}

pub fn survey(rows: &dyn HeightRows) -> Survey {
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

pub fn import(file: File, emit: &mut dyn FnMut(Packet)) -> Result<()> {
    let raster = raster::decode(&file)?;
    drop(file);
    let IVec2 { x: columns, y: rows } = raster.size;
    if columns < 2 || rows < 2 {
        return Err(Error::format(format!("the image is {columns} x {rows}. Use a heightmap of at least 2 x 2.")));
    }
    let survey = survey(&raster);
    emit(Packet::Heights(HeightsHeader {
        size: raster.size.to_array(),
        sample_range: survey.range,
        missing_samples: survey.missing,
        full_scale: raster.full_scale(),
        metres: None,
        cell_m: None,
        sample_noise: match raster.samples {
            Samples::F32(_) => 0.0,
            _ if raster.is_lossy => 1.5,
            _ => 0.5,
        },
        mean_rise: survey.mean_rise,
        assumptions: Vec::new(),
    }));
    build_height_tiles(&raster, |tile| emit(Packet::HeightTile(tile)));
    Ok(())
}
