//! What a file's samples mean as heights: their band, unit, direction, encoding and holes.

use crate::decoding::*;
use crate::support::png;
use fellscape::protocol::{HeightOptions, NO_NODATA, Task};
use fellscape::scene::Encoding;
use image::Luma;

const US_FOOT_M: f64 = 1200.0 / 3937.0;

fn asc(value: impl Fn(u32, u32) -> f64) -> fellscape::import::File {
    file("dem.asc", ascii_grid([120, 80], [500_000.0, 5_200_000.0], 10.0, value))
}

fn with_margin(margin: f64) -> impl Fn(u32, u32) -> f64 {
    move |x, y| if x < 20 { margin } else { dem(x, y) }
}

#[test]
fn units_are_known_in_any_spelling() {
    let open = |unit: &str| {
        let xml =
            format!(r#"<PAMDataset><PAMRasterBand band="1"><UnitType>{unit}</UnitType></PAMRasterBand></PAMDataset>"#);
        heights(with_sidecars(asc(dem), &[("dem.asc.aux.xml", &xml)])).header
    };
    let new = r#""verticalUnit":"m","#;
    for (unit, metres, version_1) in [
        ("centimetres", 0.01, new),
        ("cm", 0.01, ""),
        ("Millimeters", 0.001, new),
        ("meters above sea level", 1.0, ""),
        ("Feet (international)", 0.3048, new),
        ("U.S. Survey Feet", US_FOOT_M, new),
        ("Foot_US", US_FOOT_M, ""),
        ("fathoms", 1.8288, new),
    ] {
        let header = open(unit);
        assert_eq!((header.vertical_unit_m, &*header.version_1_keys), (Some(metres), version_1), "{unit}");
        assert!(header.length_from_sample == Some([0.0, 1.0]) && header.warnings.is_empty());
    }
    let unknown = open("cubits");
    assert_eq!((unknown.vertical_unit_m, &*unknown.warnings[0][0]), (None, "terrain.verticalUnit"));
}

#[test]
fn depths_come_out_negative_wherever_the_system_is_given() {
    let folder = Folder::new("depths");
    let depths = heights(folder.translate("-a_srs EPSG:32632+5715 dem.asc dem.tif"));
    depths.assert_is([120, 80], 0.0, |x, y| -dem(x, y));
    assert_eq!(depths.header.version_1_keys, r#""crs":"EPSG:32632","#);
    let given = |crs: &str| HeightOptions { crs: Some(crs.into()), ..HeightOptions::default() };
    try_heights([folder.file("dem.tif")], given("EPSG:32632")).unwrap().assert_is_dem(0.0);
    for (crs, factor) in [
        ("EPSG:32632+6358", -US_FOOT_M),
        ("EPSG:32632+8050", 0.3048),
        (r#"COMPD_CS["a",PROJCS["b",UNIT["metre",1]],VERT_CS["c",UNIT["foot",0.3048],AXIS["Depth",DOWN]]]"#, -0.3048),
        (r#"PROJCS["b",UNIT["Foot",0.3048]],VERTCS["c",PARAMETER["Direction",-1.0],UNIT["Meter",1.0]]"#, -1.0),
        (r#"COMPOUNDCRS["a",VERTCRS["c",CS[vertical,1],AXIS["H",up,LENGTHUNIT["foot",0.3048]]]]"#, 0.3048),
    ] {
        try_heights([folder.file("dem.tif")], given(crs))
            .unwrap()
            .assert_is([120, 80], 1e-9, |x, y| factor * dem(x, y));
        if !crs.starts_with("EPSG") {
            heights(with_sidecars(asc(dem), &[("dem.prj", crs)])).assert_is([120, 80], 1e-9, |x, y| factor * dem(x, y));
        }
    }
}

#[test]
fn the_band_that_is_described_as_heights_is_read_with_its_own_scale() {
    let folder = Folder::new("described");
    folder.bands(&[
        (0.01, "<Description>slope</Description>"),
        (2.0, "<Description>elev</Description><Scale>0.5</Scale>"),
    ]);
    let opened = heights(folder.translate(&format!("{PLACED} bands.vrt dem.tif")));
    opened.assert_is_dem(0.0);
    assert_eq!((&*opened.header.version_1_keys, opened.header.assumptions.len()), (r#""band":1,"#, 0));
}

#[test]
fn alpha_and_masks_are_holes() {
    let folder = Folder::new("masks");
    let alpha = folder.run(&format!("gdalwarp {WIDER} -dstalpha dem.asc alpha.tif"));
    let mask = folder.translate("--config GDAL_TIFF_INTERNAL_MASK YES -b 1 -mask 2 alpha.tif mask.tif");
    for opened in [alpha, mask].map(heights) {
        opened.assert_is([140, 80], 0.0, |x, y| if x < 20 { f64::NAN } else { dem(x - 20, y) });
        assert_eq!((opened.header.missing_samples, opened.header.sample_range[0]), (1600, 1000.0));
    }
    let image = || file("a.png", png(9, 9, |x, _| image::LumaA([x as u8, if x < 2 { 0 } else { 255 }])));
    assert_eq!(heights(image()).header.missing_samples, 18);
    assert_eq!(heights(with_sidecars(image(), &[("a.pgw", "1 0 0 -1 900 900")])).header.missing_samples, 18);
}

#[test]
fn undeclared_nodata_is_a_guess_that_can_be_undone() {
    let off = || HeightOptions { nodata: Some(NO_NODATA), ..HeightOptions::default() };
    for value in [-9999.0, -32767.0, -32768.0, -99999.0, 32767.0, 65535.0] {
        let opened = heights(asc(with_margin(value)));
        opened.assert_is([120, 80], 0.0, with_margin(f64::NAN));
        assert_eq!(assumption(&opened.header, "terrain.nodata"), Some(&*value.to_string()));
        assert!(opened.header.version_1_keys == r#""nodata":false,"# && opened.header.is_range_exact);
        try_heights([asc(with_margin(value))], off()).unwrap().assert_is([120, 80], 0.0, with_margin(value));
    }
    let declared = file("a.asc", "ncols 2 nrows 2 cellsize 1 nodata_value 0 0 1 2 3");
    assert_eq!(try_heights([declared], off()).unwrap().header.missing_samples, 0);
    for (offset, per_metre) in [(10_000.0, 10.0), (32_768.0, 256.0)] {
        let opened =
            heights(file("a.png", encoded_png(120, 80, |x, y| (with_margin(-offset)(x, y) + offset) * per_metre)));
        opened.assert_is([120, 80], 0.051, with_margin(f64::NAN));
        assert_eq!(assumption(&opened.header, "terrain.nodata"), Some(&*(-offset).to_string()));
    }
}

#[test]
fn real_ground_at_a_customary_nodata_value_survives() {
    for real in [
        asc(|x, _| -9999.0 + 40.0 * f64::from(x)),
        asc(|x, _| -10_999.0 + 50.0 * f64::from(x)),
        file("a.png", png(99, 9, |x, _| Luma([(x * 900).min(65_535) as u16]))),
        file("a.png", png(99, 9, |x, _| Luma([if x < 50 { 0 } else { 30_000 + x as u16 }]))),
        file("a.png", png(99, 9, |x, _| Luma([if x < 50 { 0 } else { u16::MAX }]))),
    ] {
        let header = heights(real).header;
        assert!(header.missing_samples == 0 && header.typical_range.is_none());
    }
}

#[test]
fn one_wild_sample_is_left_out_of_the_typical_range_but_a_small_island_is_not() {
    let header = heights(asc(|x, y| if (x, y) == (50, 50) { 1e6 } else { dem(x, y) })).header;
    assert_eq!(header.typical_range, Some(heights(asc(dem)).header.sample_range));
    assert_eq!((header.sample_range[1], &*header.warnings[0][0]), (1e6, "terrain.nodata"));
    let island = heights(asc(|x, y| if y == 9 && x < 8 { f64::from(x) * 130.0 } else { 0.0 })).header;
    assert!(island.typical_range.is_none() && island.warnings.is_empty());
}

#[test]
fn gsi_tiles_are_recognised_by_their_sea_their_range_or_their_address() {
    let coast = |x, y| if x < 20 { f64::NAN } else { dem(x, y) - 1070.0 };
    type Formula = fn(u32, u32) -> f64;
    let cases: [(&str, Formula); 3] = [
        ("a.png", coast),
        ("a.png", |x, y| dem(x, y) + 2000.0),
        ("https://cyberjapandata.gsi.go.jp/xyz/dem5a_png/15/29011/12939.png", dem),
    ];
    for (name, metres) in cases {
        let code = |x, y| if metres(x, y).is_nan() { f64::from(1 << 23) } else { metres(x, y) * 100.0 };
        let opened = heights(file(name, encoded_png(120, 80, code)));
        opened.assert_is([120, 80], 1e-9, metres);
        assert_eq!(assumption(&opened.header, "terrain.encoding"), Some("\"gsi\""));
        assert_eq!((opened.header.vertical_unit_m, opened.header.is_cell_final), (Some(1.0), name != "a.png"));
        assert!(name == "a.png" || opened.header.version_1_keys == r#""encoding":"terrain-rgb","#);
    }
}

#[test]
fn lossy_compression_of_encoded_heights_is_refused() {
    let folder = Folder::new("lossy");
    folder.write("tile.png", encoded_png(64, 64, |x, y| (dem(x, y) + 32_768.0) * 256.0));
    let describe = Task::Describe { task: Box::new(Task::Heights(HeightOptions::default())), is_cog: false };
    for lossy in [folder.translate("tile.png tile.webp"), folder.translate("tile.png tile.jpg")] {
        let named = |name: &str| file(name, lossy.bytes.clone());
        let given = HeightOptions { encoding: Some(Encoding::Terrarium), ..HeightOptions::default() };
        assert_refused(try_heights([named("12/2135/1456.x")], HeightOptions::default()), &["lossy", "spoilt"]);
        assert_refused(try_heights([named("tile")], given), &["lossy"]);
        assert_refused(packets(&describe, vec![Some(named("tile"))]), &["lossy"]);
        assert!(try_heights([named("photo")], HeightOptions::default()).is_ok());
    }
    heights(folder.translate("-co LOSSLESS=YES tile.png tile.webp")).assert_is([64, 64], 0.0, dem);
}
