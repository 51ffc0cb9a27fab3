//! Colour maps, drapes and weights.

use crate::decoding::*;
use crate::support::{assert_near, noise, png};
use fellscape::import::File;
use fellscape::protocol::{DrapeOptions, Task};
use image::{Luma, LumaA, Rgb, Rgba};

const COLOR: Task = Task::ColorMap { is_opaque: false };

fn color(file: File) -> Map {
    try_map(&COLOR, [file]).unwrap()
}

fn drape(files: impl IntoIterator<Item = File>) -> Map {
    try_map(&Task::Drape(DrapeOptions::default()), files).unwrap()
}

/// Pixels of 10 m, from `west`.
fn placed(name: &str, bytes: Vec<u8>, west: u32) -> File {
    with_sidecars(file(name, bytes), &[("a.pgw", &format!("10 0 0 -10 {} 995", west + 5))])
}

/// It has `photo.png`: orange, whose first three columns have an alpha of 0, 51 and 255, and whose last is black.
fn folder(test: &str) -> Folder {
    let folder = Folder::new(test);
    let pixel = |x: u32, _| {
        if x == 15 { Rgba([0, 0, 0, 255]) } else { Rgba([200_u8, 120, 60, [0, 51, 255][x.min(2) as usize]]) }
    };
    folder.write("photo.png", png(16, 16, pixel));
    folder
}

#[test]
fn only_declared_alpha_masks_and_nodata_are_transparent() {
    let folder = folder("picture-alpha");
    let tiff = |options: &str| folder.translate(&format!("{PLACED} {options} photo.png a.tif"));
    let (clear, faint, orange, black) = ([0; 4], [40, 24, 12, 51], [200, 120, 60, 255], [0, 0, 0, 255]);
    for (file, expected) in [
        (folder.file("photo.png"), [clear, faint, orange, black]),
        (tiff("-ot Float32 -scale_1 0 255 0 255 -co PHOTOMETRIC=RGB -co ALPHA=YES"), [clear, faint, orange, black]),
        (tiff("-b 3 -b 2 -b 1 -b 1 -b 4 -colorinterp blue,green,red,undefined,alpha"), [clear, faint, orange, black]),
        (tiff("-colorinterp_4 undefined -co PHOTOMETRIC=RGB -co ALPHA=UNSPECIFIED"), [orange, orange, orange, black]),
        (tiff("--config GDAL_TIFF_INTERNAL_MASK YES -b 1 -b 2 -b 3 -mask 4"), [clear, orange, orange, black]),
        (tiff("-b 1 -b 2 -b 3 -a_nodata 0"), [orange, orange, orange, clear]),
    ] {
        let opaque =
            try_map(&Task::ColorMap { is_opaque: true }, [File::new(file.name.clone(), file.bytes.clone())]).unwrap();
        assert_eq!([0, 1, 2, 15].map(|x| opaque.color(x, 3)), [orange, orange, orange, black]);
        let map = color(file);
        assert_eq!([0, 1, 2, 15].map(|x| map.color(x, 3)), expected);
    }
    assert_lies_at(&color(folder.file("a.tif")).header.georeference, [500_037.5, 5_200_775.0], [75.0, -50.0]);
}

#[test]
fn tiff_colour_models_give_their_colours() {
    let folder = folder("colour-models");
    folder.write("four.png", png(16, 16, |_, _| Rgba([200_u8, 120, 60, 90])));
    let jpeg = color(folder.translate(
        "-colorinterp_4 undefined -co COMPRESS=JPEG -co PHOTOMETRIC=RGB -co ALPHA=UNSPECIFIED four.png a.tif",
    ));
    jpeg.color(8, 8)
        .into_iter()
        .zip([200, 120, 60, 255])
        .for_each(|(found, expected)| assert_near(found, expected, 2.0));
    assert_eq!(
        color(folder.translate("-b 1 -co PHOTOMETRIC=MINISWHITE four.png a.tif")).color(0, 0),
        [55, 55, 55, 255]
    );
    let entries = r#"<Entry c1="9" c2="9" c3="9" c4="255"/><Entry c1="10" c2="200" c3="30" c4="255"/>"#;
    folder.bands(&[(
        0.00045,
        &format!("<NoDataValue>0</NoDataValue><ColorInterp>Palette</ColorInterp><ColorTable>{entries}</ColorTable>"),
    )]);
    let palette = drape([folder.translate("-ot Byte bands.vrt a.tif")]);
    assert_eq!([palette.color(0, 0), palette.color(119, 0)], [[0; 4], [10, 200, 30, 255]]);
    let south_up =
        color(with_sidecars(file("a.png", png(2, 2, |_, y| Rgb([y as u8, 0, 9]))), &[("a.pgw", "2 0 0 2 900 900")]));
    assert_lies_at(&south_up.header.georeference, [900.0; 2], [2.0; 2]);
    assert_eq!(south_up.color(0, 1), [1, 0, 9, 255]);
}

#[test]
fn reflectances_are_stretched_and_art_is_not() {
    let dark = || png(8, 8, |_, _| Rgb([1060_u16, 1410, 700]));
    let [red, green, blue, _] = color(placed("a.png", dark(), 0)).color(0, 0).map(f64::from);
    assert!(green > 200.0 && blue > 20.0);
    assert_near((red - blue) / (green - blue), 360.0 / 710.0, 0.01);
    assert_eq!(color(file("a.png", dark())).color(0, 0), [4, 5, 3, 255]);
    let bright = png(8, 8, |_, _| Rgb([200 * 257_u16, 120 * 257, 60 * 257]));
    assert_eq!(color(placed("a.png", bright, 0)).color(0, 0), [200, 120, 60, 255]);

    // The same value has the same colour in every sheet.
    let sheet = |west: u32| placed("a.png", png(8, 8, |x, _| Rgb([900, 500 + (x * (9 + west)) as u16, 700])), west);
    let joined = drape([sheet(0), sheet(80)]);
    assert!(joined.header.size == [16, 8] && joined.color(0, 0) == joined.color(8, 0) && joined.color(0, 0)[0] > 100);
}

#[test]
fn measured_values_are_refused_as_colours_and_kept_as_a_drape() {
    let folder = Folder::new("values");
    let tiff = folder.run(&format!("gdalwarp {WIDER} -dstalpha dem.asc alpha.tif"));
    assert!(color(tiff).header.refusal.unwrap().contains("drapes"));
    let scaled = drape([folder.translate("-a_srs EPSG:32632+6358 -a_scale -2 -a_offset 5 alpha.tif a.tif")]);
    assert!(
        scaled.value(19, 0).is_nan()
            && scaled.value(20, 0) == -1995.0
            && scaled.header.values.unwrap().range[1] == -1995.0
    );

    let flood = |x: u32, y: u32| {
        if x < 9 {
            -9999.0
        } else if (x, y) == (20, 20) {
            1e6
        } else {
            f64::from(y) / 8.0
        }
    };
    let flood = drape([file("flood.asc", ascii_grid([40, 41], [900.0; 2], 2.0, flood))]);
    assert!(flood.value(8, 0).is_nan() && flood.value(9, 4) == 0.5 && flood.header.assumptions[0].key == "nodata");
    assert_eq!(flood.header.values.map(|values| (values.range, values.is_grey)), Some(([0.0, 5.0], false)));
    assert_eq!(
        drape([file("a.asc", ascii_grid([2, 1], [9.0; 2], 2.0, |_, _| 3.0))]).header.values.unwrap().range,
        [0.0, 3.0]
    );

    let grey = drape([file("a.png", png(4, 4, |x, _| Luma([x as u8])))]).header.values.unwrap();
    assert_eq!((grey.range, grey.is_grey), ([0.0, 255.0], true));
    assert_eq!(drape([file("a.png", png(4, 4, |_, _| LumaA([100_u8, 51])))]).color(0, 0), [20, 20, 20, 51]);
    let green = Task::Drape(DrapeOptions { band: 2.try_into().ok(), ..DrapeOptions::default() });
    assert_eq!(try_map(&green, [file("a.png", png(4, 4, |_, _| Rgb([1_u8, 7, 3])))]).unwrap().value(1, 1), 7.0);
}

#[test]
fn coarser_levels_of_values_keep_their_gradient_and_their_share_of_holes() {
    let value = |x: u32, y: u32| if noise(x as i32, y as i32) < 0.3 { f64::NAN } else { x.into() };
    let values = drape([file("a.asc", ascii_grid([513, 129], [900.0; 2], 2.0, value))]).values;
    assert!((0..=values.top_level()).all(|level| values.contains(fellscape::terrain::TileKey { level, x: 0, y: 0 })));
    let coarse = level(&values, 2);
    assert_near(coarse.iter().filter(|value| value.is_nan()).count() as f64 / coarse.len() as f64, 0.3, 0.03);
    assert!((0..).zip(coarse).all(|(at, value)| value.is_nan() || value == (at % 129 * 4) as f32));
}

#[test]
fn a_drapes_files_join_by_position() {
    let sheet = |west, color: [u8; 3]| {
        placed("a.png", png(4, 4, |x, _| Rgba([color[0], color[1], color[2], if x == 0 { 0 } else { 255 }])), west)
    };
    let joined = drape([sheet(0, [9, 0, 0]), sheet(20, [0, 9, 0]), sheet(70, [0, 0, 9])]);
    assert_eq!([2, 3, 6, 10].map(|x| joined.color(x, 0)), [[9, 0, 0, 255], [0, 9, 0, 255], [0; 4], [0, 0, 9, 255]]);
    assert_lies_at(&joined.header.georeference, [5.0, 995.0], [10.0, -10.0]);
    let values =
        drape([1000.0, 1030.0].map(|west| file("a.asc", ascii_grid([2, 2], [west, 1000.0], 10.0, |_, _| west))));
    assert!(values.value(1, 0) == 1000.0 && values.value(2, 0).is_nan() && values.value(3, 1) == 1030.0);
    let unplaced = [sheet(0, [9; 3]), file("b.png", png(4, 4, |_, _| Rgb([9_u8; 3])))];
    assert_refused(try_map(&Task::Drape(DrapeOptions::default()), unplaced), &["b.png", "georeference"]);
}

#[test]
fn weights_pass_on_the_extent_that_their_files_share() {
    let mask = |name: &str, west| placed(name, png(8, 8, |x, _| Luma([x as u8])), west);
    let weights = Task::Weights { group: 0, packings: Default::default(), alpha: None };
    assert_lies_at(
        &try_map(&weights, [mask("a.png", 0), mask("b.png", 0)]).unwrap().header.georeference,
        [5.0, 995.0],
        [10.0, -10.0],
    );
    assert_refused(try_map(&weights, [mask("a.png", 0), mask("b.png", 30)]), &["a.png", "b.png", "gdalwarp"]);
}
