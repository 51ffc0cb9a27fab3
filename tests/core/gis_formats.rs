//! GIS formats, their sidecar files and their coordinate systems.

use crate::decoding::*;
use crate::support::{assert_near, grid, noise, png};
use fellscape::error::Code;
use fellscape::import::inspect;
use fellscape::protocol::HeightOptions;
use serde_json::{Value, json};

const WORLD_FILE: &str = "10\n0\n0\n-10\n500005\n5200795\n";

fn unplaced() -> fellscape::import::File {
    file("dem.png", png(120, 80, |x, y| image::Luma([dem(x, y) as u16])))
}

#[test]
fn a_world_file_places_an_image_however_it_was_saved() {
    let windows = format!("\u{feff}{}", WORLD_FILE.replace('\n', ",000\r\n"));
    for (name, text) in [("dem.pgw", WORLD_FILE), ("DEM.PNGW", &windows), ("dem.wld", WORLD_FILE)] {
        let opened = heights(with_sidecars(unplaced(), &[(name, text)]));
        opened.assert_is_dem(1.0);
        assert_eq!((opened.header.length_from_sample, opened.header.cell_m), (Some([0.0, 1.0]), Some([10.0; 2])));
        assert!(opened.header.is_cell_final && opened.crs().is_none());
    }
    let named = heights(with_sidecars(unplaced(), &[("dem.prj", "EPSG:27700\n"), ("dem.pgw", WORLD_FILE)]));
    assert!(named.crs() == Some("EPSG:27700") && named.header.assumptions.is_empty() && !named.header.is_cell_final);
}

#[test]
fn an_aux_xml_comes_before_the_files_own_tags_and_those_before_a_world_file() {
    let folder = Folder::new("precedence");
    let tiff = || folder.file("dem.tif");
    folder.translate("-a_srs EPSG:32632 dem.asc dem.tif");
    let others = heights(with_sidecars(tiff(), &[("dem.tfw", "1 0 0 -1 7 7"), ("dem.prj", "EPSG:27700")]));
    others.assert_is_dem(0.0);
    assert_eq!(others.crs(), Some("EPSG:32632"));

    folder.translate("-of PNG -ot UInt16 -a_srs EPSG:27700 -a_ullr 0 160 240 0 dem.asc other.png");
    let xml = String::from_utf8(folder.file("other.png.aux.xml").bytes).unwrap();
    let xml =
        xml.replace("</SRS>", r#"</SRS><PAMRasterBand band="1"><NoDataValue>1.0E+03</NoDataValue></PAMRasterBand>"#);
    let opened = heights(with_sidecars(tiff(), &[("dem.tif.aux.xml", &xml)]));
    assert_lies_at(&opened.header.georeference, [1.0, 159.0], [2.0, -2.0]);
    assert!(opened.crs().unwrap().starts_with(r#"PROJCS["OSGB"#) && opened.metres[0].is_nan());
    assert_eq!(opened.header.cell_m, Some([2.0; 2]));
}

#[test]
fn esri_and_envi_headers_describe_binary_grids() {
    let folder = Folder::new("headers");
    folder.translate("-of EHdr -a_srs EPSG:32632 dem.asc esri.flt");
    let opened = heights(folder.with("esri.flt", &["esri.hdr", "esri.prj"]));
    opened.assert_is_dem(0.0);
    assert!(opened.crs().unwrap().contains("UTM_Zone_32N"));
    assert_refused(try_heights([folder.file("esri.flt")], HeightOptions::default()), &["esri.flt", ".hdr"]);
    let arcgis = "ncols 120\r\nnrows 80\r\nxllcorner 500000\r\nyllcorner 5200000\r\ncellsize 10\r\nbyteorder LSBFIRST";
    heights(with_sidecars(folder.file("esri.flt"), &[("esri.hdr", arcgis)])).assert_is_dem(0.0);

    folder.bands(&[(0.01, "<Description>slope</Description>"), (1.0, "<Description>elev</Description>")]);
    for layout in ["BSQ", "BIL", "BIP"] {
        folder.translate(&format!("-of ENVI {PLACED} -ot Int16 -co INTERLEAVE={layout} bands.vrt envi.bin"));
        heights(folder.with("envi.bin", &["envi.hdr"])).assert_is_dem(0.5);
    }
    let bytes = [vec![7; 3], grid(120, 80, |x, y| dem(x, y).to_be_bytes()).concat()].concat();
    let header = |map_info: &str| {
        format!(
            "ENVI\nsamples = 120\nlines = 80\nheader offset = 3\ndata type = 5\nbyte order = 1\ndata ignore value = 1000\nmap info = {{{map_info}}}"
        )
    };
    for (map_info, crs, first, cell) in [
        ("UTM, 1.5, 2.5, 500005, 5200785, 10, 10, 18, South, WGS-84", "EPSG:32718", [500_005.0, 5_200_795.0], 10.0),
        ("Geographic Lat/Lon, 1, 1, 9, 47, 0.5, 0.5, North America 1983", "EPSG:4269", [9.25, 46.75], 0.5),
    ] {
        let opened = heights(with_sidecars(file("dem", bytes.clone()), &[("dem.hdr", &header(map_info))]));
        opened.assert_is([120, 80], 0.0, |x, y| if dem(x, y) == 1000.0 { f64::NAN } else { dem(x, y) });
        assert_lies_at(&opened.header.georeference, first, [cell, -cell]);
        assert_eq!(opened.crs(), Some(crs));
    }
}

#[test]
fn a_geotiff_gives_its_code_or_else_its_keys() {
    let folder = Folder::new("geo-keys");
    let open = |arguments: &str| heights(folder.translate(&format!("{arguments} dem.asc dem.tif")));
    assert_eq!(open("-a_srs EPSG:4326 -a_ullr 1 2 3 1").crs(), Some("EPSG:4326"));
    let only_a_code = open("-a_srs EPSG:2263 -co GEOTIFF_VERSION=1.1");
    assert!(only_a_code.crs() == Some("EPSG:2263") && only_a_code.header.assumptions.is_empty());
    let keys = |opened: Heights| serde_json::from_str::<Value>(opened.crs().unwrap()).unwrap();
    let in_feet = keys(open("-a_srs EPSG:2263+6360 -co GEOTIFF_VERSION=1.0"));
    assert_eq!([&in_feet["3072"], &in_feet["3076"], &in_feet["4096"]], [&json!(2263), &json!(9003), &Value::Null]);
    folder.write("own.txt", "+proj=laea +lat_0=47 +lon_0=9 +ellps=intl +towgs84=1,2,3");
    let own = keys(open("-a_srs own.txt"));
    assert_eq!([&own["3072"], &own["3088"], &own["2062"]], [&json!(32767), &json!(9.0), &json!([1.0, 2.0, 3.0])]);
    assert!(own["2049"].is_string());

    let given = HeightOptions { crs: Some("EPSG:27700".into()), ..HeightOptions::default() };
    assert_eq!(try_heights([folder.file("dem.tif")], given).unwrap().crs(), Some("EPSG:27700"));
    let by_points = open("-gcp 0 0 5 9 -gcp 120 0 9 9 -gcp 0 80 5 5").header;
    assert!(by_points.georeference.is_none() && by_points.warnings[0][1].contains("gdalwarp"));
}

#[test]
fn cells_without_a_system_are_degrees_only_if_metres_make_no_sense() {
    let grid =
        |corner, cell, scale: f64| file("dem.asc", ascii_grid([120, 80], corner, cell, |x, y| dem(x, y) * scale));
    let coarse = heights(grid([0.0, 36.0], 0.25, 1.0));
    let [east, south] = coarse.header.cell_m.unwrap();
    assert_near(east, 19_366, 1.0);
    assert_near(south, 27_788, 1.0);
    assert!(coarse.header.is_cell_final && assumption(&coarse.header, "terrain.cellSize").is_some());
    assert_eq!((coarse.crs(), coarse.header.version_1_cell_m), (Some("EPSG:4326"), Some([0.25; 2])));
    for local in [grid([0.0, 0.0], 0.25, 1.0), grid([10.0, 20.0], 0.25, 0.02)].map(heights) {
        assert_eq!((local.crs(), local.header.cell_m, local.header.version_1_cell_m), (None, Some([0.25; 2]), None));
    }
    let given = HeightOptions { crs: Some("EPSG:27700".into()), ..HeightOptions::default() };
    let named = try_heights([grid([0.0, 36.0], 0.25, 1.0)], given).unwrap();
    assert!(named.crs() == Some("EPSG:27700") && !named.header.is_cell_final && named.header.assumptions.is_empty());
    assert_refused(try_heights([grid([0.0, 0.0], 1e12, 1.0)], HeightOptions::default()), &["dem.asc", "cellsize"]);
}

#[test]
fn an_xyz_grid_reads_the_same_however_it_was_saved() {
    let text = String::from_utf8(Folder::new("xyz").translate("-of XYZ dem.asc dem.xyz").bytes).unwrap();
    let mut shuffled: Vec<_> = (0..).zip(text.lines()).collect();
    shuffled.sort_by(|a, b| noise(a.0, 0).total_cmp(&noise(b.0, 0)));
    let swapped = text.lines().map(|line| line.split(' ').rev().collect::<Vec<_>>().join(",") + "\n");
    for text in [
        text.clone(),
        format!("X,Y,Z\r\n{}", text.replace(' ', ", ").replace('\n', "\r\n")),
        text.replace(' ', ";").replace('.', ","),
        text.replace(' ', "\t").replace('.', ","),
        shuffled.iter().map(|(_, line)| format!("{line}\n")).collect(),
        format!("height,northing,easting\n{}", swapped.collect::<String>()),
    ] {
        let opened = heights(file("dem.csv", text));
        opened.assert_is_dem(0.0);
        assert_eq!(opened.header.vertical_unit_m, None);
    }
    let holed: String =
        text.lines().filter(|line| !line.starts_with("500025 ")).map(|line| format!("{line}\n")).collect();
    heights(file("dem.xyz", holed)).assert_is([120, 80], 0.0, |x, y| if x == 2 { f64::NAN } else { dem(x, y) });
    for decimals in [0, 3] {
        let points =
            (0..900).map(|at| format!("{:.decimals$} {:.decimals$} 5\n", noise(at, 1) * 99.0, noise(at, 2) * 99.0));
        let outcome = try_heights([file("dem.xyz", points.collect::<String>())], HeightOptions::default());
        assert_refused(outcome, &["scattered", "gdal_grid"]);
    }
}

#[test]
fn lerc_gives_its_heights_and_its_holes() {
    let folder = Folder::new("lerc");
    for (options, tolerance) in [("LERC -ot Int16", 0.5), ("LERC_DEFLATE -ot Float64 -co TILED=YES", 0.0)] {
        heights(folder.translate(&format!("-co COMPRESS={options} dem.asc dem.tif"))).assert_is_dem(tolerance);
    }
    let holed =
        heights(folder.run(&format!("gdalwarp {WIDER} -dstnodata nan -co COMPRESS=LERC_ZSTD dem.asc holed.tif")));
    holed.assert_is([140, 80], 0.0, |x, y| if x < 20 { f64::NAN } else { dem(x - 20, y) });
    let unread = folder.translate("-co COMPRESS=LZMA dem.asc dem.tif");
    assert_refused(try_heights([unread], HeightOptions::default()), &["LZMA", "gdal_translate -of COG"]);
}

#[test]
fn other_formats_are_named_with_the_command_that_converts_them() {
    let folder = Folder::new("foreign");
    let written =
        |format: &str, name: &str| folder.translate(&format!("-of {format} -a_srs EPSG:32632 dem.asc {name}"));
    for (file, name) in [
        (written("netCDF", "a.nc"), "netCDF"),
        (written("USGSDEM", "a.dem"), "USGS DEM"),
        (written("HFA", "a.img"), "ERDAS"),
        (written("GSBG", "a.grd"), "Surfer"),
        (written("VRT", "a.vrt"), "VRT"),
        (file("a", b"\x89HDF\r\n\x1a\n"), "HDF5"),
        (file("a", b"SQLite format 3\0"), "GeoPackage"),
        (file("a", b"UHL10090000E0460000N"), "DTED"),
        (file("a", b"\0\0\0\x0cjP  \r\n\x87\n"), "JPEG 2000"),
        (file("a.ecw", b"e\x02\x01"), "ECW"),
        (file("a", b"msid\x01"), "MrSID"),
        (file("a", b"GRIB\0\0\0\x02"), "GRIB"),
        (file("a", b"v/1\x01\x02\0\0\0compression\0compression\0\x01\0\0\0\x0a"), "HTJ2K"),
    ] {
        assert_refused(try_heights([file], HeightOptions::default()), &[name, "gdal_translate -of COG"]);
    }
    assert_refused(try_heights([file("a.laz", b"LASF\0\0")], HeightOptions::default()), &["LAZ", "pdal translate"]);
}

#[test]
fn a_png_past_the_limit_is_too_large_by_its_header() {
    let mut huge = unplaced();
    huge.bytes[16..24].copy_from_slice(&[32_768_u32.to_be_bytes(); 2].concat());
    assert_eq!(try_heights([huge], HeightOptions::default()).err().unwrap().code, Code::TooLarge);
}

#[test]
fn inspection_tells_values_from_pictures_even_from_a_tiffs_directories() {
    let folder = Folder::new("inspect");
    folder.bands(&[(100.0, "<Description>elev</Description><UnitType>cm</UnitType>")]);
    folder.run("gdalinfo -stats bands.vrt");
    let mut tiff = folder.translate("-of COG bands.vrt dem.tif");
    let expected = json!({
        "size": [120, 80], "kind": "values", "bits": 32, "isFloat": true, "crs": "EPSG:32632", "zeroShare": 0.0,
        "extent": [500_000.0, 5_200_000.0, 501_200.0, 5_200_800.0], "description": "elev",
        "range": [1000.0, grid(120, 80, dem).into_iter().fold(0.0, f64::max)],
    });
    assert_eq!(inspect(folder.file("dem.tif")).unwrap(), expected);
    tiff.bytes.truncate(2000);
    assert_eq!(inspect(tiff).unwrap(), expected);

    let flood = inspect(file("a.asc", ascii_grid([4, 4], [0.0; 2], 1.0, |x, _| f64::from(x / 3)))).unwrap();
    assert_eq!([&flood["zeroShare"], &flood["crs"]], [&json!(0.75), &Value::Null]);
    let photo = inspect(file("a.png", png(9, 9, |x, y| image::Rgb([200, x as u8, y as u8])))).unwrap();
    assert_eq!([&photo["kind"], &photo["bits"], &photo["extent"]], [&json!("picture"), &json!(8), &Value::Null]);
    let encoded = inspect(file("a.png", encoded_png(120, 80, |x, y| (dem(x, y) + 10_000.0) * 10.0))).unwrap();
    assert_eq!([&encoded["kind"], &encoded["range"][0]], [&json!("encoded"), &json!(1000.0)]);
}
