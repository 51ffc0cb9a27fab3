//! How a source's levels and chunks map to a pyramid's samples.
//!
//! A COG's overviews and a tile set's zooms are pixel-centred, and the pyramid's levels are not, so each source level
//! has a scale and an offset of its own. At the full resolution, those are exact.

use crate::error::{Code, Error, Result};
use crate::geo::{EQUATORIAL_RADIUS_M, Georeference, Projection};
use crate::terrain::spacing;
use glam::{DAffine2, DVec2, IVec2};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// Samples along a side. Tiles three levels finer than the samples must still be addressable.
pub const MAX_SIDE: i32 = 1 << 27;
/// Where Web Mercator's square ends.
const MAX_LATITUDE: f64 = 85.051_128_779_806_6;
/// A source level is fine enough if it has more than this many pixels for each sample of a tile.
const MIN_PIXELS_PER_SAMPLE: f64 = 0.7;

/// One of a COG's images.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CogLevel {
    pub size: [i32; 2],
    pub chunk: [i32; 2],
    /// More than one if each band has blocks of its own, which are listed band after band.
    pub planes: usize,
    /// Where the list of the chunks' offsets starts in the file, and the bytes in each entry.
    pub offsets: [u64; 2],
    pub lengths: [u64; 2],
}

/// Web Mercator tiles, counted from the north-west.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileSet {
    /// West, south, east and north. East is less than west across the antimeridian.
    pub bounds: [f64; 4],
    pub min_zoom: u8,
    pub max_zoom: u8,
}

impl TileSet {
    /// The first pixel within the bounds, and the one past the last, in a world `world_px` pixels wide.
    fn pixels(&self, world_px: f64) -> [DVec2; 2] {
        let [west, south, east, north] = self.bounds;
        [(west, north), (if east < west { east + 360.0 } else { east }, south)].map(|(longitude, latitude)| {
            let lon_lat = DVec2::new(longitude, -latitude.clamp(-MAX_LATITUDE, MAX_LATITUDE));
            let map = Projection::WebMercator.project(lon_lat).unwrap_or_default();
            ((map / (2.0 * PI * EQUATORIAL_RADIUS_M) + 0.5) * world_px).round()
        })
    }

    /// The samples of the finest zoom that lie within the bounds.
    pub fn samples(&self, tile_side: i32) -> Result<(IVec2, Georeference)> {
        let world_px = f64::from(tile_side) * spacing(self.max_zoom.into());
        let [first, end] = self.pixels(world_px);
        if (end - first).min_element() < 2.0 {
            return Err(Error::scene("terrain.bounds", "holds less than one cell of the finest zoom. Widen it."));
        }
        Ok((check_side(end - first)?, Georeference::of_map_tiles(first, world_px)))
    }
}

pub fn check_side(size: DVec2) -> Result<IVec2> {
    if size.max_element() <= MAX_SIDE.into() {
        return Ok(size.as_ivec2());
    }
    let message = format!(
        "it is {} x {} samples, and the limit is {MAX_SIDE} a side. Narrow terrain.bounds or terrain.zoomRange.",
        size.x, size.y
    );
    Err(Error::new(Code::TooLarge, message))
}

#[derive(Clone, Debug)]
pub struct SourceLevel {
    /// The zoom, or the image's index in the COG.
    pub number: i32,
    /// The source has a finer level.
    pub is_overview: bool,
    pub chunk: IVec2,
    pub first_chunk: IVec2,
    /// Pixels, from the first chunk's corner.
    pub size: IVec2,
    /// A position in pixels is `scale` times the position in the terrain's samples, plus `offset`.
    pub scale: DVec2,
    pub offset: DVec2,
}

/// Finest first.
pub struct Layout(pub Vec<SourceLevel>);

fn level(
    number: i32,
    chunk: IVec2,
    first_chunk: IVec2,
    size: IVec2,
    pixel_from_sample: DAffine2,
) -> Result<SourceLevel> {
    let DAffine2 { matrix2: axes, translation: offset } = pixel_from_sample;
    let scale = DVec2::new(axes.x_axis.x, axes.y_axis.y);
    if DVec2::new(axes.y_axis.x, axes.x_axis.y).abs().cmplt(1e-9 * scale.abs()).all() && offset.is_finite() {
        return Ok(SourceLevel { number, is_overview: true, chunk, first_chunk, size, scale, offset });
    }
    Err(Error::format("its grid is rotated against the terrain's. Make both north-up with gdalwarp."))
}

impl Layout {
    fn new(mut levels: Vec<SourceLevel>) -> Self {
        levels.iter_mut().take(1).for_each(|finest| finest.is_overview = false);
        Self(levels)
    }

    pub fn of_cog(levels: &[CogLevel], pixel_from_sample: DAffine2) -> Result<Self> {
        let to_source_level = |(number, image): (i32, &CogLevel)| {
            let shrink = IVec2::from(image.size).as_dvec2() / IVec2::from(levels[0].size).as_dvec2();
            let to_level = DAffine2::from_scale_angle_translation(shrink, 0.0, 0.5 * shrink - 0.5);
            level(number, image.chunk.into(), IVec2::ZERO, image.size.into(), to_level * pixel_from_sample)
        };
        (0..).zip(levels).map(to_source_level).collect::<Result<_>>().map(Self::new)
    }

    /// `terrain` is in Web Mercator, and has `size` samples.
    pub fn of_tiles(set: &TileSet, tile_side: i32, terrain: &Georeference, size: IVec2) -> Result<Self> {
        if set.min_zoom > set.max_zoom || set.max_zoom > 30 {
            return Err(Error::format("its zooms must run upward, and end by 30. Set terrain.zoomRange."));
        }
        let side = f64::from(tile_side);
        let finest = set.pixels(side * spacing(set.max_zoom.into()));
        let to_source_level = |zoom: i32| {
            let world = Georeference::of_map_tiles(DVec2::ZERO, side * spacing(zoom));
            let to_world = world.map_from_sample().inverse() * terrain.map_from_sample();
            // Only the tiles that are both in the set and under the terrain are counted, so that pixels fit an i32.
            let [a, b] = [DVec2::ZERO, (size - 1).as_dvec2()].map(|corner| to_world.transform_point2(corner) + 0.5);
            let [first, end] = finest.map(|pixel| pixel * spacing(zoom - i32::from(set.max_zoom)));
            let (first, end) = ((first.max(a.min(b)) / side).floor(), (end.min(a.max(b)) / side).ceil());
            if end.cmple(first).any() {
                return Err(Error::format("its tiles do not cover any of the terrain. Check its bounds."));
            }
            let to_level = DAffine2::from_translation(-first * side) * to_world;
            level(zoom, IVec2::splat(tile_side), first.as_ivec2(), ((end - first) * side).as_ivec2(), to_level)
        };
        (set.min_zoom.into()..=set.max_zoom.into()).rev().map(to_source_level).collect::<Result<_>>().map(Self::new)
    }

    /// The coarsest level whose pixels are about as fine as points `step` samples apart.
    pub fn level_for(&self, step: f64) -> &SourceLevel {
        self.0
            .iter()
            .rfind(|level| level.scale.abs().max_element() * step > MIN_PIXELS_PER_SAMPLE)
            .unwrap_or(&self.0[0])
    }
}
