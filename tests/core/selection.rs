use crate::support::{hills, noise, partial_terrain, seeded, terrain};
use fellscape::terrain::{
    CullingPadding, LodSettings, NODE_CELLS, Patch, PatchMesh, Selection, Terrain, VertexErrors, spacing,
};
use fellscape::view::{Camera, View};
use glam::{DVec2, DVec3, Vec3Swizzles};
use proptest::prelude::*;

const SETTINGS: LodSettings = LodSettings {
    error_px: 2.0,
    texel_px: 1.6,
    finest_tile_level: -3,
    max_patches: 100_000,
    water_level: None,
    padding: CullingPadding { aside_m: 0.0, above_m: 0.0, within_m: 0.0, around_m: 0.0 },
    mirror_level: None,
    horizon_culling: false,
    shows_heights: false,
};

fn view(eye: DVec3, target: DVec3) -> View {
    View::new(&Camera::new(eye, target, 50.0), DVec2::new(960.0, 540.0))
}

fn select(terrain: &Terrain, view: &View, settings: LodSettings) -> Vec<Patch> {
    let mut selection = Selection::default();
    selection.update(terrain, view, settings);
    selection.patches
}

/// The height that the patches draw over a place, worked out as the vertex shader and the rasteriser do.
fn drawn_height(terrain: &Terrain, patches: &[Patch], eye: DVec3, place: DVec2) -> Option<f64> {
    let local = |patch: &Patch| (place / terrain.cell_m - patch.node.corner(NODE_CELLS)) / spacing(patch.node.level);
    let mut covering =
        patches.iter().filter(|patch| local(patch).min_element() >= 0.0 && local(patch).max_element() < 16.0);
    let patch = covering.next()?;
    assert!(covering.next().is_none(), "two patches cover {place}");
    let mesh = PatchMesh::new(terrain, patch.node);
    let cell = local(patch).floor();
    let cells = terrain.node_cells(patch.node);
    let height = |x: f64, z: f64| {
        let vertex = cell + DVec2::new(x, z);
        let ground = (patch.node.corner(NODE_CELLS) + vertex.min(cells) * spacing(patch.node.level)) * terrain.cell_m;
        let [own, parent] = mesh.heights[(vertex.y * 17.0 + vertex.x) as usize].map(f64::from);
        own + (parent - own) * patch.morph(eye.distance(DVec3::new(ground.x, own, ground.y)))
    };
    let DVec2 { x, y } = (local(patch) - cell) / ((cell + 1.0).min(cells) - cell);
    let diagonal = |east: f64, south: f64| height(1.0, 0.0) * east + height(0.0, 1.0) * south;
    Some(if x + y <= 1.0 {
        diagonal(x, y) + height(0.0, 0.0) * (1.0 - x - y)
    } else {
        diagonal(1.0 - y, 1.0 - x) + height(1.0, 1.0) * (x + y - 1.0)
    })
}

fn places(terrain: &Terrain) -> impl Iterator<Item = DVec2> {
    (1..400).map(|at| DVec2::new(noise(at, 1).into(), noise(at, 2).into()) * terrain.extent_m())
}

fn ground(terrain: &Terrain, place: DVec2) -> DVec3 {
    DVec3::new(place.x, terrain.height_at(place).unwrap(), place.y)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn visible_ground_is_drawn_once_and_within_the_tolerance(size in [2..700, 2..700], height_scale in 0.05..8.0_f32, clearance in 2.0..3000.0) {
        let terrain = terrain(size, [4.0, 5.0], |x, y| height_scale * (hills(x, y) + noise(x, y)));
        let view = view(ground(&terrain, terrain.extent_m() * 0.1) + DVec3::Y * clearance, ground(&terrain, terrain.extent_m() * 0.6));
        let [patches, contoured] = [false, true].map(|shows_heights| select(&terrain, &view, LodSettings { shows_heights, ..SETTINGS }));
        for point in places(&terrain).map(|place| ground(&terrain, place)) {
            if view.project(point).is_some_and(|pixel| pixel.min_element() > 0.0 && pixel.cmplt(view.size_px).all()) {
                let drawn = |patches| drawn_height(&terrain, patches, view.eye, point.xz()).expect("a gap in the picture");
                let [to_true, to_drawn] = [point, point.with_y(drawn(&patches))].map(|at| (at - view.eye).normalize());
                prop_assert!(to_true.distance(to_drawn) * view.focal_px <= SETTINGS.error_px);
                prop_assert!((drawn(&contoured) - point.y).abs() * view.focal_px / point.distance(view.eye) <= SETTINGS.error_px);
            }
        }
    }
}

/// Whether a march along the line from the eye finds the ground above it.
fn is_behind_ground(terrain: &Terrain, eye: DVec3, point: DVec3) -> bool {
    (1..4000).map(|step| eye.lerp(point, f64::from(step) / 4000.0)).any(|at| terrain.height_at(at.xz()) > Some(at.y))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn only_ground_behind_a_ridge_is_skipped(height_scale in 0.2..6.0_f32, from in [0.0..1.0, 0.0..1.0], clearance in 2.0..150.0) {
        let terrain = terrain([600, 500], [4.0, 5.0], |x, y| height_scale * hills(x, y));
        let eye = ground(&terrain, terrain.extent_m() * DVec2::from(from)) + DVec3::Y * clearance;
        let view = view(eye, ground(&terrain, terrain.extent_m() / 2.0).with_y(eye.y));
        let [all, kept] = [false, true].map(|horizon_culling| select(&terrain, &view, LodSettings { horizon_culling, ..SETTINGS }));
        for point in places(&terrain).map(|place| ground(&terrain, place)) {
            if let [Some(_), None] = [&all, &kept].map(|patches| drawn_height(&terrain, patches, eye, point.xz())) {
                prop_assert!(is_behind_ground(&terrain, eye, point), "{point} is visible, but was skipped");
            }
        }
    }
}

#[test]
fn a_high_plateau_hides_the_hills_beyond_it() {
    let terrain = terrain([1025, 1025], [1.0, 1.0], |x, y| match x {
        0..200 => 0.0,
        200..400 => 300.0,
        _ => 20.0 * noise(x, y),
    });
    let view = view(DVec3::new(50.0, 2.0, 500.0), DVec3::new(1000.0, 2.0, 500.0));
    let farthest_east = |horizon_culling| {
        let patches = select(&terrain, &view, LodSettings { horizon_culling, ..SETTINGS });
        patches.iter().map(|patch| patch.node.corner(NODE_CELLS).x).fold(0.0, f64::max)
    };
    assert!(farthest_east(false) > 900.0);
    assert!(farthest_east(true) < 600.0);
}

#[test]
fn nothing_pops_when_a_node_splits_even_on_tall_terrain() {
    let terrain = terrain([600, 431], [4.0, 4.0], |x, y| 6.0 * hills(x, y));
    let target = ground(&terrain, terrain.extent_m() / 2.0);
    let view = |distance: f64| {
        let view = view(target + DVec3::new(0.3, 0.8, 0.5) * distance, target);
        (view, select(&terrain, &view, SETTINGS))
    };
    for start in [4000.0, 9000.0, 20_000.0, 60_000.0] {
        // Close in on a distance at which the selection changes.
        let (mut near, mut far) = (start, 2.5 * start);
        for _ in 0..40 {
            let middle = (near + far) / 2.0;
            *if view(middle).1.len() == view(near).1.len() { &mut near } else { &mut far } = middle;
        }
        let ((view, before), (_, after)) = (view(far), view(near));
        assert_ne!(before.len(), after.len());
        let widest_cell_m = before.iter().map(|patch| 4.0 * spacing(patch.node.level)).fold(0.0, f64::max);
        for place in places(&terrain) {
            if let [Some(before), Some(after)] =
                [&before, &after].map(|patches| drawn_height(&terrain, patches, view.eye, place))
            {
                // The narrower cells along the far edges have diagonals that their children's grid cannot follow.
                let is_in_last_cell = (terrain.extent_m() - place).min_element() < widest_cell_m;
                let allowed = if is_in_last_cell { SETTINGS.error_px * far / view.focal_px } else { 0.01 };
                assert!((before - after).abs() < allowed, "the ground at {place} jumped from {before} to {after}");
            }
        }
    }
}

#[test]
fn a_parent_is_the_fallback_for_tiles_that_are_late_or_never_arrive() {
    let plane = |x: i32, y: i32| (x + 2 * y) as f32;
    let terrain =
        partial_terrain([769, 769], [1.0, 1.0], plane, |tile| tile.samples.key.level > 0 || tile.samples.key.x == 0);
    let view = view(DVec3::new(384.0, 2400.0, 384.0), DVec3::new(384.0, 0.0, 384.0));
    let patches = select(&terrain, &view, LodSettings { texel_px: 0.01, finest_tile_level: -4, ..SETTINGS });
    assert!(patches.iter().all(|patch| patch.node.level == i32::from(patch.node.corner(NODE_CELLS).x >= 256.0)));
    for place in places(&terrain).filter(|place| place.distance(DVec2::splat(384.0)) < 300.0) {
        let expected = place.x + 2.0 * place.y;
        assert!((drawn_height(&terrain, &patches, view.eye, place).unwrap() - expected).abs() < 1e-3);
        assert!((terrain.height_at(place).unwrap() - expected).abs() < 1e-3);
    }
}

#[test]
fn pure_noise_keeps_to_the_patch_budget() {
    let terrain = terrain([1025, 1025], [1.0, 1.0], |x, y| 200.0 * noise(x, y));
    let view = view(DVec3::new(0.0, 300.0, 0.0), DVec3::new(512.0, 0.0, 512.0));
    assert!((300..=600).contains(&select(&terrain, &view, LodSettings { max_patches: 600, ..SETTINGS }).len()));
}

/// The height over a point of a patch's grid, and how many of the triangles cover it.
fn height_in(triangles: &[[u16; 3]], heights: &[f32], at: DVec2) -> (f64, usize) {
    let mut found = (f64::NAN, 0);
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| PatchMesh::grid_position(vertex.into()).as_dvec2());
        // Rows run south, so counter-clockwise from above is a negative area.
        let area = (b - a).perp_dot(c - a);
        assert!(area < 0.0);
        let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - at).perp_dot(to - at) / area);
        if shares.iter().all(|&share| share >= 0.0) {
            let parts =
                triangle.iter().zip(shares).map(|(&vertex, share)| f64::from(heights[usize::from(vertex)]) * share);
            found = (parts.sum(), found.1 + 1);
        }
    }
    found
}

fn triangles_of(errors: &VertexErrors, tolerance: f32) -> Vec<[u16; 3]> {
    let mut indices = Vec::new();
    errors.triangulate(tolerance, &mut indices);
    indices.as_chunks().0.to_vec()
}

#[test]
fn a_simplified_patch_is_within_its_tolerance_and_has_no_cracks() {
    let mut counts = Vec::new();
    for (roughness, tolerance) in
        [(0.0, 0.0), (1.0, -1.0), (1.0, 0.05), (1.0, 0.4), (1.0, 1.0), (3.0, 1.0), (1.0, 99.0)]
    {
        let heights: [[f32; 2]; PatchMesh::VERTICES] = std::array::from_fn(|vertex| {
            let DVec2 { x, y } = PatchMesh::grid_position(vertex).as_dvec2();
            let bumps = [(x * y / 9.0).sin() * x / 16.0, (x * x / 11.0 + y).cos() * y / 16.0];
            bumps.map(|bump| (2.0 * x - y + roughness * bump) as f32)
        });
        let locked = [3, 16 * 17 + 9];
        let triangles = triangles_of(&VertexErrors::new(&heights, &locked), tolerance);
        counts.push(triangles.len());
        assert!(locked.iter().all(|vertex| triangles.as_flattened().contains(vertex)));

        // Each inner edge is shared whole with one other triangle.
        let edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        for &[from, to] in &edges {
            let middle = PatchMesh::grid_position(from.into()) + PatchMesh::grid_position(to.into());
            assert!(middle.min_element() == 0 || middle.max_element() == 32 || edges.contains(&[to, from]));
        }
        for morph in [0, 1] {
            let own = heights.map(|both| both[morph]);
            for point in 0..48 * 48 {
                let at = (DVec2::new(f64::from(point % 48), f64::from(point / 48)) + DVec2::new(0.013, 0.047)) / 3.0;
                let (corner, DVec2 { x, y }) = (at.y as usize * 17 + at.x as usize, at.fract());
                let [nw, ne, sw, se] = [0, 1, 17, 18].map(|offset| f64::from(own[corner + offset]));
                let grid = if x + y < 1.0 {
                    nw + (ne - nw) * x + (sw - nw) * y
                } else {
                    se + (sw - se) * (1.0 - x) + (ne - se) * (1.0 - y)
                };
                let (drawn, layers) = height_in(&triangles, &own, at);
                assert_eq!(layers, 1);
                assert!((drawn - grid).abs() <= f64::from(tolerance.max(0.0)) + 1e-4, "{at} at {tolerance}");
            }
        }
    }
    // A plane needs only its blocks and what the locked vertices depend on. A negative tolerance keeps every cell.
    assert!(counts[0] < 80 && counts[1] == 512 && counts[4] < counts[3] && counts[6] == counts[0], "{counts:?}");
}
