//! How a source's levels and chunks map to a pyramid's samples.
//!
//! A COG's overviews and a tile set's zooms are pixel-centred, and the pyramid's levels are not, so each source level
//! has a scale and an offset of its own. At the full resolution, those are exact.

use crate::error::{Code, Error, Result};
use crate::geo::{EQUATORIAL_RADIUS_M, Georeference, Projection, Warp, outline_bounds};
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
    /// The offsets and lengths of the mask band's blocks. A chunk's mask block comes after its planes.
    pub mask: Option<[[u64; 2]; 2]>,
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
            let map = Projection::WebMercator.project(lon_lat);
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

pub struct Layout {
    /// Finest first.
    pub levels: Vec<SourceLevel>,
    /// For a source that is turned or bent against the terrain, this comes before each level's scale and offset.
    pub warp: Option<Warp>,
    /// The warp's scale at the middle of the terrain, or 1.
    warp_scale: f64,
}

/// A warp as an affine transform that keeps to the axes, and whatever must come before that.
fn split(warp: Warp) -> (DAffine2, Option<Warp>) {
    if let Warp::Affine(affine) = warp {
        let [a, b, c, d] = affine.matrix2.to_cols_array().map(f64::abs);
        if c < 1e-9 * a && b < 1e-9 * d {
            return (affine, None);
        }
    }
    (DAffine2::IDENTITY, Some(warp))
}

fn level(number: i32, chunk: IVec2, first_chunk: IVec2, size: IVec2, to_level: DAffine2) -> SourceLevel {
    let scale = DVec2::new(to_level.matrix2.x_axis.x, to_level.matrix2.y_axis.y);
    SourceLevel { number, is_overview: true, chunk, first_chunk, size, scale, offset: to_level.translation }
}

impl Layout {
    fn new(mut levels: Vec<SourceLevel>, warp: Option<Warp>, size: IVec2) -> Self {
        levels.iter_mut().take(1).for_each(|finest| finest.is_overview = false);
        let warp_scale = warp.as_ref().map_or(1.0, |warp| warp.pixels_per_cell(size.as_dvec2() / 2.0));
        Self { levels, warp, warp_scale }
    }

    /// `warp` leads to the finest level's pixels, from a terrain of `size` samples.
    pub fn of_cog(levels: &[CogLevel], warp: Warp, size: IVec2) -> Self {
        let (to_finest, warp) = split(warp);
        let to_source_level = |(number, image): (i32, &CogLevel)| {
            let shrink = IVec2::from(image.size).as_dvec2() / IVec2::from(levels[0].size).as_dvec2();
            let to_level = DAffine2::from_scale_angle_translation(shrink, 0.0, 0.5 * shrink - 0.5);
            level(number, image.chunk.into(), IVec2::ZERO, image.size.into(), to_level * to_finest)
        };
        Self::new((0..).zip(levels).map(to_source_level).collect(), warp, size)
    }

    /// `warp` leads to the pixels of the tile at zoom 0. `None` if no tile is under the terrain.
    pub fn of_tiles(set: &TileSet, tile_side: i32, warp: Warp, size: IVec2) -> Result<Option<Self>> {
        if set.min_zoom > set.max_zoom || set.max_zoom > 30 {
            return Err(Error::format("its zooms must run upward, and end by 30. Set its zoomRange."));
        }
        let side = f64::from(tile_side);
        let under = outline_bounds([DVec2::ZERO, (size - 1).as_dvec2()], &|sample| warp.apply(sample) + 0.5);
        let (to_top_tile, warp) = split(warp);
        let mut finest = set.pixels(side * spacing(set.max_zoom.into()));
        // The two may count their longitudes from different turns.
        let world_px = side * spacing(set.max_zoom.into());
        let turns = ((under[0].x + under[1].x) / side - (finest[0].x + finest[1].x) / world_px) / 2.0;
        finest.iter_mut().for_each(|corner| corner.x += turns.round() * world_px);
        let mut levels = Vec::new();
        for zoom in (set.min_zoom.into()..=set.max_zoom.into()).rev() {
            // Only the tiles that are both in the set and under the terrain are counted, so that pixels fit an i32.
            let [first, end] = finest.map(|pixel| pixel * spacing(zoom - i32::from(set.max_zoom)));
            let first = (first.max(under[0] * spacing(zoom)) / side).floor();
            let end = (end.min(under[1] * spacing(zoom)) / side).ceil();
            if !end.cmpgt(first).all() {
                return Ok(None);
            }
            let offset = 0.5 * spacing(zoom) - 0.5 - first * side;
            let to_level = DAffine2::from_scale_angle_translation(DVec2::splat(spacing(zoom)), 0.0, offset);
            let pixels = ((end - first) * side).as_ivec2();
            levels.push(level(zoom, IVec2::splat(tile_side), first.as_ivec2(), pixels, to_level * to_top_tile));
        }
        Ok(Some(Self::new(levels, warp, size)))
    }

    /// How many of a level's pixels a cell of the terrain spans.
    pub fn pixels_per_cell(&self, level: &SourceLevel) -> f64 {
        level.scale.abs().max_element() * self.warp_scale
    }

    /// The coarsest level whose pixels are about as fine as points `step` samples apart.
    pub fn level_for(&self, step: f64) -> &SourceLevel {
        let is_fine = |level: &&SourceLevel| self.pixels_per_cell(level) * step > MIN_PIXELS_PER_SAMPLE;
        self.levels.iter().rfind(is_fine).unwrap_or(&self.levels[0])
    }

    /// Where a position among the terrain's samples is among a level's pixels.
    pub fn pixel(&self, level: &SourceLevel, sample: DVec2) -> DVec2 {
        self.warp.as_ref().map_or(sample, |warp| warp.apply(sample)) * level.scale + level.offset
    }
}
