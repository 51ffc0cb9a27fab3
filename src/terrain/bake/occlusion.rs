//! Ambient occlusion: how much sky each texel sees, from its horizon in eight directions (Max, "Horizon mapping",
//! 1988).
//!
//! Each step of the search compares two whole rows, which vectorises. Farther ground is searched in coarser levels.

use super::region::{HeightRegion, PADDING};
use crate::terrain::{BAKED_SIZE, Change, Terrain, spacing};
use glam::{IVec2, Vec2};

const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
/// The distances at which the horizon is sampled, in texels of the tile's own level.
const NEAR_STEPS: [i32; 6] = [1, 2, 4, 8, 15, 28];
/// The same, in texels of a coarser cascade.
const FAR_STEPS: [i32; 5] = [6, 9, 14, 21, 32];
/// The distant horizon is searched in this many cascades: at every 8th texel, and at every 64th.
const CASCADES: u32 = 2;
/// Each cascade is this many levels coarser than the one before.
const CASCADE_LEVELS: i32 = 3;
const CASCADE_RATIO: i32 = 1 << CASCADE_LEVELS;

pub(super) struct Horizons {
    /// The visible fraction of the sky: 1 on open ground, however it tilts.
    pub sky: Vec<f32>,
    /// The tangent of the steepest rise to nearby ground.
    pub steepest_rise: Vec<f32>,
}

/// Raises `tangents` to the horizon that one row of the region has in `direction`.
fn search_row(region: &HeightRegion, y: i32, direction: IVec2, steps: &[i32], tangents: &mut [f32]) {
    let step_m = (direction.as_vec2() * region.cell_m).length();
    let here = region.row(0, y, tangents.len());
    for &step in steps {
        let there = region.row(direction.x * step, y + direction.y * step, tangents.len());
        let per_metre = 1.0 / (step_m * step as f32);
        for ((tangent, &here), &there) in tangents.iter_mut().zip(here).zip(there) {
            let rise = (there - here) * per_metre;
            *tangent = if rise > *tangent { rise } else { *tangent };
        }
    }
}

/// The horizons of a coarser level, which reaches farther than the finer level's search.
struct Cascade {
    first: IVec2,
    side: usize,
    tangents: [Vec<f32>; 8],
}

/// The coarser heights round a tile's, finest first.
pub(super) fn cascade_regions(terrain: &Terrain, tile: &HeightRegion) -> Vec<HeightRegion> {
    let (mut first, mut side) = (tile.inner_first(), BAKED_SIZE);
    let levels = (1..=CASCADES as i32).map(|cascade| tile.level + cascade * CASCADE_LEVELS);
    let region_at = |level: i32| {
        first >>= CASCADE_LEVELS;
        side = side / CASCADE_RATIO as usize + 3;
        HeightRegion::new(terrain, level, first, side)
    };
    levels.take_while(|&level| level <= terrain.root().level).map(region_at).collect()
}

impl Cascade {
    fn new(regions: &[HeightRegion]) -> Option<Self> {
        let (region, farther) = regions.split_first()?;
        let (first, side) = (region.inner_first(), region.side - 2 * PADDING);
        let farther = Self::new(farther);
        let tangents = std::array::from_fn(|direction| {
            let mut tangents = vec![0.0; side * side];
            for (y, row) in (0..).zip(tangents.chunks_exact_mut(side)) {
                if let Some(farther) = &farther {
                    farther.upsample_row(direction, first + IVec2::new(0, y), row);
                }
                search_row(region, y, DIRECTIONS[direction], &FAR_STEPS, row);
            }
            tangents
        });
        Some(Self { first, side, tangents })
    }

    /// Interpolates a span of one row of the finer level.
    fn upsample_row(&self, direction: usize, finer_first: IVec2, out: &mut [f32]) {
        const RATIO: usize = CASCADE_RATIO as usize;
        let start = (finer_first - self.first * CASCADE_RATIO).as_usizevec2();
        let (upper, lower) = self.tangents[direction][start.y / RATIO * self.side..].split_at(self.side);
        let south = (start.y % RATIO) as f32 / RATIO as f32;
        let column = |x: usize| upper[x] + (lower[x] - upper[x]) * south;
        let mut done = 0;
        while done < out.len() {
            let (cell, within) = ((start.x + done) / RATIO, (start.x + done) % RATIO);
            let rise = (column(cell + 1) - column(cell)) / RATIO as f32;
            let mut value = column(cell) + rise * within as f32;
            for tangent in out[done..].iter_mut().take(RATIO - within) {
                *tangent = value;
                value += rise;
            }
            done += RATIO - within;
        }
    }
}

/// The most that an edit, `gap_m` from a tile of this level, changes the tangent of its distant horizon.
pub fn far_occlusion_change(terrain: &Terrain, level: i32, change: &Change, gap_m: f64) -> f32 {
    let of_cascade = |cascade: i32| {
        let level = level + cascade * CASCADE_LEVELS;
        let cell_m = terrain.cell_m.min_element() * spacing(level);
        // A diagonal step is longer, and a change spreads by about two samples.
        let (steps, reach) = (gap_m / cell_m - 2.0, 1.5 * f64::from(FAR_STEPS[FAR_STEPS.len() - 1]));
        let rise_m = f64::from(*change.largest.get(level as usize).filter(|_| steps < reach)?) * terrain.y_scale;
        Some((rise_m / (steps.max(FAR_STEPS[0].into()) * cell_m)) as f32)
    };
    (1..=CASCADES as i32).filter_map(of_cascade).sum()
}

/// `slopes` holds the rise per metre, east and south, of each texel.
pub(super) fn find_horizons(region: &HeightRegion, cascades: &[HeightRegion], slopes: &[Vec<f32>; 2]) -> Horizons {
    let first = region.inner_first();
    let cascade = Cascade::new(cascades);
    let mut horizons = Horizons { sky: Vec::new(), steepest_rise: Vec::new() };
    for y in 0..BAKED_SIZE {
        let [east, south] = [0, 1].map(|axis| &slopes[axis][y * BAKED_SIZE..][..BAKED_SIZE]);
        let [mut visible, mut unoccluded, mut steepest, mut far] = [[0.0_f32; BAKED_SIZE]; 4];
        for (number, &direction) in DIRECTIONS.iter().enumerate() {
            let mut near = [0.0; BAKED_SIZE];
            search_row(region, y as i32, direction, &NEAR_STEPS, &mut near);
            if let Some(cascade) = &cascade {
                cascade.upsample_row(number, first + IVec2::new(0, y as i32), &mut far);
            }
            let heading: Vec2 = (direction.as_vec2() * region.cell_m).normalize();
            let larger = |a: f32, b: f32| if a > b { a } else { b };
            for x in 0..BAKED_SIZE {
                // The sky above a horizon at angle h gives cos² h of its light. The ground's own tilt is divided
                // out, because the normal already accounts for it.
                let tilt = larger(east[x] * heading.x + south[x] * heading.y, 0.0);
                let horizon = larger(larger(near[x], far[x]), tilt);
                visible[x] += 1.0 / (1.0 + horizon * horizon);
                unoccluded[x] += 1.0 / (1.0 + tilt * tilt);
                steepest[x] = larger(steepest[x], near[x]);
            }
        }
        horizons.sky.extend(visible.iter().zip(&unoccluded).map(|(visible, unoccluded)| visible / unoccluded));
        horizons.steepest_rise.extend_from_slice(&steepest);
    }
    horizons
}
