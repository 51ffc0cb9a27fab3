//! Files that GDAL writes, and real files as GDAL reads them.

use crate::support::{assert_near, assumed, grid, height, land, open, samples};
use fellscape::world::World;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn translate(options: &[&str], from: &Path, to: &Path) -> Vec<u8> {
    let mut command = Command::new("gdal_translate");
    let output =
        command.env("GDAL_PAM_ENABLED", "NO").args(options).args([from, to]).output().expect("GDAL is installed");
    assert!(output.status.success(), "{options:?}: {}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(to).unwrap()
}

fn value(x: u32, y: u32) -> f32 {
    if x >= 32 && y >= 32 { 0.0 } else { (land(x, y) * 200.0).round() + 1.0 }
}

/// A 50 x 40 grid whose south-east corner is nodata.
pub fn tiff(test: &str, options: &str) -> Vec<u8> {
    let text: String = grid(50, 40, |x, y| format!("{} ", value(x, y))).concat();
    let source = scratch(&format!("{test}.asc"));
    std::fs::write(
        &source,
        format!("ncols 50\nnrows 40\nxllcorner 5000\nyllcorner 5000\ncellsize 30\nnodata_value 0\n{text}"),
    )
    .unwrap();
    translate(&options.split(' ').collect::<Vec<_>>(), &source, &scratch(&format!("{test}.tif")))
}

#[track_caller]
fn assert_heights(world: &World, label: &str, expected: impl Fn(f64) -> f64, row: impl Fn(u32) -> u32) {
    for (x, y) in grid(50, 40, |x, y| (x, y)) {
        let (found, given) = (height(world, x as i32, row(y) as i32), f64::from(value(x, y)));
        assert!(
            found.map_or(given == 0.0, |found| given != 0.0 && (found - expected(given)).abs() < 1e-4),
            "{label}: {found:?} at {x}, {y}"
        );
    }
}

#[test]
fn every_codec_predictor_type_and_layout_gives_the_same_heights() {
    let layouts = ["BLOCKYSIZE=7", "TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32 -co SPARSE_OK=YES", "BIGTIFF=YES"];
    let mut layouts = layouts.into_iter().cycle();
    for sample_type in ["Byte", "Int16", "UInt16", "Int32", "Float32", "Float64"] {
        for (codec, predictors) in [("NONE", 1), ("PACKBITS", 1), ("LZW", 3), ("DEFLATE", 3), ("ZSTD", 3)] {
            for predictor in (1..=predictors).filter(|&predictor| predictor < 3 || sample_type.starts_with('F')) {
                // Some versions of libtiff write big-endian files wrongly with the floating-point predictor.
                for order in ["LITTLE", "BIG"].into_iter().take(if predictor == 3 { 1 } else { 2 }) {
                    let layout = layouts.next().unwrap();
                    let options = format!(
                        "-ot {sample_type} -co COMPRESS={codec} -co PREDICTOR={predictor} -co ENDIANNESS={order} -co {layout}"
                    );
                    assert_heights(
                        &open("t", &tiff("codecs", &options), json!({})).unwrap(),
                        &options,
                        |given| given,
                        |y| y,
                    );
                }
            }
        }
    }
    for options in ["-of COG -co BLOCKSIZE=16", "-ot UInt16 -co NBITS=11", "-ot Float32 -co NBITS=16"] {
        assert_heights(&open("t", &tiff("codecs", options), json!({})).unwrap(), options, |given| given, |y| y);
    }
}

#[test]
fn a_band_can_be_chosen_however_the_bands_are_interleaved() {
    for interleave in ["PIXEL", "BAND"] {
        let options = format!(
            "-b 1 -b 1 -b 1 -scale_2 0 1 0 -3 -scale_1 0 1 0 1 -scale_3 0 1 0 1 -ot Int16 -co INTERLEAVE={interleave} -co TILED=YES -co COMPRESS=LZW -co PREDICTOR=2"
        );
        let bytes = tiff("bands", &options);
        assert_heights(&open("t", &bytes, json!({ "band": 2 })).unwrap(), interleave, |given| -3.0 * given, |y| y);
        assert!(open("t", &bytes, json!({ "band": 4 })).err().unwrap().message.contains("terrain.band"));
    }
}

#[test]
fn the_scale_comes_out_in_metres() {
    const US_FOOT: f64 = 1200.0 / 3937.0;
    for (options, cell_m, offset, scale) in [
        ("-a_srs EPSG:32632", [30.0, 30.0], 0.0, 1.0),
        ("-a_srs EPSG:2263", [30.0 * US_FOOT; 2], 0.0, 1.0),
        ("-a_srs EPSG:2263+6360", [30.0 * US_FOOT; 2], 0.0, US_FOOT),
        ("-a_srs EPSG:2222", [9.144; 2], 0.0, 1.0),
        ("-a_srs EPSG:2222+5703 -co GEOTIFF_VERSION=1.1", [9.144; 2], 0.0, 1.0),
        ("-a_srs EPSG:32632 -a_scale 0.5 -a_offset -20", [30.0, 30.0], -20.0, 0.5),
        ("-a_srs EPSG:32632+5773 -a_scale 0.5 -a_offset -20", [30.0, 30.0], -20.0, 0.5),
        ("-a_srs EPSG:32632 -a_scale -2", [30.0, 30.0], 0.0, -2.0),
        // Both are centred on 60 north. Web Mercator doubles lengths there, and takes for a sphere an ellipsoid whose
        // radii of curvature are 1.00252 and 1.00083 times the sphere's.
        ("-a_srs EPSG:4326 -a_ullr 10 60.02 10.05 59.98", [55.80, 111.41], 0.0, 1.0),
        ("-a_srs EPSG:3857 -a_ullr 0 8400338 1500 8399138", [15.0 * 1.00252, 15.0 * 1.00083], 0.0, 1.0),
    ] {
        let world = open("t", &tiff("scale", options), json!({})).unwrap();
        assert!(world.terrain.cell_m.abs_diff_eq(cell_m.into(), 0.01), "{options}: {}", world.terrain.cell_m);
        assert_heights(&world, options, |given| offset + scale * given, |y| y);
    }
    let south_up = open("t", &tiff("scale", "-a_srs EPSG:32632 -a_ullr 0 0 500 800"), json!({})).unwrap();
    assert_heights(&south_up, "south up", |given| given, |y| 39 - y);
    assert_eq!(
        (south_up.terrain.cell_m.to_array(), assumed(&south_up, "terrain.flipRows")),
        ([10.0, 20.0], Some(json!(true)))
    );
}

/// The first channel as 0..1, or as the file's own numbers for a TIFF.
fn read_independently(path: &Path) -> Vec<f32> {
    if path.parent().unwrap().ends_with("tiff") {
        return bytemuck::pod_collect_to_vec(&translate(
            &["-of", "ENVI", "-ot", "Float32", "-b", "1"],
            path,
            &scratch("real.bin"),
        ));
    }
    // ImageMagick takes grey and alpha for 5-bit colour. GDAL gives both bytes, and grey is the first.
    if path.to_string_lossy().contains("monochrome16") {
        let pairs = translate(&["-of", "ENVI"], path, &scratch("real.bin"));
        return pairs.iter().step_by(2).map(|&grey| f32::from(grey) / 255.0).collect();
    }
    let as_is = [
        "-auto-orient",
        "-set",
        "colorspace",
        "sRGB",
        "-alpha",
        "off",
        "-channel",
        "R",
        "-separate",
        "-depth",
        "16",
        "-endian",
        "LSB",
        "gray:-",
    ];
    let output = Command::new("convert").arg(path).args(as_is).output().expect("ImageMagick is installed");
    output.stdout.as_chunks().0.iter().map(|&pair| f32::from(u16::from_le_bytes(pair)) / 65535.0).collect()
}

#[test]
#[ignore = "needs FELLSCAPE_TEST_DATA"]
fn real_files_give_the_values_that_gdal_or_imagemagick_reads() {
    let formats = Path::new(&std::env::var("FELLSCAPE_TEST_DATA").unwrap()).join("formats");
    let paths: Vec<_> = formats
        .read_dir()
        .unwrap()
        .flat_map(|folder| folder.unwrap().path().read_dir().unwrap())
        .map(|file| file.unwrap().path())
        .collect();
    assert!(paths.len() > 40);
    for path in paths {
        let (name, expected) = (path.to_str().unwrap(), read_independently(&path));
        println!("{name}");
        // The other tools give the values under transparent pixels too.
        let keys = json!({ "band": 1, "heightRange": [0, 1], "nodata": (!name.contains(".tif")).then_some(false) });
        let opened = open(name, &std::fs::read(&path).unwrap(), keys);
        if let Err(refusal) = &opened {
            // An image of one row is too small for a terrain.
            assert!(refusal.message.contains(&format!("is {} x 1. Use a heightmap", expected.len())), "{refusal}");
            continue;
        }
        let world = opened.unwrap();
        let (scale, tolerance) = if name.contains(".tif") {
            (1.0, 0.0)
        } else if name.contains("b5-") {
            // Five bits are widened to eight here, and to sixteen there.
            (world.terrain.y_scale, 1.0 / 255.0)
        } else {
            (world.terrain.y_scale, if name.ends_with(".exr") { 1e-3 } else { 1e-5 })
        };
        assert_eq!(samples(&world).len(), expected.len());
        for (found, expected) in samples(&world).into_iter().zip(expected) {
            if found.is_nan() && name.ends_with("alpha.tiff") {
                continue;
            }
            // GDAL before 3.7 has no signed byte, and converts the bits as unsigned.
            let expected = if name.contains("i8") && expected > 127.0 { expected - 256.0 } else { expected };
            assert_near(f64::from(found) * scale, expected, tolerance);
        }
    }
}
