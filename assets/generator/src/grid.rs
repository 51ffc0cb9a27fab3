//! A square field of numbers, with the filters that the landscape and the materials share.

use glam::{FloatExt, Vec2};
use std::ops::{Index, IndexMut};

/// What lies past the last sample.
#[derive(Clone, Copy)]
pub enum Edge {
    /// The border repeats, and the corner samples sit on the unit square's corners.
    Clamp,
    /// The opposite side follows.
    Wrap,
}

#[derive(Clone)]
pub struct Grid {
    pub size: usize,
    pub values: Vec<f32>,
    edge: Edge,
}

impl Grid {
    /// Samples `value` over the unit square, with v running down the rows.
    pub fn from_fn(size: usize, edge: Edge, mut value: impl FnMut(Vec2) -> f32) -> Self {
        let blank = Self { size, edge, values: vec![0.0; size * size] };
        blank.map(|index, _| value(blank.uv(index)))
    }

    /// A grid of the same shape, from each sample's index and value.
    pub fn map(&self, mut value: impl FnMut(usize, f32) -> f32) -> Self {
        Self { values: self.values.iter().enumerate().map(|(index, &old)| value(index, old)).collect(), ..*self }
    }

    /// Column and row.
    pub fn position(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.size) as f32, (index / self.size) as f32)
    }

    pub fn uv(&self, index: usize) -> Vec2 {
        self.position(index) / self.cells()
    }

    /// Cells across the unit square.
    pub fn cells(&self) -> f32 {
        match self.edge {
            Edge::Clamp => (self.size - 1) as f32,
            Edge::Wrap => self.size as f32,
        }
    }

    pub fn index_of(&self, column: i32, row: i32) -> usize {
        let size = self.size as i32;
        let inside = |at: i32| match self.edge {
            Edge::Clamp => at.clamp(0, size - 1),
            Edge::Wrap if (0..size).contains(&at) => at,
            Edge::Wrap => at.rem_euclid(size),
        };
        (inside(row) * size + inside(column)) as usize
    }

    pub fn get(&self, column: i32, row: i32) -> f32 {
        self[self.index_of(column, row)]
    }

    /// Bilinear.
    pub fn sample(&self, uv: Vec2) -> f32 {
        let p = uv * self.cells();
        let corner = p.floor().as_ivec2();
        let t = p - p.floor();
        let along = |row| self.get(corner.x, row).lerp(self.get(corner.x + 1, row), t.x);
        along(corner.y).lerp(along(corner.y + 1), t.y)
    }

    /// Change per cell, by central differences.
    pub fn gradient(&self, index: usize) -> Vec2 {
        let [x, y] = self.position(index).as_ivec2().to_array();
        Vec2::new(self.get(x + 1, y) - self.get(x - 1, y), self.get(x, y + 1) - self.get(x, y - 1)) / 2.0
    }

    pub fn mean(&self) -> f32 {
        (self.values.iter().map(|&value| f64::from(value)).sum::<f64>() / self.values.len() as f64) as f32
    }

    /// Gaussian, with `sigma` in cells.
    pub fn blurred(&self, sigma: f32) -> Self {
        let radius = (sigma * 2.5).ceil() as i32;
        let weights: Vec<f32> = (-radius..=radius).map(|at| (-0.5 * (at as f32 / sigma).powi(2)).exp()).collect();
        let total: f32 = weights.iter().sum();
        let blur_rows_and_transpose = |source: &Self| {
            let mut result = source.clone();
            for row in 0..self.size {
                let padded: Vec<f32> =
                    (-radius..self.size as i32 + radius).map(|x| source.get(x, row as i32)).collect();
                for (column, window) in padded.windows(weights.len()).enumerate() {
                    let sum: f32 = window.iter().zip(&weights).map(|(value, weight)| value * weight).sum();
                    result[column * self.size + row] = sum / total;
                }
            }
            result
        };
        blur_rows_and_transpose(&blur_rows_and_transpose(self))
    }

    /// How far each sample stands above its surroundings within about `sigma` cells.
    pub fn high_pass(&self, sigma: f32) -> Self {
        self.blurred(sigma).map(|index, around| self[index] - around)
    }

    /// Twice the cells, by the four-point scheme (Dyn, Levin and Gregory 1987); bilinear would leave facets.
    pub fn upsampled(&self) -> Self {
        let taps = |at: i32| if at % 2 == 0 { [0.0, 1.0, 0.0, 0.0] } else { [-0.0625, 0.5625, 0.5625, -0.0625] };
        let size = self.size * 2 - 1;
        let value = |index: usize| {
            let (x, y) = ((index % size) as i32, (index / size) as i32);
            let along = |row| (-1..).zip(taps(x)).map(|(dx, tap)| tap * self.get(x / 2 + dx, row)).sum::<f32>();
            (-1..).zip(taps(y)).map(|(dy, tap)| tap * along(y / 2 + dy)).sum()
        };
        Self { size, edge: self.edge, values: (0..size * size).map(value).collect() }
    }

    /// Half the samples each way, as means of four.
    pub fn downsampled(&self) -> Self {
        Self::from_fn(self.size / 2, self.edge, |uv| self.sample(uv + 0.5 / self.cells()))
    }
}

impl Index<usize> for Grid {
    type Output = f32;

    fn index(&self, index: usize) -> &f32 {
        &self.values[index]
    }
}

impl IndexMut<usize> for Grid {
    fn index_mut(&mut self, index: usize) -> &mut f32 {
        &mut self.values[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_reproduces_a_cubic() {
        let cubic = |uv: Vec2| uv.x.powi(3) - uv.x * uv.y * uv.y;
        let fine = Grid::from_fn(9, Edge::Clamp, cubic).upsampled();
        let index = fine.index_of(7, 9);
        assert!((fine[index] - cubic(fine.uv(index))).abs() < 1e-6);
    }

    #[test]
    fn a_wrapped_blur_keeps_the_mean() {
        let grid = Grid::from_fn(16, Edge::Wrap, |uv| if uv == Vec2::ZERO { 256.0 } else { 0.0 });
        assert!((grid.blurred(2.0).mean() - 1.0).abs() < 1e-5);
    }
}
