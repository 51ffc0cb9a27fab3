//! A map on the terrain. It keeps its own grid, and is resampled as each tile is baked, so it is resampled only once.

use super::key::{APRON, BAKED_SIZE, TILE_CELLS, TileKey, spacing};
use super::map::Map;
use super::tiles::{Pyramid, Texel};
use super::warped::{WarpMesh, bilinear};
use crate::color::{Rgba, unorm};
use crate::geo::Warp;
use glam::{DAffine2, DVec2, IVec2};
use std::rc::Rc;

/// In levels. It makes 1024 texels on 1025 samples, or the reverse, count as the same resolution.
const LEVEL_TOLERANCE: f64 = 0.02;
/// A small map is magnified on screen, where resampling would show as a shift, so it gets tiles this many levels finer.
const SMALL_MAP_EXTRA_LEVELS: i32 = 2;
/// A map with a grid of its own falls between a tile's texels, which would blur it at its own resolution.
const WARPED_EXTRA_LEVELS: i32 = 1;
/// The most pixels along a side that one tile reads.
const MAX_READ_SIDE: i32 = 1024;

#[derive(Clone)]
pub enum Texels {
    Colors(Rc<Map>),
    /// NaN where there is none.
    Values(Rc<Pyramid<f32>>),
}

pub struct PlacedMap {
    pub texels: Texels,
    /// `None` if it spans the terrain, with its corner texels on the corner samples.
    pub warp: Option<Warp>,
    /// The texel for ground that it does not cover.
    pub blank: Rgba,
}

fn resample_warped<T: Texel>(pyramid: &Pyramid<T>, warp: &Warp, cells: IVec2, tile: TileKey, blank: T) -> Vec<T> {
    let (step, apron) = (spacing(tile.level), f64::from(APRON));
    let origin = tile.corner(TILE_CELLS) - apron * step;
    let inside = [DVec2::ZERO, cells.as_dvec2()]
        .map(|corner| ((corner - origin) / step).clamp(DVec2::ZERO, DVec2::splat(BAKED_SIZE as f64 - 1.0)));
    let mesh = WarpMesh::new(inside, &|texel| warp.apply(origin + texel * step));

    let pixels_per_texel = warp.pixels_per_cell(origin + inside[0].midpoint(inside[1]) * step) * step;
    let mut level = ((pixels_per_texel.log2() + 0.25).floor() as i32).clamp(0, pyramid.top_level());
    let (range, extent) = loop {
        let range = mesh.pixel_range(pyramid.level_size(level), spacing(level));
        let extent = range[1] - range[0] + 1;
        if extent.max_element() <= MAX_READ_SIDE {
            break (range, extent);
        }
        level += 1;
    };
    let mut pixels = vec![blank; extent.element_product() as usize];
    for (y, row) in (range[0].y..).zip(pixels.chunks_exact_mut(extent.x as usize)) {
        pyramid.read_row(level, range[0].with_y(y), row);
    }
    let pixel = |at: IVec2| Some(pixels[((at.y - range[0].y) * extent.x + at.x - range[0].x) as usize]);
    let mut texels = vec![blank; BAKED_SIZE * BAKED_SIZE];
    mesh.fill(pyramid.size, BAKED_SIZE, &mut texels, &|at| bilinear(at * spacing(-level), range, pixel));
    texels
}

impl PlacedMap {
    fn size(&self) -> IVec2 {
        match &self.texels {
            Texels::Colors(map) => map.size,
            Texels::Values(values) => values.size,
        }
    }

    /// On a terrain of `cells`.
    pub fn pixel_from_sample(&self, cells: IVec2) -> std::borrow::Cow<'_, Warp> {
        let spanning = || Warp::Affine(DAffine2::from_scale((self.size() - 1).as_dvec2() / cells.as_dvec2()));
        self.warp.as_ref().map_or_else(|| std::borrow::Cow::Owned(spanning()), std::borrow::Cow::Borrowed)
    }

    pub fn pixels_per_cell(&self, cells: IVec2) -> f64 {
        self.pixel_from_sample(cells).pixels_per_cell(cells.as_dvec2() / 2.0).max(1.0 / f64::from(cells.max_element()))
    }

    /// The coarsest tile level that loses none of this map's detail.
    pub fn finest_tile_level(&self, cells: IVec2) -> i32 {
        let level = (LEVEL_TOLERANCE - self.pixels_per_cell(cells).log2()).floor() as i32;
        match self.size().max_element() {
            ..=TILE_CELLS => level - SMALL_MAP_EXTRA_LEVELS,
            _ if self.warp.is_some() => level - WARPED_EXTRA_LEVELS,
            _ => level,
        }
    }

    /// A baked tile's texels. A value becomes its place in `range`, as a premultiplied grey.
    pub fn resample(&self, cells: IVec2, tile: TileKey, range: [f64; 2]) -> Vec<Rgba> {
        let [low, high] = range.map(|end| end as f32);
        match (&self.texels, &self.warp) {
            (Texels::Colors(map), None) => map.resample(cells, tile),
            (Texels::Colors(map), Some(warp)) => resample_warped(map, warp, cells, tile, self.blank),
            (Texels::Values(values), _) => {
                let values = resample_warped(values, &self.pixel_from_sample(cells), cells, tile, f32::NAN);
                let texel = |value: &f32| [unorm((value - low) / (high - low)), 0, 0, 255];
                values.iter().map(|value| if value.is_nan() { [0; 4] } else { texel(value) }).collect()
            }
        }
    }

    /// That of the pixel under a position among the terrain's samples.
    pub fn value_at(&self, cells: IVec2, sample: DVec2) -> Option<f32> {
        let Texels::Values(values) = &self.texels else { return None };
        let pixel = (self.pixel_from_sample(cells).apply(sample) + 0.5).floor();
        let is_inside = pixel.cmpge(DVec2::ZERO).all() && pixel.cmplt(values.size.as_dvec2()).all();
        is_inside.then(|| values.get(0, pixel.as_ivec2())).filter(|value| !value.is_nan())
    }
}
