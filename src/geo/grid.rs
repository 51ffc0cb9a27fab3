//! A raster's grid of samples, on the ground.

use super::georeference::Georeference;
use super::system::{Direction, System};
use glam::{DMat2, DVec2, DVec3, IVec2};
use std::rc::Rc;

/// The scale is measured over about this much ground, which is long beside rounding and short beside curvature.
const MEASURED_M: f64 = 50.0;
/// A line is followed in this many straight steps.
const LINE_STEPS: i32 = 64;

#[derive(Clone)]
pub struct GeoGrid {
    pub georeference: Georeference,
    pub size: IVec2,
    /// `None` if the file names none.
    pub system: Option<Rc<System>>,
}

/// The same meridian, within half a turn of `near`.
pub fn wrap_longitude(longitude: f64, near: f64) -> f64 {
    longitude - 360.0 * ((longitude - near) / 360.0).round()
}

/// The lowest and highest corners of where `place` puts a rectangle's outline. Points that it cannot place are left out.
pub fn outline_bounds([low, high]: [DVec2; 2], place: &dyn Fn(DVec2) -> DVec2) -> [DVec2; 2] {
    let mut bounds = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    for step in 0..=LINE_STEPS {
        let DVec2 { x, y } = low.lerp(high, f64::from(step) / f64::from(LINE_STEPS));
        for point in [[x, low.y], [x, high.y], [low.x, y], [high.x, y]] {
            let point = place(point.into());
            if point.is_finite() {
                bounds = [bounds[0].min(point), bounds[1].max(point)];
            }
        }
    }
    bounds
}

impl GeoGrid {
    pub fn last(&self) -> DVec2 {
        (self.size - 1).as_dvec2()
    }

    pub fn is_geographic(&self) -> bool {
        self.system.as_ref().is_some_and(|system| system.unit_m == 0.0 && system.name.is_some())
    }

    /// Whether its longitudes and latitudes can be shown.
    pub fn has_position(&self) -> bool {
        self.system.as_ref().is_some_and(|system| system.problem.is_none())
    }

    pub fn transform(&self, point: DVec2, direction: Direction) -> DVec2 {
        self.system.as_ref().map_or(DVec2::NAN, |system| (system.transform)(point, direction))
    }

    fn raw_lon_lat(&self, sample: DVec2) -> DVec2 {
        self.transform(self.georeference.map_from_sample().transform_point2(sample), Direction::ToLonLat)
    }

    pub fn centre_lon_lat(&self) -> DVec2 {
        self.raw_lon_lat(self.last() / 2.0)
    }

    /// On the system's own datum. The longitude runs on past 180, so that it is continuous across the grid.
    pub fn lon_lat(&self, sample: DVec2, centre_longitude: f64) -> DVec2 {
        let at = self.raw_lon_lat(sample);
        at.with_x(wrap_longitude(at.x, centre_longitude))
    }

    /// The grid may cross the antimeridian or use 0..360, so the longitude is wrapped to be nearest to it.
    pub fn sample(&self, lon_lat: DVec2) -> DVec2 {
        let lon_lat = lon_lat.with_x(wrap_longitude(lon_lat.x, self.centre_lon_lat().x));
        let mut map = self.transform(lon_lat, Direction::FromLonLat);
        if self.is_geographic() {
            map.x = wrap_longitude(map.x, self.georeference.centre(self.size).x);
        }
        self.georeference.map_from_sample().inverse().transform_point2(map)
    }

    /// The south-west and north-east corners, in degrees, of the samples and `margin` cells around them.
    pub fn lon_lat_bounds(&self, margin: f64) -> [DVec2; 2] {
        let centre = self.centre_lon_lat().x;
        let corners = [DVec2::splat(-margin), self.last() + margin];
        let [mut low, mut high] = outline_bounds(corners, &|sample| self.lon_lat(sample, centre));
        for latitude in [-90.0, 90.0] {
            let pole = self.sample(DVec2::new(centre, latitude));
            if !self.is_geographic() && pole.cmpge(corners[0]).all() && pole.cmple(corners[1]).all() {
                low = DVec2::new(centre - 180.0, low.y.min(latitude));
                high = DVec2::new(centre + 180.0, high.y.max(latitude));
            }
        }
        [low, high]
    }

    fn geocentric(&self, sample: DVec2) -> DVec3 {
        self.system.as_ref().map_or(DVec3::NAN, |system| system.geocentric(self.raw_lon_lat(sample)))
    }

    /// The metres east and north of a step of one column and of one row, at a sample. `None` without a system.
    pub fn ground_axes(&self, centre: DVec2) -> Option<DMat2> {
        let DVec2 { x: longitude, y: latitude } = self.raw_lon_lat(centre).map(f64::to_radians);
        let outward = DVec2::from_angle(longitude);
        let east = outward.perp().extend(0.0);
        let north = (outward * -latitude.sin()).extend(latitude.cos());
        let axis = |step: DVec2| {
            let mut slope = DVec3::ZERO;
            // The first round finds how many cells make up the length to measure.
            let mut cells = 0.25;
            for _ in 0..2 {
                slope =
                    (self.geocentric(centre + step * cells) - self.geocentric(centre - step * cells)) / (2.0 * cells);
                cells = MEASURED_M / slope.length();
            }
            DVec2::new(slope.dot(east), slope.dot(north))
        };
        Some(DMat2::from_cols(axis(DVec2::X), axis(DVec2::Y))).filter(|axes| axes.determinant().is_normal())
    }

    /// The length on the ellipsoid of a line that is straight on the grid. NaN without a system.
    pub fn length_m(&self, from: DVec2, to: DVec2) -> f64 {
        let at = |step: i32| self.geocentric(from.lerp(to, f64::from(step) / f64::from(LINE_STEPS)));
        (0..LINE_STEPS).map(|step| at(step).distance(at(step + 1))).sum()
    }
}
