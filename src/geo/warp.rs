//! From the terrain's samples to the pixels of another raster.
//!
//! A projection is too slow to run for each texel, and the host's library cannot be called that often. So it is run
//! once on a lattice over the terrain, and interpolated with cubics, which is good to centimetres over 4000 km. On wider
//! terrain the lattice is finer, and covers only the raster.

use super::grid::{GeoGrid, wrap_longitude};
use super::system::Direction;
use glam::{DAffine2, DMat2, DVec2};

const MIN_LATTICE_CELLS: usize = 32;
const MAX_LATTICE_CELLS: usize = 128;
const MAX_ERROR_PIXELS: f64 = 0.25;
/// Of the raster's width, so that a lattice over it ends beyond its curved edges.
const FOOTPRINT_MARGIN: f64 = 0.01;

#[derive(Clone)]
pub enum Warp {
    Affine(DAffine2),
    Lattice(Lattice),
}

#[derive(Clone)]
pub struct Lattice {
    cells: usize,
    /// Row by row, over `region`.
    points: Vec<DVec2>,
    /// The lowest and highest of the terrain's samples that it covers.
    region: [DVec2; 2],
    /// Pixels from samples, for going on past the region.
    slope: DMat2,
}

/// The corners of a square's cells, row by row, from 0 to 1.
fn unit_lattice(cells: usize) -> impl Iterator<Item = DVec2> {
    (0..(cells + 1).pow(2))
        .map(move |at| DVec2::new((at % (cells + 1)) as f64, (at / (cells + 1)) as f64) / cells as f64)
}

impl Lattice {
    fn new(cells: usize, region @ [low, high]: [DVec2; 2], exact: &dyn Fn(DVec2) -> DVec2) -> Self {
        let (middle, step) = (low.midpoint(high), (high - low).min_element() / cells as f64);
        let [across, down] = [DVec2::X, DVec2::Y].map(|axis| (exact(middle + step * axis) - exact(middle)) / step);
        let points = unit_lattice(cells).map(|at| exact(low + at * (high - low))).collect();
        Self { cells, points, region, slope: DMat2::from_cols(across, down) }
    }

    /// The first of the four lattice lines around `at`, and their Lagrange weights.
    fn cubic_weights(&self, at: f64) -> (usize, [f64; 4]) {
        let first = (at as usize).clamp(1, self.cells - 2) - 1;
        let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|line| at - first as f64 - line);
        (first, [-b * c * d / 6.0, a * c * d / 2.0, -a * b * d / 2.0, a * b * c / 6.0])
    }

    fn apply(&self, sample: DVec2) -> DVec2 {
        let [low, high] = self.region;
        // Cubics hold for about a cell beyond their points.
        let cell = (high - low) / self.cells as f64;
        let near = sample.max(low - cell).min(high + cell);
        let at = (near - low) / cell;
        let ((column, across), (row, down)) = (self.cubic_weights(at.x), self.cubic_weights(at.y));
        let term = |tap: usize| {
            self.points[(row + tap / 4) * (self.cells + 1) + column + tap % 4] * (across[tap % 4] * down[tap / 4])
        };
        let beyond = if near == sample { DVec2::ZERO } else { self.slope * (sample - near) };
        (0..16).map(term).sum::<DVec2>() + beyond
    }

    /// Judged near the middles of some of its cells, with those at its edges.
    fn is_accurate(&self, exact: &dyn Fn(DVec2) -> DVec2) -> bool {
        let [low, high] = self.region;
        let inset = (high - low) / (2 * self.cells) as f64;
        let mut samples = unit_lattice(7).map(|at| low + inset + at * (high - low - 2.0 * inset));
        samples.all(|sample| self.apply(sample).distance(exact(sample)) <= MAX_ERROR_PIXELS)
    }
}

/// The terrain's samples that a raster covers, or would cover. All of them, if that cannot be told.
fn footprint(terrain: &GeoGrid, raster: &GeoGrid) -> [DVec2; 2] {
    let whole = [DVec2::ZERO, terrain.last()];
    let [mut low, mut high] = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    for at in unit_lattice(MIN_LATTICE_CELLS) {
        let sample = terrain.sample(raster.lon_lat(at * raster.size.as_dvec2() - 0.5, 0.0));
        if !sample.is_finite() {
            return whole;
        }
        (low, high) = (low.min(sample), high.max(sample));
    }
    let margin = FOOTPRINT_MARGIN * (high - low);
    let shared = [(low - margin).max(whole[0]), (high + margin).min(whole[1])];
    if shared[0].cmplt(shared[1]).all() { shared } else { [low, high] }
}

impl Warp {
    /// `None` if their systems cannot be related. A raster that names no system is taken to be in the other's.
    pub fn between(terrain: &GeoGrid, raster: &GeoGrid) -> Option<Self> {
        let pixel_from_map = raster.georeference.map_from_sample().inverse();
        let raster_centre = raster.georeference.centre(raster.size);
        let (from, to) = match (&terrain.system, &raster.system) {
            (Some(from), Some(to)) if terrain.georeference.crs != raster.georeference.crs => (from, to),
            _ => {
                let mut map_from_sample = terrain.georeference.map_from_sample();
                if terrain.is_geographic() {
                    let own = terrain.georeference.centre(terrain.size).x;
                    map_from_sample.translation.x += wrap_longitude(own, raster_centre.x) - own;
                }
                return Some(Self::Affine(pixel_from_map * map_from_sample));
            }
        };
        if from.name.is_none() || to.name.is_none() || from.datum != to.datum {
            return None;
        }
        // One turn is chosen for the whole terrain, since a jump could not be interpolated.
        let raster_longitude = raster.centre_lon_lat().x;
        let longitude = wrap_longitude(terrain.centre_lon_lat().x, raster_longitude);
        let exact = |sample: DVec2| {
            let lon_lat = terrain.lon_lat(sample, longitude);
            let mut map = raster.transform(lon_lat, Direction::FromLonLat);
            if raster.is_geographic() {
                map.x = wrap_longitude(map.x, raster_centre.x + lon_lat.x - raster_longitude);
            }
            pixel_from_map.transform_point2(map)
        };
        let mut lattice = Lattice::new(MIN_LATTICE_CELLS, [DVec2::ZERO, terrain.last()], &exact);
        while lattice.cells < MAX_LATTICE_CELLS && !lattice.is_accurate(&exact) {
            lattice = Lattice::new(2 * lattice.cells, footprint(terrain, raster), &exact);
        }
        Some(Self::Lattice(lattice))
    }

    /// NaN where the raster's projection does not reach.
    pub fn apply(&self, sample: DVec2) -> DVec2 {
        match self {
            Self::Affine(affine) => affine.transform_point2(sample),
            Self::Lattice(lattice) => lattice.apply(sample),
        }
    }

    /// How many pixels a cell spans at a sample, along whichever of its axes spans more.
    pub fn pixels_per_cell(&self, sample: DVec2) -> f64 {
        let span = |step: DVec2| self.apply(sample + step).distance(self.apply(sample));
        span(DVec2::X).max(span(DVec2::Y))
    }
}
