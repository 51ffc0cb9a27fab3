//! The sample's scene file.

use super::splats::LAYERS;
use super::{LAKE_LEVEL_M, WIDTH_M, cell_m};
use crate::grid::Grid;
use glam::Vec2;
use serde_json::{Value, json};

const VEGETATION: [&str; 5] = ["grass", "conifer", "broadleaf", "stones", "moss"];

pub fn describe(height: &Grid, height_range_m: [f32; 2]) -> Value {
    let ground_m = |at: Vec2| height.sample(at / WIDTH_M).max(0.0);
    let point = |at: Vec2, above_lake_m: f32| {
        [at.x, LAKE_LEVEL_M + above_lake_m, at.y].map(|metres| (f64::from(metres) * 10.0).round() / 10.0)
    };
    let above = |at: Vec2, clearance_m: f32| point(at, ground_m(at) + clearance_m);
    let view = |name: &str, position, target| json!({ "name": name, "position": position, "target": target });

    let highest = (0..height.values.len()).max_by(|&a, &b| height[a].total_cmp(&height[b])).unwrap_or_default();
    let summit = height.uv(highest) * WIDTH_M;
    let mut shore = Vec2::new(2780.0, 4500.0);
    while ground_m(shore) < 0.3 {
        shore.y += 1.0;
    }
    let (position, target) = (point(Vec2::new(2620.0, 5500.0), 340.0), point(Vec2::new(3250.0, 3000.0), 250.0));

    json!({
        "version": 1,
        "terrain": {
            "src": "height.png",
            "cellSize": [cell_m(height) as u32, cell_m(height) as u32],
            "heightRange": height_range_m.map(|metres| metres as i32),
        },
        "splats": ["splat0.png", "splat1.png"],
        "layers": LAYERS.map(|material| json!({ "material": material })),
        "vegetation": VEGETATION.map(|kind| json!({ "kind": kind })),
        "water": { "level": LAKE_LEVEL_M as i32 },
        "sun": { "azimuth": 250, "elevation": 32, "shadows": true },
        "camera": { "position": position, "target": target, "fov": 50 },
        "viewpoints": [
            view("Valley", position, target),
            view("Lake shore", above(shore, 2.0), point(Vec2::new(3130.0, 2500.0), 330.0)),
            view("Forest edge", above(Vec2::new(3498.0, 4902.0), 2.0), point(Vec2::new(3640.0, 4400.0), 70.0)),
            view("High pasture", above(Vec2::new(1750.0, 4500.0), 70.0), point(Vec2::new(3500.0, 2900.0), 400.0)),
            view("Cirque", above(Vec2::new(3900.0, 2750.0), 220.0), point(Vec2::new(4300.0, 1500.0), 750.0)),
            view("Summit", above(summit + Vec2::new(0.0, 30.0), 90.0), point(Vec2::new(3000.0, 3800.0), 100.0)),
        ],
    })
}
