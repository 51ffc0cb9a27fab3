//! Assembles each pass's WGSL. What a scene does not use is switched off by constants, and so costs nothing.

use super::{Settings, plants};
use crate::scene::{MAX_SPLATS, ViewMode};
use crate::vegetation::IMPOSTOR_VIEWS;
use crate::world::{Atmosphere, Family, Weighting, World};
use std::fmt::{Display, Write};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Pass {
    /// Live shading with each layer's mean colour, which compiles and draws far sooner.
    Draft,
    Live,
    Paged,
    Walls,
    Sky,
    Water,
    PageBake,
    Sowing,
    Grass,
    Lumps,
    TreeMeshes,
    Impostors,
    TreeShadows,
    Figure,
}

macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!(env!("OUT_DIR"), "/shaders/", $name, ".wgsl")),)*) };
}

const COMMON: &str = wgsl!("helpers/color", "helpers/normals", "helpers/brdf", "frame", "lighting");
const SURFACE: &str = wgsl!("helpers/relief", "helpers/automatic", "layers", "surface", "growth");
const PATCHES: &str = wgsl!("patches");
const PLANT: &str = wgsl!("plant");

#[derive(Default)]
struct Constants(String);

impl Constants {
    fn set(&mut self, name: &str, value: impl Display) {
        // Writing to a String cannot fail.
        _ = writeln!(self.0, "const {name} = {value};");
    }

    fn describe_surface(&mut self, pass: Pass, world: &World, settings: &Settings) {
        let surface = &world.surface;
        let reads_textures = matches!(pass, Pass::Live | Pass::PageBake | Pass::Sowing);
        let is_used = reads_textures || pass == Pass::Draft;
        let has_grain = reads_textures && !surface.grain.is_empty() && world.view_mode() == ViewMode::Shaded;
        let has_trees = !surface.family(Family::Trees).is_empty();
        for (name, is_on) in [
            ("ANISOTROPIC", settings.anisotropy > 1 && pass == Pass::Live),
            ("AUTOMATIC", surface.is_automatic),
            ("RULES", surface.layers.iter().any(|layer| layer.weighting != Weighting::Map)),
            ("VARIED", surface.is_automatic || surface.macro_variation > 0.0 || has_trees),
            ("TEXTURED", has_grain || (reads_textures && surface.has_textures())),
            ("DETAIL_NORMALS", reads_textures && surface.layers.iter().any(|layer| layer.detail.is_some())),
            ("GRAIN", has_grain),
        ] {
            self.set(name, is_used && is_on);
        }
        for (name, family) in ["TREES_END", "GRASS_END", "LUMPS_END"].into_iter().zip(Family::ALL) {
            self.set(name, if is_used { surface.family(family).end } else { 0 });
        }
        let layers = if is_used { &surface.layers[..] } else { &[] };
        self.set("GROUPS", layers.len().div_ceil(4));
        for group in 0..MAX_SPLATS {
            let is_mapped = |channel| {
                u8::from(
                    layers
                        .get(4 * group + channel)
                        .is_some_and(|layer: &crate::world::SurfaceLayer| layer.weighting == Weighting::Map),
                )
            };
            let [red, green, blue, alpha] = [0, 1, 2, 3].map(is_mapped);
            self.set(&format!("MAPPED_{group}"), format!("vec4f({red}, {green}, {blue}, {alpha})"));
        }
        // Each map's plane in a map tile, or -1.
        let names = [
            "WEIGHTS_0",
            "WEIGHTS_1",
            "WEIGHTS_2",
            "WEIGHTS_3",
            "COLOR_MAP",
            "NORMAL_MAP",
            "OCCLUSION_MAP",
            "GROWTH_MASKS_0",
            "GROWTH_MASKS_1",
        ];
        let mut planes = 0..;
        for (name, map) in names.into_iter().zip(surface.maps()) {
            self.set(name, map.filter(|_| is_used).and_then(|_| planes.next()).unwrap_or(-1));
        }
    }
}

impl Pass {
    pub const ALL: [Self; 14] = [
        Self::Draft,
        Self::Live,
        Self::Paged,
        Self::Walls,
        Self::Sky,
        Self::Water,
        Self::PageBake,
        Self::Sowing,
        Self::Grass,
        Self::Lumps,
        Self::TreeMeshes,
        Self::Impostors,
        Self::TreeShadows,
        Self::Figure,
    ];

    pub fn is_ground(self) -> bool {
        self <= Self::Paged
    }

    /// Two worlds with the same constants share a pipeline.
    pub fn constants(self, world: &World, settings: &Settings) -> String {
        let mut constants = Constants::default();
        let (is_ground, is_lit) = (self.is_ground(), self != Self::PageBake);
        let is_glossy = world.surface.layers.iter().any(|layer| layer.metalness > 0.0 || layer.roughness < 0.7);
        constants.set("GLOSSY", is_ground && is_glossy);
        constants.set("BUILT_IN_SKY", is_lit && world.lighting.sky_elevation.is_some());
        constants.set("HAZE", is_lit && matches!(world.atmosphere, Atmosphere::Haze { .. }));
        constants.set(
            "SHADOWS",
            (is_ground || matches!(self, Self::Water | Self::Sowing | Self::Figure)) && world.casts_shadows(),
        );
        constants.describe_surface(self, world, settings);
        if is_ground {
            constants.set("PAGED", self == Self::Paged);
            constants.set("FADES", !world.streams.is_empty());
            constants.set("VIEW", world.view_mode() as u32);
            constants.set("CONTOURS", world.contours().is_some());
            constants.set("WATER", world.water_level().is_some());
        }
        if self >= Self::Sowing {
            constants.set("SLOTS_ACROSS", plants::SLOTS_ACROSS);
            constants.set("SLOTS_DOWN", format!("{}.0", plants::slots_down(settings)));
            constants.set("IMPOSTOR_VIEWS", format!("{IMPOSTOR_VIEWS}.0"));
            constants.set("MULTISAMPLED", settings.samples > 1);
            constants.set("FORM", self as i32 - Self::TreeMeshes as i32);
        }
        constants.0
    }

    pub fn source(self, constants: &str) -> String {
        let parts: &[&str] = match self {
            Self::Draft | Self::Live | Self::Paged => &[SURFACE, PATCHES, wgsl!("helpers/charts", "terrain")],
            Self::Walls => &[SURFACE, wgsl!("walls")],
            Self::Sky => &[wgsl!("sky")],
            Self::Water => &[PATCHES, wgsl!("water")],
            Self::PageBake => &[SURFACE, wgsl!("pages")],
            Self::Sowing => &[SURFACE, PATCHES, wgsl!("sowing")],
            Self::Grass => &[PLANT, wgsl!("grass")],
            Self::Lumps => &[PLANT, wgsl!("lumps")],
            Self::TreeMeshes | Self::Impostors | Self::TreeShadows => &[PLANT, wgsl!("trees")],
            Self::Figure => &[wgsl!("figure")],
        };
        [constants, COMMON, &parts.concat()].concat()
    }
}
