//! ENVI's .hdr files: `key = value` on each line, with lists in braces that may span lines.

use super::binary_grid::{BinaryGrid, Interleave, bad_header};
use crate::error::Result;
use crate::geo::Georeference;
use crate::import::raster::{Metadata, NumberType};
use glam::{DAffine2, DVec2};

/// A word of a datum's name, its geographic EPSG code, and the code before that of its first northern UTM zone.
const DATUMS: [(&str, u32, u32); 5] = [
    ("wgs-84", 4326, 32600),
    ("wgs84", 4326, 32600),
    ("1983", 4269, 26900),
    ("1927", 4267, 26700),
    ("european 1950", 4230, 23000),
];

/// Keys in lower case, and values without their braces.
fn fields(header: &str) -> Vec<(String, &str)> {
    let (mut fields, mut rest) = (Vec::new(), header);
    while let Some((before, after)) = rest.split_once('=') {
        let after = after.trim_start_matches([' ', '\t']);
        let value;
        (value, rest) = match after.strip_prefix('{') {
            Some(list) => list.split_once('}').unwrap_or((list, "")),
            None => after.split_once(['\n', '\r']).unwrap_or((after, "")),
        };
        fields.push((before.rsplit(['\n', '\r']).next().unwrap_or_default().trim().to_lowercase(), value.trim()));
    }
    fields
}

fn coded_crs(info: &[&str]) -> Option<String> {
    let datum = |at: usize| DATUMS.into_iter().find(|datum| info.get(at).is_some_and(|name| name.contains(datum.0)));
    let code = if info[0].starts_with("geographic") {
        datum(7)?.1
    } else if info[0] == "utm" && !info.iter().any(|field| field.contains("feet")) {
        let zone = info.get(7)?.parse().ok().filter(|zone| (1..=60).contains(zone))?;
        // The codes after the last zone of a regional datum are other systems.
        match (datum(9)?.2, *info.get(8)?, zone) {
            (32600, "south", _) => 32700 + zone,
            (base @ 32600, _, _) | (base @ (26700 | 26900), "north", ..=22) | (base @ 23000, "north", 28..=38) => {
                base + zone
            }
            _ => return None,
        }
    } else {
        return None;
    };
    Some(format!("EPSG:{code}"))
}

/// From the projection, a pixel (where 1, 1 is the outer corner of the first), its position, the cell, and so on.
fn georeference(map_info: &str, crs: Option<&str>) -> Option<Georeference> {
    let map_info = map_info.to_lowercase();
    let info: Vec<_> = map_info.split(',').map(str::trim).collect();
    let pair = |at: usize| Some(DVec2::new(info.get(at)?.parse().ok()?, info.get(at + 1)?.parse().ok()?));
    let degrees =
        info.iter().find_map(|field| field.strip_prefix("rotation")?.trim_start_matches([' ', '=']).parse().ok());
    // GDAL writes a half turn for a raster that is only south up.
    let (degrees, down) = match degrees.unwrap_or(0.0_f64) {
        180.0 | -180.0 => (0.0, 1.0),
        degrees => (degrees, -1.0),
    };
    let transform =
        DAffine2::from_scale_angle_translation(pair(5)? * DVec2::new(1.0, down), degrees.to_radians(), pair(3)?)
            * DAffine2::from_translation(1.5 - pair(1)?);
    Some(Georeference::new(crs.map(String::from).or_else(|| coded_crs(&info)), transform))
}

pub fn parse(header: &str) -> Result<BinaryGrid> {
    let fields = fields(header);
    let text = |key: &str| fields.iter().find(|field| field.0 == key).map(|field| field.1);
    let count = |key: &str| text(key).and_then(|text| text.parse::<u64>().ok());
    let (columns, rows) = count("samples").zip(count("lines")).ok_or_else(|| bad_header("lacks samples or lines"))?;
    let (number_type, sample_bytes) = match count("data type").unwrap_or(1) {
        1 => (NumberType::Unsigned { bits: 8 }, 1),
        2 => (NumberType::Signed { bits: 16 }, 2),
        3 => (NumberType::Signed { bits: 32 }, 4),
        4 => (NumberType::Float, 4),
        5 => (NumberType::Float, 8),
        12 => (NumberType::Unsigned { bits: 16 }, 2),
        13 => (NumberType::Unsigned { bits: 32 }, 4),
        14 => (NumberType::Signed { bits: 64 }, 8),
        15 => (NumberType::Unsigned { bits: 64 }, 8),
        other => return Err(bad_header(&format!("has data type {other}, which Fellscape does not read"))),
    };
    let mut metadata = Metadata {
        nodata: text("data ignore value").and_then(|text| text.parse().ok()),
        georeference: text("map info").and_then(|info| georeference(info, text("coordinate system string"))),
        ..Metadata::default()
    };
    let list = |key: &str| text(key).into_iter().flat_map(|list| list.split(',').map(str::trim)).enumerate();
    let gis = &mut metadata.gis;
    list("band names").for_each(|(at, name)| gis.band_mut(at).description = Some(name.into()));
    list("data gain values").for_each(|(at, gain)| gis.band_mut(at).scale = gain.parse().ok());
    list("data offset values").for_each(|(at, offset)| gis.band_mut(at).offset = offset.parse().ok());
    let shown: Vec<_> =
        list("default bands").filter_map(|(_, number)| number.parse::<u8>().ok()?.checked_sub(1)).collect();
    for (&at, color) in shown.iter().zip(["red", "green", "blue"]).filter(|_| shown.len() == 3) {
        gis.band_mut(at.into()).color = Some(color.into());
    }
    Ok(BinaryGrid {
        columns,
        rows,
        bands: count("bands").unwrap_or(1),
        number_type,
        sample_bytes,
        is_big_endian: count("byte order") == Some(1),
        interleave: text("interleave").and_then(Interleave::named).unwrap_or(Interleave::Band),
        offset: count("header offset").unwrap_or(0),
        metadata,
    })
}
