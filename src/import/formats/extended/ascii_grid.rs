//! ESRI ASCII grids: lines of keys and values, then the samples, north first.

use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::import::gis::cell;
use crate::import::raster::{Detail, Metadata, NumberType, Raster, check_size};
use glam::DVec2;

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];

const MAX_HEADER_BYTES: usize = 4096;

fn key_of(word: &str) -> Option<usize> {
    KEYS.iter().position(|key| key.eq_ignore_ascii_case(word))
}

/// `head` is the start of the file.
pub fn has_valid_header(head: &str) -> bool {
    head.split_whitespace().step_by(2).take(KEYS.len()).any(|word| matches!(key_of(word), Some(0 | 1)))
}

/// ArcGIS writes a decimal comma where Windows is set to one. Grids never have thousands separators.
pub fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

fn malformed(cause: String) -> Error {
    Error::format(format!("the ASCII grid {cause}. Export it again."))
}

pub fn decode(bytes: &[u8], detail: Detail) -> Result<Raster> {
    let length = if detail == Detail::Outline { bytes.len().min(MAX_HEADER_BYTES) } else { bytes.len() };
    let text = String::from_utf8_lossy(&bytes[..length]);
    let mut words = text.trim_start_matches('\u{feff}').split_whitespace().peekable();
    let excerpt = |word: &str| word.chars().take(24).collect::<String>();
    let mut header = [None; KEYS.len()];
    let mut nodata_word = None;
    while let Some(word) = words
        .next_if(|&word| word.starts_with(char::is_alphabetic) && number(word).is_none() && Some(word) != nodata_word)
    {
        let value = words.next().unwrap_or_default();
        match (key_of(word), number(value)) {
            (Some(key), Some(number)) => header[key] = Some(number),
            // GRASS marks holes with a word or an asterisk.
            (Some(key), None) if KEYS[key] == "nodata_value" => nodata_word = Some(value),
            (Some(key), None) => {
                return Err(malformed(format!("has \"{}\" for {}, which is not a number", excerpt(value), KEYS[key])));
            }
            (None, _) => {}
        }
    }
    let [columns, rows, x_corner, y_corner, x_centre, y_centre, cell, dx, dy, nodata] = header;
    let whole =
        |count: Option<f64>| count.filter(|count| *count >= 1.0 && count.fract() == 0.0).map(|count| count as u64);
    let (columns, rows) =
        whole(columns).zip(whole(rows)).ok_or_else(|| malformed("needs whole numbers for ncols and nrows".into()))?;
    let size = check_size(columns, rows, 4)?;
    let cell =
        dx.or(cell).zip(dy.or(cell)).map(DVec2::from).filter(|cell| cell.is_finite() && cell.min_element() > 0.0);
    let cell = cell.ok_or_else(|| malformed("needs a cellsize, or dx and dy, above zero".into()))?;
    let corner = |corner: Option<f64>, centre: Option<f64>, cell: f64| {
        corner.or(centre.map(|centre| centre - cell / 2.0)).filter(|corner| corner.is_finite()).unwrap_or(0.0)
    };
    let corner = DVec2::new(corner(x_corner, x_centre, cell.x), corner(y_corner, y_centre, cell.y));
    let georeference = Georeference::north_up(None, corner + cell * DVec2::new(0.5, rows as f64 - 0.5), cell);
    cell::check(&georeference)?;
    let metadata = Metadata { nodata, georeference: Some(georeference), ..Metadata::default() };
    if detail == Detail::Outline {
        return Ok(Raster::outline(size, 1, NumberType::Float, metadata));
    }

    let expected = (columns * rows) as usize;
    // A header can claim far more than the file holds.
    let mut samples = Vec::with_capacity(expected.min(bytes.len() / 2));
    for word in words {
        let sample = number(word).or((Some(word) == nodata_word).then_some(f64::NAN)).ok_or_else(|| {
            let (row, column) = (samples.len() as u64 / columns + 1, samples.len() as u64 % columns + 1);
            malformed(format!("has \"{}\" in row {row}, column {column}, which is not a number", excerpt(word)))
        })?;
        samples.push(sample as f32);
    }
    if samples.len() != expected {
        return Err(malformed(format!("has {} values, and its header says {columns} x {rows}", samples.len())));
    }
    Ok(Raster::from_floats(size, NumberType::Float, samples, metadata))
}
