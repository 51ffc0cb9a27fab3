//! ESRI's .hdr files, for .flt, .bil, .bip and .bsq: a key and a value on each line. The defaults are GDAL's.

use super::binary_grid::{BinaryGrid, Interleave, bad_header};
use crate::error::Result;
use crate::geo::Georeference;
use crate::import::formats::extended::ascii_grid;
use crate::import::raster::{Metadata, NumberType};
use glam::DVec2;

/// `extension` is that of the data file.
pub fn parse(header: &str, extension: &str) -> Result<BinaryGrid> {
    let header = header.to_lowercase();
    let word = |key: &str| {
        let mut lines = header.split(['\n', '\r']).map(str::split_whitespace);
        lines.find_map(|mut words| (words.next() == Some(key)).then(|| words.next())?)
    };
    let number = |key: &str| word(key).and_then(ascii_grid::number);
    let count = |key: &str| number(key).map(|count| count as u64);
    let (columns, rows) = count("ncols").zip(count("nrows")).ok_or_else(|| bad_header("lacks ncols or nrows"))?;
    let nodata = number("nodata").or(number("nodata_value"));
    let is_float = word("pixeltype").map_or(extension == "flt", |name| name.starts_with('f'));
    let is_signed = word("pixeltype").map_or(nodata.is_some_and(|nodata| nodata < 0.0), |name| name.starts_with('s'));
    let bits = count("nbits").unwrap_or(if is_float { 32 } else { 8 });
    let number_type = match bits {
        32 | 64 if is_float => NumberType::Float,
        8 | 16 | 32 if is_signed && (bits > 8 || word("pixeltype").is_some()) => {
            NumberType::Signed { bits: bits as u32 }
        }
        8 | 16 | 32 if !is_float => NumberType::Unsigned { bits: bits as u32 },
        _ => return Err(bad_header(&format!("describes samples of {bits} bits, which Fellscape does not read"))),
    };

    let side = |key: &str| number(key).or(number("cellsize"));
    let (west, north) = (number("ulxmap").or(number("xllcenter")), number("ulymap"));
    let is_placed = west.or(number("xllcorner")).or(side("xdim")).is_some();
    let cell = DVec2::new(side("xdim").unwrap_or(1.0), side("ydim").unwrap_or(1.0));
    let south = number("yllcenter").or(number("yllcorner").map(|edge| edge + cell.y / 2.0)).unwrap_or(0.0);
    let first = DVec2::new(
        west.or(number("xllcorner").map(|edge| edge + cell.x / 2.0)).unwrap_or(0.0),
        north.unwrap_or(south + cell.y * (rows as f64 - 1.0)),
    );
    let georeference = is_placed.then(|| Georeference::north_up(None, first, cell));
    Ok(BinaryGrid {
        columns,
        rows,
        bands: count("nbands").unwrap_or(1),
        number_type,
        sample_bytes: bits / 8,
        is_big_endian: !word("byteorder").is_some_and(|order| order.starts_with(['i', 'l'])),
        interleave: word("layout").or(Some(extension)).and_then(Interleave::named).unwrap_or(Interleave::Line),
        offset: count("skipbytes").unwrap_or(0),
        metadata: Metadata { nodata, georeference, ..Metadata::default() },
    })
}
