//! The scene's drapes, with their files decoded and placed.

use super::ByAddress;
use super::jobs::Jobs;
use crate::scene::defaults::filled;
use crate::scene::{Color, Scene};
use crate::terrain::PlacedMap;

#[derive(Clone, PartialEq)]
pub struct Drape {
    pub id: String,
    pub map: ByAddress<PlacedMap>,
    pub opacity: f64,
    pub is_lit: bool,
    pub order: f64,
    /// Empty for a picture.
    pub ramp: Vec<Color>,
    pub range: [f64; 2],
}

/// In the scene's order, without those that are left out. `scene` has its defaults filled in.
pub(super) fn resolve(scene: &Scene, jobs: &Jobs) -> Vec<Drape> {
    let mut drapes = Vec::new();
    for (id, drape) in scene.drapes() {
        let Some((output, map)) = jobs.drape(id).and_then(|output| Some((output, output.placed()?))) else { continue };
        let has_values = output.header.values.is_some();
        drapes.push(Drape {
            id: id.clone(),
            map,
            opacity: filled(drape.opacity).0,
            is_lit: filled(drape.lit),
            order: filled(drape.order).0,
            ramp: drape.ramp.as_ref().filter(|_| has_values).map_or(Vec::new(), |ramp| ramp.colors.clone()),
            range: drape.range.map_or([0.0, 1.0], |range| range.map(f64::from)),
        });
    }
    drapes
}
