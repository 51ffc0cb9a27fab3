//! A field of intersecting, lopsided pyramids that repeats over the unit square.
//!
//! It is cellular noise (Worley 1996, "A cellular texture basis function") with a different polygon as each cell's
//! measure of distance. Euclidean distance looks like paving stones; these give flat faces that meet in straight
//! creases.

use crate::random::Random;
use glam::Vec2;
use std::f32::consts::TAU;

const FACES: usize = 4;

struct Pyramid {
    apex: Vec2,
    top: f32,
    slopes: [Vec2; FACES],
    tone: f32,
}

pub struct Facets {
    cells: [i32; 2],
    pyramids: Vec<Pyramid>,
}

#[derive(Clone, Copy)]
pub struct Facet {
    /// About -1..1.
    pub height: f32,
    /// In -1..1, constant over a pyramid.
    pub tone: f32,
}

impl Facets {
    pub fn new(cells: [i32; 2], random: &mut Random) -> Self {
        let pyramid = |_| {
            let turn = random.range(-0.3, 0.3);
            let slope = |face| {
                let angle = (face as f32 + turn + random.range(-0.25, 0.25)) / FACES as f32 * TAU;
                Vec2::from_angle(angle) * random.range(0.8, 2.2)
            };
            let slopes = std::array::from_fn(slope);
            Pyramid { slopes, apex: random.point(), top: random.range(0.2, 0.9), tone: random.range(-1.0, 1.0) }
        };
        Self { cells, pyramids: (0..cells[0] * cells[1]).map(pyramid).collect() }
    }

    pub fn at(&self, uv: Vec2) -> Facet {
        let [across, down] = self.cells;
        let p = uv * Vec2::new(across as f32, down as f32);
        let cell = p.floor().as_ivec2();
        let mut highest = Facet { height: f32::MIN, tone: 0.0 };
        for row in cell.y - 2..=cell.y + 2 {
            for column in cell.x - 2..=cell.x + 2 {
                let pyramid = &self.pyramids[(row.rem_euclid(down) * across + column.rem_euclid(across)) as usize];
                let offset = p - Vec2::new(column as f32, row as f32) - pyramid.apex;
                let height = pyramid.top - pyramid.slopes.iter().map(|slope| slope.dot(offset)).fold(0.0, f32::max);
                if height > highest.height {
                    highest = Facet { height, tone: pyramid.tone };
                }
            }
        }
        highest
    }
}
