//! Headerless heightmaps. Every layout that fits the file's length is tried, and the smoothest wins: land is smooth,
//! and a wrong byte order, sample size or width turns it into noise.

use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use crate::scene::{Assumption, ByteOrder, Raw, SampleType};
use SampleType::{F16, F32, I16, U8, U16};

/// White noise has a roughness of about 2, and real terrain well under 0.3.
const MAX_ROUGHNESS: f64 = 0.7;
/// Multiply the roughness, as `type_penalty` does.
const BIG_ENDIAN_PENALTY: f64 = 1.05;
const UNIT_HALF_FLOAT_PENALTY: f64 = 0.8;
const MAX_HEADER_BYTES: u64 = 256;

#[derive(Clone, Copy)]
struct Layout {
    columns: u64,
    rows: u64,
    sample_type: SampleType,
    order: ByteOrder,
    offset: u64,
}

fn type_name(sample_type: SampleType) -> &'static str {
    match sample_type {
        U8 => "u8",
        U16 => "u16",
        I16 => "i16",
        F16 => "f16",
        F32 => "f32",
    }
}

fn sample_bytes(sample_type: SampleType) -> u64 {
    match sample_type {
        U8 => 1,
        U16 | I16 | F16 => 2,
        F32 => 4,
    }
}

/// Multiplies the roughness, so that a less common type is chosen only if it is clearly smoother.
fn type_penalty(sample_type: SampleType) -> f64 {
    match sample_type {
        U16 => 1.0,
        F32 => 1.05,
        U8 => 1.1,
        I16 => 1.2,
        F16 => 1.5,
    }
}

/// Whether these are really half floats in 0..1, which are almost as smooth when they are read as integers.
/// Integers misread as half floats are half as dense just above each power of two as just below it. Real ones are not.
fn are_unit_half_floats(values: &[f64]) -> bool {
    let count = |from: f64| {
        let is_near =
            |value: f64| [0.5, 0.25, 0.125].iter().any(|power| (from..from + 0.06).contains(&(value / power)));
        values.iter().filter(|&&value| is_near(value)).count()
    };
    let (below, above) = (count(0.94), count(1.0));
    values.iter().all(|value| (0.0..=1.0).contains(value)) && above >= 100 && 4 * above > 3 * below
}

impl Layout {
    fn sample(&self, bytes: &[u8], index: u64) -> f32 {
        let width = sample_bytes(self.sample_type);
        let bytes = bytes[(self.offset + index * width) as usize..][..width as usize].iter();
        let append = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
        let bits = if self.order == ByteOrder::Big { bytes.fold(0, append) } else { bytes.rev().fold(0, append) };
        match self.sample_type {
            U8 | U16 => bits as f32,
            I16 => (bits as i16).into(),
            F16 => half::f16::from_bits(bits as u16).to_f32(),
            F32 => f32::from_bits(bits),
        }
    }

    /// The root mean square of the second differences divided by the standard deviation, at up to 128 x 128 samples.
    fn roughness(&self, bytes: &[u8]) -> f64 {
        let positions = |count: u64| (1..count.saturating_sub(1)).step_by((count as usize / 128) | 1);
        let mut values = Vec::new();
        let mut second_differences = 0.0;
        let mut implausible = 0;
        for at in positions(self.rows).flat_map(|y| positions(self.columns).map(move |x| y * self.columns + x)) {
            let cross =
                [at, at - 1, at + 1, at - self.columns, at + self.columns].map(|at| f64::from(self.sample(bytes, at)));
            // Other types' bytes, read as floats, are mostly enormous or tiny.
            if cross.iter().any(|&value| value != 0.0 && !(1e-12..1e7).contains(&value.abs())) {
                implausible += 1;
                continue;
            }
            second_differences +=
                ((cross[1] + cross[2] - 2.0 * cross[0]).powi(2) + (cross[3] + cross[4] - 2.0 * cross[0]).powi(2)) / 2.0;
            values.push(cross[0]);
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let variation: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let implausible_share = f64::from(implausible) / (f64::from(implausible) + values.len() as f64).max(1.0);
        let is_unit_half = self.sample_type == F16 && are_unit_half_floats(&values);
        let penalty = if is_unit_half { UNIT_HALF_FLOAT_PENALTY } else { type_penalty(self.sample_type) };
        let penalty = penalty * if self.order == ByteOrder::Big { BIG_ENDIAN_PENALTY } else { 1.0 };
        ((second_differences / variation.max(1e-30)).sqrt().min(10.0) + implausible_share.powi(2) + 1e-6) * penalty
    }

    fn order_name(&self) -> &'static str {
        if self.order == ByteOrder::Big { "big" } else { "little" }
    }

    fn json(&self) -> String {
        let Self { columns, rows, offset, .. } = self;
        let name = type_name(self.sample_type);
        let order = self.order_name();
        format!(r#"{{"columns":{columns},"rows":{rows},"type":"{name}","byteOrder":"{order}","offset":{offset}}}"#)
    }
}

/// The layouts that fit the file, smoothest first. `sizes` offers columns and rows for a number of samples.
fn layouts(
    bytes: &[u8],
    stated: &Raw,
    types: &[SampleType],
    offset: u64,
    sizes: &dyn Fn(u64) -> Vec<[u64; 2]>,
) -> Vec<(Layout, f64)> {
    let mut found = Vec::new();
    for &sample_type in types {
        let length = (bytes.len() as u64).saturating_sub(offset);
        let width = sample_bytes(sample_type);
        let orders = [ByteOrder::Little, ByteOrder::Big]
            .into_iter()
            .filter(|&order| stated.byte_order.is_none_or(|stated| stated == order));
        for order in orders.take(width as usize) {
            let fitting = sizes(length / width)
                .into_iter()
                .filter(|[columns, rows]| length > 0 && columns.saturating_mul(*rows).saturating_mul(width) == length);
            found.extend(
                fitting
                    .map(|[columns, rows]| Layout { columns, rows, sample_type, order, offset })
                    .map(|layout| (layout, layout.roughness(bytes))),
            );
        }
    }
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found
}

/// From "1024x512" anywhere in the name.
fn size_in_name(name: &str) -> Option<[u64; 2]> {
    let mut parts = name.split(|letter: char| !letter.is_ascii_digit() && letter != 'x');
    parts.find_map(|part| {
        part.split_once('x').and_then(|(columns, rows)| Some([columns.parse().ok()?, rows.parse().ok()?]))
    })
}

/// `is_declared` is true if the scene says that the file is headerless.
fn choose_layout(file: &File, stated: &Raw, is_declared: bool) -> Result<Layout> {
    let bytes = &file.bytes[..];
    let name = file.base_name();
    let extension = name.rsplit('.').next().unwrap_or_default();
    let is_declared = is_declared || ["raw", "r8", "r16", "r32", "f32"].contains(&extension);
    let types = match (stated.sample_type, extension) {
        (Some(stated), _) => vec![stated],
        (None, "r8") => vec![U8],
        (None, "r16") => vec![U16, I16, F16],
        (None, "r32" | "f32") => vec![F32],
        _ => vec![U16, F32, U8, I16, F16],
    };
    let [columns, rows] = [stated.columns, stated.rows].map(|count| count.map(|count| u64::from(count.get())));
    check_size(columns.unwrap_or(1), rows.unwrap_or(1), 1)?;
    let offset = stated.offset.unwrap_or(0).into();
    let mut found = layouts(bytes, stated, &types, offset, &|count| match (columns, rows) {
        (None, None) => size_in_name(&name).into_iter().chain([[count.isqrt(); 2]]).collect(),
        _ => vec![[columns.unwrap_or(count / rows.unwrap_or(1)), rows.unwrap_or(count / columns.unwrap_or(1))]],
    });
    if let (true, None, Some(header)) = (found.is_empty(), stated.offset, bytes.first_chunk::<8>()) {
        // Some engines put the width and height in front.
        let [width, height] =
            bytemuck::pod_read_unaligned::<[u32; 2]>(header).map(|count| u64::from(u32::from_le(count)));
        let size = [columns.unwrap_or(width), rows.unwrap_or(height)];
        found = (8..=MAX_HEADER_BYTES)
            .filter(|_| size == [width, height])
            .flat_map(|offset| layouts(bytes, stated, &types, offset, &|_| vec![size]))
            .collect();
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
    }
    if let Some(&(best, roughness)) = found.first() {
        let has_one_size = found.iter().all(|(other, _)| {
            other.columns == best.columns && sample_bytes(other.sample_type) == sample_bytes(best.sample_type)
        });
        if (roughness < MAX_ROUGHNESS && (is_declared || best.rows >= 16)) || (is_declared && best.rows < 8) {
            return Ok(best);
        } else if is_declared && has_one_size && (columns.or(rows).is_some() || types.len() < 5) {
            return Ok(found
                .into_iter()
                .map(|(layout, _)| layout)
                .min_by_key(|layout| (layout.order as u8, layout.sample_type as u8))
                .unwrap_or(best));
        }
    }
    let rectangles = |count: u64| {
        (count.isqrt() / 3..=count.isqrt() * 3)
            .filter(|&columns| columns > 2 && count.is_multiple_of(columns))
            .map(|columns| [columns, count / columns])
            .take(200)
            .collect()
    };
    let candidates = layouts(bytes, stated, &types, offset, &rectangles);
    let candidates: Vec<_> = candidates
        .iter()
        .filter(|(_, roughness)| is_declared || *roughness < MAX_ROUGHNESS / 2.0)
        .take(3)
        .map(|(layout, _)| layout.json())
        .collect();
    let problem = format!("{} bytes do not make a heightmap of the stated or a square size", bytes.len());
    Err(Error::format(match (is_declared, candidates.is_empty()) {
        (_, false) => format!("{problem}. It may be cut short. If not, set terrain.raw: the likeliest are {}.", candidates.join(", ")),
        (true, true) => format!("{problem}. It may be cut short. If not, give its columns, rows and type in terrain.raw."),
        (false, true) => "this is not an image or a heightmap that Fellscape reads. Export it as PNG, TIFF or OpenEXR, or describe a headerless file in terrain.raw.".into(),
    }))
}

/// `declared` is the scene's `terrain.raw`, if it has one.
pub fn decode(file: &File, declared: Option<&Raw>) -> Result<Raster> {
    let is_declared = declared.is_some();
    let stated = &declared.cloned().unwrap_or_default();
    let layout = choose_layout(file, stated, is_declared)?;
    let size = check_size(layout.columns, layout.rows, 4)?;
    let values = (0..layout.columns * layout.rows).map(|index| layout.sample(&file.bytes, index));
    let (number_type, samples) = match layout.sample_type {
        U8 => (NumberType::Unsigned { bits: 8 }, Samples::U8(values.map(|value| value as u8).collect())),
        U16 => (NumberType::Unsigned { bits: 16 }, Samples::U16(values.map(|value| value as u16).collect())),
        I16 => (NumberType::Signed { bits: 16 }, Samples::F32(values.collect())),
        F16 | F32 => (NumberType::Float, Samples::F32(values.collect())),
    };
    let mut metadata = Metadata::default();
    let has_order = stated.byte_order.is_some() || layout.sample_type == U8;
    if !(stated.columns.or(stated.rows).is_some() && stated.sample_type.is_some() && has_order) {
        let order = layout.order_name();
        let message = format!(
            "The file has no header. It reads best as {} x {} samples of {}, {order}-endian.",
            size.x,
            size.y,
            type_name(layout.sample_type)
        );
        metadata.assumptions.push(Assumption::new("terrain.raw", layout.json(), message));
    }
    let message =
        "The file does not say which row comes first. It is read from the north, but Unity writes from the south.";
    metadata.assumptions.push(Assumption::new("terrain.flipRows", "false", message));
    Ok(Raster { size, channels: 1, samples, number_type, metadata })
}
