use crate::support::{assert_near, noise, seeded, terrain};
use glam::{DVec2, DVec3, Vec3Swizzles};
use proptest::prelude::*;

#[test]
fn a_cell_splits_from_north_east_to_south_west() {
    let terrain = terrain([2, 2], [10.0, 10.0], |x, y| if (x, y) == (1, 1) { 8.0 } else { 0.0 });
    assert_eq!(terrain.height_at(DVec2::new(5.0, 5.0)), Some(0.0));
    assert_eq!(terrain.height_at(DVec2::new(7.5, 7.5)), Some(4.0));
    assert_eq!(terrain.normal_at(DVec2::new(2.0, 2.0)), Some(DVec3::Y));
    assert!(
        terrain.normal_at(DVec2::new(8.0, 8.0)).unwrap().abs_diff_eq(DVec3::new(-0.8, 1.0, -0.8).normalize(), 1e-12)
    );
}

#[test]
fn a_missing_sample_removes_only_the_triangles_that_touch_it() {
    let terrain = terrain([3, 3], [1.0, 1.0], |x, y| if (x, y) == (1, 1) { f32::NAN } else { 5.0 });
    let height = |x, z| terrain.height_at(DVec2::new(x, z));
    assert_eq!([height(0.2, 0.2), height(0.5, 0.5), height(1.8, 1.8), height(2.0, 0.0)], [Some(5.0); 4]);
    assert_eq!(
        [height(1.0, 1.0), height(0.7, 0.7), height(1.8, 0.1), height(-0.01, 0.0), height(f64::NAN, 0.0)],
        [None; 5]
    );
    assert_eq!(terrain.raycast(DVec3::new(0.9, 9.0, 0.9), DVec3::NEG_Y), None);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_sample_comes_back_exactly(columns in 2..300, rows in 2..40, cell in 0.01..100.0) {
        let terrain = terrain([columns, rows], [cell, cell * 1.3], noise);
        for (x, y) in (0..columns).flat_map(|x| [(x, 0), (x, rows / 2), (x, rows - 1)]) {
            prop_assert_eq!(terrain.height_at(DVec2::new(x.into(), y.into()) * terrain.cell_m), Some(noise(x, y).into()));
        }
    }

    #[test]
    fn a_ray_stops_at_its_first_crossing(from in [0.0..1.0, 0.0..1.0], to in [0.0..1.0, 0.0..1.0], height in 31.0..90.0) {
        let terrain = terrain([70, 45], [2.0, 3.0], |x, y| 30.0 * noise(x, y));
        let [from, to] = [from, to].map(|place| DVec2::from(place) * terrain.extent_m());
        let origin = DVec3::new(from.x, height, from.y);
        let hit = terrain.raycast(origin, DVec3::new(to.x, -1.0, to.y) - origin).unwrap();
        assert_near(hit.y, terrain.height_at(hit.xz()).unwrap(), 1e-5);
        for point in (0..500).map(|step| origin.lerp(hit, f64::from(step) / 500.0)) {
            prop_assert!(point.y > terrain.height_at(point.xz()).unwrap());
        }
    }
}
