//! Loose material, moved by particles. They travel in any direction, so fans come out round where a cellular
//! scheme would make them octagonal.

use super::{cell_m, slopes};
use crate::grid::Grid;
use crate::noise::smoothstep;
use crate::random::Random;
use glam::{FloatExt, Vec2};

/// The four samples around a position given in cells, and where it lies between them.
struct Footprint {
    corners: [usize; 4],
    inside: Vec2,
}

impl Footprint {
    fn at(grid: &Grid, position: Vec2) -> Option<Self> {
        (position.min_element() >= 0.0 && position.max_element() < grid.cells()).then(|| {
            let corner = position.as_uvec2();
            let first = corner.y as usize * grid.size + corner.x as usize;
            let corners = [first, first + 1, first + grid.size, first + grid.size + 1];
            Self { corners, inside: position - corner.as_vec2() }
        })
    }

    fn gradient(&self, grid: &Grid) -> Vec2 {
        let [nw, ne, sw, se] = self.corners.map(|index| grid[index]);
        Vec2::new((ne - nw).lerp(se - sw, self.inside.y), (sw - nw).lerp(se - ne, self.inside.x))
    }

    fn add(&self, grid: &mut Grid, amount: f32) {
        let Vec2 { x, y } = self.inside;
        let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        self.corners.iter().zip(weights).for_each(|(&index, weight)| grid[index] += amount * weight);
    }
}

/// Thermal erosion (Musgrave, Kolb and Mace 1989): cliffs shed stones, which roll until the ground is gentler than
/// their angle of repose. Returns the depth of the heaps.
pub fn erode_thermally(height: &mut Grid, stones: u32, random: &mut Random) -> Grid {
    const ROUNDS: u32 = 14;
    const STONE_M: f32 = 1.3;
    // Gullies funnel the stones, so that they pile up as separate cones.
    let gully_m = height.high_pass(4.0);
    let cliffs = slopes(height).blurred(3.0);
    let cliffs = cliffs.map(|index, slope| smoothstep(0.9, 1.35, slope) * smoothstep(2.0, -8.0, gully_m[index]));
    let sources: Vec<usize> = (0..cliffs.values.len()).filter(|&index| random.chance(cliffs[index])).collect();
    let mut talus = height.map(|_, _| 0.0);
    for _ in 0..ROUNDS {
        for _ in 0..stones / ROUNDS {
            let source = height.position(sources[random.bits() as usize % sources.len()]) + random.point() - 0.5;
            if let Some(rest) = roll(height, source, random) {
                rest.add(height, STONE_M);
                rest.add(&mut talus, STONE_M);
            }
        }
        // Creep evens out the lumps that single stones leave.
        let even = height.blurred(1.0);
        let cover = talus.blurred(1.0);
        *height = height.map(|index, now| now.lerp(even[index], smoothstep(1.0, 5.0, cover[index])));
    }
    talus
}

/// Where a stone comes to rest, unless it leaves the map.
fn roll(height: &Grid, mut position: Vec2, random: &mut Random) -> Option<Footprint> {
    // 27 to 33 degrees: the spread makes a heap's foot concave.
    let repose = random.range(0.5, 0.66) * cell_m(height);
    let mut heading = Vec2::ZERO;
    let mut momentum = 0.0;
    for _ in 0..300 {
        let here = Footprint::at(height, position)?;
        let gradient = here.gradient(height);
        momentum = f32::min(0.5 * momentum + gradient.length() - repose, repose);
        if momentum < 0.0 {
            return Some(here);
        }
        heading = (0.5 * heading - gradient.normalize_or_zero() + random.point() - 0.5).normalize_or_zero();
        position += heading;
    }
    None
}

/// Hydraulic erosion by raindrops (Beyer 2015, "Implementation of a method for hydraulic erosion"): each cuts a rill
/// while it can carry more, and builds a fan where the slope eases. Returns the change in height.
pub fn erode_hydraulically(height: &mut Grid, drops: u32, random: &mut Random) -> Grid {
    const LIFETIME_STEPS: u32 = 90;
    const SEDIMENT_CAPACITY: f32 = 0.12;
    const EROSION_RATE: f32 = 0.05;
    const DEPOSITION_RATE: f32 = 0.08;
    let before = height.clone();
    for _ in 0..drops {
        let mut position = random.point() * height.cells();
        let mut heading = Vec2::ZERO;
        let mut load = 0.0;
        for step in 0..LIFETIME_STEPS {
            let Some(here) = Footprint::at(height, position) else { break };
            let gradient = here.gradient(height);
            heading = (heading - gradient.normalize_or_zero() + 0.4 * (random.point() - 0.5)).normalize_or_zero();
            let water = smoothstep(LIFETIME_STEPS as f32, 0.5 * LIFETIME_STEPS as f32, step as f32);
            let free_capacity = SEDIMENT_CAPACITY * water * (-gradient.dot(heading)).clamp(0.0, cell_m(height)) - load;
            // The last step drops everything, so that no material is lost.
            let eroded = if step + 1 == LIFETIME_STEPS {
                -load
            } else {
                free_capacity * if free_capacity > 0.0 { EROSION_RATE } else { DEPOSITION_RATE }
            };
            here.add(height, -eroded);
            load += eroded;
            position += heading;
        }
    }
    let change = height.map(|index, now| now - before[index]).blurred(0.7);
    *height = before.map(|index, was| was + change[index]);
    change
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Edge;

    #[test]
    fn rain_in_a_closed_basin_conserves_mass() {
        let mut basin = Grid::from_fn(65, Edge::Clamp, |uv| 3000.0 * (uv - 0.5).length_squared());
        let change = erode_hydraulically(&mut basin, 500, &mut Random::new(1));
        let moved = change.map(|_, change_m| change_m.abs()).mean();
        assert!(moved > 0.1 && change.mean().abs() < 0.01 * moved);
    }

    #[test]
    fn stones_rest_only_below_the_angle_of_repose() {
        let rests_on = |degrees: f32| {
            let ramp = Grid::from_fn(33, Edge::Clamp, |uv| uv.x * super::super::WIDTH_M * degrees.to_radians().tan());
            roll(&ramp, Vec2::splat(16.0), &mut Random::new(1)).is_some()
        };
        assert!(rests_on(25.0) && !rests_on(40.0));
    }
}
