//! Puts a map on the terrain by its georeferencing, or says why it cannot be.

use crate::color::Rgba;
use crate::geo::{GeoGrid, Warp, outline_bounds};
use crate::protocol::Task;
use crate::terrain::{PlacedMap, TILE_NODE_LEVELS, TileKey};
use glam::{DVec2, IVec2};
use std::rc::Rc;

pub(super) const OFF_TERRAIN: &str = "it does not cover any of the terrain. Check where both files lie.";

#[derive(Clone)]
pub(super) enum Placement {
    /// It waits for the heights.
    Pending,
    /// With the cause.
    LeftOut(String),
    Placed(Rc<PlacedMap>),
}

/// The texel for ground that a job's map does not cover.
pub(super) fn blank_texel(task: &Task) -> Rgba {
    match task {
        Task::NormalMap => [128, 128, 255, 255],
        Task::OcclusionMap(_) => [255; 4],
        _ => [0; 4],
    }
}

pub(super) fn relate(terrain: &GeoGrid, map: &GeoGrid) -> Result<Warp, String> {
    Warp::between(terrain, map).ok_or_else(|| {
        let problem = [map, terrain].into_iter().find_map(|grid| grid.system.as_ref()?.problem.as_deref());
        let problem = problem.unwrap_or("They are on different planets.");
        format!("its coordinate system cannot be related to the terrain's. {problem} Bring both to one with gdalwarp.")
    })
}

/// `None` if either has no georeferencing. The map then spans the terrain.
pub(super) fn warp(terrain: Option<&GeoGrid>, map: Option<&GeoGrid>) -> Result<Option<Warp>, String> {
    let Some((terrain, map)) = terrain.zip(map) else { return Ok(None) };
    let warp = relate(terrain, map)?;
    let [low, high] = outline_bounds([DVec2::ZERO, terrain.last()], &|sample| warp.apply(sample));
    let overlaps = (low.cmplt(map.last() + 0.5) & high.cmpgt(DVec2::splat(-0.5))).all();
    if overlaps { Ok(Some(warp)) } else { Err(OFF_TERRAIN.into()) }
}

/// Whether any of a terrain of `cells` shows through a picture, judged from the tile that covers it all.
pub(super) fn has_gaps(map: &PlacedMap, cells: IVec2, top_level: i32) -> bool {
    let root = TileKey::new(top_level - TILE_NODE_LEVELS, IVec2::ZERO);
    map.resample(cells, root, [0.0, 1.0]).iter().any(|texel| texel[3] < 255)
}
