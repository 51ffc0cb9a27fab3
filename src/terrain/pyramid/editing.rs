//! Replaces a rectangle of a pyramid, and redoes only what lies over it. The result is that of building it afresh.

use super::change::Change;
use super::height_field::HeightField;
use super::height_tiles::{self, HeightRows, measure_node};
use super::key::{NODE_CELLS, TileKey};
use super::map::{self, Map};
use super::node_bounds::NodeBounds;
use super::tiles::{Pyramid, Texel};
use crate::color::{ColorSpace, Rgba};
use glam::IVec2;

/// Past this many changes that nobody has taken, they are merged.
const MAX_CHANGES: usize = 64;

/// Takes a level, and one of its rows before and after an edit.
type Observer<'a, T> = dyn FnMut(usize, &[T], &[T]) + 'a;

/// The samples of the next level whose filters read these.
fn coarser([first, last]: [IVec2; 2], size: IVec2) -> [IVec2; 2] {
    [first / 2, ((last + 1) / 2).min(size - 1)]
}

impl<T: Texel> Pyramid<T> {
    /// `edit` changes each row of `bounds`, given its index.
    fn replace(
        &self,
        mut bounds: [IVec2; 2],
        edit: &dyn Fn(i32, &mut [T]),
        tent: &dyn Fn([T; 3]) -> T,
        observe: &mut Observer<T>,
    ) {
        for level in 0..=self.top_level() {
            let [first, last] = bounds;
            let width = (last.x - first.x + 1) as usize;
            let mut finer = [(); 3].map(|()| vec![T::ABSENT; 2 * width + 1]);
            let mut before = vec![T::ABSENT; width];
            for y in first.y..=last.y {
                self.read_row(level, first.with_y(y), &mut before);
                let mut row = before.clone();
                if level == 0 {
                    edit(y, &mut row);
                } else {
                    let (size, start) = (self.level_size(level - 1), 2 * first.x - 1);
                    for (y, row) in map::taps(y, size.y).into_iter().zip(&mut finer) {
                        self.read_row(level - 1, IVec2::new(start, y as i32), row);
                    }
                    let column = |x: usize| tent([0, 1, 2].map(|row| finer[row][(x as i32 - start) as usize]));
                    (first.x..).zip(&mut row).for_each(|(x, texel)| *texel = tent(map::taps(x, size.x).map(column)));
                }
                observe(level as usize, &before, &row);
                self.write_row(level, first.with_y(y), &row);
            }
            bounds = coarser(bounds, self.level_size(level + 1));
        }
    }

    fn record(&self, mut change: Change) {
        let mut changes = self.changes.borrow_mut();
        if let Some(last) = (changes.len() == MAX_CHANGES).then(|| changes.pop()).flatten() {
            change.bounds = [change.bounds[0].min(last.bounds[0]), change.bounds[1].max(last.bounds[1])];
            change.highest = change.highest.max(last.highest);
            change.largest.iter_mut().zip(last.largest).for_each(|(own, earlier)| *own += earlier);
        }
        changes.push(change);
    }

    /// The edits since the last call.
    pub fn take_changes(&self) -> Vec<Change> {
        self.changes.take()
    }
}

impl Map {
    /// For a map of weights. `bounds` are the first and last texels, inside it.
    pub fn edit(&self, bounds: [IVec2; 2], edit: &dyn Fn(i32, &mut [Rgba])) {
        self.replace(bounds, edit, &|taps| map::tent(taps, ColorSpace::Linear), &mut |_, _, _| {});
        self.record(Change::new(bounds));
    }
}

struct Level<'a>(&'a Pyramid<f32>, i32);

impl HeightRows for Level<'_> {
    fn size(&self) -> IVec2 {
        self.0.level_size(self.1)
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        self.0.read_row(self.1, first, out);
    }
}

impl HeightField {
    /// As `Map::edit`. Returns how many more samples are missing.
    pub fn edit(&self, mut bounds: [IVec2; 2], edit: &dyn Fn(i32, &mut [f32])) -> i64 {
        let (mut change, mut more_missing) = (Change::new(bounds), 0);
        let tent = |[before, centre, after]: [f32; 3]| height_tiles::tent(before, centre, after);
        self.samples.replace(bounds, edit, &tent, &mut |level, before, after| {
            for (&before, &after) in before.iter().zip(after) {
                let missing = i64::from(after.is_nan()) - i64::from(before.is_nan());
                more_missing += if level == 0 { missing } else { 0 };
                change.highest = change.highest.max(before).max(after);
                let size = if missing == 0 { (after - before).abs() } else { f32::INFINITY };
                change.largest[level] = change.largest[level].max(size);
            }
        });
        self.samples.record(change);

        let levels: Vec<_> = (0..=self.samples.top_level()).map(|level| Level(&self.samples, level)).collect();
        let levels: Vec<&dyn HeightRows> = levels.iter().map(|level| level as _).collect();
        for (level, rows) in (0..).zip(&levels) {
            // A node ends on the first samples of the next.
            let first = (bounds[0] - 1).max(IVec2::ZERO) / NODE_CELLS;
            let last = bounds[1].min(rows.size() - 2) / NODE_CELLS;
            for y in first.y..=last.y {
                for node in (first.x..=last.x).map(|x| TileKey { level, x, y }) {
                    let finer = |node| self.bounds(node).unwrap_or(NodeBounds::EMPTY);
                    self.set_bounds(node, measure_node(&levels, &finer, node));
                }
            }
            bounds = coarser(bounds, self.samples.level_size(level + 1));
        }
        more_missing
    }
}
