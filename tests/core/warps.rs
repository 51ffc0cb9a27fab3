//! Rasters in one system on terrain in another, however wide it is.

use fellscape::geo::{GeoGrid, Georeference, System, Warp};
use glam::{DVec2, IVec2, dvec2};
use std::f64::consts::PI;
use std::rc::Rc;

const RADIUS_M: f64 = 6_378_137.0;

/// `corner` is the outer one, in the north-west.
fn grid(crs: &str, corner: DVec2, cell: f64, size: [i32; 2]) -> GeoGrid {
    let georeference = Georeference::north_up(Some(crs.into()), corner + dvec2(0.5, -0.5) * cell, DVec2::splat(cell));
    GeoGrid { georeference, size: IVec2::from(size), system: System::built_in(crs).map(Rc::new) }
}

fn mercator(lon_lat: DVec2) -> DVec2 {
    RADIUS_M * dvec2(lon_lat.x.to_radians(), lon_lat.y.to_radians().tan().asinh())
}

fn pixel(grid: &GeoGrid, map: DVec2) -> DVec2 {
    grid.georeference.map_from_sample().inverse().transform_point2(map)
}

fn mercator_world(side: i32) -> GeoGrid {
    grid("EPSG:3857", PI * RADIUS_M * dvec2(-1.0, 1.0), 2.0 * PI * RADIUS_M / f64::from(side), [side; 2])
}

#[test]
fn a_small_raster_keeps_its_place_on_terrain_of_the_whole_world() {
    let terrain = mercator_world(1 << 20);
    let survey = grid("EPSG:4326", dvec2(7.6, 46.1), 1e-5, [9000, 7000]);
    let warp = Warp::between(&terrain, &survey).unwrap();
    for place in [dvec2(7.6, 46.1), dvec2(7.63, 46.071), dvec2(7.689, 46.031)] {
        let found = warp.apply(pixel(&terrain, mercator(place)));
        assert!(found.distance(pixel(&survey, place)) < 0.25, "{place}: {found}");
    }
    for elsewhere in [dvec2(7.65, -46.0), dvec2(-120.0, 46.05), dvec2(170.0, 80.0)] {
        let found = warp.apply(pixel(&terrain, mercator(elsewhere)));
        assert!(found.min_element() < -1.0 || found.max_element() > 9000.0, "{elsewhere}: {found}");
    }
}

#[test]
fn mercator_imagery_keeps_its_place_on_a_world_in_degrees() {
    let terrain = grid("EPSG:4326", dvec2(-180.0, 90.0), 1.0 / 60.0, [21_600, 10_800]);
    // Its pixels are 150 m wide at the equator.
    let imagery = mercator_world(1 << 18);
    let warp = Warp::between(&terrain, &imagery).unwrap();
    for place in [dvec2(0.3, 0.4), dvec2(7.6, 46.1), dvec2(-150.2, 70.3), dvec2(100.0, -66.6)] {
        let found = warp.apply(pixel(&terrain, place));
        assert!(found.distance(pixel(&imagery, mercator(place))) < 0.5, "{place}: {found}");
    }
}
