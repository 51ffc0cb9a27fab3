//! Heights, normals and rays, answered from the two triangles per cell that the finest level at hand draws.

use super::{Aabb, Key, NODE_CELLS, TILE_CELLS, Terrain, spacing};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

/// In cells. `column * cellSize / cellSize` is not always `column`, yet must land on that sample.
const SNAP: f64 = 1e-7;

/// One triangle's plane, in cells and sample units.
struct Facet {
    /// The right-angled corner.
    corner: DVec2,
    /// The two legs: positive for a cell's north-west triangle, negative for its south-east one.
    legs: DVec2,
    sample: f64,
    gradient: DVec2,
}

impl Facet {
    fn contains(&self, at: DVec2, slack: f64) -> bool {
        let local = (at - self.corner) / self.legs;
        local.min_element() >= -slack && local.element_sum() <= 1.0 + slack
    }

    fn sample_at(&self, at: DVec2) -> f64 {
        self.sample + self.gradient.dot(at - self.corner)
    }
}

fn snap(at: DVec2) -> DVec2 {
    DVec2::select((at - at.round()).abs().cmplt(DVec2::splat(SNAP)), at.round(), at)
}

impl Terrain {
    /// The cell's triangles that have all their corners.
    fn facets(&self, level: i32, cell: IVec2) -> impl Iterator<Item = Facet> {
        let place = move |at: IVec2| (at.as_dvec2() * spacing(level)).min(self.cells().as_dvec2());
        [(cell, 1), (cell + 1, -1)].into_iter().filter_map(move |(corner, side)| {
            let [sample, across, down] = [IVec2::ZERO, IVec2::X, IVec2::Y]
                .map(|step| f64::from(self.field.samples.get(level, corner + step * side)));
            let legs = place(corner + side) - place(corner);
            let gradient = DVec2::new(across - sample, down - sample) / legs;
            gradient.is_finite().then(|| Facet { corner: place(corner), legs, sample, gradient })
        })
    }

    fn level_at_hand(&self, at: DVec2) -> Option<i32> {
        self.field.samples.level_at_hand(Key::new(0, at.as_ivec2() / TILE_CELLS))
    }

    fn is_inside(&self, at: DVec2) -> bool {
        at.cmpge(DVec2::ZERO).all() && at.cmple(self.cells().as_dvec2()).all()
    }

    /// A point on an edge belongs to the cells on both sides, and either may be a hole.
    fn facet_at(&self, at: DVec2) -> Option<Facet> {
        let level = self.level_at_hand(at)?;
        let (cell, last) = (at / spacing(level), self.field.samples.level_size(level) - 2);
        let (high, low) = (cell.as_ivec2().min(last), (cell.ceil().as_ivec2() - 1).max(IVec2::ZERO));
        [high, IVec2::new(low.x, high.y), IVec2::new(high.x, low.y), low]
            .into_iter()
            .find_map(|cell| self.facets(level, cell).find(|facet| facet.contains(at, SNAP)))
    }

    /// The surface in sample units, at a position in cells.
    pub(super) fn sample_at(&self, at: DVec2) -> Option<f64> {
        let at = Some(snap(at)).filter(|&at| self.is_inside(at))?;
        if at == at.floor() && self.level_at_hand(at) == Some(0) {
            return Some(f64::from(self.field.samples.get(0, at.as_ivec2()))).filter(|sample| !sample.is_nan());
        }
        Some(self.facet_at(at)?.sample_at(at))
    }

    pub fn height_at(&self, position_m: DVec2) -> Option<f64> {
        Some(self.y_offset + self.y_scale * self.sample_at(position_m / self.cell_m)?)
    }

    pub fn normal_at(&self, position_m: DVec2) -> Option<DVec3> {
        let at = Some(snap(position_m / self.cell_m)).filter(|&at| self.is_inside(at))?;
        let slope = self.facet_at(at)?.gradient * self.y_scale / self.cell_m;
        Some(DVec3::new(0.0 - slope.x, 1.0, 0.0 - slope.y).normalize())
    }

    /// The first point at which the ray meets the surface, from either side.
    pub fn raycast(&self, origin: DVec3, direction: DVec3) -> Option<DVec3> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let root = self.root();
        let mut nearest = f64::INFINITY;
        self.cast_in_node(root, self.node_bounds(root)?, origin, direction, &mut nearest);
        nearest.is_finite().then(|| origin + direction * nearest)
    }

    fn cast_in_node(&self, node: Key, bounds: super::NodeBounds, origin: DVec3, direction: DVec3, nearest: &mut f64) {
        if bounds.is_empty() {
            return;
        }
        let (tight, slack) = (self.node_box(node, &bounds), SNAP * self.cell_m.max_element());
        let padded = Aabb { min: tight.min - slack, max: tight.max + slack };
        let Some((enter, leave)) = padded.clip_ray(origin, direction).filter(|&(enter, _)| enter < *nearest) else {
            return;
        };
        if let Some(children) = self.children_bounds(node).filter(|_| node.level > 0) {
            // The child that the ray meets first goes first, so that its hit prunes the rest.
            let flip = usize::from(direction.x < 0.0) + 2 * usize::from(direction.z < 0.0);
            for (child, bounds) in (0..4).map(|order| children[order ^ flip]) {
                self.cast_in_node(child, bounds, origin, direction, nearest);
            }
            return;
        }
        let (start, step) = (origin.xz() / self.cell_m, direction.xz() / self.cell_m);
        let [from, to] = [enter, leave].map(|distance| (start + step * distance) / spacing(node.level));
        let first = node.index() * NODE_CELLS;
        let low = (from.min(to) - SNAP).as_ivec2().max(first);
        let high = (from.max(to) + SNAP)
            .as_ivec2()
            .min(first + (NODE_CELLS - 1))
            .min(self.field.samples.level_size(node.level) - 2);
        for facet in
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).flat_map(move |x| self.facets(node.level, IVec2::new(x, y))))
        {
            let clearance = origin.y - self.y_offset - self.y_scale * facet.sample_at(start);
            let distance = clearance / (self.y_scale * facet.gradient.dot(step) - direction.y);
            if (0.0..*nearest).contains(&distance) && facet.contains(start + step * distance, SNAP) {
                *nearest = distance;
            }
        }
    }
}
