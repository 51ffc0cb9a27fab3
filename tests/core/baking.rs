use crate::support::{assert_near, hills, terrain};
use fellscape::color::{ColorSpace, Rgba};
use fellscape::light::direction;
use fellscape::terrain::{APRON, BAKED_SIZE, BakeJob, Map, Relief, ShadowInputs, Terrain, TileKey, build_map_tiles};
use glam::{IVec2, Vec2, Vec3};

const FIRST_TILE: TileKey = TileKey { level: 0, x: 0, y: 0 };

fn texel(plane: &[Rgba], x: i32, y: i32) -> Rgba {
    plane[(y + APRON) as usize * BAKED_SIZE + (x + APRON) as usize]
}

fn baked_normal(normal_plane: &[Rgba], x: i32, y: i32) -> Vec3 {
    let [east, south, ..] = texel(normal_plane, x, y).map(|byte| (f32::from(byte) - 128.0) / 127.0);
    let squared = Vec2::new(east, south).length_squared();
    Vec3::new(2.0 * east, 1.0 - squared, 2.0 * south) / (1.0 + squared)
}

fn bake_relief(terrain: &Terrain, tile: TileKey) -> Relief {
    BakeJob::shadows(terrain, tile, None).with_relief(terrain).run().relief.unwrap()
}

/// By way of the bytes that a worker is sent.
fn bake_shadow(terrain: &Terrain, tile: TileKey, to_sun: glam::Vec3, water_level: Option<f64>) -> Vec<[u8; 4]> {
    let bytes = postcard::to_allocvec(&BakeJob::shadows(terrain, tile, Some(ShadowInputs { to_sun, water_level })));
    postcard::from_bytes::<BakeJob>(&bytes.unwrap()).unwrap().run().shadow
}

#[test]
fn a_plane_has_one_normal_to_its_edges_and_sees_all_its_sky() {
    let plane = terrain([40, 30], [2.0, 4.0], |x, y| if (x, y) == (20, 20) { f32::NAN } else { (x - 3 * y) as f32 });
    let normal_plane = bake_relief(&plane, FIRST_TILE).normal_plane;
    for (x, y) in [(0, 0), (39, 29), (10, 10), (19, 20), (20, 21)] {
        assert!(baked_normal(&normal_plane, x, y).abs_diff_eq(Vec3::new(-0.5, 1.0, 0.75).normalize(), 0.01));
        assert_eq!(texel(&normal_plane, x, y)[2], 255);
    }
}

#[test]
fn the_bottom_of_a_cone_sees_the_cosine_squared_of_its_slope() {
    let pit = terrain([101, 101], [1.0, 1.0], |x, y| Vec2::new(x as f32 - 50.0, y as f32 - 50.0).length());
    assert_near(texel(&bake_relief(&pit, FIRST_TILE).normal_plane, 50, 50)[2], 255.0 / 2.0, 2.0);
}

#[test]
fn rounding_to_eight_bits_leaves_no_terraces_in_the_normals() {
    let steps =
        Terrain { sample_noise: 0.5, y_scale: 2.0, ..terrain([200, 9], [1.0, 1.0], |x, _| (x as f32 / 9.0).round()) };
    let normal_plane = bake_relief(&steps, FIRST_TILE).normal_plane;
    (20..180)
        .for_each(|x| assert_near(baked_normal(&normal_plane, x, 4).x, Vec2::new(-2.0 / 9.0, 1.0).normalize().x, 0.03));
}

#[test]
fn a_wall_casts_the_shadow_that_the_sun_gives_even_from_another_tile() {
    for (azimuth, elevation, wall) in [(90.0, 30.0, 200), (90.0, 8.0, 500), (60.0, 20.0, 300), (140.0, 12.0, 270)] {
        let walled = terrain([700, 700], [2.0, 2.0], |x, _| if (wall..wall + 8).contains(&x) { 100.0 } else { 0.0 });
        let to_sun = direction(azimuth, elevation);
        let shadow = bake_shadow(&walled, FIRST_TILE, to_sun, None);
        let tip = (0..256).find(|&x| texel(&shadow, x, 200)[0] < 128).unwrap();
        let length = 100.0 * to_sun.x / to_sun.y / 2.0;
        assert_near(wall - tip, length, 1.0 + 0.01 * f64::from(length));
        assert_eq!([texel(&shadow, 0, 200)[0], texel(&shadow, (tip + 40).min(wall - 1), 200)[0]], [255, 0]);
    }
}

#[test]
fn a_shadow_s_top_falls_away_from_the_wall_at_the_sun_s_elevation() {
    let walled = terrain([300, 300], [2.0, 2.0], |x, _| if (200..208).contains(&x) { 100.0 } else { 0.0 });
    let shadow = bake_shadow(&walled, FIRST_TILE, direction(90.0, 30.0), None);
    for x in [190, 160, 130] {
        let top_m = 8192.0 * (f64::from(texel(&shadow, x, 100)[1]) / 255.0).powi(4);
        let expected_m = 100.0 - f64::from(2 * (200 - x)) * 30_f64.to_radians().tan();
        assert_near(top_m, expected_m, 0.04 * expected_m);
    }
    assert_eq!(texel(&shadow, 100, 100)[..2], [255, 0]);
}

#[test]
fn neighbouring_tiles_agree_on_the_shadows_along_their_border() {
    let land = terrain([1025, 513], [8.0, 8.0], hills);
    let [west, east] = [0, 1].map(|x| bake_shadow(&land, TileKey { x, ..FIRST_TILE }, direction(100.0, 15.0), None));
    let differing = (0..256).filter(|&y| texel(&west, 256, y)[0].abs_diff(texel(&east, 0, y)[0]) > 100).count();
    assert!(differing <= 5, "{differing} of 256 texels differ");
    assert!((0..256).any(|y| texel(&west, 256, y)[0] == 0) && (0..256).any(|y| texel(&west, 256, y)[0] == 255));
}

#[test]
fn a_map_of_any_size_spans_the_terrain_corner_to_corner() {
    let size = IVec2::new(52, 18);
    let map = Map::new(size);
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| [5 * x as u8, 15 * y as u8, 0, 0])).collect();
    build_map_tiles(size, texels, ColorSpace::Linear, |tile| map.insert(tile));
    let plane = map.resample(IVec2::new(200, 100), FIRST_TILE);
    for (x, y) in [(0, 0), (200, 100), (50, 80), (133, 7)] {
        assert_near(texel(&plane, x, y)[0], 255.0 * f64::from(x) / 200.0, 1.0);
        assert_near(texel(&plane, x, y)[1], 255.0 * f64::from(y) / 100.0, 1.0);
    }
}
