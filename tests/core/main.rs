//! Tests of everything that needs neither a GPU nor a browser. They are one program, so that it is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod baking;
mod formats;
mod fuzz;
mod gdal;
mod layout;
mod light;
mod queries;
mod scene;
mod selection;
mod shaders;
mod streams;
mod support;
mod world;
