//! Builds a height pyramid and its nodes' bounds from a whole raster.
//!
//! Coarser levels are tent-filtered, because keeping every second sample aliases the lighting. Level 0 is never
//! held as floats: it is read from the decoder's own buffer a row at a time.

use super::cell::{interpolate_triangles, locate_cell};
use super::key::{NODE_CELLS, NODES_ACROSS_TILE, TileKey};
use super::node_bounds::NodeBounds;
use super::tiles::{Tile, cut_level, level_size, top_level};
use glam::IVec2;
use serde::{Deserialize, Serialize};

/// A node is compared with the level that is this many finer, and inherits the error of that level. Comparing with
/// level 0 would cost N log N; comparing with the next level alone adds up errors that rarely coincide.
const ERROR_REFERENCE_LEVELS: i32 = 3;
const SIDE: usize = NODE_CELLS as usize + 1;

/// A raster of heights that is read by rows.
pub trait HeightRows {
    fn size(&self) -> IVec2;
    /// Fills `out` from `first` eastward, with NaN where a sample is missing.
    fn read(&self, first: IVec2, out: &mut [f32]);
}

#[derive(Serialize, Deserialize)]
pub struct HeightTile {
    pub samples: Tile<f32>,
    #[serde(with = "crate::pod_bytes")]
    pub nodes: Vec<NodeBounds>,
}

struct Level {
    size: IVec2,
    values: Vec<f32>,
}

impl HeightRows for Level {
    fn size(&self) -> IVec2 {
        self.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        let start = first.y as usize * self.size.x as usize + first.x as usize;
        out.copy_from_slice(&self.values[start..start + out.len()]);
    }
}

/// Leaves out missing neighbours in pairs, so that a slope keeps its height beside a hole.
#[inline]
pub(super) fn tent(before: f32, centre: f32, after: f32) -> f32 {
    let around = 0.5 * before + 0.5 * after;
    if around.is_nan() { centre } else { 0.5 * centre + 0.5 * around }
}

fn downsample(finer: &dyn HeightRows) -> Level {
    let from = finer.size();
    let size = level_size(from, 1);
    let width = from.x as usize;
    let mut values = Vec::with_capacity(size.x as usize * size.y as usize);
    let [mut above, mut row, mut below] = [(); 3].map(|()| vec![0.0; width]);
    for y in (0..size.y).map(|y| (2 * y).min(from.y - 1)) {
        finer.read(IVec2::new(0, y), &mut row);
        if y > 0 && y < from.y - 1 {
            finer.read(IVec2::new(0, y - 1), &mut above);
            finer.read(IVec2::new(0, y + 1), &mut below);
            for ((centre, &above), &below) in row.iter_mut().zip(&above).zip(&below) {
                *centre = tent(above, *centre, below);
            }
        }
        values.push(row[0]);
        values.extend((2..width - 1).step_by(2).map(|x| tent(row[x - 1], row[x], row[x + 1])));
        values.push(row[width - 1]);
    }
    Level { size, values }
}

/// The bounds of every node of one level.
struct LevelBounds {
    count: IVec2,
    bounds: Vec<NodeBounds>,
}

impl LevelBounds {
    fn get(&self, index: IVec2) -> NodeBounds {
        if index.cmplt(self.count).all() {
            self.bounds[(index.y * self.count.x + index.x) as usize]
        } else {
            NodeBounds::EMPTY
        }
    }
}

/// The indexes of the nodes that descend from one, `levels` finer.
fn descendants(index: IVec2, levels: i32) -> impl Iterator<Item = IVec2> {
    let across = 1 << levels;
    (0..across * across).map(move |number| index * across + IVec2::new(number % across, number / across))
}

/// `finer` gives the bounds of the nodes of finer levels.
pub(super) fn measure_node(
    levels: &[&dyn HeightRows],
    finer: &dyn Fn(TileKey) -> NodeBounds,
    node: TileKey,
) -> NodeBounds {
    let (level, index) = (node.level as usize, node.index());
    let first = index * NODE_CELLS;
    let extent = (levels[level].size() - first).min(IVec2::splat(SIDE as i32));
    let mut grid = [[0.0; SIDE]; SIDE];
    let mut bounds = NodeBounds::EMPTY;
    for (y, row) in (0..extent.y).zip(&mut grid) {
        let row = &mut row[..extent.x as usize];
        levels[level].read(first + IVec2::new(0, y), row);
        bounds.include_samples(row);
    }
    if level == 0 {
        return bounds;
    }

    let steps = ERROR_REFERENCE_LEVELS.min(level as i32);
    let reference = level - steps as usize;
    let errors = descendants(index, steps).map(|index| finer(TileKey::new(reference as i32, index)).error);
    let inherited = errors.fold(0.0, f32::max);
    bounds.error = inherited + deviation(&grid, levels[reference], first << steps, steps);
    node.children().map(finer).into_iter().fold(bounds, NodeBounds::include_child)
}

/// The largest vertical distance between the grid's triangles and the samples of a level that is `steps` finer.
fn deviation(grid: &[[f32; SIDE]; SIDE], finer: &dyn HeightRows, first: IVec2, steps: i32) -> f32 {
    const MAX_SAMPLES: usize = (NODE_CELLS << ERROR_REFERENCE_LEVELS) as usize + 1;
    let last = (finer.size() - 1 - first).min(IVec2::splat(NODE_CELLS << steps));
    let locate = |at: i32, last: i32| locate_cell(at.into(), last.into(), f64::from(1 << steps));
    let mut row = [0.0; MAX_SAMPLES];
    let mut columns = [(0, 0.0); MAX_SAMPLES];
    let row = &mut row[..=last.x as usize];
    (0..=last.x).zip(&mut columns).for_each(|(x, column)| *column = locate(x, last.x));
    let mut largest = 0.0;
    for y in 0..=last.y {
        finer.read(first + IVec2::new(0, y), row);
        let (cell_y, south) = locate(y, last.y);
        let (upper, lower) = (&grid[cell_y], &grid[cell_y + 1]);
        for (&sample, &(x, east)) in row.iter().zip(&columns) {
            let distance =
                (interpolate_triangles([upper[x], upper[x + 1], lower[x], lower[x + 1]], east, south) - sample).abs();
            largest = if distance > largest { distance } else { largest };
        }
    }
    largest
}

/// Emits every tile, coarsest level first. The raster must be at least 2 x 2.
pub fn build_height_tiles(raster: &dyn HeightRows, mut emit: impl FnMut(HeightTile)) {
    let mut coarser: Vec<Level> = Vec::new();
    for _ in 0..top_level(raster.size()) {
        coarser.push(downsample(coarser.last().map_or(raster, |level| level)));
    }
    let levels: Vec<&dyn HeightRows> = [raster].into_iter().chain(coarser.iter().map(|level| level as _)).collect();

    let mut nodes: Vec<LevelBounds> = Vec::new();
    for level in &levels {
        let count = (level.size() - 2 + NODE_CELLS) / NODE_CELLS;
        let finer = |node: TileKey| nodes[node.level as usize].get(node.index());
        let key = |number: i32| TileKey { level: nodes.len() as i32, x: number % count.x, y: number / count.x };
        let bounds = (0..count.x * count.y).map(|number| measure_node(&levels, &finer, key(number))).collect();
        nodes.push(LevelBounds { count, bounds });
    }
    for (number, (level, nodes)) in levels.iter().zip(&nodes).enumerate().rev() {
        for samples in cut_level(number as i32, level.size(), |first, out| level.read(first, out)) {
            let nodes =
                descendants(samples.key.index(), NODES_ACROSS_TILE.ilog2() as i32).map(|at| nodes.get(at)).collect();
            emit(HeightTile { samples, nodes });
        }
    }
}
