//! The parsers written here, given files with random, repeatable damage. Each must give a usable terrain or a coded error, and never panic.
//! `FELLSCAPE_FUZZ_CASES` makes the run longer.

use crate::cogs::Stream;
use crate::decoding::{Folder, PLACED, file, packets, with_sidecars};
use crate::support::{grid, land, open, seeded};
use fellscape::error::{Code, Result};
use fellscape::import::{File, inspect, survey};
use fellscape::protocol::{DrapeOptions, HeightOptions, Packet, Task};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use std::sync::LazyLock;

static TIFFS: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    [
        "-a_srs EPSG:2263+6360 -a_scale 2 -ot Int16 -co COMPRESS=LZW -co PREDICTOR=2",
        "-a_srs EPSG:4326 -a_ullr 1 2 3 4 -ot Float32 -co COMPRESS=ZSTD -co PREDICTOR=3 -co BIGTIFF=YES",
        "-a_srs EPSG:3857 -b 1 -b 1 -ot Byte -co INTERLEAVE=BAND -co COMPRESS=PACKBITS -co ENDIANNESS=BIG",
        "-of COG -co BLOCKSIZE=16 -co COMPRESS=DEFLATE",
    ]
    .map(|options| crate::gdal::tiff("fuzz", options))
});

/// With LERC, masks, alpha and GDAL's metadata.
static MAP_TIFFS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let folder = Folder::new("fuzz-maps");
    [
        "-of COG -co BLOCKSIZE=16 -co COMPRESS=LERC -mask 1 -stats",
        "-of COG -co BLOCKSIZE=16 -ot Byte -scale -b 1 -b 1 -b 1 -b 1 -colorinterp blue,green,red,alpha",
        "-co COMPRESS=LERC_ZSTD -ot UInt16 -b 1 -b 1 -a_scale 2 -co ALPHA=YES",
    ]
    .map(|options| folder.translate(&format!("{PLACED} -outsize 24 20 {options} dem.asc a.tif")).bytes)
});

const SIDECARS: [(&str, &str); 5] = [
    (
        "f.hdr",
        "ncols 3\nnrows 2\nnbands 2\nnbits 16\nlayout bsq\nskipbytes 1\nulxmap 9\nulymap 9\nxdim 2\nydim 2\nnodata -1",
    ),
    (
        "f.hdr",
        "ENVI\nsamples = 3\nlines = 2\nbands = 3\ndata type = 4\nmap info = {UTM, 1, 1, 9, 9, 2, 2, 32, North, WGS-84, rotation=9}\nband names = {a, z}\ndefault bands = {3,2,1}",
    ),
    ("f.wld", "2\n0.1\n0.1\n-2\n900\n900"),
    (
        "f.prj",
        r#"PROJCS["UTM 9",PARAMETER["a",2],UNIT["m",1],AUTHORITY["EPSG","9"]],VERTCS["v",UNIT["f",0.3],AXIS["d",DOWN]]"#,
    ),
    (
        "f.aux.xml",
        r#"<SRS>EPSG:4326+5715</SRS><GeoTransform>9,2,0,9,0,-2</GeoTransform><PAMRasterBand band="1"><NoDataValue>1</NoDataValue><Scale>2</Scale></PAMRasterBand>"#,
    ),
];

fn cases() -> u32 {
    std::env::var("FELLSCAPE_FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap())
}

fn survives(name: &str, bytes: &[u8], terrain: Value) {
    match open(name, bytes, terrain) {
        Ok(world) => {
            assert!(world.terrain.extent_m().is_finite() && world.terrain.y_range().iter().all(|y| y.is_finite()))
        }
        // An absurd scale is refused under the key that corrects it.
        Err(error) if error.code == Code::Scene => assert!(error.message.contains("1e10 m wide or high"), "{error}"),
        Err(error) => {
            assert!(matches!(error.code, Code::Format | Code::TooLarge) && error.message.starts_with(name), "{error}")
        }
    }
}

fn assert_coded<T>(outcome: Result<T>) {
    if let Err(error) = outcome {
        assert!(matches!(error.code, Code::Format | Code::TooLarge) && error.message.starts_with("f."), "{error}");
    }
}

fn survives_every_task(file: impl Fn() -> File) {
    let heights = Task::Heights(HeightOptions::default());
    for task in [heights, Task::ColorMap { is_opaque: false }, Task::Drape(DrapeOptions::default())] {
        assert_coded(packets(&task, vec![Some(file())]).map(|packets| {
            if let Some(Packet::Heights(header)) = packets.first() {
                let mut numbers = header.cell_m.into_iter().chain(header.length_from_sample).flatten();
                assert!(numbers.all(f64::is_finite), "{header:?}");
            }
        }));
        assert_coded(Stream::open(&file(), task));
    }
    // Only the layout, since a valid mosaic of distant sheets is huge.
    let bounded = Task::Heights(HeightOptions { bounds: Some([0.0; 4]), ..HeightOptions::default() });
    assert_coded(packets(&bounded, vec![Some(file()), Some(crate::decoding::file("f.asc", crate::formats::GRID))]));
    assert_coded(inspect(file()));
    assert_coded(survey(file()));
}

fn text_edits() -> impl Strategy<Value = Vec<(Index, String)>> {
    prop::collection::vec((any::<Index>(), r#"[-+0-9 \n.,;=<>{}\[\]"enaif*]{0,4}|1e308|99999999999|\PC"#), 1..4)
}

fn edited(text: &str, edits: Vec<(Index, String)>) -> String {
    let mut letters: Vec<String> = text.chars().map(String::from).collect();
    edits.into_iter().for_each(|(at, text)| *at.get_mut(&mut letters) = text);
    letters.concat()
}

fn edits() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), 0..4_u8, Just(255)]), 1..6)
}

proptest! {
    #![proptest_config(seeded(cases()))]

    #[test]
    fn tiff_tags_and_geo_keys(which in 0..4_usize, edits in edits(), cut in prop::option::weighted(0.1, any::<Index>())) {
        let mut bytes = TIFFS[which].clone();
        // The directory and its values come first. Width and height are left intact, since a huge valid image is only slow.
        let (first, end) = (if which == 1 { 64 } else { 34 }, bytes.len().min(800));
        edits.into_iter().for_each(|(at, byte)| bytes[first + at.index(end - first)] = byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        survives("f.tif", &bytes, json!({}));
    }

    #[test]
    fn ascii_grids(edits in prop::collection::vec((any::<Index>(), "[-+0-9 \n.,enaif*]{0,4}|1e308|\\PC"), 1..4), fills in any::<bool>()) {
        let mut letters: Vec<String> = crate::formats::GRID.chars().map(String::from).collect();
        edits.into_iter().for_each(|(at, text)| *at.get_mut(&mut letters) = text);
        survives("f.asc", letters.concat().as_bytes(), json!({ "fillHoles": fills }));
    }

    #[test]
    fn raw_files(
        side in 0..24_u32,
        edits in edits(),
        extension in "raw|r8|r16|r32|hgt|bin",
        stated in prop::option::of((1..30_u32, "u8|u16|i16|f16|f32", prop_oneof![0..9_u32, any::<u32>()])),
    ) {
        let mut bytes = grid(side, side, |x, y| land(x, y).to_le_bytes()).concat();
        edits.into_iter().filter(|_| side > 0).for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        let raw = stated.map(|(columns, sample_type, offset)| json!({ "columns": columns, "type": sample_type, "offset": offset }));
        survives(&format!("f.{extension}"), &bytes, json!({ "raw": raw }));
    }
}

proptest! {
    #![proptest_config(seeded(cases() / 100))]

    #[test]
    fn srtm_names_and_lengths(name in "[NSns][0-9]{2}[EWew][0-9]{3}|\\PC{0,9}", pair in any::<[u8; 2]>(), missing in 0..2_usize) {
        survives(&format!("{name}.hgt"), &pair.repeat(1201 * 1201)[missing..], json!({}));
    }
}

proptest! {
    #![proptest_config(seeded(cases() / 3))]

    #[test]
    fn sidecars(which in 0..SIDECARS.len(), edits in text_edits()) {
        let (name, text) = (SIDECARS[which].0, edited(SIDECARS[which].1, edits));
        let image = crate::support::png(3, 2, |x, y| image::Luma([(x + y) as u16]));
        let main = || if name == "f.hdr" { file("f.bil", [7; 80]) } else { file("f.png", image.clone()) };
        survives_every_task(|| with_sidecars(main(), &[(name, &text), SIDECARS[2]]));
    }

    #[test]
    fn xyz_grids(edits in text_edits()) {
        let text = edited(&format!("x y z\n{}", grid(4, 3, |x, y| format!("{x}.5 {y} {}\n", x * y)).concat()), edits);
        survives_every_task(|| file("f.xyz", text.clone()));
    }

    #[test]
    fn tiff_masks_bands_and_lerc(which in 0..3_usize, edits in edits()) {
        let mut bytes = MAP_TIFFS[which].clone();
        // The first image's width and height are left intact, as above.
        let first = usize::from(bytes[4]) + 26;
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes[first..]) = byte);
        survives_every_task(|| file("f.tif", bytes.clone()));
    }
}
