//! Edits of the present scene's heights, splats and masks.

use super::engine::Engine;
use crate::error::{Error, Result};
use crate::world::{Contents, Dab, World};
use glam::IVec2;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    /// Makes `scene` the present one, with the decoded source at `key` kept whatever the scene calls it. `place` is the
    /// first column and row of the samples, and their columns and rows; or it is empty. Returns what `commit` does.
    pub fn edit(
        &mut self,
        scene: &str,
        key: &str,
        place: &[i32],
        samples: &[f32],
        full_scale: f32,
        spares_snapshots: bool,
    ) -> Result<String> {
        let corner = |at: usize| IVec2::from_slice(&place[at..]);
        let dab = (!place.is_empty()).then(|| Dab { first: corner(0), size: corner(2), samples, full_scale });
        let kept: Vec<&World> = self.snapshots.iter().filter(|_| spares_snapshots).map(|(_, world)| &**world).collect();
        let world = self.present()?.edited(scene, key, dab.as_ref(), &kept)?;
        self.show(world, None)
    }

    /// The samples of an edited source, followed by its columns, its rows and the value of white.
    pub fn contents(&self, key: &str, has_height_range: bool) -> Result<Vec<f32>> {
        let Contents { size, mut samples, full_scale } = self.present()?.contents(key, has_height_range)?;
        samples.reserve_exact(3);
        samples.extend([size.x as f32, size.y as f32, full_scale]);
        Ok(samples)
    }
}

impl Engine {
    fn present(&self) -> Result<&World> {
        self.world.as_deref().ok_or_else(|| Error::internal("an edit has no scene"))
    }
}
