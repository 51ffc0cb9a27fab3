//! Heightmaps as artists' tools write them.

use crate::decoding::*;
use crate::support::{assert_near, assumed, exr, grid, height, info, noise, open, png, samples};
use fellscape::protocol::HeightOptions;
use image::{Luma, LumaA, Rgb};
use serde_json::json;

const COLUMNS: u32 = 65;
const ROWS: u32 = 40;

/// From 0 to about 1. It rises to the south, so that a mirror image shows.
fn hills(x: u32, y: u32) -> f32 {
    (1.0 + (x as f32 / 6.0).sin() * (y as f32 / 9.0).cos() + y as f32 / 16.0) / 4.5
}

fn level(x: u32, y: u32) -> u16 {
    (hills(x, y) * 65535.0).round() as u16
}

fn levels() -> Vec<f32> {
    grid(COLUMNS, ROWS, |x, y| level(x, y).into())
}

/// It has `hills.png`.
fn folder(test: &str) -> Folder {
    let folder = Folder::new(test);
    folder.write("hills.png", png(COLUMNS, ROWS, |x, y| Luma([level(x, y)])));
    folder
}

#[test]
fn floats_that_overshoot_a_little_are_still_from_zero_to_one() {
    for (low, high, is_unitless) in [(0.0, 1.005, true), (-0.04, 1.1, true), (0.0, 3.0, false), (-2.0, 1.0, false)] {
        let bytes = exr([9, 9], &[("Y", &|x, _| low + (high - low) * x as f32 / 8.0)]);
        let header = heights(file("h.exr", bytes.clone())).header;
        assert_eq!(header.length_from_sample.is_none(), is_unitless, "{low} to {high}");
        assert_eq!(header.version_1_keys, if is_unitless { r#""verticalUnit":"m","# } else { "" });
        let top = info(&open("h.exr", &bytes, json!({})).unwrap())["maxHeight"].as_f64().unwrap();
        assert_eq!(top > 1000.0, is_unitless, "{top}");
    }
}

#[test]
fn a_cut_out_is_a_hole_but_other_alpha_is_not() {
    let with_alpha = |alpha: fn(u32) -> u16| png(COLUMNS, ROWS, move |x, y| LumaA([level(x, y), alpha(x)]));
    let cut = with_alpha(|x| if x < 16 { 0 } else { u16::MAX });
    let world = open("h.png", &cut, json!({})).unwrap();
    assert_eq!(info(&world)["missingSamples"], f64::from(16 * ROWS));
    assert!(height(&world, 15, 9).is_none() && height(&world, 16, 9).is_some());
    assert!(assumed(&world, "terrain.nodata").is_some());
    for (bytes, keys) in
        [(cut, json!({ "nodata": false })), (with_alpha(|_| 0), json!({})), (with_alpha(|x| x as u16 * 999), json!({}))]
    {
        assert_eq!(samples(&open("h.png", &bytes, keys).unwrap()), levels());
    }
}

#[test]
fn red_and_green_are_sixteen_bits_only_if_green_is_the_low_byte() {
    for relief in [1, 20] {
        let number = |x, y| level(x, y) / relief + (relief - 1) * 500;
        let bytes = png(COLUMNS, ROWS, |x, y| Rgb([(number(x, y) >> 8) as u8, number(x, y) as u8, 0]));
        let world = open("h.png", &bytes, json!({ "heightRange": [0, 65535] })).unwrap();
        assert_eq!(assumed(&world, "terrain.encoding").unwrap(), "red-green");
        assert_near(height(&world, 7, 3).unwrap(), number(7, 3), 1e-9);
        assert_eq!(samples(&world), grid(COLUMNS, ROWS, |x, y| f32::from(number(x, y))));
        assert_eq!(heights(file("h.png", bytes)).header.version_1_keys, r#""encoding":"grey","#);
    }
    let red = |x, y| (level(x, y) >> 8) as u8;
    let greens: [&dyn Fn(u32, u32) -> u8; 5] =
        [&|_, _| 0, &red, &|x, y| !red(x, y), &|x, y| red(y, x), &|x, y| (noise(x as i32, y as i32) * 255.0) as u8];
    for green in greens {
        let bytes = png(COLUMNS, ROWS, |x, y| Rgb([red(x, y), green(x, y), 0]));
        assert_eq!(assumed(&open("h.png", &bytes, json!({})).unwrap(), "terrain.encoding"), None);
    }
}

#[test]
fn every_orientation_is_shown_as_imagemagick_shows_it() {
    let folder = folder("orientations");
    let jpeg = folder.run("convert hills.png -quality 100 hills.jpg").bytes;
    let names = "TopLeft TopRight BottomRight BottomLeft LeftTop RightTop RightBottom LeftBottom";
    for (tag, name) in (1..).zip(names.split(' ')) {
        let exif =
            [b"\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[tag, 0, 0, 0, 0, 0, 0, 0][..]];
        folder.write("turned.jpg", [&jpeg[..2], &exif.concat(), &jpeg[2..]].concat());
        let tiff = folder.run(&format!("convert hills.png -orient {name} turned.tif"));
        let shown =
            heights(folder.run(&format!("convert hills.png -orient {name} -auto-orient -strip +repage shown.png")));
        let size = shown.header.size.map(|side| side as u32);
        let expected = |x: u32, y: u32| shown.metres[(y * size[0] + x) as usize];
        assert_eq!(samples(&open("h.tif", &tiff.bytes, json!({ "asStored": true })).unwrap()), levels());
        heights(tiff).assert_is(size, 0.0, expected);
        heights(folder.file("turned.jpg")).assert_is(size, 2.5, |x, y| expected(x, y) / 257.0);
        let color = try_map(&fellscape::protocol::Task::ColorMap { is_opaque: false }, [folder.file("turned.jpg")]);
        assert_near(color.unwrap().color(5, 3)[0], expected(5, 3) / 257.0, 2.5);
    }
}

#[test]
fn white_is_zero_in_an_image_but_not_in_a_map() {
    let folder = folder("polarity");
    let image = folder.translate("-co PHOTOMETRIC=MINISWHITE hills.png image.tif");
    assert_eq!(samples(&open("h.tif", &image.bytes, json!({ "asStored": true })).unwrap()), levels());
    heights(image).assert_is([COLUMNS, ROWS], 0.0, |x, y| (!level(x, y)).into());
    let map = folder.translate(&format!("{PLACED} -co PHOTOMETRIC=MINISWHITE hills.png map.tif"));
    heights(map).assert_is([COLUMNS, ROWS], 0.0, |x, y| level(x, y).into());
}

#[test]
fn raw_bytes_that_start_with_a_bracket_are_not_a_web_page() {
    let byte = |x, y| (60.0 + (hills(x, y) - hills(0, 0)) * 60.0).round() as u8;
    let world = open("h.raw", &grid(65, 65, byte), json!({})).unwrap();
    assert_eq!(samples(&world), grid(65, 65, |x, y| f32::from(byte(x, y))));
    for page in ["<html><body>No", "<?xml version=\"1.0\"?><Error>", "<h1>Not found</h1>"] {
        assert_refused(open("h.raw", page.as_bytes(), json!({})), &["web page"]);
    }
}

#[test]
fn a_grey_tga_may_have_sixteen_bits() {
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, COLUMNS as u8, 0, ROWS as u8, 0, 16, 0];
    let bottom_up = grid(COLUMNS, ROWS, |x, y| level(x, ROWS - 1 - y).to_le_bytes()).concat();
    assert_eq!(samples(&open("h.tga", &[&header[..], &bottom_up].concat(), json!({})).unwrap()), levels());
}

#[test]
fn a_grid_may_be_utf_16() {
    let text = ascii_grid([120, 80], [500_000.0, 5_200_000.0], 10.0, dem);
    for mark in ["\u{feff}", ""] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("{mark}{text}").encode_utf16().flat_map(order).collect();
            heights(file("dem.asc", bytes)).assert_is_dem(0.0);
        }
    }
}

#[test]
fn the_command_that_a_refusal_gives_makes_a_file_that_opens() {
    let folder = folder("advice");
    let advice = |name: &str, format: &str| {
        let message = try_heights([folder.file(name)], HeightOptions::default()).err().unwrap().message;
        assert!(message.contains(format), "{message}");
        // Before version 7, ImageMagick's command was `convert`.
        heights(folder.run(&message.rsplit(": ").next().unwrap().replace("magick", "convert").replace('"', "")))
    };
    folder.translate("-of Terragen -co MINUSERPIXELVALUE=900 -co MAXUSERPIXELVALUE=1500 dem.asc Land.ter");
    advice("Land.ter", "Terragen").assert_is([120, 80], 0.1, dem);
    folder.translate("-of BT dem.asc land.bt");
    advice("land.bt", "Binary Terrain").assert_is([120, 80], 0.0, dem);
    for format in ["DDS", "AVIF", "PSD", "BMP", "GIF"] {
        let name = format!("hills.{}", format.to_lowercase());
        folder.run(&format!("convert hills.png -crop 64x40+0+0 +repage -depth 8 {name}"));
        let converted = advice(&name, format);
        assert_eq!(converted.header.size, [64, 40]);
        assert_near(converted.metres[16 * 64 + 16] / converted.header.full_scale, hills(16, 16), 0.04);
    }
    assert_refused(open("a.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n", json!({})), &["KTX", "PNG"]);
}

#[test]
fn of_an_exrs_layers_the_one_named_for_heights_is_read() {
    let bytes = exr([COLUMNS, ROWS], &[("AO.Y", &|x, _| x as f32 / 99.0), ("Height.Y", &hills)]);
    assert_eq!(samples(&open("h.exr", &bytes, json!({})).unwrap()), grid(COLUMNS, ROWS, hills));
}
