//! Names the formats that are not read here, each with the command that converts it.

use crate::error::{Error, Result};
use crate::import::file::File;

const TRANSLATE: &str = "gdal_translate -of COG";

/// A USGS DEM has no signature. Its first record has the level and the pattern as numbers in fixed columns.
fn is_usgs_dem(bytes: &[u8]) -> bool {
    let field = |at: usize| bytes.get(at..at + 6).unwrap_or_default();
    matches!(field(150), b"     1" | b"     4")
        && matches!(field(156), b"     0" | b"     1" | b"     2" | b"     3" | b" -9999")
}

fn format_name(bytes: &[u8], head: &str, extension: &str) -> Option<&'static str> {
    let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    Some(match extension {
        _ if starts(&[b"CDF\x01", b"CDF\x02", b"CDF\x05"]) => "a netCDF file",
        _ if starts(&[b"\x89HDF\r\n"]) => "a netCDF or HDF5 file",
        _ if starts(&[b"\x0e\x03\x13\x01"]) => "an HDF4 file",
        _ if starts(&[b"EHFA_HEADER_TAG"]) => "an ERDAS Imagine file",
        _ if starts(&[b"SQLite format 3"]) => "a GeoPackage or another SQLite database",
        _ if starts(&[b"UHL1"]) || (starts(&[b"VOL", b"HDR"]) && head.contains("UHL1")) => "a DTED file",
        _ if starts(&[b"DSAA", b"DSBB", b"DSRB"]) => "a Surfer grid",
        _ if starts(&[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"]) => "a JPEG 2000 file",
        _ if starts(&[b"msid"]) => "a MrSID file",
        _ if starts(&[b"TERRAGENTERRAIN"]) => "a Terragen terrain",
        _ if starts(&[b"binterr1."]) => "a Binary Terrain (.bt) file",
        _ if starts(&[b"trrn"]) => "a Leveller heightfield",
        _ if starts(&[b"HF2\0\0\0"]) => "an HF2 heightfield",
        _ if starts(&[b"GRIB"]) => "a GRIB file",
        _ if head.starts_with('<') && head.contains("<VRTDataset") => "a GDAL VRT file",
        _ if is_usgs_dem(bytes) => "a USGS DEM file",
        "ecw" => "an ECW file",
        _ => return None,
    })
}

/// The name of an image format, and whether ImageMagick reads it.
fn image_format(bytes: &[u8]) -> Option<(&'static str, bool)> {
    let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    Some(match bytes {
        _ if starts(&[b"DDS |"]) => ("a DDS texture", true),
        _ if starts(&[b"8BPS"]) => ("a Photoshop (PSD) file", true),
        _ if starts(&[b"gimp xcf"]) => ("a GIMP (XCF) file", true),
        _ if starts(&[b"GIF87a", b"GIF89a"]) => ("a GIF", true),
        _ if starts(&[b"P5\n", b"P6\n", b"Pf\n", b"PF\n"]) => ("a Netpbm or PFM image", true),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => ("a BMP", true),
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => ("an AVIF image", true),
        [_, _, _, _, b'f', b't', b'y', b'p', b'h' | b'm', b'e' | b'i', ..] => ("a HEIC image", true),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => ("a video", false),
        _ if starts(&[b"\xabKTX "]) => ("a KTX texture", false),
        _ if starts(&[b"\0\0\0\x0cJXL "]) => ("a JPEG XL image", false),
        _ if starts(&[b"%PDF"]) => ("a PDF", false),
        _ => return None,
    })
}

/// GDAL gives a Terragen file's rows from the north, with coordinates that say the opposite. These options mend that.
fn terragen_extent(bytes: &[u8]) -> Option<String> {
    let header = bytes.strip_prefix(b"TERRAGENTERRAIN ")?.as_chunks::<4>().0;
    let value = |name: &[u8; 4]| header.iter().take(32).skip_while(|word| *word != name).nth(1).copied();
    let count = |name| value(name).map(|[low, high, ..]| f32::from(u16::from_le_bytes([low, high])));
    let (side, cell_m) = (count(b"SIZE")? + 1.0, value(b"SCAL").map_or(30.0, f32::from_le_bytes));
    let [width, length] = [b"XPTS", b"YPTS"].map(|name| count(name).unwrap_or(side) * cell_m);
    Some(format!(" -a_ullr 0 {length} {width} 0"))
}

/// Fails if the file is in such a format. `head` is the start of the file, as text.
pub fn refuse(file: &File, head: &str) -> Result<()> {
    let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    if let Some((format, is_convertible)) = image_format(&file.bytes) {
        // The first image of a layered file is the merged one.
        let command = format!(", or convert it with ImageMagick: magick \"{name}[0]\" out.png");
        let other_way = if is_convertible { &command } else { "." };
        let problem = format!("this is {format}, which Fellscape does not read");
        return Err(Error::format(format!("{problem}. Export it as PNG, TIFF or OpenEXR{other_way}")));
    }
    let (format, command) = if file.bytes.starts_with(b"LASF") {
        let grid = "--writers.gdal.resolution=1 --writers.gdal.output_type=idw";
        (
            "a LAS or LAZ point cloud",
            format!("pdal translate {name} out.tif {grid}, which writes a GeoTIFF through GDAL"),
        )
    } else if let Some(format) = format_name(&file.bytes, head, &file.extension()) {
        (format, format!("{TRANSLATE}{} {name} out.tif", terragen_extent(&file.bytes).unwrap_or_default()))
    } else {
        return Ok(());
    };
    Err(Error::format(format!("this is {format}, which Fellscape does not read. Convert it: {command}")))
}
