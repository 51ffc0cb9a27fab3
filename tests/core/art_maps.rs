//! Splats, masks, materials and skies as artists' tools pack them.

use crate::decoding::{assert_refused, file, packets, try_map};
use crate::support::{Plane, assert_near, assumed, exr, grid, info, png, world};
use fellscape::color::Rgba as Texel;
use fellscape::protocol::{Packet, Task};
use fellscape::terrain::{PlacedMap, Texels};
use fellscape::world::{World, WorldBuilder};
use glam::{IVec2, Vec3};
use image::{Luma, Rgb, Rgba};
use serde_json::{Value, json};

fn with_heights(mut scene: Value) -> Value {
    scene["terrain"]["src"] = "h.png".into();
    scene
}

fn load(scene: Value, files: &[(&str, &[u8])]) -> World {
    let heights = png(2, 2, |x, _| Luma([x as u8]));
    world(&with_heights(scene), &[files, &[("h.png", &heights)]].concat()).unwrap()
}

fn texel(map: &PlacedMap, x: i32, y: i32) -> Texel {
    let Texels::Colors(map) = &map.texels else { panic!("no colours") };
    map.get(0, IVec2::new(x, y))
}

/// Each layer's stored weight.
fn weights(world: &World, x: i32, y: i32) -> Vec<u8> {
    let read = |slot: usize| texel(world.surface.weight_maps[slot / 4].as_ref().unwrap(), x, y)[slot % 4];
    world.surface.layers.iter().map(|layer| layer.weight_slot.map_or(0, read)).collect()
}

fn solid(color: Texel) -> Vec<u8> {
    png(4, 4, |_, _| Rgba(color))
}

#[test]
fn a_layer_names_its_splat_channel_and_moving_it_decodes_nothing() {
    let named = |index: u32, channel: &str| json!({ "splat": { "index": index, "channel": channel } });
    let mut layers = vec![named(1, "b"), json!({}), json!({ "splat": false }), named(0, "r"), named(0, "r")];
    layers.extend([json!({ "mask": "mask" }), json!({ "where": {} })]);
    let files = [("a", &solid([10, 20, 30, 40])[..]), ("b", &solid([1, 2, 3, 4])), ("mask", &solid([77, 77, 77, 255]))];
    let before = load(json!({ "splats": ["a", "b"], "layers": layers }), &files);
    assert_eq!(weights(&before, 0, 0), [3, 20, 0, 10, 10, 77, 0]);
    layers.swap(0, 3);
    let moved = with_heights(json!({ "splats": ["a", "b"], "layers": layers })).to_string();
    let after = WorldBuilder::new(&moved, Some(&before)).unwrap().finish().unwrap();
    assert_eq!(weights(&after, 0, 0), [10, 20, 0, 3, 10, 77, 0]);

    let unused = load(json!({ "splats": ["a", "b"], "layers": [named(1, "a")] }), &files);
    assert_eq!((weights(&unused, 0, 0), &info(&unused)["warnings"][0]["key"]), (vec![4], &json!("splats[0]")));
}

#[test]
fn masks_take_unused_channels_once_every_map_has_a_splat() {
    let layers = grid(16, 1, |place, _| if place % 5 == 0 { json!({ "mask": "mask" }) } else { json!({}) });
    let files = [("a", &solid([10, 20, 30, 40])[..]), ("mask", &solid([77, 77, 77, 255]))];
    let world = load(json!({ "splats": ["a", "a", "a", "a"], "layers": layers }), &files);
    assert_eq!(
        weights(&world, 0, 0),
        grid(16, 1, |place, _| if place % 5 == 0 { 77 } else { 10 + place as u8 % 4 * 10 })
    );
}

#[test]
fn any_grey_input_names_its_channel() {
    let of = |channel: &str, invert: bool| json!({ "src": "p", "channel": channel, "invert": invert });
    let scene = json!({
        "terrain": { "occlusionMap": of("b", false) },
        "layers": [{ "mask": of("a", true), "heightMap": of("g", false), "roughnessMap": of("r", true) }],
        "vegetation": [{ "kind": "grass", "mask": of("g", true) }],
    });
    let surface = &load(scene, &[("p", &solid([10, 20, 30, 40]))]).surface;
    let material = surface.layers[0].material.as_ref().unwrap();
    assert_eq!([material.color[0][3], material.normal[0][3]], [20, 245]);
    let maps = [&surface.occlusion_map, &surface.weight_maps[0], &surface.scatter_masks[0]];
    assert_eq!(maps.map(|map| texel(map.as_ref().unwrap(), 1, 1)[0]), [30, 215, 235]);
}

#[test]
fn a_packed_roughness_map_is_recognised_by_its_name_or_its_pixels() {
    let rgb = |color: [u8; 3]| png(4, 4, move |_, _| Rgb(color));
    for (name, bytes, roughness, channel, invert) in [
        ("rock_arm_1k.png", rgb([90, 30, 100]), 30, Some("g"), false),
        ("Rock_OcclusionRoughnessMetallic.png", rgb([90, 30, 100]), 30, Some("g"), false),
        ("packed.png", rgb([250, 30, 0]), 30, Some("g"), false),
        ("Rock_MaskMap.png", solid([0, 255, 0, 200]), 55, Some("a"), true),
        ("rock_gloss.png", rgb([200; 3]), 55, None, true),
        ("glossy_farm_roughness.png", rgb([200; 3]), 200, None, false),
        ("robot_arm_roughness.png", rgb([200, 203, 198]), 200, None, false),
        ("red.png", rgb([200, 0, 0]), 200, None, false),
    ] {
        let world = load(json!({ "layers": [{ "roughnessMap": name }] }), &[(name, &bytes)]);
        assert_eq!(world.surface.layers[0].material.as_ref().unwrap().normal[0][3], roughness, "{name}");
        assert_eq!(assumed(&world, "layers[0].roughnessMap.channel"), channel.map(Value::from), "{name}");
        assert_eq!(assumed(&world, "layers[0].roughnessMap.invert").is_some(), invert, "{name}");
    }
}

#[test]
fn alpha_is_a_splats_weight_only_if_the_weights_then_sum_to_one() {
    let scene = json!({ "splats": ["s"], "layers": [{}, {}, {}, {}] });
    for erased in [[0; 4], [255, 0, 0, 0]] {
        let splat = png(16, 16, |x, y| Rgba(if x < 2 && y < 2 { erased } else { [255_u8, 0, 0, 255] }));
        let world = load(scene.clone(), &[("s", &splat)]);
        assert_eq!([weights(&world, 0, 0), weights(&world, 8, 8)], [[0; 4], [255, 0, 0, 0]]);
        assert!(assumed(&world, "splats[0]").is_some());
        let given =
            load(json!({ "splats": ["s"], "splatAlpha": "weight", "layers": scene["layers"] }), &[("s", &splat)]);
        assert_eq!((weights(&given, 8, 8), assumed(&given, "splats[0]")), (vec![255, 0, 0, 255], None));
    }
    let mostly_fourth = png(16, 16, |x, _| Rgba(if x < 1 { [200_u8, 0, 0, 55] } else { [0, 0, 0, 255] }));
    let world = load(scene, &[("s", &mostly_fourth)]);
    assert_eq!([weights(&world, 0, 0), weights(&world, 8, 8)], [[200, 0, 0, 55], [0, 0, 0, 255]]);
}

#[test]
fn translucent_paint_in_a_mask_weighs_less() {
    let stroke = |paint: Texel| png(4, 4, move |x, _| Rgba(if x < 2 { paint } else { [0; 4] }));
    let (white, black) = ([255, 255, 255, 26], [0, 0, 0, 26]);
    for (mask, weight) in [(stroke(white), 26), (solid(white), 26), (stroke(black), 26), (stroke([99, 99, 99, 0]), 99)]
    {
        assert_eq!(weights(&load(json!({ "layers": [{ "mask": "m" }] }), &[("m", &mask)]), 0, 0), [weight]);
    }
}

#[test]
fn a_raw_splat_has_the_channels_that_make_it_smoothest() {
    let scene = json!({ "splats": ["splat.raw"], "layers": [{}, {}] });
    let halves = |x: u32| if x < 32 { [255, 0, 0, 0] } else { [0, 255, 0, 0] };
    for (channels, bytes) in [(4, 1), (3, 1), (4, 2)] {
        let pixel = |x, _| halves(x)[..channels].iter().flat_map(|&value| vec![value; bytes]).collect::<Vec<u8>>();
        let world = load(scene.clone(), &[("splat.raw", &grid(65, 65, pixel).concat())]);
        assert_eq!([weights(&world, 31, 64), weights(&world, 32, 0)], [[255, 0], [0, 255]], "{channels} x {bytes}");
        assert!(assumed(&world, "splats[0]").is_some());
    }
    let grey = load(json!({ "layers": [{ "mask": "m.raw" }] }), &[("m.raw", &grid(64, 64, |x, y| (x + 2 * y) as u8))]);
    assert_eq!(weights(&grey, 63, 10), [83]);
    assert_refused(try_map(&Task::NormalMap, [file("a.raw", [7; 1001])]), &["RAW", "PNG"]);
}

#[test]
fn normals_are_the_same_however_they_are_stored() {
    let normal = |x: u32, y: u32| Vec3::new(x as f32 / 4.0 - 1.0, 0.7 - y as f32 / 8.0, 1.0).normalize();
    let byte = |x, y| (normal(x, y) * 127.5 + 127.5).round().to_array().map(|value| value as u8);
    let floats = |names: [&str; 3], gain: Vec3, bias: f32| {
        let [red, green, blue] = [0, 1, 2].map(|axis| move |x, y| normal(x, y)[axis] * gain[axis] + bias);
        let all: [(&str, Plane); 3] = [(names[0], &red), (names[1], &green), (names[2], &blue)];
        exr([8, 8], &all[..if names[2].is_empty() { 2 } else { 3 }])
    };
    let stored = [
        png(8, 8, |x, y| Rgb([byte(x, y)[0], byte(x, y)[1], 0])),
        png(8, 8, |x, y| Rgba([255, byte(x, y)[1], byte(x, y)[1], byte(x, y)[0]])),
        floats(["R", "G", "B"], Vec3::ONE, 0.0),
        floats(["R", "G", "B"], Vec3::splat(0.5), 0.5),
        floats(["R", "G", "B"], Vec3::new(1.0, 1.0, 0.0), 0.0),
        floats(["R", "G", ""], Vec3::ONE, 0.0),
        floats(["Normal.X", "Normal.Y", "Normal.Z"], Vec3::ONE, 0.0),
    ];
    for (number, bytes) in stored.iter().enumerate() {
        let surface =
            &load(json!({ "terrain": { "normalMap": "n" }, "layers": [{ "normal": "n" }] }), &[("n", bytes)]).surface;
        for (x, y) in grid(8, 8, |x, y| (x, y)) {
            let of_layer = surface.layers[0].material.as_ref().unwrap().normal[(8 * y + x) as usize];
            for found in [texel(surface.normal_map.as_ref().unwrap(), x as i32, y as i32), of_layer] {
                let is_near = (0..3).all(|axis| found[axis].abs_diff(byte(x, y)[axis]) <= 2);
                assert!(is_near, "form {number}: {found:?} is not {:?}", byte(x, y));
            }
        }
    }
}

#[test]
fn each_role_reads_one_layer_of_an_exr() {
    let names = "AO.R AO.G AO.B Diffuse.R Diffuse.G Diffuse.B Normal.X Normal.Y Normal.Z".split(' ');
    let values = [0.2, 0.2, 0.2, 0.6, 0.3, 0.1, 0.6, 0.0, 0.8].map(|value: f32| move |_, _| value);
    let channels: Vec<_> = names.zip(&values).map(|(name, value)| (name, value as Plane)).collect();
    let terrain = json!({ "colorMap": "bake.exr", "normalMap": "bake.exr", "occlusionMap": "bake.exr" });
    let world = load(json!({ "terrain": terrain }), &[("bake.exr", &exr([4, 4], &channels))]);
    let maps = [&world.surface.color_map, &world.surface.normal_map, &world.surface.occlusion_map];
    assert_eq!(
        maps.map(|map| texel(map.as_ref().unwrap(), 1, 1)),
        [[203, 149, 89, 255], [204, 128, 230, 255], [51; 4]]
    );
    assert_eq!(assumed(&world, "terrain.colorMap").unwrap(), "diffuse");
}

fn jpeg(columns: u32, level: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let image = image::GrayImage::from_fn(columns, columns / 2, |x, y| Luma([level(x, y)]));
    image.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 100)).unwrap();
    bytes
}

#[test]
fn a_gain_map_gives_a_jpeg_sky_its_sun() {
    // One block of the gain map is 12 stops brighter. Its middle is 2.8125° east of north, and 25.3125° up.
    let (sky, gains) = (jpeg(1024, |_, _| 128), jpeg(512, |x, y| if (x / 8, y / 8) == (32, 11) { 255 } else { 0 }));
    let xmp = |text: &str| (0xe1, format!("http://ns.adobe.com/xap/1.0/\0{text}").into_bytes());
    let list = "<hdrgm:GainMapMax><rdf:Seq><rdf:li>12</rdf:li><rdf:li>12</rdf:li><rdf:li>12</rdf:li></rdf:Seq></hdrgm:GainMapMax>";
    let fractions = [0, 1, 12, 1, 0, 1, 24, 2, 1, 1, 1, 64, 1, 64].map(u32::to_be_bytes).concat();
    let iso = (0xe2, [&b"urn:iso:std:iso:ts:21496:-1\0\0\0\0\0\x40"[..], &fractions].concat());
    let sun = |task: &Task, bytes: Vec<u8>| match packets(task, vec![Some(file("sky.jpg", bytes))]).unwrap().remove(0) {
        Packet::Environment(hdri) => hdri.sun,
        _ => panic!("no sky"),
    };
    assert!(sun(&Task::Environment, sky.clone()).is_none());
    for (marker, payload) in [xmp(r#"<rdf:Description hdrgm:Version="1.0" hdrgm:GainMapMax="12"/>"#), xmp(list), iso] {
        let length = (payload.len() as u16 + 2).to_be_bytes();
        let bytes = [&sky[..], &gains[..2], &[0xff, marker], &length, &payload, &gains[2..]].concat();
        assert!(sun(&Task::AsStored(Box::new(Task::Environment)), bytes.clone()).is_none());
        let found = sun(&Task::Environment, bytes).unwrap();
        assert_near(found.azimuth, 2.8125, 0.3);
        assert_near(found.elevation, 25.3125, 0.3);
    }
}

#[test]
fn a_texture_keeps_its_shape_and_a_tint_can_brighten_it() {
    let layers = json!([
        { "albedo": "wide", "detailNormal": { "src": "tall" }, "tint": [1.5, 1, 0.25] },
        { "albedo": "wide", "stretch": true },
    ]);
    let [wide, tall] = [[8, 4], [4, 16]].map(|[columns, rows]| png(columns, rows, |_, _| Luma([128_u8])));
    let world = load(json!({ "layers": layers }), &[("wide", &wide), ("tall", &tall)]);
    let [first, second] = &world.surface.layers[..] else { panic!("two layers") };
    assert_eq!([first.aspect, first.detail_aspect, second.aspect], [2.0, 0.25, 1.0]);
    assert_eq!(first.tint, Vec3::new(1.5, 1.0, 0.25));
}
