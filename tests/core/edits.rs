//! An edited pyramid is the one that building it afresh would give.

use crate::support::{hills, noise, seeded, terrain};
use fellscape::color::ColorSpace;
use fellscape::terrain::{Map, Pyramid, Terrain, Texel, TileKey, build_map_tiles};
use glam::IVec2;
use proptest::prelude::*;

type Rectangle = ((i32, i32), (i32, i32));

fn rectangles() -> impl Strategy<Value = Vec<Rectangle>> {
    // Starting near the far edges too, whose last cells are narrower at coarse levels.
    let corner = prop_oneof![0..600, Just(0), Just(255), Just(599)];
    prop::collection::vec(((corner.clone(), corner), (0..70, 0..70)), 1..5)
}

fn bounds_in(size: IVec2, (first, extent): Rectangle) -> [IVec2; 2] {
    let first = IVec2::from(first).min(size - 1);
    [first, (first + IVec2::from(extent)).min(size - 1)]
}

/// The last of the edits that covers a sample.
fn edit_at(size: IVec2, edits: &[Rectangle], at: IVec2) -> Option<i32> {
    let covers = |&edit: &Rectangle| matches!(bounds_in(size, edit), [first, last] if at.clamp(first, last) == at);
    edits.iter().rposition(covers).map(|number| number as i32)
}

fn bytes_of<T: Texel>(pyramid: &Pyramid<T>) -> Vec<u8> {
    let mut samples = Vec::new();
    for level in 0..=pyramid.top_level() {
        let size = pyramid.level_size(level);
        samples.extend((0..size.element_product()).map(|at| pyramid.get(level, IVec2::new(at % size.x, at / size.x))));
    }
    bytemuck::cast_slice(&samples).to_vec()
}

fn bounds_of(terrain: &Terrain, node: TileKey, out: &mut Vec<u8>) {
    let bounds = terrain.node_bounds(node).unwrap();
    out.extend_from_slice(bytemuck::bytes_of(&bounds));
    if node.level > 0 && !bounds.is_empty() {
        node.children().into_iter().for_each(|child| bounds_of(terrain, child, out));
    }
}

fn new_height(number: i32, x: i32, y: i32) -> f32 {
    if noise(x / 4 + number, y / 4) < 0.1 { f32::NAN } else { 900.0 * (noise(x, y + number) - 0.5) }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn heights(columns in 2..600, rows in 2..300, edits in rectangles()) {
        let size = IVec2::new(columns, rows);
        let edited = terrain(size.into(), [1.0; 2], hills);
        let mut missing = 0;
        for (number, &edit) in (0..).zip(&edits) {
            let bounds = bounds_in(size, edit);
            let fill = |y, row: &mut [f32]| (bounds[0].x..).zip(row).for_each(|(x, it)| *it = new_height(number, x, y));
            missing += edited.field.edit(bounds, &fill);
        }
        let height = |x, y| edit_at(size, &edits, IVec2::new(x, y)).map_or(hills(x, y), |it| new_height(it, x, y));
        let fresh = terrain(size.into(), [1.0; 2], height);
        prop_assert!(bytes_of(&edited.field.samples) == bytes_of(&fresh.field.samples));
        let [mut found, mut expected] = [Vec::new(), Vec::new()];
        bounds_of(&edited, edited.root(), &mut found);
        bounds_of(&fresh, fresh.root(), &mut expected);
        prop_assert!(found == expected);
        prop_assert_eq!(missing as usize, fresh.field.samples.finest().iter().filter(|it| it.is_nan()).count());
    }

    #[test]
    fn weights(columns in 1..600, rows in 1..300, edits in rectangles()) {
        let size = IVec2::new(columns, rows);
        let texel = |number: i32, at: IVec2| [0, 1, 2, 3].map(|it| (255.0 * noise(at.x + it, at.y + 9 * number)) as u8);
        let build = |edits: &[Rectangle]| {
            let places = (0..columns * rows).map(|at| IVec2::new(at % columns, at / columns));
            let texels = places.map(|at| texel(edit_at(size, edits, at).unwrap_or(-1), at)).collect();
            let map = Map::new(size);
            build_map_tiles(size, texels, ColorSpace::Linear, |tile| map.insert(tile));
            map
        };
        let edited = build(&[]);
        for (number, &edit) in (0..).zip(&edits) {
            let bounds = bounds_in(size, edit);
            edited.edit(bounds, &|y, row| (bounds[0].x..).zip(row).for_each(|(x, it)| *it = texel(number, IVec2::new(x, y))));
        }
        prop_assert!(bytes_of(&edited) == bytes_of(&build(&edits)));
    }
}
