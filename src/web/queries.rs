//! Questions about the ground and the picture. Cameras cross as seven numbers: position, target and field of view.

use super::engine::Engine;
use super::frame_request::view_of;
use crate::view::Camera;
use glam::{DVec2, DVec3};
use wasm_bindgen::prelude::*;

fn numbers(vector: Option<DVec3>) -> Option<Vec<f64>> {
    vector.map(|vector| vector.to_array().to_vec())
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = toWorld)]
    pub fn to_world(&self, longitude: f64, latitude: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.to_world(DVec2::new(longitude, latitude))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = toLonLat)]
    pub fn to_lon_lat(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.to_lon_lat(DVec2::new(x, z))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = toCrs)]
    pub fn to_crs(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.to_crs(DVec2::new(x, z))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = fromCrs)]
    pub fn crs_to_world(&self, easting: f64, northing: f64) -> Option<Vec<f64>> {
        Some(self.world.as_ref()?.crs_to_world(DVec2::new(easting, northing))?.to_array().to_vec())
    }

    #[wasm_bindgen(js_name = groundDistance)]
    pub fn ground_distance(&self, x: f64, z: f64, to_x: f64, to_z: f64) -> Option<f64> {
        Some(self.world.as_ref()?.ground_distance(DVec2::new(x, z), DVec2::new(to_x, to_z)))
    }

    /// NaN where there is none. Undefined if a chunk must be fetched first, which is then wanted.
    #[wasm_bindgen(js_name = valueAt)]
    pub fn value_at(&self, drape: &str, x: f64, z: f64) -> Option<f64> {
        self.world.as_ref().map_or(Some(f32::NAN), |world| world.value_at(drape, DVec2::new(x, z))).map(f64::from)
    }

    /// The direction toward the sun, and then its linear colour.
    pub fn sunlight(&self) -> Option<Vec<f64>> {
        let light = &self.world.as_ref()?.lighting;
        Some([light.to_sun(), light.sun_color].map(|vector| vector.as_dvec3().to_array()).as_flattened().to_vec())
    }

    /// Those of the scene, or else the automatic ones.
    #[wasm_bindgen(js_name = layerCount)]
    pub fn layer_count(&self) -> usize {
        self.world.as_ref().map_or(0, |world| world.surface.layers.len())
    }

    #[wasm_bindgen(js_name = openingCamera)]
    pub fn opening_camera(&self, aspect: f64) -> Option<Vec<f64>> {
        let Camera { position, target, fov } = self.world.as_ref()?.opening_camera(aspect);
        Some([&position.to_array()[..], &target.to_array(), &[fov]].concat())
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        self.world.as_ref()?.terrain.height_at(DVec2::new(x, z))
    }

    /// The heights of its surface and of its bed.
    #[wasm_bindgen(js_name = waterAt)]
    pub fn water_at(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        self.world.as_ref()?.water_at(DVec2::new(x, z)).map(Vec::from)
    }

    /// The x, z and radius of each.
    #[wasm_bindgen(js_name = trunksNear)]
    pub fn trunks_near(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        Some(self.canvas.as_ref()?.renderer.trunks_near(DVec2::new(x, z)))
    }

    #[wasm_bindgen(js_name = normalAt)]
    pub fn normal_at(&self, x: f64, z: f64) -> Option<Vec<f64>> {
        numbers(self.world.as_ref()?.terrain.normal_at(DVec2::new(x, z)))
    }

    /// `ray` is the origin, then the direction.
    pub fn raycast(&self, ray: &[f64]) -> Option<Vec<f64>> {
        numbers(self.world.as_ref()?.terrain.raycast(DVec3::from_slice(ray), DVec3::from_slice(&ray[3..])))
    }

    #[wasm_bindgen(js_name = rayThrough)]
    pub fn ray_through(&self, camera: &[f64], width: f64, height: f64, x: f64, y: f64) -> Vec<f64> {
        view_of(camera, DVec2::new(width, height)).ray(DVec2::new(x, y)).to_array().to_vec()
    }

    pub fn project(&self, camera: &[f64], width: f64, height: f64, point: &[f64]) -> Option<Vec<f64>> {
        view_of(camera, DVec2::new(width, height))
            .project(DVec3::from_slice(point))
            .map(|pixel| pixel.to_array().to_vec())
    }
}
