//! Says what one dropped file holds, so that the host can tell a terrain from a picture and from other values.

use crate::error::Result;
use crate::import::drapes::holds_values;
use crate::import::file::File;
use crate::import::formats;
use crate::import::gis::outer_bounds;
use crate::import::heights::HeightBand;
use crate::import::heights::encoding::recognise;
use crate::import::heights::rows::{for_each_row, range_without};
use crate::import::raster::{NumberType, Raster, Samples};
use crate::protocol::HeightOptions;
use crate::scene::Encoding;
use serde_json::{Value, json};

/// The raster with its pixels; or without them, for a TIFF whose blocks cannot be read.
pub fn decode(file: &File) -> Result<Raster> {
    // The first keeps a palette's colours, and the second reads headerless heights.
    formats::decode(file, None).or_else(|_| match &file.bytes[..] {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => formats::outline(file, None),
        _ => formats::decode(file, Some(&HeightOptions::default())),
    })
}

/// Whether red, green and blue are equal everywhere, as in a heightmap that was saved in colour.
fn is_grey(raster: &Raster) -> bool {
    fn all_equal<T: PartialEq>(samples: &[T], channels: usize) -> bool {
        samples.chunks_exact(channels).all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2])
    }
    match &raster.samples {
        _ if !raster.has_color() || !raster.has_pixels() => false,
        Samples::U8(samples) => all_equal(samples, raster.channels),
        Samples::U16(samples) => all_equal(samples, raster.channels),
        Samples::F32(samples) => all_equal(samples, raster.channels),
    }
}

fn describe(file: File) -> Result<Value> {
    let mut raster = decode(&file)?;
    let (size, number_type, has_pixels) = (raster.size, raster.number_type, raster.has_pixels());
    let encoding = if has_pixels { recognise(&mut raster, &file.name) } else { Encoding::Grey };
    let named = raster.metadata.gis.elevation_band();
    let has_values = holds_values(&raster) || named.is_some() || is_grey(&raster);
    let kind = if encoding != Encoding::Grey {
        "encoded"
    } else if has_values {
        "values"
    } else {
        "picture"
    };
    let bands = raster.metadata.gis.bands.clone();
    if !has_pixels {
        // One missing pixel lets the metadata be read as that of any other raster.
        raster = Raster { size: [1, 1].into(), samples: Samples::F32(vec![f32::NAN; raster.channels]), ..raster };
    }
    let mut options = HeightOptions { encoding: Some(encoding), ..HeightOptions::default() };
    let (rows, header) = HeightBand::new(raster, &mut options, &file.name)?;
    let band = options.band.and_then(|band| bands.get(band.get() as usize - 1));

    let [offset, scale] = header.length_from_sample.unwrap_or([0.0, 1.0]);
    let value = |sample: f32| (offset + scale * f64::from(sample)) * header.vertical_unit_m.unwrap_or(1.0);
    let stated = band.and_then(|band| band.statistics).map(|range| range.map(|end| end as f32 * rows.sign()));
    let sampled = Some(range_without(&rows, f32::NAN)).filter(|[low, high]| low <= high);
    let range = if has_pixels { sampled } else { stated.map(|[a, b]| [a.min(b), a.max(b)]) };
    let (mut valid, mut zeros) = (0_u64, 0_u64);
    for_each_row(&rows, |row| {
        valid += row.iter().filter(|sample| !sample.is_nan()).count() as u64;
        zeros += row.iter().filter(|&&sample| value(sample) == 0.0).count() as u64;
    });
    let extent =
        header.georeference.as_ref().map(|it| outer_bounds(it, size)).map(|[low, high]| [low.x, low.y, high.x, high.y]);
    Ok(json!({
        "size": size.to_array(),
        "kind": kind,
        "bits": match number_type {
            NumberType::Unsigned { bits } | NumberType::Signed { bits } => bits,
            NumberType::Float => 32,
        },
        "isFloat": number_type == NumberType::Float,
        "crs": header.georeference.as_ref().and_then(|it| it.crs.as_ref()),
        "extent": extent,
        "range": range.map(|range| range.map(value)),
        "zeroShare": zeros as f64 / valid.max(1) as f64,
        "description": band.and_then(|band| band.description.as_ref()),
    }))
}

/// The file may be only the directories of a TIFF. Its range then comes from its statistics, if it has any.
pub fn inspect(file: File) -> Result<Value> {
    file.decode_with(describe)
}
