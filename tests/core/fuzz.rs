//! The parsers written here, given files with random, repeatable damage. Each must give a usable terrain or a coded error, and never panic.
//! `FELLSCAPE_FUZZ_CASES` makes the run longer.

use crate::support::{grid, land, open, seeded};
use fellscape::error::Code;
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

fn cases() -> u32 {
    std::env::var("FELLSCAPE_FUZZ_CASES").map_or(1500, |cases| cases.parse().unwrap())
}

fn survives(name: &str, bytes: &[u8], terrain: Value) {
    match open(name, bytes, terrain) {
        Ok(world) => {
            assert!(world.terrain.extent_m().is_finite() && world.terrain.y_range().iter().all(|y| y.is_finite()))
        }
        Err(error) => {
            assert!(matches!(error.code, Code::Format | Code::TooLarge) && error.message.starts_with(name), "{error}")
        }
    }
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
