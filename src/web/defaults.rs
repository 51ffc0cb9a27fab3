//! The scene's defaults, for the host.

use super::Engine;
use crate::error::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    /// A scene's JSON, with its defaults filled in from the present world's data. `None` if there is no world.
    #[wasm_bindgen(js_name = withDefaults)]
    pub fn with_defaults(&self, scene: &str) -> Result<Option<String>> {
        self.world.as_ref().map(|world| world.with_defaults(scene)).transpose()
    }
}
