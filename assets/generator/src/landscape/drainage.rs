//! Where water goes on a height field.

use crate::grid::Grid;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

/// The cells around `index`, with their distances in cells.
pub fn neighbours(grid: &Grid, index: usize) -> impl Iterator<Item = (usize, f32)> + use<> {
    let size = grid.size as i32;
    let column = (index % grid.size) as i32;
    let row = (index / grid.size) as i32;
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)].into_iter().filter_map(move |(dx, dy)| {
        let (x, y) = (column + dx, row + dy);
        let inside = (0..size).contains(&x) && (0..size).contains(&y);
        inside.then(|| ((y * size + x) as usize, if dx * dy == 0 { 1.0 } else { SQRT_2 }))
    })
}

/// An integer that sorts as the height does, for heights above -100 m.
fn sort_key(height_m: f32) -> u32 {
    (height_m + 100.0).to_bits()
}

pub fn ascending_order(height: &Grid) -> Vec<usize> {
    let mut keyed: Vec<_> = height.values.iter().enumerate().map(|(index, &h)| (sort_key(h), index as u32)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, index)| index as usize).collect()
}

/// The total of `sources` over the cells that drain through each cell, itself included.
///
/// Flow is shared among all lower neighbours by a power of the slope (Holmgren 1994, "Multiple flow direction
/// algorithms for runoff modelling"). Sending it all to the steepest draws streaks along the grid.
pub fn accumulate_flow(height: &Grid, ascending_order: &[usize], sources: Grid) -> Grid {
    let mut carried = sources;
    for &index in ascending_order.iter().rev() {
        let share = |other: usize, distance: f32| ((height[index] - height[other]).max(0.0) / distance).powi(3);
        let total: f32 = neighbours(height, index).map(|(other, distance)| share(other, distance)).sum();
        if total > 0.0 {
            let flow = carried[index];
            neighbours(height, index)
                .for_each(|(other, distance)| carried[other] += share(other, distance) / total * flow);
        }
    }
    carried
}

/// Raises every hollow until it spills to the map's edge or to ground below `outlet_m`.
///
/// Barnes, Lehman and Mulla 2014, "Priority-flood: an optimal depression-filling and watershed-labeling algorithm".
pub fn fill_depressions(height: &mut Grid, outlet_m: f32) {
    // Enough of a fall to survive rounding to f32, so that water crosses the filled ground.
    const FALL_M: f32 = 0.002;
    let is_outlet = |index| height[index] < outlet_m || neighbours(height, index).count() < 8;
    let mut reached: Vec<bool> = (0..height.values.len()).map(is_outlet).collect();
    let mut frontier: BinaryHeap<_> =
        (0..reached.len()).filter(|&index| reached[index]).map(|i| Reverse((sort_key(height[i]), i))).collect();
    while let Some(Reverse((_, index))) = frontier.pop() {
        for (other, distance) in neighbours(height, index) {
            if !std::mem::replace(&mut reached[other], true) {
                height[other] = height[other].max(height[index] + FALL_M * distance);
                frontier.push(Reverse((sort_key(height[other]), other)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Edge;

    #[test]
    fn a_funnel_drains_every_cell_to_its_centre() {
        let funnel = Grid::from_fn(17, Edge::Clamp, |uv| 100.0 * (uv - 0.5).length());
        let area = accumulate_flow(&funnel, &ascending_order(&funnel), funnel.map(|_, _| 1.0));
        assert!((area.get(8, 8) - 17.0 * 17.0).abs() < 0.01);
    }

    #[test]
    fn a_funnel_fills_to_its_lowest_rim() {
        let mut funnel = Grid::from_fn(17, Edge::Clamp, |uv| 100.0 * (uv - 0.5).length());
        fill_depressions(&mut funnel, -1.0);
        assert!((funnel.get(8, 8) - 50.0).abs() < 0.1);
    }
}
