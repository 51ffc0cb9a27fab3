//! Sets up a stream for a job, from what the decoder and the host have found out about its source.

use crate::error::{Error, Result};
use crate::geo::Projection;
use crate::protocol::{HeightOptions, HeightsHeader, Job, SourceMetadata, Task};
use crate::stream::{Layout, Target, TileSet, TileSource, check_side, levels_finer};
use crate::terrain::{HeightField, Map, TILE_NODE_LEVELS};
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

/// An open stream.
#[derive(Clone)]
pub struct OpenStream {
    pub tiles: Rc<TileSource>,
    /// How its chunks are decoded, if it holds heights. `None` for a map.
    pub heights: Option<HeightOptions>,
}

impl StreamSource {
    /// A tile's width in pixels, without the border that some sets add.
    fn tile_side(&self) -> Result<i32> {
        let [width, height] = self.metadata.header.size;
        let side = 1 << width.ilog2();
        if width == height && side >= 16 && [0, 2, 4].contains(&(width - side)) {
            return Ok(side);
        }
        Err(Error::format(format!("its tiles are {width} x {height}. Use square tiles of 256 or 512 pixels.")))
    }

    fn streamed(&self, target: Target, layout: Layout, levels_finer: i32) -> Result<OpenStream> {
        let tiles = Rc::new(TileSource::new(self.id, target, layout, levels_finer)?);
        Ok(OpenStream { tiles, heights: self.metadata.heights.clone() })
    }

    pub(super) fn open_heights(&self) -> Result<(HeightsHeader, Rc<HeightField>, OpenStream)> {
        let mut header = self.metadata.header.clone();
        let layout = if let Some(set) = &self.tiles {
            let (size, georeference) = set.samples(self.tile_side()?)?;
            header.size = size.to_array();
            header.georeference = Some(georeference);
            header.cell_m = Some([georeference.mercator_cell_m(size); 2]);
            header.assumptions.retain(|assumption| assumption.key != "terrain.cellSize");
            Layout::of_tiles(set, self.tile_side()?, &georeference, size)?
        } else {
            let last_row = f64::from(check_side(IVec2::from(header.size).as_dvec2())?.y - 1);
            let flip = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y * last_row);
            Layout::of_cog(&self.metadata.levels, if self.metadata.is_flipped { flip } else { DAffine2::IDENTITY })?
        };
        let field = Rc::new(HeightField::new(header.size.into()));
        Ok((header, field.clone(), self.streamed(Target::Heights(field), layout, 0)?))
    }

    fn map_layout(&self, terrain: &HeightsHeader) -> Result<Layout> {
        let size = IVec2::from(terrain.size);
        let map = &self.metadata.header;
        let mismatch =
            || Error::format("it is not in the terrain's projection. Bring both to one with gdalwarp -t_srs.");
        if let Some(set) = &self.tiles {
            let mercator = terrain.georeference.filter(|terrain| terrain.projection == Projection::WebMercator);
            return Layout::of_tiles(set, self.tile_side()?, &mercator.ok_or_else(mismatch)?, size);
        }
        let pixel_from_sample = match (map.georeference, terrain.georeference) {
            (Some(map), Some(terrain)) if map.projection != terrain.projection => return Err(mismatch()),
            (Some(map), Some(terrain)) => map.map_from_sample().inverse() * terrain.map_from_sample(),
            _ => DAffine2::from_scale((IVec2::from(map.size) - 1).as_dvec2() / (size - 1).as_dvec2()),
        };
        Layout::of_cog(&self.metadata.levels, pixel_from_sample)
    }

    pub(super) fn open_map(&self, job: &Job, terrain: &HeightsHeader) -> Result<(Rc<Map>, OpenStream)> {
        let layout = self.map_layout(terrain)?;
        let cells = IVec2::from(terrain.size) - 1;
        // The map is finer by a power of two, so that its tiles cover the same ground as the terrain's.
        let levels_finer = levels_finer(&layout, cells);
        let map = Rc::new(Map::new((cells << levels_finer.max(0)) + 1));
        let blank = match job.task {
            Task::ColorMap => [110, 110, 110, 255],
            Task::NormalMap => [128, 128, 255, 255],
            Task::OcclusionMap => [255; 4],
            _ => [0; 4],
        };
        let uses_alpha = matches!(job.task, Task::Weights { .. }).then(Cell::default);
        Ok((map.clone(), self.streamed(Target::Map { map, blank, uses_alpha }, layout, levels_finer)?))
    }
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
