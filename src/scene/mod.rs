//! The scene file. These types are its one definition: the JSON Schema and the TypeScript types derive from them,
//! doc comments included.
//!
//! The schema has two keywords of its own. `x-source` marks a key that names files, and says what a list there means:
//! `single` takes no list, `progressive` takes one from coarse to fine, and `grid` takes the files of a grid.
//! `x-alternatives` lists groups of an object's keys, of which only one group may be given.

mod camera;
mod channels;
mod climate;
pub mod defaults;
mod drape;
mod keyed;
mod moment;
mod objects;
mod orbit;
mod parse;
mod ramp;
mod reader;
mod values;
mod vegetation;

pub use camera::*;
pub use channels::*;
pub use climate::*;
pub use drape::{Drape, MAX_DRAPES};
pub use keyed::Keyed;
pub use moment::Moment;
pub use objects::*;
pub use orbit::Orbit;
pub use parse::{Warning, parse, to_json};
pub use ramp::Ramp;
pub use reader::child_path;
pub use values::*;
pub use vegetation::*;

use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

pub const VERSION: u32 = 2;
pub const MAX_LAYERS: usize = 16;
pub const MAX_SPLATS: usize = 4;
pub const MAX_VIEWPOINTS: usize = 1000;

macro_rules! scene_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $item
    )*};
}
use scene_types;

scene_types! {
    /// A landscape: its terrain, surface, light and camera.
    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct Scene {
        /// The address of this schema, for editors.
        #[serde(rename = "$schema")]
        pub schema: Option<String>,
        /// The format's version: 2. A scene that says 1 is migrated as it opens.
        #[cfg_attr(feature = "schema", schemars(range(min = 1, max = VERSION)))]
        pub version: Option<u32>,
        pub terrain: Terrain,
        /// World files, .prj, .hdr and .aux.xml files. Each describes the source that has the same name.
        pub sidecars: Option<Vec<Source>>,
        /// Weight maps. Channel c of splat s weights layer 4s + c, unless the layers name their channels.
        #[cfg_attr(feature = "schema", schemars(length(max = MAX_SPLATS)))]
        pub splats: Option<Vec<Sources>>,
        /// Whether the splats' alpha is a fourth weight, or multiplies the other three.
        pub splat_alpha: Option<SplatAlpha>,
        /// The ground's materials. Without layers or a colour map, built-in ones are placed by height and slope.
        #[cfg_attr(feature = "schema", schemars(length(max = MAX_LAYERS)))]
        pub layers: Option<Vec<Layer>>,
        /// False gives every terrain the same alpine materials, with no plants, lakes or faded edge.
        pub climate: Option<OrFalse<Climate>>,
        /// How much large-scale variation is added to the layers. 0 turns it off.
        pub macro_variation: Option<Fraction>,
        /// Rasters that are laid over the ground, by id.
        #[cfg_attr(feature = "schema", schemars(extend("maxProperties" = MAX_DRAPES)))]
        pub drapes: Option<Keyed<Drape>>,
        /// Tracks, outlines and markers, by id.
        #[cfg_attr(feature = "schema", schemars(extend("maxProperties" = MAX_FEATURE_SETS)))]
        pub features: Option<Keyed<Features>>,
        /// Names of places, by id.
        #[cfg_attr(feature = "schema", schemars(extend("maxProperties" = MAX_PLACES)))]
        pub labels: Option<Keyed<Label>>,
        /// glTF models that stand on the ground, by id.
        #[cfg_attr(feature = "schema", schemars(extend("maxProperties" = MAX_PLACES)))]
        pub models: Option<Keyed<Model>>,
        /// Paths for the camera, by id.
        pub tours: Option<Keyed<Tour>>,
        pub environment: Option<Environment>,
        pub sun: Option<Sun>,
        /// Multiplies the automatic exposure.
        pub exposure: Option<NonNegative>,
        /// Haze, linear fog, or false for neither.
        pub fog: Option<OrFalse<Fog>>,
        /// A flat colour in place of the sky, or "transparent" to let the page show through.
        pub background: Option<ColorOrTransparent>,
        pub water: Option<Water>,
        pub contours: Option<Contours>,
        /// What grows on the ground, or lies on it: a list, or "auto" for the plants of the climate.
        pub vegetation: Option<Plants>,
        pub wind: Option<Wind>,
        pub camera: Option<Camera>,
        /// Named cameras.
        #[cfg_attr(feature = "schema", schemars(length(max = MAX_VIEWPOINTS)))]
        pub viewpoints: Option<Vec<Viewpoint>>,
        #[cfg_attr(feature = "schema", schemars(extend("default" = defaults::CONTROLS)))]
        pub controls: Option<Controls>,
        pub orbit: Option<Orbit>,
        pub view: Option<ViewMode>,
        /// Credit for the data, shown as text in a corner of the picture.
        pub attribution: Option<String>,
    }

    #[serde(rename_all = "camelCase", expecting = "an object")]
    #[cfg_attr(feature = "schema", schemars(extend("x-alternatives" = [["cellSize"], ["size"]])))]
    pub struct Terrain {
        /// A heightmap, a COG, a {z}/{x}/{y} template, TileJSON or PMTiles; or several files, which join by where
        /// they lie, or by names such as name_x0_y0; or, with a `size`, other images from coarse to fine.
        #[cfg_attr(feature = "schema", schemars(extend("x-source" = "grid")))]
        pub src: Sources,
        /// Metres between samples, east and south. Overrides the file's own.
        pub cell_size: Option<[Positive; 2]>,
        /// Metres from the first sample to the last, east and south, in place of `cellSize`.
        pub size: Option<[Positive; 2]>,
        /// The heights in metres of a sample of zero and of the sample type's maximum (1 for floats).
        pub height_range: Option<[Number; 2]>,
        /// The unit of the heights, in place of the file's own. `heightRange` overrides it.
        pub vertical_unit: Option<VerticalUnit>,
        /// The coordinate reference system, in place of the file's own: "EPSG:27700", a PROJ string or WKT.
        pub crs: Option<String>,
        /// The longitude and latitude at which wide terrain has its true scale, in place of its middle.
        pub true_scale_at: Option<[Degrees; 2]>,
        /// Multiplies the drawn height.
        pub exaggeration: Option<NonNegative>,
        /// Whether the land fades into haze or sea at its edge, or is cut off as a block.
        pub edge: Option<Edge>,
        /// How a colour image holds its heights.
        pub encoding: Option<Encoding>,
        /// The layout of a headerless file. Whatever is left out is worked out.
        pub raw: Option<Raw>,
        /// Whether the file's first row is the south edge.
        pub flip_rows: Option<bool>,
        /// The sample that marks a hole, in place of the file's own, or false for none.
        pub nodata: Option<OrFalse<f64>>,
        /// Fills holes from the ground around them.
        pub fill_holes: Option<bool>,
        /// How far the terraces of 8-bit heights are smoothed away.
        pub smoothing: Option<Fraction>,
        /// The channel that holds the heights, counted from 1.
        pub band: Option<NonZeroU32>,
        /// West, south, east and north, in degrees: the part of a georeferenced source to show.
        pub bounds: Option<[Degrees; 4]>,
        /// The lowest and highest zooms that a tile set has.
        pub zoom_range: Option<[Zoom; 2]>,
        /// How the files of a grid join. Whatever is left out is worked out.
        pub grid: Option<Grid>,
        /// A whole-terrain normal map, in place of normals from the heights.
        pub normal_map: Option<Sources>,
        pub normal_strength: Option<NonNegative>,
        pub normal_convention: Option<NormalConvention>,
        /// The ground's colour wherever the layers' weights sum to less than one.
        pub color_map: Option<Sources>,
        /// A whole-terrain ambient occlusion map: white is open, black is hidden from the sky.
        pub occlusion_map: Option<Grey>,
        /// How much the occlusion map darkens: 0 is not at all, and 1 is as it is.
        pub occlusion_strength: Option<NonNegative>,
        /// Makes each map that is read whole span the terrain, whatever its georeferencing and transparency.
        pub stretch_maps: Option<bool>,
        /// Ignores the orientation, the polarity and the gain map that any of the scene's images declares.
        pub as_stored: Option<bool>,
    }

    #[derive(Default)]
    #[serde(rename_all = "camelCase", expecting = "an object")]
    #[cfg_attr(feature = "schema", schemars(extend("x-alternatives" = [["albedo"], ["color"], ["material"]])))]
    pub struct Layer {
        /// A tiling colour texture.
        pub albedo: Option<Sources>,
        /// A flat colour, in place of `albedo`.
        pub color: Option<Color>,
        /// A built-in material, in place of `albedo`.
        pub material: Option<BuiltIn>,
        /// A tiling normal map.
        pub normal: Option<Sources>,
        pub normal_strength: Option<NonNegative>,
        pub normal_convention: Option<NormalConvention>,
        pub detail_normal: Option<DetailNormal>,
        /// A tiling grey map. Where layers meet, the higher one shows.
        pub height_map: Option<Grey>,
        /// A tiling grey map, which `roughness` multiplies.
        pub roughness_map: Option<Grey>,
        pub roughness: Option<Fraction>,
        pub metalness: Option<Fraction>,
        /// The width in metres of one repeat of the textures. Its length follows from their shape.
        pub tile_size: Option<Positive>,
        /// Makes each repeat square, whatever the textures' shape.
        pub stretch: Option<bool>,
        /// Hides the textures' repetition.
        pub no_tile: Option<bool>,
        /// Projects the textures from the side on steep ground.
        pub triplanar: Option<bool>,
        /// Multiplies the colour: by another colour, or by three linear factors.
        pub tint: Option<Tint>,
        /// 0 is grey and 1 leaves the colour as it is.
        pub saturation: Option<NonNegative>,
        /// The splat channel that weights it, or false for none. The default follows from its place in the list.
        pub splat: Option<OrFalse<SplatChannel>>,
        /// A grey weight map that spans the terrain, in place of a splat channel.
        pub mask: Option<Grey>,
        /// A rule that paints the layer over earlier ones, within its `mask` or its `splat` if it names one.
        #[serde(rename = "where")]
        pub rule: Option<Rule>,
    }

    #[derive(Default)]
    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct Raw {
        pub columns: Option<NonZeroU32>,
        pub rows: Option<NonZeroU32>,
        #[serde(rename = "type")]
        pub sample_type: Option<SampleType>,
        pub byte_order: Option<ByteOrder>,
        /// Bytes before the first sample.
        pub offset: Option<u32>,
    }

    #[derive(Copy, Default)]
    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct Grid {
        /// Whether neighbours repeat the samples along their border.
        pub shares_edges: Option<bool>,
        /// Whether y0 is the southernmost row of files.
        pub counts_from_south: Option<bool>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SampleType { U8, U16, I16, F16, F32 }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ByteOrder { Little, Big }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum Encoding { Grey, TerrainRgb, Terrarium, Gsi, RedGreen }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum VerticalUnit { M, Cm, Ft }

    /// A second, finer normal map.
    #[serde(rename_all = "camelCase", expecting = "an object")]
    pub struct DetailNormal {
        pub src: Source,
        pub tile_size: Option<Positive>,
        pub strength: Option<NonNegative>,
    }

    #[serde(expecting = "an object")]
    pub struct Rule {
        /// Lowest and highest, in metres before exaggeration.
        pub height: Option<[Number; 2]>,
        /// Gentlest and steepest, in degrees.
        pub slope: Option<[Slope; 2]>,
        /// The bearings that the ground may face: clockwise from the first to the second, in degrees from true north.
        pub aspect: Option<[Degrees; 2]>,
        /// Multiplies the width of the borders. 0 makes them sharp.
        pub feather: Option<Feather>,
    }

    #[derive(Default)]
    #[serde(expecting = "an object")]
    pub struct Environment {
        /// An equirectangular HDR image, in place of the built-in sky. Its centre column is north.
        pub src: Option<Source>,
        pub intensity: Option<NonNegative>,
        /// Degrees clockwise.
        pub rotation: Option<Number>,
        /// Whether the image is shown behind the terrain.
        pub background: Option<bool>,
    }

    #[derive(Default)]
    #[serde(expecting = "an object")]
    #[cfg_attr(feature = "schema", schemars(extend("x-alternatives" = [["azimuth", "elevation"], ["time"]])))]
    pub struct Sun {
        /// A date and a time with its offset, such as "2026-08-14T07:30+02:00", in place of the two angles.
        pub time: Option<Moment>,
        /// Where terrain that is not georeferenced lies, for its sun and its climate.
        #[serde(rename = "lonLat")]
        pub lon_lat: Option<[Degrees; 2]>,
        /// Degrees clockwise from true north.
        pub azimuth: Option<Number>,
        /// Degrees above the horizon.
        pub elevation: Option<Elevation>,
        /// Multiplies the sun's light. 0 leaves only the sky's.
        pub intensity: Option<NonNegative>,
        pub shadows: Option<bool>,
    }

    /// Either `visibility`, or `color`, `near` and `far`.
    #[derive(Default)]
    #[serde(expecting = "an object or false")]
    #[cfg_attr(feature = "schema", schemars(extend("x-alternatives" = [["visibility"], ["color", "near", "far"]])))]
    pub struct Fog {
        /// Metres at which haze hides the lowest ground.
        pub visibility: Option<Positive>,
        pub color: Option<Color>,
        /// Metres at which linear fog begins.
        pub near: Option<NonNegative>,
        /// Metres at which linear fog hides everything.
        pub far: Option<Positive>,
    }

    /// `height` or `level` floods all the ground below it.
    #[derive(Default)]
    #[serde(expecting = "an object")]
    #[cfg_attr(feature = "schema", schemars(extend("x-alternatives" = [["height"], ["level"]])))]
    pub struct Water {
        /// The surface's height before exaggeration.
        pub height: Option<Number>,
        /// The surface's drawn height.
        pub level: Option<Number>,
        /// Finds lakes and sea in the heights.
        pub lakes: Option<bool>,
        /// Moves the ripples, unless the user prefers reduced motion.
        pub animate: Option<bool>,
        /// Of deep water.
        pub color: Option<Color>,
        /// The depth in metres at which the bed is lost from sight.
        pub clarity: Option<Positive>,
        /// From 0, for a mirror, to 1. The default is 0.2 for a lake and 0.65 for the sea.
        pub waves: Option<Fraction>,
    }

    /// Lines of equal height. Every fifth is bolder.
    #[serde(expecting = "an object")]
    pub struct Contours {
        /// Metres between lines, before exaggeration.
        pub interval: Positive,
        pub color: Option<Color>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum BuiltIn { Grass, Rock, Scree, Dirt, Sand, Snow, Heath, Steppe, Sandstone, Cinder, Regolith }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Edge { Fade, Block }

    /// Which way green points: up the image (OpenGL) or down (DirectX).
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum NormalConvention { OpenGl, DirectX }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Controls { Orbit, Fly, Walk, None }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ViewMode { Shaded, Albedo, Normal, Height, Slope, Lod, Wireframe }
}

impl Scene {
    /// Whether the built-in materials are placed automatically, because some of the ground has no other colour.
    pub fn has_automatic_layers(&self, color_map_has_gaps: bool) -> bool {
        self.layers.as_ref().is_none_or(Vec::is_empty) && (self.terrain.color_map.is_none() || color_map_has_gaps)
    }

    /// Whether the edge, the lakes and the plants are automatic by default, as the materials are.
    pub fn is_bare(&self) -> bool {
        self.has_automatic_layers(false) && self.climate().is_some()
    }

    /// `None` if the scene's look does not depend on where it lies.
    pub fn climate(&self) -> Option<Climate> {
        let is_implied = self.version != Some(1) && self.has_automatic_layers(false);
        let implied = (is_implied || self.vegetation == Some(Plants::Auto)).then(Climate::default);
        self.climate.map_or(implied, |given| given.0)
    }

    pub fn finds_lakes(&self) -> bool {
        self.water.as_ref().and_then(|water| water.lakes).unwrap_or(self.is_bare())
    }

    /// Those that the scene lists.
    pub fn plants(&self) -> &[Vegetation] {
        if let Some(Plants::List(list)) = &self.vegetation { list } else { &[] }
    }

    /// The drawn height of the water that floods the ground.
    pub fn water_level(&self) -> Option<f64> {
        let water = self.water.as_ref()?;
        water.level.map(f64::from).or(water.height.map(|height| height.0 * given_or(self.terrain.exaggeration, 1.0)))
    }

    pub fn drapes(&self) -> &[(String, Drape)] {
        entries(&self.drapes)
    }
}

impl VerticalUnit {
    pub fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 0.01,
            Self::Ft => 0.3048,
        }
    }
}

impl Layer {
    pub fn is_textured(&self) -> bool {
        self.albedo.is_some() || self.material.is_some()
    }
}

impl BuiltIn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grass => "grass",
            Self::Rock => "rock",
            Self::Scree => "scree",
            Self::Dirt => "dirt",
            Self::Sand => "sand",
            Self::Snow => "snow",
            Self::Heath => "heath",
            Self::Steppe => "steppe",
            Self::Sandstone => "sandstone",
            Self::Cinder => "cinder",
            Self::Regolith => "regolith",
        }
    }
}

impl Fog {
    pub fn is_linear(&self) -> bool {
        self.color.is_some() || self.near.is_some() || self.far.is_some()
    }
}

/// A guess made about the input, with the scene key that overrides it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assumption {
    pub key: String,
    /// JSON text.
    pub value: String,
    pub message: String,
}

impl Assumption {
    pub fn new(key: impl Into<String>, value: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), value: value.into(), message: message.into() }
    }
}
