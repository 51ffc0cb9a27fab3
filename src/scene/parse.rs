//! A scene to and from JSON. Wrong values are errors with the key's path, and unknown keys are warnings.

use super::reader::{ReadError, Reader, child_path};
use super::{CameraPoint, MAX_DRAPES, MAX_LAYERS, MAX_SPLATS, MAX_VEGETATION, MAX_VIEWPOINTS, VERSION};
use super::{MAX_FEATURE_SETS, MAX_PLACES, Number, OrFalse, PlantKind, Rule, Scene, Zoom, entries, given_or};
use crate::error::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::RefCell;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Warning {
    pub key: String,
    pub message: String,
}

pub fn parse(json: &str) -> Result<(Scene, Vec<Warning>)> {
    let given: Value =
        serde_json::from_str(json).map_err(|cause| Error::scene("scene", &format!("not valid JSON: {cause}.")))?;
    // First, because a newer file may be wrong in every other way as far as this version can tell.
    let is_known = |version: &f64| (1..=VERSION).any(|known| *version == f64::from(known));
    if let Some(version) = given.get("version").and_then(Value::as_f64).filter(|version| !is_known(version)) {
        let remedy = if version > f64::from(VERSION) { "Update Fellscape to open it" } else { "Set it to 2" };
        return Err(Error::scene("version", &format!("the scene is version {version}, not {VERSION}. {remedy}.")));
    }
    let warnings = RefCell::default();
    let scene =
        Scene::deserialize(Reader { value: &given, path: "", warnings: &warnings }).map_err(|ReadError(error)| {
            let missing = error.missing_key.map(|key| child_path(error.path.as_deref().unwrap_or_default(), key));
            Error::scene(missing.or(error.path).as_deref().unwrap_or("scene"), &error.cause)
        })?;
    check_relations(&scene)?;
    Ok((scene, warnings.into_inner()))
}

/// Absent keys are null.
pub fn to_json(scene: &Scene) -> Result<String> {
    serde_json::to_string(scene).map_err(Error::internal)
}

fn require(holds: bool, key: &str, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::scene(key, message)) }
}

fn check_rule(rule: Option<&Rule>, owner: &str) -> Result<()> {
    let Some(Rule { height, slope, aspect, .. }) = rule else { return Ok(()) };
    require(height.is_none_or(|[low, high]| low.0 <= high.0), &format!("{owner}.where.height"), LOWER_FIRST)?;
    let has_width = aspect.is_none_or(|[first, last]| first != last);
    require(has_width, &format!("{owner}.where.aspect"), "give two different bearings, such as [315, 45].")?;
    require(slope.is_none_or(|[low, high]| low.0 <= high.0), &format!("{owner}.where.slope"), LOWER_FIRST)
}

fn check_zooms(range: Option<[Zoom; 2]>, owner: &str) -> Result<()> {
    let are_zooms = |[Zoom(low), Zoom(high)]: [Zoom; 2]| low <= high && low.fract() == 0.0 && high.fract() == 0.0;
    require(range.is_none_or(are_zooms), &format!("{owner}.zoomRange"), "give two whole numbers, the lower first.")
}

fn check_place(key: &str, position: &Option<Vec<Number>>, lon_lat: &Option<Vec<Number>>, least: usize) -> Result<()> {
    let given = || position.iter().chain(lon_lat);
    let is_one_place = (least..=1).contains(&given().count()) && given().all(|numbers| matches!(numbers.len(), 2 | 3));
    require(is_one_place, key, "give either position or lonLat, as two or three numbers.")?;
    let is_on_globe = lon_lat.as_ref().is_none_or(|numbers| numbers[1].0.abs() <= 90.0);
    require(is_on_globe, &format!("{key}.lonLat"), LONGITUDE_FIRST)
}

fn check_relations(scene: &Scene) -> Result<()> {
    let terrain = &scene.terrain;
    require(terrain.size.is_none() || terrain.cell_size.is_none(), "terrain.size", "give size or cellSize, not both.")?;
    require(terrain.height_range.is_none_or(|[low, high]| low.0 <= high.0), "terrain.heightRange", LOWER_FIRST)?;
    let is_a_box =
        |[west, south, east, north]: [f64; 4]| west != east && -90.0 <= south && south < north && north <= 90.0;
    let order = "give west, south, east and north, in degrees.";
    require(terrain.bounds.is_none_or(|bounds| is_a_box(bounds.map(f64::from))), "terrain.bounds", order)?;
    check_zooms(terrain.zoom_range, "terrain")?;
    for (id, drape) in scene.drapes() {
        let key = child_path("drapes", id);
        check_zooms(drape.zoom_range, &key)?;
        require(drape.range.is_none_or(|[low, high]| low != high), &(key + ".range"), "give two different values.")?;
    }

    let layers = scene.layers.as_deref().unwrap_or_default();
    let splats = scene.splats.as_deref().unwrap_or_default();
    let vegetation = scene.plants();
    for (key, count, limit) in [
        ("layers", layers.len(), MAX_LAYERS),
        ("splats", splats.len(), MAX_SPLATS),
        ("vegetation", vegetation.len(), MAX_VEGETATION),
        ("drapes", scene.drapes().len(), MAX_DRAPES),
        ("features", entries(&scene.features).len(), MAX_FEATURE_SETS),
        ("labels", entries(&scene.labels).len(), MAX_PLACES),
        ("models", entries(&scene.models).len(), MAX_PLACES),
        ("viewpoints", scene.viewpoints.as_ref().map_or(0, Vec::len), MAX_VIEWPOINTS),
    ] {
        if count > limit {
            let message = format!("{key}: there are {count}, and the limit is {limit}. Remove some.");
            return Err(Error::new(Code::TooLarge, message));
        }
    }
    for (index, layer) in layers.iter().enumerate() {
        let key = format!("layers[{index}]");
        let colors = [layer.albedo.is_some(), layer.color.is_some(), layer.material.is_some()];
        require(colors.iter().filter(|&&set| set).count() <= 1, &key, "give only one of albedo, color and material.")?;
        check_rule(layer.rule.as_ref(), &key)?;
        if let Some(OrFalse(Some(splat))) = layer.splat {
            let missing = format!("the scene has {} splats, counted from 0. Name one, or add it.", splats.len());
            require((splat.index as usize) < splats.len(), &(key + ".splat.index"), &missing)?;
        }
    }
    for (index, plant) in vegetation.iter().enumerate() {
        let key = format!("vegetation[{index}]");
        let missing = format!("the scene has {} layers, counted from 0. Name one, or leave it out.", layers.len());
        require(plant.layer.is_none_or(|layer| (layer as usize) < layers.len()), &format!("{key}.layer"), &missing)?;
        check_rule(plant.rule.as_ref(), &key)?;
        let has_its_file = plant.src.is_some() == (plant.kind == PlantKind::Model);
        require(has_its_file, &(key + ".src"), "give a glTF file for the kind \"model\", and for no other.")?;
    }
    for (id, label) in entries(&scene.labels) {
        check_place(&child_path("labels", id), &label.position, &label.lon_lat, 1)?;
    }
    for (id, model) in entries(&scene.models) {
        check_place(&child_path("models", id), &model.position, &model.lon_lat, 0)?;
    }
    for (id, tour) in entries(&scene.tours) {
        let kinds = [tour.along.is_some(), tour.through.is_some(), tour.turntable == Some(true)];
        let is_one_kind = kinds.iter().filter(|&&is_given| is_given).count() == 1;
        require(is_one_kind, &child_path("tours", id), "give one of along, through and turntable.")?;
    }
    if let Some(OrFalse(Some(fog))) = &scene.fog
        && fog.is_linear()
    {
        require(fog.visibility.is_none(), "fog", "give visibility, or color, near and far, but not both forms.")?;
        require(given_or(fog.near, 0.0) < given_or(fog.far, f64::INFINITY), "fog.far", "must be beyond fog.near.")?;
    }
    if let Some(orbit) = &scene.orbit {
        require(orbit.distance.is_none_or(|[low, high]| low.0 <= high.0), "orbit.distance", LOWER_FIRST)?;
        require(orbit.tilt.is_none_or(|[low, high]| low.0 <= high.0), "orbit.tilt", LOWER_FIRST)?;
    }
    if let Some(water) = &scene.water {
        require(water.height.is_none() || water.level.is_none(), "water.level", "give level or height, not both.")?;
    }
    if let Some(sun) = &scene.sun {
        let is_placed_once = sun.time.is_none() || (sun.azimuth.is_none() && sun.elevation.is_none());
        require(is_placed_once, "sun.time", "give time, or azimuth and elevation, but not both forms.")?;
        let is_on_globe = sun.lon_lat.is_none_or(|[_, latitude]| latitude.0.abs() <= 90.0);
        require(is_on_globe, "sun.lonLat", LONGITUDE_FIRST)?;
    }
    if let Some(camera) = &scene.camera {
        check_camera("camera", &camera.position, &camera.target)?;
    }
    for (index, viewpoint) in scene.viewpoints.iter().flatten().enumerate() {
        check_camera(&format!("viewpoints[{index}]"), &viewpoint.position, &viewpoint.target)?;
    }
    Ok(())
}

fn check_camera(key: &str, position: &CameraPoint, target: &CameraPoint) -> Result<()> {
    for (name, point) in [("position", position), ("target", target)] {
        if let CameraPoint::Place(place) = point {
            check_place(&child_path(key, name), &None, &Some(place.lon_lat.clone()), 1)?;
        }
    }
    require(position != target, &child_path(key, "target"), "must differ from the position.")
}

const LOWER_FIRST: &str = "put the lower value first.";
const LONGITUDE_FIRST: &str = "give the longitude first, and then a latitude from -90 to 90.";
