//! Writes a wasm file's JavaScript bindings: `fellscape-bindgen INPUT.wasm OUTPUT_FOLDER`.
//!
//! `wasm-bindgen-cli` does the same with the same library. It takes minutes longer to compile, because its test runner
//! needs TLS and an HTTP server.

use std::env;
use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, output_folder] = &arguments[..] else {
        return Err("Usage: fellscape-bindgen INPUT.wasm OUTPUT_FOLDER".into());
    };
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(output_folder)?;
    Ok(())
}
