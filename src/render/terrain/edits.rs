//! Which entries of the caches an edit outdates.

use super::heights::HeightAtlas;
use super::pages::PageCache;
use super::relief_bakes::shadow_inputs;
use super::tiles::TileCache;
use crate::terrain::{APRON, Change, NEAR_REACH, TILE_CELLS, Terrain, Texels, TileKey, far_occlusion_change, spacing};
use crate::terrain::{NODE_CELLS, SHADOW_SPREAD, shadow_reach_m};
use crate::world::World;
use glam::{DVec2, Vec3Swizzles};

/// A tile is baked again once edits have tilted its distant horizon by this much, which is about a step of its texels.
const MAX_HORIZON_DRIFT: f32 = 0.02;
/// Filtering carries a change this many samples of any level beyond its own.
const FILTER_REACH: f64 = 3.0;

/// In the terrain's cells, from some of them to the square of a tile or a node. It is zero where they overlap.
fn gap([first, last]: [DVec2; 2], key: TileKey, side_cells: i32) -> DVec2 {
    let corner = key.corner(side_cells);
    (first - corner - f64::from(side_cells) * spacing(key.level)).max(corner - last).max(DVec2::ZERO)
}

/// Whether any of `bounds` is within `margin` of a tile's own samples, or of the file's if those are coarser.
fn is_near(bounds: [DVec2; 2], tile: TileKey, margin: i32) -> bool {
    gap(bounds, tile, TILE_CELLS).max_element() <= (f64::from(margin) + FILTER_REACH) * spacing(tile.level.max(0))
}

/// Whether the shadow of the changed ground, old or new, may fall on a tile.
fn may_shade(world: &World, change: &Change, tile: TileKey, lowest_y: f32) -> bool {
    let (Terrain { cell_m, .. }, to_sun) = (&world.terrain, world.lighting.to_sun());
    let reach_m = shadow_reach_m(world.terrain.y(change.highest) - f64::from(lowest_y), to_sun);
    let [first, last] = change.bounds.map(|corner| corner.as_dvec2() * cell_m);
    let side_m = f64::from(TILE_CELLS) * spacing(tile.level) * cell_m;
    let offset = (tile.index().as_dvec2() + 0.5) * side_m - first.midpoint(last);
    let away = -to_sun.xz().as_dvec2().normalize_or_zero();
    let along = offset.dot(away).clamp(0.0, reach_m.max(0.0));
    let radius_m = (0.6 * side_m + 0.5 * (last - first)).length() + SHADOW_SPREAD * along;
    reach_m > 0.0 && offset.distance(along * away) < radius_m
}

/// Returns whether the heights have changed.
pub(super) fn take_edits(
    world: &World,
    heights: &mut HeightAtlas,
    tiles: &mut TileCache,
    pages: &mut PageCache,
) -> bool {
    let terrain = &world.terrain;
    let of_heights = terrain.field.samples.take_changes();
    for change in &of_heights {
        let bounds = change.bounds.map(|corner| corner.as_dvec2());
        // A mesh holds its parent's heights too.
        heights.meshes.mark_stale(|node| {
            gap(bounds, node, NODE_CELLS).max_element() <= 2.0 * FILTER_REACH * spacing(node.level.max(0))
        });
        pages.cache.mark_stale(|tile| is_near(bounds, tile, APRON));
        tiles.bakes.mark_outdated(|_| true);
        let shows_other_sun = tiles.bakes.shown != shadow_inputs(world);
        tiles.relief.revise(|tile, relief| {
            let gap_m = (gap(bounds, tile, TILE_CELLS) * terrain.cell_m).length();
            relief.horizon_drift += far_occlusion_change(terrain, tile.level, change, gap_m);
            relief.is_edited |= is_near(bounds, tile, APRON);
            relief.has_old_shadow |=
                shows_other_sun || (world.casts_shadows() && may_shade(world, change, tile, relief.y_range[0]));
            is_near(bounds, tile, NEAR_REACH) || relief.horizon_drift > MAX_HORIZON_DRIFT
        });
    }
    for map in world.surface.weight_maps.iter().flatten() {
        let Texels::Colors(weights) = &map.texels else { continue };
        let cells_per_texel = terrain.cells().as_dvec2() / (weights.size - 1).as_dvec2().max(DVec2::ONE);
        for Change { bounds: [first, last], .. } in weights.take_changes() {
            let bounds = [first - 1, last + 1].map(|corner| corner.as_dvec2() * cells_per_texel);
            pages.cache.mark_stale(|tile| is_near(bounds, tile, APRON));
            tiles.maps.revise(|tile, maps| {
                maps.is_edited |= is_near(bounds, tile, APRON);
                maps.is_edited
            });
        }
    }
    !of_heights.is_empty()
}
