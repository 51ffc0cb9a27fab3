//! The coordinate systems that the host's projection library reads.

use crate::geo::{Direction, System};
use glam::DVec2;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `www/lib/geo/for-engine.ts` has its interface.
    pub type SystemReader;
    type HostSystem;

    #[wasm_bindgen(method)]
    fn read(this: &SystemReader, definition: &str, x: f64, y: f64) -> HostSystem;

    #[wasm_bindgen(method)]
    fn text(this: &HostSystem, key: &str) -> Option<String>;
    #[wasm_bindgen(method)]
    fn number(this: &HostSystem, key: &str) -> f64;
    #[wasm_bindgen(method)]
    fn transform(this: &HostSystem, point: &mut [f64], is_to_lon_lat: bool);
}

pub(super) fn read_system(reader: &SystemReader, definition: &str, centre: DVec2) -> System {
    let system = reader.read(definition, centre.x, centre.y);
    System {
        name: system.text("name"),
        unit_m: system.number("unitM"),
        semi_major_m: system.number("semiMajorM"),
        flattening: system.number("flattening"),
        datum: system.text("datum").unwrap_or_default(),
        problem: system.text("problem"),
        transform: Box::new(move |point, direction| {
            let mut point = point.to_array();
            system.transform(&mut point, direction == Direction::ToLonLat);
            point.into()
        }),
    }
}
