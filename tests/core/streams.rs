//! The stream's own logic, fed from formulae, and coordinates against GDAL's.

use crate::support::{assert_near, grid, hills};
use fellscape::geo::{Projection, Warp};
use fellscape::stream::{Chunk, CogLevel, Layout, Target, TileSource};
use fellscape::terrain::{HeightField, TileKey, spacing};
use glam::{DAffine2, DVec2, IVec2};
use std::io::Write;
use std::process::{Command, Stdio};
use std::rc::Rc;

/// A COG with blocks of 256, whose overviews halve as GDAL's do.
struct Source {
    levels: Vec<CogLevel>,
    field: Rc<HeightField>,
    tiles: TileSource,
}

impl Source {
    fn new(size: [i32; 2]) -> Self {
        let sizes = std::iter::successors(Some(size), |size| (size[0] > 256).then(|| size.map(|side| side / 2)));
        let levels: Vec<_> = sizes
            .map(|size| CogLevel { size, chunk: [256; 2], planes: 1, offsets: [0; 2], lengths: [0; 2], mask: None })
            .collect();
        let (field, layout) = (
            Rc::new(HeightField::new(size.into())),
            Layout::of_cog(&levels, Warp::Affine(DAffine2::IDENTITY), size.into()),
        );
        let tiles = TileSource::new(1, Target::Heights(field.clone()), layout, 0).unwrap();
        Self { levels, field, tiles }
    }

    /// `height` takes a pixel's centre, among the finest samples.
    fn chunk(&self, key: TileKey, height: impl Fn(DVec2) -> f64) -> Chunk {
        let [finest, own] = [0, key.level].map(|level| IVec2::from(self.levels[level as usize].size).as_dvec2());
        let centre = |x: u32, y: u32| (key.index() * 256).as_dvec2() + DVec2::new(x.into(), y.into()) + 0.5;
        Chunk {
            size: [256; 2],
            texels: grid(256, 256, |x, y| (height(centre(x, y) * finest / own - 0.5) as f32).to_bits()),
        }
    }

    /// Delivers the missing chunks, lowest priority first, and returns their keys.
    fn serve(&self, chunk: impl Fn(TileKey) -> Option<Chunk>) -> Vec<TileKey> {
        let requested: Vec<_> = self.tiles.missing_chunks().into_iter().map(|(key, _)| key).collect();
        for &key in requested.iter().rev() {
            self.tiles.accept(key, chunk(key)).unwrap();
            while self.tiles.build_next().is_some() {}
        }
        while self.tiles.build_next().is_some() {}
        assert!(!self.tiles.has_missing_tiles());
        requested
    }
}

fn slope(at: DVec2) -> f64 {
    0.25 * at.x - 0.125 * at.y
}

#[test]
fn pixel_centred_overviews_put_a_plane_where_it_is_at_every_level() {
    for size in [[4096, 4096], [5001, 3333]] {
        let (source, tile) = (Source::new(size), TileKey { level: 0, x: 8, y: 8 });
        source.tiles.request(&[(tile, 1.0)]);
        source.serve(|key| Some(source.chunk(key, slope)));
        for tile in (0..4).map(|level| tile.ancestor(level)) {
            assert!(source.field.samples.contains(tile));
            for at in [[0, 0], [1, 0], [0, 77], [100, 100]].map(|within| tile.index() * 256 + IVec2::from(within)) {
                assert_near(source.field.samples.get(tile.level, at), slope(at.as_dvec2() * spacing(tile.level)), 1e-3);
            }
        }
    }
}

#[test]
fn a_tile_takes_one_chunk_at_each_level_and_the_coarsest_comes_first() {
    let (source, tile) = (Source::new([8192; 2]), TileKey { level: 0, x: 16, y: 12 });
    source.serve(|key| Some(source.chunk(key, slope)));
    source.tiles.request(&[(tile, 100.0)]);
    let requested = source.serve(|key| Some(source.chunk(key, slope)));
    assert_eq!(requested, [4, 3, 2, 1, 0].map(|level| tile.ancestor(level)));
}

#[test]
fn the_parent_fills_a_missing_chunk_even_if_it_arrives_later() {
    let height = |at: DVec2| f64::from(hills(at.x as i32, at.y as i32));
    let (source, tile) = (Source::new([5001, 3333]), TileKey { level: 1, x: 8, y: 5 });
    source.serve(|key| Some(source.chunk(key, height)));
    source.tiles.request(&[(tile, 1.0)]);
    // Its level's pixels are a little wider than its samples, so that it lies on several chunks.
    let requested = source.serve(|key| (key != tile).then(|| source.chunk(key, height)));
    assert!(requested.iter().filter(|key| key.level == 1).count() > 1 && source.field.samples.contains(tile));
    let at = tile.index() * 256 + 100;
    assert_eq!(source.field.samples.get(1, at), source.field.samples.get(2, at / 2));
}

#[test]
fn a_long_flight_keeps_a_bounded_number_of_tiles_and_the_latest_view() {
    let source = Source::new([1 << 17; 2]);
    let path: Vec<_> = (0..400).map(|x| TileKey { level: 0, x, y: 200 }).collect();
    for &tile in &path {
        source.tiles.request(&[(tile, 1.0)]);
        source.serve(|_| Some(Chunk { size: [256; 2], texels: vec![0; 256 * 256] }));
        assert_eq!(source.tiles.resident(tile), (tile, false));
    }
    let mut resident: Vec<_> = path.iter().flat_map(|tile| (0..10).map(|level| tile.ancestor(level))).collect();
    resident.retain(|&tile| source.field.samples.contains(tile));
    resident.sort();
    resident.dedup();
    assert!((100..=192).contains(&resident.len()), "{} tiles", resident.len());
    assert!(source.field.samples.get(0, IVec2::ZERO) == 0.0, "the overview is still the fallback");
}

#[test]
fn projections_agree_with_gdaltransform() {
    for (code, places) in [
        (32632, [[9.0, 0.0], [6.0, 45.8], [12.5, 71.0]]),
        (32718, [[-73.2, -46.5], [-78.0, -1.0], [-71.0, -79.0]]),
        (3857, [[0.0, 0.0], [-122.4, 37.8], [179.9, -84.0]]),
    ] {
        let projection = Projection::built_in(&format!("EPSG:{code}")).unwrap();
        let mut gdal = Command::new("gdaltransform")
            .args(["-s_srs", "OGC:CRS84", "-t_srs", &format!("EPSG:{code}"), "-output_xy"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("GDAL is installed");
        let input = places.map(|[longitude, latitude]| format!("{longitude} {latitude}\n")).concat();
        gdal.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = String::from_utf8(gdal.wait_with_output().unwrap().stdout).unwrap();
        let numbers: Vec<f64> = output.split_whitespace().map(|word| word.parse().unwrap()).collect();
        assert_eq!(numbers.len(), 6);
        for (place, map) in places.map(DVec2::from).into_iter().zip(numbers.chunks(2).map(DVec2::from_slice)) {
            assert_near(projection.project(place).distance(map), 0.0, 1e-3);
            assert_near(projection.unproject(map).distance(place), 0.0, 2e-8);
        }
    }
}
