//! What the worker calls.

use crate::error::{Error, Result};
use crate::import::{self, File};
use crate::terrain::BakeJob;
use wasm_bindgen::prelude::*;

/// From the engine's `takeBakeJob` to its `finishBakeJob`.
#[wasm_bindgen]
pub fn bake(job: &[u8]) -> Result<Vec<u8>> {
    let (id, job): (u32, BakeJob) = postcard::from_bytes(job).map_err(Error::internal)?;
    postcard::to_allocvec(&(id, job.run())).map_err(Error::internal)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Decoder {
    files: Vec<Option<File>>,
}

#[wasm_bindgen]
impl Decoder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the job's next source, or with no bytes, skips it.
    pub fn add(&mut self, name: String, bytes: Option<Vec<u8>>) {
        self.files.push(bytes.map(|bytes| File::new(name, bytes)));
    }

    /// Calls `emit` with each packet.
    pub fn run(self, task: &[u8], emit: &js_sys::Function) -> Result<()> {
        let mut outcome = Ok(());
        import::run(&postcard::from_bytes(task).map_err(Error::internal)?, self.files, &mut |packet| {
            match postcard::to_allocvec(&packet) {
                Ok(bytes) => _ = emit.call1(&JsValue::NULL, &js_sys::Uint8Array::from(&bytes[..])),
                Err(cause) => outcome = Err(Error::internal(cause)),
            }
        })?;
        outcome
    }
}

#[cfg(feature = "import-extended")]
#[wasm_bindgen]
impl Decoder {
    /// Adds a file that describes the last source, such as its world file.
    #[wasm_bindgen(js_name = addSidecar)]
    pub fn add_sidecar(&mut self, name: String, bytes: Vec<u8>) {
        if let Some(Some(file)) = self.files.last_mut() {
            file.sidecars.push(File::new(name, bytes));
        }
    }

    /// Says in JSON what the one source holds, or with `is_survey`, what its pixels are like.
    pub fn inspect(mut self, is_survey: bool) -> Result<String> {
        let file = self.files.pop().flatten().ok_or_else(|| Error::internal("there was no file to inspect"))?;
        Ok(if is_survey { import::survey(file) } else { import::inspect(file) }?.to_string())
    }
}
