//! Headerless heightmaps. Every layout that fits the file's length is tried, and the smoothest wins: land is smooth,
//! and a wrong byte order, sample size or width turns it into noise.

use crate::error::{Error, Result};
use crate::import::File;
use crate::import::raster::{Kind, Metadata, Raster, Samples, check_size};
use crate::scene::{Assumption, ByteOrder, Raw, SampleType};
use SampleType::{F16, F32, I16, U8, U16};

/// White noise has a roughness of about 2, and real terrain well under 0.3.
const MAX_ROUGHNESS: f64 = 0.7;
const MAX_HEADER_BYTES: u64 = 256;

#[derive(Clone, Copy)]
struct Layout {
    columns: u64,
    rows: u64,
    sample_type: SampleType,
    order: ByteOrder,
    offset: u64,
}

/// Its name, its bytes, and how much smoother than the commoner types it must read to be believed.
fn describe(sample_type: SampleType) -> (&'static str, u64, f64) {
    match sample_type {
        U8 => ("u8", 1, 1.1),
        U16 => ("u16", 2, 1.0),
        I16 => ("i16", 2, 1.2),
        F16 => ("f16", 2, 1.5),
        F32 => ("f32", 4, 1.05),
    }
}

/// Half floats in 0..1 read almost as smoothly as integers. But integers taken for them are half as dense just above
/// each power of two as just below it, and true ones are not.
fn are_unit_halves(values: &[f64]) -> bool {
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
        let width = describe(self.sample_type).1;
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

    /// The root mean square of the second differences over that of the deviation, at up to 128 x 128 places.
    fn roughness(&self, bytes: &[u8]) -> f64 {
        let places = |count: u64| (1..count.saturating_sub(1)).step_by((count as usize / 128) | 1);
        let (mut values, mut bends, mut absurd) = (Vec::new(), 0.0, 0);
        for at in places(self.rows).flat_map(|y| places(self.columns).map(move |x| y * self.columns + x)) {
            let cross =
                [at, at - 1, at + 1, at - self.columns, at + self.columns].map(|at| f64::from(self.sample(bytes, at)));
            // Other types' bytes, read as floats, are mostly enormous or tiny.
            if cross.iter().any(|&value| value != 0.0 && !(1e-12..1e7).contains(&value.abs())) {
                absurd += 1;
                continue;
            }
            bends +=
                ((cross[1] + cross[2] - 2.0 * cross[0]).powi(2) + (cross[3] + cross[4] - 2.0 * cross[0]).powi(2)) / 2.0;
            values.push(cross[0]);
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let spread: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let absurdity = f64::from(absurd) / (f64::from(absurd) + values.len() as f64).max(1.0);
        let doubt =
            if self.sample_type == F16 && are_unit_halves(&values) { 0.8 } else { describe(self.sample_type).2 }
                * if self.order == ByteOrder::Big { 1.05 } else { 1.0 };
        ((bends / spread.max(1e-30)).sqrt().min(10.0) + absurdity.powi(2) + 1e-6) * doubt
    }

    fn json(&self) -> String {
        let Self { columns, rows, offset, .. } = self;
        let (name, order) = (describe(self.sample_type).0, if self.order == ByteOrder::Big { "big" } else { "little" });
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
        let (length, width) = ((bytes.len() as u64).saturating_sub(offset), describe(sample_type).1);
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

fn choose(file: &File, stated: &Raw, is_declared: bool) -> Result<Layout> {
    let (bytes, name) = (&file.bytes[..], super::base_name(file));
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
            other.columns == best.columns && describe(other.sample_type).1 == describe(best.sample_type).1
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
    let oblongs = |count: u64| {
        (count.isqrt() / 3..=count.isqrt() * 3)
            .filter(|&columns| columns > 2 && count.is_multiple_of(columns))
            .map(|columns| [columns, count / columns])
            .take(200)
            .collect()
    };
    let candidates = layouts(bytes, stated, &types, offset, &oblongs);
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

/// `is_declared`: the scene says that the file is headerless.
pub fn decode(file: &File, stated: &Raw, is_declared: bool) -> Result<Raster> {
    let layout = choose(file, stated, is_declared)?;
    let size = check_size(layout.columns, layout.rows, 4)?;
    let values = (0..layout.columns * layout.rows).map(|index| layout.sample(&file.bytes, index));
    let (kind, samples) = match layout.sample_type {
        U8 => (Kind::Unsigned { bits: 8 }, Samples::U8(values.map(|value| value as u8).collect())),
        U16 => (Kind::Unsigned { bits: 16 }, Samples::U16(values.map(|value| value as u16).collect())),
        I16 => (Kind::Signed { bits: 16 }, Samples::F32(values.collect())),
        F16 | F32 => (Kind::Float, Samples::F32(values.collect())),
    };
    let mut metadata = Metadata::default();
    let has_order = stated.byte_order.is_some() || layout.sample_type == U8;
    if !(stated.columns.or(stated.rows).is_some() && stated.sample_type.is_some() && has_order) {
        let order = if layout.order == ByteOrder::Big { "big" } else { "little" };
        let message = format!(
            "The file has no header. It reads best as {} x {} samples of {}, {order}-endian.",
            size.x,
            size.y,
            describe(layout.sample_type).0
        );
        metadata.assumptions.push(Assumption::new("terrain.raw", layout.json(), message));
    }
    Ok(Raster { size, channels: 1, samples, kind, metadata })
}
