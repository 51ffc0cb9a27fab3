//! Ray casting down the quadtree, to the same triangles that the finest resident level draws.

use super::triangle::SNAP;
use crate::terrain::{Aabb, NODE_CELLS, NodeBounds, Terrain, TileKey, spacing};
use glam::{DVec3, IVec2, Vec3Swizzles};

impl Terrain {
    /// The first point at which the ray meets the surface, from either side.
    pub fn raycast(&self, origin: DVec3, direction: DVec3) -> Option<DVec3> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let root = self.root();
        let mut nearest = f64::INFINITY;
        self.cast_in_node(root, self.node_bounds(root)?, origin, direction, &mut nearest);
        nearest.is_finite().then(|| origin + direction * nearest)
    }

    fn cast_in_node(&self, node: TileKey, bounds: NodeBounds, origin: DVec3, direction: DVec3, nearest: &mut f64) {
        if bounds.is_empty() {
            return;
        }
        let tight = self.node_box(node, &bounds);
        let tolerance = SNAP * self.cell_m.max_element();
        let padded = Aabb { min: tight.min - tolerance, max: tight.max + tolerance };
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
        for triangle in (low.y..=high.y)
            .flat_map(|y| (low.x..=high.x).flat_map(move |x| self.triangles(node.level, IVec2::new(x, y))))
        {
            let clearance = origin.y - self.y_offset - self.y_scale * triangle.sample_at(start);
            let distance = clearance / (self.y_scale * triangle.gradient.dot(step) - direction.y);
            if (0.0..*nearest).contains(&distance) && triangle.contains(start + step * distance, SNAP) {
                *nearest = distance;
            }
        }
    }
}
