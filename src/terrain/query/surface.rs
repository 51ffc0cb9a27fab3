//! Heights and normals, read from the same triangles that the finest resident level draws.

use super::triangle::{SNAP, Triangle};
use crate::terrain::{TILE_CELLS, Terrain, TileKey, spacing};
use glam::{DVec2, DVec3, IVec2};

fn snap(at: DVec2) -> DVec2 {
    DVec2::select((at - at.round()).abs().cmplt(DVec2::splat(SNAP)), at.round(), at)
}

impl Terrain {
    /// The cell's triangles, without those that have a missing corner.
    pub(super) fn triangles(&self, level: i32, cell: IVec2) -> impl Iterator<Item = Triangle> {
        let position = move |at: IVec2| (at.as_dvec2() * spacing(level)).min(self.cells().as_dvec2());
        [(cell, 1), (cell + 1, -1)].into_iter().filter_map(move |(corner, side)| {
            let [sample, across, down] = [IVec2::ZERO, IVec2::X, IVec2::Y]
                .map(|step| f64::from(self.field.samples.get(level, corner + step * side)));
            let legs = position(corner + side) - position(corner);
            let gradient = DVec2::new(across - sample, down - sample) / legs;
            gradient.is_finite().then(|| Triangle { corner: position(corner), legs, sample, gradient })
        })
    }

    fn resident_level(&self, at: DVec2) -> Option<i32> {
        self.field.samples.resident_level(TileKey::new(0, at.as_ivec2() / TILE_CELLS))
    }

    fn is_inside(&self, at: DVec2) -> bool {
        at.cmpge(DVec2::ZERO).all() && at.cmple(self.cells().as_dvec2()).all()
    }

    /// A point on an edge belongs to the cells on both sides, and either may be a hole.
    fn triangle_at(&self, at: DVec2) -> Option<Triangle> {
        let level = self.resident_level(at)?;
        let cell = at / spacing(level);
        let last = self.field.samples.level_size(level) - 2;
        let (high, low) = (cell.as_ivec2().min(last), (cell.ceil().as_ivec2() - 1).max(IVec2::ZERO));
        [high, IVec2::new(low.x, high.y), IVec2::new(high.x, low.y), low]
            .into_iter()
            .find_map(|cell| self.triangles(level, cell).find(|triangle| triangle.contains(at, SNAP)))
    }

    /// The surface in sample units, at a position in cells.
    pub(in crate::terrain) fn sample_at(&self, at: DVec2) -> Option<f64> {
        let at = Some(snap(at)).filter(|&at| self.is_inside(at))?;
        if at == at.floor() && self.resident_level(at) == Some(0) {
            return Some(f64::from(self.field.samples.get(0, at.as_ivec2()))).filter(|sample| !sample.is_nan());
        }
        Some(self.triangle_at(at)?.sample_at(at))
    }

    pub fn height_at(&self, position_m: DVec2) -> Option<f64> {
        Some(self.y_offset + self.y_scale * self.sample_at(position_m / self.cell_m)?)
    }

    pub fn normal_at(&self, position_m: DVec2) -> Option<DVec3> {
        let at = Some(snap(position_m / self.cell_m)).filter(|&at| self.is_inside(at))?;
        let slope = self.triangle_at(at)?.gradient * self.y_scale / self.cell_m;
        Some(DVec3::new(0.0 - slope.x, 1.0, 0.0 - slope.y).normalize())
    }
}
