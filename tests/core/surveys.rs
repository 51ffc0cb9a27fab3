//! The measures of pixels from which dropped files get their roles.

use crate::decoding::{encoded_png, file};
use crate::support::{assert_near, assumed, noise, open, png};
use fellscape::import::survey;
use image::{Luma, Rgb, Rgba};
use serde_json::{Value, json};
use std::f32::consts::TAU;

fn surveyed(name: &str, bytes: Vec<u8>) -> Value {
    survey(file(name, bytes)).unwrap()
}

fn texel(survey: &Value, column: usize, row: usize) -> Value {
    let first = 4 * (row * survey["preview"]["columns"].as_u64().unwrap() as usize + column);
    survey["preview"]["rgba"].as_array().unwrap()[first..first + 4].into()
}

#[test]
fn weights_under_zero_alpha_are_kept() {
    let splat =
        surveyed("a.png", png(256, 128, |x, _| Rgba(if x < 192 { [200_u8, 55, 0, 0] } else { [0, 0, 0, 255] })));
    assert_eq!([&splat["preview"]["columns"], &splat["preview"]["rows"]], [&json!(64), &json!(32)]);
    assert_eq!([texel(&splat, 0, 0), texel(&splat, 63, 31)], [json!([200, 55, 0, 0]), json!([0, 0, 0, 255])]);
    assert_eq!([&splat["weightShare"], &splat["isGrey"]], [&json!(1.0), &json!(false)]);
}

#[test]
fn heights_are_stretched_to_their_range_in_any_format() {
    let height = |x: u32, y: u32| 3000 + 40 * x + 11 * y;
    let raw = (0..33 * 33).flat_map(|at| (height(at % 33, at / 33) as u16).to_le_bytes()).collect();
    for (name, bytes) in [
        ("a.png", png(33, 33, |x, y| Luma([height(x, y) as u16]))),
        ("a.r16", raw),
        ("a.png", encoded_png(33, 33, |x, y| f64::from(100_000 + height(x, y)))),
    ] {
        let land = surveyed(name, bytes);
        let corners = [texel(&land, 0, 0), texel(&land, 32, 0), texel(&land, 32, 32)];
        assert_eq!(corners, [0, 200, 255].map(|grey| json!([grey, grey, grey, 255])), "{name}");
    }
}

#[test]
fn a_texture_wraps_only_with_whole_periods_and_noise_cannot_tell() {
    let waves = |periods: f32| {
        let wave = move |at: u32| (TAU * periods * at as f32 / 64.0).sin();
        surveyed("a.png", png(64, 64, move |x, y| Luma([(128.0 + 50.0 * (wave(x) + wave(y))) as u8])))
    };
    assert_eq!([&waves(1.0)["wraps"], &waves(1.25)["wraps"]], [&json!(true), &json!(false)]);
    let speckle = surveyed("a.png", png(256, 256, |x, y| Luma([(100.0 + 90.0 * noise(x as i32, y as i32)) as u8])));
    assert_eq!(speckle["wraps"], Value::Null);
    assert_near(speckle["grain"].as_f64().unwrap(), 1.0, 0.05);
}

#[test]
fn a_normal_maps_own_slopes_show_where_green_points() {
    for (green, twist) in [(1.0, -1.0), (-1.0, 1.0)] {
        // The surface is 2 sin(x / 5) sin(y / 5).
        let normal = |x: u32, y: u32| {
            let [(sin_x, cos_x), (sin_y, cos_y)] = [x, y].map(|at| (at as f32 / 5.0).sin_cos());
            let normal = glam::vec3(-0.4 * cos_x * sin_y, green * 0.4 * sin_x * cos_y, 1.0).normalize();
            Rgb(normal.to_array().map(|part| (part * 127.5 + 128.0) as u8))
        };
        let map = surveyed("a.png", png(64, 64, normal));
        assert_eq!(map["normalShare"], json!(1.0));
        assert_near(map["twist"].as_f64().unwrap(), twist, 0.05);
    }
}

#[test]
fn a_raws_row_order_is_an_assumption_until_it_is_given() {
    let bytes: Vec<u8> = (0..33 * 33_u16).flat_map(|at| (900 * (at / 33) + 70 * (at % 33)).to_le_bytes()).collect();
    let order = |terrain: Value| assumed(&open("terrain.raw", &bytes, terrain).unwrap(), "terrain.flipRows");
    assert_eq!(order(json!({})), Some(json!(false)));
    assert_eq!([order(json!({ "flipRows": true })), order(json!({ "flipRows": false }))], [None, None]);
}
