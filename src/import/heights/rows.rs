//! Passes over all the samples of a raster that is read by rows.

use crate::terrain::HeightRows;
use glam::IVec2;

pub fn read_all(rows: &dyn HeightRows) -> Vec<f32> {
    let size = rows.size();
    let mut samples = vec![0.0; size.x as usize * size.y as usize];
    (0..).zip(samples.chunks_exact_mut(size.x as usize)).for_each(|(y, row)| rows.read(IVec2::new(0, y), row));
    samples
}

pub fn for_each_row(rows: &dyn HeightRows, mut visit: impl FnMut(&[f32])) {
    let mut row = vec![0.0; rows.size().x as usize];
    for y in 0..rows.size().y {
        rows.read(IVec2::new(0, y), &mut row);
        visit(&row);
    }
}

/// The lowest and the highest sample other than `except`. The first is above the second if there is none.
pub fn range_without(rows: &dyn HeightRows, except: f32) -> [f32; 2] {
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    for_each_row(rows, |row| {
        for &sample in row.iter().filter(|&&sample| sample != except) {
            low = if sample < low { sample } else { low };
            high = if sample > high { sample } else { high };
        }
    });
    [low, high]
}
