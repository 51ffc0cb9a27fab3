//! Several files as one terrain, and windows onto a terrain.

use crate::decoding::*;
use crate::support::{assert_near, grid, png};
use fellscape::geo::Georeference;
use fellscape::import::File;
use fellscape::protocol::{HeightOptions, Window};
use glam::DVec2;

fn join(files: impl IntoIterator<Item = File>) -> Heights {
    try_heights(files, HeightOptions::default()).unwrap()
}

/// A part of `dem.asc`.
fn sheet(name: &str, [left, top]: [u32; 2], size: [u32; 2]) -> File {
    let corner = [500_000.0 + 10.0 * f64::from(left), 5_200_800.0 - 10.0 * f64::from(top + size[1])];
    file(name, ascii_grid(size, corner, 10.0, |x, y| dem(left + x, top + y)))
}

fn quarters() -> [File; 4] {
    [[60, 40], [0, 0], [0, 40], [60, 0]].map(|corner| sheet("sheet.asc", corner, [60, 40]))
}

fn window(size: [i32; 2], source_from_sample: [f64; 6]) -> HeightOptions {
    HeightOptions {
        bounds: Some([0.0; 4]),
        window: Some(Window { size, source_from_sample }),
        ..HeightOptions::default()
    }
}

#[test]
fn overlaps_holes_and_gaps_come_out_as_gdalbuildvrt_gives_them() {
    let folder = Folder::new("buildvrt");
    let names = ["a.asc", "b.asc", "c.asc"];
    for (number, corner) in [[1000.0, 1000.0], [1150.0, 1070.0], [1600.0, 900.0]].into_iter().enumerate() {
        let value = |x: u32, y: u32| if (x + y) % 7 == 3 { -1.0 } else { dem(x, y) + 100.0 * number as f64 + 0.25 };
        folder.write(
            names[number],
            ascii_grid([30, 20], corner, 10.0, value).replace("cellsize", "nodata_value -1\ncellsize"),
        );
    }
    folder.run("gdalbuildvrt -resolution highest all.vrt a.asc b.asc c.asc");
    let (expected, found) = (heights(folder.translate("all.vrt all.tif")), join(names.map(|name| folder.file(name))));
    found.assert_is([90, 37], 0.0, |x, y| expected.metres[(y * 90 + x) as usize]);
    assert_eq!(found.header.georeference, expected.header.georeference);
}

#[test]
fn mixed_cells_take_the_finest_and_a_plane_has_no_seams() {
    let plane = |east: f64, north: f64| 0.5 * east - 0.25 * north;
    let part = |west: f64, cell: f64| {
        let side = (120.0 / cell) as u32;
        let value = |x, y| plane(west + cell * (f64::from(x) + 0.5), 1120.0 - cell * (f64::from(y) + 0.5));
        file("part.asc", ascii_grid([side; 2], [west, 1000.0], cell, value))
    };
    let joined = join([part(1000.0, 30.0), part(1120.0, 30.0), part(1240.0, 4.0), part(1360.0, 10.0)]);
    joined.assert_is([120, 30], 1e-3, |x, y| plane(1002.0 + 4.0 * f64::from(x), 1118.0 - 4.0 * f64::from(y)));
    assert_eq!(joined.header.cell_m, Some([4.0; 2]));
}

#[test]
fn sheets_may_differ_in_scale_unit_type_and_row_order() {
    let folder = Folder::new("unlike");
    let in_centimetres =
        file("b.asc", ascii_grid([40, 80], [500_400.0, 5_200_000.0], 10.0, |x, y| dem(x + 40, y) * 100.0));
    folder.write("up.asc", ascii_grid([40, 80], [0.0; 2], 1.0, |x, y| dem(x + 80, 79 - y)));
    let joined = join([
        folder.translate("-a_srs EPSG:32632+5773 -srcwin 0 0 40 80 -ot UInt16 -scale 900 901 0 4 -a_scale 0.25 -a_offset 900 dem.asc a.tif"),
        with_sidecars(in_centimetres, &[("b.aux.xml", r#"<PAMRasterBand band="1"><UnitType>cm</UnitType></PAMRasterBand>"#)]),
        folder.translate("-a_srs EPSG:32632 -a_ullr 500800 5200000 501200 5200800 up.asc c.tif"),
    ]);
    joined.assert_is_dem(1e-3);
    assert!(joined.crs() == Some("EPSG:32632") && joined.header.assumptions.is_empty());
}

#[test]
fn srtm_tiles_share_their_edges_and_map_tiles_join_by_their_names() {
    let tile = |name: &str, west: u32| file(name, grid(601, 1201, |x, _| ((west + x) as i16).to_be_bytes()).concat());
    let joined = join([tile("N60E011.hgt", 600), tile("N60E010.hgt", 0)]);
    joined.assert_is([1201, 1201], 0.0, |x, _| x.into());
    assert_lies_at(&joined.header.georeference, [10.0, 61.0], [1.0 / 600.0, -1.0 / 1200.0]);

    let sea_or_land = |x: u32, y: u32| if x < 32 { 0.0 } else { dem(x, y) };
    let tile = |at: u32| {
        file(
            &format!("9/{}/180.png", 200 + at),
            encoded_png(32, 32, |x, y| (sea_or_land(32 * at + x, y) + 32_768.0) * 256.0),
        )
    };
    let joined = join([tile(0), tile(1)]);
    joined.assert_is([64, 32], 0.0, sea_or_land);
    let expected = Georeference::of_map_tiles(DVec2::new(200.0, 180.0) * 32.0, 32.0 * 512.0);
    assert_near(joined.header.cell_m.unwrap()[0], expected.mercator_cell_m([64, 32].into()), 1e-6);
    assert!(joined.header.is_cell_final && joined.crs() == Some("EPSG:3857"));
}

#[test]
fn sheets_in_other_systems_or_directions_are_refused_by_name() {
    let pair = |[a, b]: [&str; 2]| {
        let sheets = [("a.asc", 0, a), ("b.asc", 60, b)];
        let sheets = sheets.map(|(name, left, crs)| with_sidecars(sheet(name, [left, 0], [60, 80]), &[("a.prj", crs)]));
        try_heights(sheets, HeightOptions::default())
    };
    let zone = |number: u32| format!(r#"PROJCS["WGS_1984_UTM_Zone_{number}N",GEOGCS["GCS"],UNIT["Meter",1.0]]"#);
    for systems in [["EPSG:32632", "EPSG:32633"], ["EPSG:32632", &zone(33)], [&zone(32), r#"GEOGCS["GCS"]"#]] {
        assert_refused(pair(systems), &["a.asc", "b.asc", "gdalwarp"]);
    }
    for systems in [["EPSG:32632", &zone(32)], ["", "EPSG:32632"]] {
        assert_eq!(pair(systems).unwrap().crs(), Some("EPSG:32632"));
    }
    let turned =
        with_sidecars(file("b.png", png(9, 9, |x, _| image::Luma([x as u8]))), &[("b.pgw", "8 6 6 -8 500000 5200000")]);
    assert_refused(
        try_heights([sheet("a.asc", [0, 0], [9, 9]), turned], HeightOptions::default()),
        &["a.asc", "b.png", "gdalwarp"],
    );
}

#[test]
fn a_mosaic_past_the_size_limit_gets_a_coarser_cell_and_a_warning() {
    let part = |west, cell| file("part.asc", ascii_grid([4, 4], [west, 1000.0], cell, dem));
    let only_header = HeightOptions { bounds: Some([0.0; 4]), ..HeightOptions::default() };
    let header = try_heights([part(1000.0, 1.0), part(1000.0, 8192.0)], only_header.clone()).unwrap().header;
    assert!(header.size[0] <= 16_385 && header.size[0] >= 16_384 && header.warnings[0][1].contains("limit"));
    assert_near(header.cell_m.unwrap()[0], 2.0, 1e-3);
    assert_refused(try_heights([part(1000.0, 1.0), part(9e6, 1.0)], only_header), &["too far"]);
}

#[test]
fn many_sheets_join_with_progress_by_position_or_by_name() {
    let joined = join(grid(20, 10, |x, y| sheet("sheet.asc", [6 * x, 8 * y], [6, 8])));
    joined.assert_is_dem(0.0);
    assert!(joined.progress.len() > 10 && joined.progress.is_sorted() && joined.progress.last() == Some(&1.0));
    let tile = |column: u32, row: u32| png(4, 4, |x, y| image::Luma([dem(4 * column + x, 4 * row + y) as u16]));
    let named = join(grid(64, 64, |x, y| file(&format!("Height_y{y}_x{x}.png"), tile(x, y))));
    named.assert_is([256, 256], 0.0, |x, y| dem(x, y).floor());
}

#[test]
fn a_window_crops_or_resamples_one_file_or_a_mosaic() {
    let sources: [fn() -> Vec<File>; 2] = [|| vec![sheet("dem.asc", [0, 0], [120, 80])], || quarters().into()];
    for source in sources {
        let crop = try_heights(source(), window([30, 20], [1.0, 0.0, 0.0, 1.0, 100.0, 30.0])).unwrap();
        crop.assert_is([30, 20], 0.0, |x, y| if x < 20 { dem(x + 100, y + 30) } else { f64::NAN });
        assert_lies_at(&crop.header.georeference, [501_005.0, 5_200_495.0], [10.0, -10.0]);
        assert!(crop.header.missing_samples == 200 && crop.header.sample_range[0] > 1300.0);

        let turned = try_heights(source(), window([9, 9], [0.0, 2.0, -1.0, 0.0, 20.5, 3.0])).unwrap();
        turned.assert_is([9, 9], 1e-3, |x, y| (dem(20 - y, 3 + 2 * x) + dem(21 - y, 3 + 2 * x)) / 2.0);
        assert_eq!(turned.header.cell_m, Some([20.0, 10.0]));

        let mut cut_short = source();
        cut_short.iter_mut().for_each(|file| file.bytes.truncate(200));
        let header =
            try_heights(cut_short, HeightOptions { bounds: Some([0.0; 4]), ..HeightOptions::default() }).unwrap();
        assert!(header.metres.is_empty() && header.header.size == [120, 80]);
        assert_lies_at(&header.header.georeference, [500_005.0, 5_200_795.0], [10.0, -10.0]);
    }
}
