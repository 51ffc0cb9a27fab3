//! Sets up a stream for a job, from what the decoder and the host have found out about its source.

use super::outputs::{Heights, MapOutput, OpenStream};
use super::placement::{self, OFF_TERRAIN, Placement, blank_texel};
use super::site::Site;
use super::systems::Systems;
use crate::error::{Error, Result};
use crate::geo::{GeoGrid, Georeference, Warp, flip_rows};
use crate::protocol::{Header, HeightOptions, HeightsHeader, MapHeader, SourceMetadata, Task};
use crate::splat::AlphaEvidence;
use crate::stream::{Layout, Target, TileSet, TileSource, check_side, levels_finer};
use crate::terrain::{HeightField, Map, PlacedMap, Pyramid, TILE_NODE_LEVELS, Texels};
use glam::{DAffine2, DVec2, IVec2};
use std::cell::Cell;
use std::rc::Rc;

/// A COG or a tile set, described well enough to open a stream on it.
#[derive(Clone)]
pub struct StreamSource {
    pub id: u32,
    /// For messages.
    pub name: String,
    pub metadata: SourceMetadata,
    /// `None` for a COG.
    pub tiles: Option<TileSet>,
}

/// A tile's width in pixels, without the border that some sets add.
fn tile_side([width, height]: [i32; 2]) -> Result<i32> {
    let side = 1 << width.ilog2();
    if width == height && side >= 16 && [0, 2, 4].contains(&(width - side)) {
        return Ok(side);
    }
    Err(Error::format(format!("its tiles are {width} x {height}. Use square tiles of 256 or 512 pixels.")))
}

/// The one tile of zoom 0.
fn top_tile(side: i32) -> Georeference {
    Georeference::of_map_tiles(DVec2::ZERO, side.into())
}

impl StreamSource {
    fn streamed(&self, target: Target, layout: Layout, levels_finer: i32) -> Result<OpenStream> {
        let tiles = Rc::new(TileSource::new(self.id, target, layout, levels_finer)?);
        Ok(OpenStream { tiles, reading: self.metadata.reading.clone() })
    }

    /// Changes the header to that of the part of the source that is shown.
    fn heights_layout(
        &self,
        header: &mut HeightsHeader,
        options: &HeightOptions,
        systems: &Systems,
        may_resample: bool,
    ) -> Result<Layout> {
        if let Some(set) = &self.tiles {
            let side = tile_side(header.size)?;
            let (size, georeference) = set.samples(side)?;
            let warp = Warp::Affine(top_tile(side).map_from_sample().inverse() * georeference.map_from_sample());
            header.size = size.to_array();
            header.cell_m = Some([georeference.mercator_cell_m(size); 2]);
            header.is_cell_final = true;
            header.is_range_exact = false;
            header.georeference = Some(georeference);
            header.assumptions.retain(|assumption| assumption.key != "terrain.cellSize");
            return Layout::of_tiles(set, side, warp, size)?.ok_or_else(|| Error::format(OFF_TERRAIN));
        }
        let rows = check_side(IVec2::from(header.size).as_dvec2())?.y;
        let mut pixel_from_sample = if self.metadata.is_flipped { flip_rows(rows) } else { DAffine2::IDENTITY };
        let site = Site::new(systems.grid(header.georeference.as_ref(), header.size)?, &mut header.clone());
        if let Some(window) = site.window(options, may_resample)? {
            let source_from_sample = DAffine2::from_cols_array(&window.source_from_sample);
            pixel_from_sample *= source_from_sample;
            header.size = window.size;
            header.is_range_exact &= options.bounds.is_none();
            header.georeference = header.georeference.as_ref().map(|whole| whole.resampled(source_from_sample));
        }
        Ok(Layout::of_cog(&self.metadata.levels, Warp::Affine(pixel_from_sample), header.size.into()))
    }

    pub(super) fn open_heights(
        &self,
        options: &HeightOptions,
        systems: &Systems,
        may_resample: bool,
    ) -> Result<Heights> {
        let Header::Heights(mut header) = self.metadata.header.clone() else { return Err(wrong_header()) };
        let layout = self.heights_layout(&mut header, options, systems, may_resample)?;
        let mut heights = Heights::new(header);
        heights.streamed = Some(self.streamed(Target::Heights(heights.field.clone()), layout, 0)?);
        heights.is_tile_set = self.tiles.is_some();
        heights.has_range = heights.header.is_range_exact;
        Ok(heights)
    }

    /// The inner error says why the map is left out.
    fn map_layout(
        &self,
        header: &MapHeader,
        size: IVec2,
        terrain: Option<&GeoGrid>,
        systems: &Systems,
    ) -> Result<std::result::Result<Layout, String>> {
        let Some(set) = &self.tiles else {
            let spanning = DAffine2::from_scale((IVec2::from(header.size) - 1).as_dvec2() / (size - 1).as_dvec2());
            let warp = placement::warp(terrain, systems.grid(header.georeference.as_ref(), header.size)?.as_ref());
            return Ok(
                warp.map(|warp| Layout::of_cog(&self.metadata.levels, warp.unwrap_or(Warp::Affine(spanning)), size))
            );
        };
        let side = tile_side(header.size)?;
        let grid = systems.grid(Some(&top_tile(side)), [side; 2])?;
        let (terrain, grid) =
            terrain.zip(grid).ok_or_else(|| Error::internal("tiles came for terrain with no position"))?;
        Ok(match placement::relate(terrain, &grid) {
            Ok(warp) => Layout::of_tiles(set, side, warp, size)?.ok_or_else(|| OFF_TERRAIN.into()),
            Err(cause) => Err(cause),
        })
    }

    pub(super) fn open_map(&self, task: &Task, heights: &Heights, systems: &Systems) -> Result<MapOutput> {
        let Header::Map(header) = &self.metadata.header else { return Err(wrong_header()) };
        let mut output = MapOutput::new(header.clone());
        if header.refusal.is_some() {
            return Ok(output);
        }
        let size = IVec2::from(heights.header.size);
        let layout = match self.map_layout(header, size, heights.site().grid.as_ref(), systems)? {
            Ok(layout) => layout,
            Err(cause) => return Ok(MapOutput { placement: Placement::LeftOut(cause), ..output }),
        };
        // The map is finer by a power of two, so that its tiles cover the same ground as the terrain's.
        let levels_finer = levels_finer(&layout, size - 1);
        let texels = ((size - 1) << levels_finer.max(0)) + 1;
        let blank = blank_texel(task);
        let target;
        (output.texels, target) = if header.values.is_some() {
            let values = Rc::new(Pyramid::new(texels));
            (Texels::Values(values.clone()), Target::Values(values))
        } else {
            let map = Rc::new(Map::new(texels));
            let splat_alpha =
                if let Task::Weights { alpha, .. } = task { Some(Cell::new(AlphaEvidence::new(*alpha))) } else { None };
            (Texels::Colors(map.clone()), Target::Map { map, blank, splat_alpha })
        };
        output.placement = Placement::Placed(Rc::new(PlacedMap { texels: output.texels.clone(), warp: None, blank }));
        output.streamed = Some(self.streamed(target, layout, levels_finer)?);
        Ok(output)
    }
}

fn wrong_header() -> Error {
    Error::internal("a stream has the wrong kind of header")
}

/// The lowest and highest samples of a stream, from the finest level that is always resident.
pub(super) fn coarse_range(field: &HeightField) -> Result<[f32; 2]> {
    let level = field.samples.top_level() - TILE_NODE_LEVELS;
    let size = field.samples.level_size(level);
    let samples = (0..size.element_product()).map(|at| field.samples.get(level, IVec2::new(at % size.x, at / size.x)));
    let [low, high] = samples.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]);
    if low <= high {
        return Ok([low, high]);
    }
    Err(Error::format("terrain.src: there are no heights in it. Check terrain.bounds and terrain.nodata."))
}
