//! Uncompressed samples whose layout is in a header file, as ESRI and ENVI write them.

use crate::error::{Error, Result};
use crate::import::gis::Alpha;
use crate::import::raster::{Detail, Metadata, NumberType, Raster, Samples, check_size};

const MAX_BANDS: u64 = 4096;

#[derive(Clone, Copy)]
pub enum Interleave {
    Line,
    Pixel,
    Band,
}

impl Interleave {
    pub fn named(name: &str) -> Option<Self> {
        [("bil", Self::Line), ("bip", Self::Pixel), ("bsq", Self::Band)]
            .into_iter()
            .find_map(|(known, interleave)| name.eq_ignore_ascii_case(known).then_some(interleave))
    }
}

pub struct BinaryGrid {
    pub columns: u64,
    pub rows: u64,
    pub bands: u64,
    pub number_type: NumberType,
    pub sample_bytes: u64,
    pub is_big_endian: bool,
    pub interleave: Interleave,
    pub offset: u64,
    pub metadata: Metadata,
}

pub fn bad_header(cause: &str) -> Error {
    Error::format(format!("its .hdr file {cause}. Convert the pair with gdal_translate -of COG, or export it again."))
}

impl BinaryGrid {
    fn value(&self, bytes: &[u8]) -> f32 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
        match self.number_type {
            NumberType::Unsigned { .. } => bits as f32,
            NumberType::Signed { bits: width } => ((bits << (64 - width)) as i64 >> (64 - width)) as f32,
            NumberType::Float if bytes.len() == 4 => f32::from_bits(bits as u32),
            NumberType::Float => f64::from_bits(bits) as f32,
        }
    }

    /// Interleaved by pixel.
    fn samples<T>(&self, data: &[u8], convert: impl Fn(f32) -> T) -> Vec<T> {
        let [columns, rows, bands, width] =
            [self.columns, self.rows, self.bands, self.sample_bytes].map(|it| it as usize);
        let [column_step, row_step, band_step] = match self.interleave {
            Interleave::Line => [1, columns * bands, columns],
            Interleave::Pixel => [bands, columns * bands, 1],
            Interleave::Band => [1, columns, columns * rows],
        };
        let mut samples = Vec::with_capacity(columns * rows * bands);
        for pixel in (0..rows).flat_map(|y| (0..columns).map(move |x| y * row_step + x * column_step)) {
            samples.extend(
                (0..bands).map(|band| convert(self.value(&data[(pixel + band * band_step) * width..][..width]))),
            );
        }
        samples
    }

    pub fn decode(mut self, bytes: &[u8], detail: Detail) -> Result<Raster> {
        if !(1..=MAX_BANDS).contains(&self.bands) {
            return Err(bad_header("gives an impossible number of bands"));
        }
        let stored_bytes =
            if matches!(self.number_type, NumberType::Unsigned { bits: ..=16 }) { self.sample_bytes } else { 4 };
        let size = check_size(self.columns, self.rows, self.bands * stored_bytes)?;
        let expected = self.offset.saturating_add(self.columns * self.rows * self.bands * self.sample_bytes);
        if (bytes.len() as u64) < expected {
            let message = format!("it has {} bytes, and its .hdr file describes {expected}", bytes.len());
            return Err(Error::format(format!("{message}. It may be cut short: export or download it again.")));
        }
        let data = &bytes[self.offset as usize..];
        let channels = self.bands as usize;
        self.metadata.gis.alpha = Alpha::Absent;
        self.metadata.gis.bands.truncate(channels);
        let samples = match self.number_type {
            _ if detail == Detail::Outline => {
                return Ok(Raster::outline(size, channels, self.number_type, self.metadata));
            }
            NumberType::Unsigned { bits: 8 } => Samples::U8(self.samples(data, |value| value as u8)),
            NumberType::Unsigned { bits: 16 } => Samples::U16(self.samples(data, |value| value as u16)),
            _ => Samples::F32(self.samples(data, |value| value)),
        };
        Ok(Raster { size, channels, samples, number_type: self.number_type, metadata: self.metadata })
    }
}
