use crate::support::{png, world};
use fellscape::render::{AnchorUniform, FrameUniform, GrowthUniform, LayerUniform, Options, Pass, SurfaceUniform};
use fellscape::world::World;
use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use serde_json::{Value, json};

fn load(scene: Value) -> World {
    world(&scene, &[("a", &png(4, 4, |x, y| image::Rgba([x as u8, y as u8, 9, 9])))]).unwrap()
}

fn module(pass: Pass, world: &World) -> naga::Module {
    let source = pass.source(&pass.constants(world, &Options::default().into()));
    naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{pass:?}: {}", error.emit_to_string(&source)))
}

#[test]
fn every_shader_is_valid_and_fits_eight_units_of_webgl2() {
    let layer = json!({ "albedo": "a", "detailNormal": { "src": "a" }, "metalness": 1, "where": { "slope": [9, 20] } });
    let terrain = json!({ "src": "a", "colorMap": "a", "normalMap": "a", "occlusionMap": "a" });
    for world in [
        json!({ "terrain": { "src": "a" }, "water": { "level": 1 }, "vegetation": [{ "kind": "conifer" }, { "kind": "grass" }] }),
        json!({ "terrain": terrain, "splats": vec!["a"; 4], "layers": vec![layer; 16], "environment": { "src": "a" }, "fog": false, "vegetation": vec![json!({ "kind": "broadleaf", "mask": "a" }); 8] }),
        json!({ "terrain": { "src": "a", "colorMap": "a" }, "view": "wireframe" }),
    ]
    .map(load)
    {
        for module in Pass::ALL.map(|pass| module(pass, &world)) {
            let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
            let options = glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
            let mut textures = std::collections::HashSet::new();
            for entry in &module.entry_points {
                let stage = glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
                let written = glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default()).unwrap().write();
                textures.extend(written.unwrap().texture_mapping.into_values().map(|mapping| mapping.texture));
            }
            assert!(textures.len() <= 8);
        }
    }
}

#[test]
fn every_uniform_is_laid_out_as_its_wgsl_twin() {
    let module = module(Pass::Live, &load(json!({ "terrain": { "src": "a" } })));
    let twins = [
        ("Frame", FrameUniform::LAYOUT),
        ("Layer", LayerUniform::LAYOUT),
        ("ScatterRule", GrowthUniform::LAYOUT),
        ("Surface", SurfaceUniform::LAYOUT),
        ("Anchor", AnchorUniform::LAYOUT),
    ];
    for (name, layout) in twins {
        let (_, twin) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &twin.inner else { panic!("{name} is not a struct") };
        let fields: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!((&fields[..], *span as usize), (layout.fields, layout.size), "{name}");
    }
}
