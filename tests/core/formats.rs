//! The ways in which heightmaps go wrong in other viewers, on files made here.

use crate::support::{assert_near, assumed, grid, height, info, land, open, png, samples, world};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use fellscape::error::Code;
use fellscape::terrain::Texels;
use glam::IVec2;
use image::{Luma, Rgb, Rgba};
use serde_json::json;

fn sixteen_bits(x: u32, y: u32) -> u16 {
    (land(x, y) * 65535.0) as u16
}

#[test]
fn a_png_keeps_every_bit_and_its_gamma_is_ignored_whatever_its_name() {
    let mut bytes = png(40, 30, |x, y| Luma([sixteen_bits(x, y)]));
    // gAMA of 1/2.2, with its checksum, after the header.
    bytes.splice(33..33, *b"\0\0\0\x04gAMA\0\0\xb1\x8f\x0b\xfc\x61\x05");
    assert_eq!(samples(&open("h.RAW", &bytes, json!({})).unwrap()), grid(40, 30, |x, y| f32::from(sixteen_bits(x, y))));
}

#[test]
fn a_raw_file_gets_the_layout_that_makes_it_smoothest() {
    let signed = |x, y| (land(x, y) * 2000.0 - 1000.0) as i16;
    let half = |x, y| half::f16::from_f32(land(x, y));
    let cases: [(Vec<u8>, Vec<f32>, &str, &str); 7] = [
        (
            grid(65, 65, |x, y| sixteen_bits(x, y).to_le_bytes()).concat(),
            grid(65, 65, |x, y| sixteen_bits(x, y).into()),
            "u16",
            "little",
        ),
        (
            grid(65, 65, |x, y| sixteen_bits(x, y).to_be_bytes()).concat(),
            grid(65, 65, |x, y| sixteen_bits(x, y).into()),
            "u16",
            "big",
        ),
        (grid(64, 64, |x, y| land(x, y).to_le_bytes()).concat(), grid(64, 64, land), "f32", "little"),
        (grid(64, 64, |x, y| land(x, y).to_be_bytes()).concat(), grid(64, 64, land), "f32", "big"),
        (
            grid(128, 128, |x, y| (land(x, y) * 255.0) as u8),
            grid(128, 128, |x, y| (land(x, y) * 255.0).floor()),
            "u8",
            "little",
        ),
        (
            grid(99, 99, |x, y| signed(x, y).to_le_bytes()).concat(),
            grid(99, 99, |x, y| signed(x, y).into()),
            "i16",
            "little",
        ),
        (
            grid(257, 257, |x, y| half(x, y).to_le_bytes()).concat(),
            grid(257, 257, |x, y| half(x, y).to_f32()),
            "f16",
            "little",
        ),
    ];
    for (bytes, expected, sample_type, order) in cases {
        let world = open("terrain.raw", &bytes, json!({})).unwrap();
        let guess = assumed(&world, "terrain.raw").unwrap();
        assert_eq!((guess["type"].as_str(), guess["byteOrder"].as_str()), (Some(sample_type), Some(order)));
        assert_eq!(samples(&world), expected);
        assert_eq!(assumed(&open("terrain.raw", &bytes, json!({ "raw": guess })).unwrap(), "terrain.raw"), None);
    }
}

#[test]
fn a_non_square_raw_file_lists_its_candidates_and_opens_with_a_stated_size() {
    let bytes = grid(60, 40, |x, y| sixteen_bits(x, y).to_le_bytes()).concat();
    let message = open("t.r16", &bytes, json!({})).err().unwrap().message;
    assert!(message.contains(r#"likeliest are {"columns":60,"rows":40,"type":"u16""#), "{message}");
    let flipped = open("t.r16", &bytes, json!({ "raw": { "columns": 60 }, "flipRows": true })).unwrap();
    assert_eq!(samples(&flipped), grid(60, 40, |x, y| f32::from(sixteen_bits(x, 39 - y))));
}

#[test]
fn an_exr_of_one_channel_is_unitless_within_zero_to_one_and_metres_beyond() {
    for (scale, is_unitless) in [(1.0, true), (900.0, false)] {
        let channel = AnyChannel::new("Y", FlatSamples::F32(grid(20, 10, |x, y| scale * land(x, y))));
        let mut bytes = std::io::Cursor::new(Vec::new());
        Image::from_channels((20, 10), AnyChannels::sort(vec![channel].into()))
            .write()
            .to_buffered(&mut bytes)
            .unwrap();
        let world = open("h.exr", bytes.get_ref(), json!({})).unwrap();
        let top = assumed(&world, "terrain.heightRange").unwrap()[1].as_f64().unwrap();
        assert_eq!(top > 100.0, is_unitless);
        assert_near(height(&world, 7, 3).unwrap(), top * f64::from(scale * land(7, 3)), 1e-6);
    }
}

#[test]
fn rgb_encodings_are_recognised_and_a_tile_name_gives_the_scale() {
    let metres = |x, y| f64::from(land(x, y) * 4000.0 - 200.0).round();
    for (encoding, offset, per_metre) in [("terrain-rgb", 10_000.0, 10.0), ("terrarium", 32_768.0, 256.0)] {
        let bytes = png(64, 64, |x, y| {
            Rgb(*(((metres(x, y) + offset) * per_metre) as u32).to_be_bytes().last_chunk().unwrap())
        });
        let world = open("/tiles/1/0/0.png", &bytes, json!({})).unwrap();
        assert_eq!(assumed(&world, "terrain.encoding").unwrap(), encoding);
        assert_near(height(&world, 50, 9).unwrap(), metres(50, 9), 1e-9);
        // The tile's centre is a quarter turn north in Mercator, where the scale is sech(pi / 2).
        assert_near(world.terrain.cell_m.x, 40_075_016.686 / 2.0 / 64.0 / std::f64::consts::FRAC_PI_2.cosh(), 0.01);
    }
    let tinted = open("t.png", &png(64, 64, |x, y| Rgb([90 + x as u8, 20 + y as u8, 7])), json!({})).unwrap();
    assert_eq!((assumed(&tinted, "terrain.encoding"), assumed(&tinted, "terrain.band")), (None, Some(json!(1))));
}

pub const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 59.999\ncellsize 0.001\nNODATA_value -9999\n1.5 2 3\n4 -9999 6e2\n";

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    for text in [
        GRID.to_owned(),
        GRID.replace('\n', "\r\n"),
        GRID.replace('\n', "\r"),
        format!("\u{feff}\n{GRID}\n\n"),
        GRID.replace(' ', " \t  ").to_uppercase(),
        GRID.replace('.', ","),
        GRID.replace("3\n4", "3 4").trim_end().to_owned(),
        GRID.replace("-9999", "nan"),
        GRID.replace("-9999", "*"),
        GRID.replace("cellsize 0.001", "dx 0.001\ndy 0.001").replace("corner", "center"),
    ] {
        let world = open("grid.txt", text.as_bytes(), json!({})).unwrap();
        assert_eq!(
            grid(3, 2, |x, y| height(&world, x as i32, y as i32)),
            [Some(1.5), Some(2.0), Some(3.0), Some(4.0), None, Some(600.0)],
            "{text}"
        );
        assert_eq!([&info(&world)["minHeight"], &info(&world)["missingSamples"]], [1.5, 1.0]);
        // A degree at 60 north is 55.80 km east and 111.41 km north.
        assert!(world.terrain.cell_m.abs_diff_eq([55.80, 111.41].into(), 0.01));
    }
}

#[test]
fn an_srtm_void_is_a_hole_that_can_be_filled() {
    let is_void = |x: u32, y: u32| (500..530).contains(&x) && (40..60).contains(&y);
    let bytes = grid(1201, 1201, |x, y| if is_void(x, y) { i16::MIN } else { x as i16 - 100 }.to_be_bytes()).concat();
    let holed = open("dem/S60W070.HGT", &bytes, json!({})).unwrap();
    assert_eq!([height(&holed, 0, 0), height(&holed, 510, 50)], [Some(-100.0), None]);
    assert_near(holed.terrain.cell_m.x, 111_320.0 * 59.5_f64.to_radians().cos() / 1200.0, 0.2);
    let filled = open("S60W070.hgt", &bytes, json!({ "fillHoles": true })).unwrap();
    assert_near(height(&filled, 510, 50).unwrap(), 410.0, 1.5);
}

#[test]
fn a_tga_origin_is_honoured() {
    for (origin, expected) in [
        (0x00, [3.0, 4.0, 1.0, 2.0]),
        (0x20, [1.0, 2.0, 3.0, 4.0]),
        (0x10, [4.0, 3.0, 2.0, 1.0]),
        (0x30, [2.0, 1.0, 4.0, 3.0]),
    ] {
        let bytes = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 8, origin, 1, 2, 3, 4];
        assert_eq!(samples(&open("no-extension", &bytes, json!({})).unwrap()), expected);
    }
}

#[test]
fn splat_channels_are_independent_and_opaque_alpha_is_unused() {
    let heights = png(2, 2, |x, _| Luma([x as u8]));
    let scene = json!({ "terrain": { "src": "h" }, "splats": ["s"], "layers": [{}, {}, {}, {}] });
    for (splat, expected, is_noted) in [
        (png(1, 1, |_, _| Rgba([200_u8, 100, 50, 0])), [200, 100, 50, 0], false),
        (png(1, 1, |_, _| Rgba([0xffff_u16, 0x8080, 0, 0x4040])), [255, 128, 0, 64], false),
        (png(1, 1, |_, _| Rgba([200_u8, 100, 50, 255])), [200, 100, 50, 0], true),
        (vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 0, 50, 100, 200, 9], [200, 100, 50, 9], false),
    ] {
        let world = world(&scene, &[("h", &heights), ("s", &splat)]).unwrap();
        let Texels::Colors(map) = &world.surface.weight_maps[0].as_ref().unwrap().texels else { panic!("no colours") };
        assert_eq!(map.get(0, IVec2::ZERO), expected);
        assert_eq!(assumed(&world, "splats[0]").is_some(), is_noted);
    }
}

#[test]
fn bad_input_is_refused_with_its_name_and_cause() {
    let good = png(64, 64, |x, y| Luma([sixteen_bits(x, y)]));
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_fn(64, 64, |x, y| Luma([(x * y) as u8]))
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)
        .unwrap();
    let noise = grid(100, 100, |x, y| (crate::support::noise(x as i32, y as i32) * 256.0) as u8);
    for (bytes, code, cause) in [
        (&b""[..], Code::Format, "empty"),
        (&good[..good.len() / 2], Code::Format, "cut short"),
        (&jpeg.get_ref()[..jpeg.get_ref().len() - 200], Code::Format, "cut short"),
        (b"\n<!DOCTYPE html><title>404</title>", Code::Format, "web page"),
        (b"just some words, 25 bytes", Code::Format, "not an image"),
        (&noise, Code::Format, "not an image"),
        (&png(1, 1, |_, _| Luma([9_u8])), Code::Format, "2 x 2"),
        (b"ncols 2 nrows 2 cellsize 1 nodata_value 0 0 0 0 0", Code::Format, "nodata"),
        (b"ncols 2 nrows 2 cellsize 1 1 2 3", Code::Format, "3 values"),
        (b"ncols 2 nrows 2 cellsize 1 1 2 x 4", Code::Format, "row 2, column 1"),
        (b"ncols 16386 nrows 16385 cellsize 1 0", Code::TooLarge, "16,385"),
        (&[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 8, 0], Code::TooLarge, "65535 x 65535"),
    ] {
        let error = open("bad.png", bytes, json!({})).err().unwrap();
        assert!(
            error.code == code && error.message.starts_with("bad.png: ") && error.message.contains(cause),
            "{error}"
        );
    }
}
