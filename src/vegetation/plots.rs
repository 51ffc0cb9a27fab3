//! Finds the ground near the camera that may bear plants.
//!
//! Each band is a square lattice over the whole world, with one site to a square. A site's place and looks are hashed
//! from its index alone, so nothing is stored and nothing ever moves. The GPU decides which sites bear a plant.

use crate::terrain::{Aabb, Margin, NODE_CELLS, Patch, PatchMesh, Terrain, spacing};
use crate::view::View;
use crate::world::{Family, Surface};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

/// Sites of one lattice, between two distances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub family: Family,
    /// Its number within the family, from the nearest.
    pub rank: u32,
    pub seed: u16,
    pub spacing_m: f64,
    pub range_m: [f64; 2],
    /// The most that a plant reaches from its foot: sideways, and up.
    pub reach_m: [f64; 2],
    /// Sites along a side of a plot, which is culled as one.
    across: i64,
}

/// A rectangle of a band's sites, on one patch.
pub struct Plot {
    pub first: I64Vec2,
    pub size: I64Vec2,
}

/// `detail` scales every distance. Trees have one lattice: meshes, then impostors with shadows, then without.
/// Undergrowth has ever sparser lattices laid over each other, which reach ever farther. What sways comes first.
pub fn bands(surface: &Surface, detail: f64) -> impl Iterator<Item = Band> {
    // Family, rank, spacing, range, reach, and sites across a plot.
    let table = [
        (Family::Grass, 0_u32, 0.24, [0.0, 9.0], [0.6, 0.9], 8),
        (Family::Grass, 1, 0.42, [0.0, 19.0], [0.7, 0.9], 8),
        (Family::Grass, 2, 0.85, [0.0, 38.0], [1.0, 0.9], 8),
        (Family::Grass, 3, 1.9, [0.0, 72.0], [1.0, 0.9], 8),
        (Family::Trees, 0, 7.5, [0.0, 70.0], [10.0, 28.0], 1),
        (Family::Clutter, 0, 0.55, [0.0, 14.0], [0.5, 0.3], 8),
        (Family::Clutter, 1, 2.6, [0.0, 60.0], [1.0, 0.9], 8),
        (Family::Trees, 1, 7.5, [0.0, 420.0], [45.0, 28.0], 6),
        (Family::Trees, 2, 7.5, [420.0, 1500.0], [10.0, 28.0], 16),
    ];
    table.into_iter().filter_map(move |(family, rank, spacing_m, range_m, reach_m, across)| {
        let growths = &surface.scatter_rules[surface.family(family)];
        let own_seed = growths.iter().fold(0, |sum, growth| sum ^ growth.seed ^ growth.seed >> 16) as u16;
        let seed =
            own_seed.wrapping_mul(17) ^ if family == Family::Trees { 0 } else { 4 * family as u16 + rank as u16 };
        let size = growths.iter().map(|growth| growth.size).reduce(f64::max)?;
        let (range_m, reach_m) = (range_m.map(|end| end * size * detail), reach_m.map(|reach| reach * size));
        Some(Band { family, rank, seed, spacing_m: spacing_m * size, range_m, reach_m, across })
    })
}

/// Ground out of sight must be selected too, if what stands on it may show.
pub fn margin(bands: &[Band]) -> Margin {
    let most = |of: fn(&Band) -> f64| bands.iter().map(of).fold(0.0, f64::max);
    Margin {
        aside_m: most(|band| band.reach_m[0].min(band.reach_m[1])),
        above_m: most(|band| band.reach_m[1]),
        within_m: most(|band| band.range_m[1]),
    }
}

pub struct PlotFinder<'a> {
    terrain: &'a Terrain,
    eye: DVec3,
    sides: [DVec3; 4],
    water_level: f64,
}

impl<'a> PlotFinder<'a> {
    pub fn new(terrain: &'a Terrain, view: &View, water_level: Option<f64>) -> Self {
        Self { terrain, eye: view.eye, sides: view.side_normals(), water_level: water_level.unwrap_or(f64::MIN) }
    }

    /// Sites on the patch's border are in its neighbour's plots too. The GPU keeps each for the patch that it is on.
    pub fn find(&self, band: &Band, patch: &Patch, mesh: &PatchMesh, mut found: impl FnMut(Plot)) {
        let cell_m = self.terrain.cell_m * spacing(patch.node.level);
        let corner_m = patch.node.corner(NODE_CELLS) * self.terrain.cell_m;
        let end_m = corner_m + self.terrain.node_cells(patch.node) * cell_m;
        let site = |position_m: DVec2| (position_m / band.spacing_m).floor().as_i64vec2();
        let first = site(corner_m.max(self.eye.xz() - band.range_m[1]));
        let end = site(end_m.min(self.eye.xz() + band.range_m[1])) + 1;
        let starts = |axis: usize| (first[axis]..end[axis]).step_by(band.across as usize);
        for first in starts(1).flat_map(|y| starts(0).map(move |x| I64Vec2::new(x, y))) {
            let size = (end - first).min(I64Vec2::splat(band.across));
            let [near_m, far_m] = [first, first + size].map(|site| site.as_dvec2() * band.spacing_m);
            let [low, high] = mesh.y_range((near_m - corner_m) / cell_m, (far_m - corner_m) / cell_m);
            let ground = Aabb { min: near_m.extend(low).xzy(), max: far_m.extend(high).xzy() };
            if high > self.water_level && self.may_show(band, ground) {
                found(Plot { first, size });
            }
        }
    }

    fn may_show(&self, band: &Band, ground: Aabb) -> bool {
        let farthest_m = (ground.min - self.eye).abs().max((ground.max - self.eye).abs()).length();
        let plants = ground.grown(band.reach_m[0], band.reach_m[1]);
        ground.distance(self.eye) < band.range_m[1]
            && farthest_m >= band.range_m[0]
            && self.sides.iter().all(|&side| !plants.is_behind(self.eye, side))
    }
}
