//! Overviews are filtered. That spoils values beside holes that the writer did not know of, and RGB-encoded heights.

use crate::error::Result;
use crate::import::file::File;
use crate::import::formats;
use crate::import::heights::nodata::{CUSTOMARY, is_apart};
use crate::import::raster::{Raster, Samples};
use crate::import::reading::Reading;
use glam::{DVec2, IVec2};

/// In pixels. The cubic filter's radius.
const FILTER_RADIUS: usize = 2;
/// In pixels. Blending reaches this far from a pixel that is all nodata, when each overview is made from the last.
const BLEND_REACH: usize = 6;
/// The filter's rounding moves a constant by less than this share of it.
const ROUNDING: f32 = 1e-5;
/// Alpha that is this near to opaque was not blended.
const ALPHA_TOLERANCE: f32 = 2e-3;
/// This share of the values is left out at each end of the ground's range, since small holes leave only pits.
const PIT_SHARE: f64 = 0.01;

fn channel_values(raster: &Raster, channel: usize) -> Vec<f32> {
    let mut values = vec![0.0; raster.pixel_count()];
    raster.read(0, channel, &mut values);
    values
}

/// Marks every pixel within `radius` columns and rows of a marked one.
fn dilate(marks: &[bool], width: usize, radius: usize) -> Vec<bool> {
    let around = |at: usize, count: usize| at.saturating_sub(radius)..(at + radius + 1).min(count);
    let along_rows: Vec<_> =
        marks.chunks_exact(width).flat_map(|row| (0..width).map(|x| row[around(x, width)].contains(&true))).collect();
    (0..marks.len())
        .map(|at| around(at / width, marks.len() / width).any(|y| along_rows[y * width + at % width]))
        .collect()
}

fn mask_out(raster: &mut Raster, marks: impl Iterator<Item = bool>) {
    let count = raster.pixel_count();
    marks.enumerate().filter(|mark| mark.1).for_each(|(pixel, _)| raster.metadata.gis.mask_out(pixel, count));
}

/// The range of an overview's ground, away from its pixels of `nodata`. It is empty if there is none.
pub fn ground_range(raster: &Raster, channel: usize, nodata: f32) -> [f32; 2] {
    let values = channel_values(raster, channel);
    let marks: Vec<_> = values.iter().map(|value| (value - nodata).abs() <= ROUNDING * nodata.abs()).collect();
    let is_near = dilate(&marks, raster.size.x as usize, BLEND_REACH);
    let is_ground =
        |at: &usize| !is_near[*at] && values[*at].abs() < 1e30 && raster.metadata.gis.mask.get(*at) != Some(&0);
    let mut ground: Vec<_> = (0..values.len()).filter(is_ground).map(|at| values[at]).collect();
    ground.sort_unstable_by(f32::total_cmp);
    let pits = (ground.len() as f64 * PIT_SHARE) as usize;
    ground.get(pits).map_or([f32::INFINITY, f32::NEG_INFINITY], |&low| [low, ground[ground.len() - 1 - pits]])
}

/// An undeclared nodata value that shows in an overview, or in the file's statistics.
pub fn guess_nodata(raster: &Raster, channel: usize, are_lengths: bool) -> Option<f32> {
    let (values, gis) = (channel_values(raster, channel), &raster.metadata.gis);
    // Statistics may count pixels that are holes already.
    let statistics = gis.band(channel).statistics.filter(|_| gis.mask.is_empty());
    let unmasked = || values.iter().enumerate().filter(|(at, _)| gis.mask.get(*at) != Some(&0));
    CUSTOMARY.into_iter().find(|&nodata| {
        let occurs = statistics.is_some_and(|range| range.contains(&nodata.into()))
            || unmasked().any(|(_, value)| (value - nodata).abs() <= ROUNDING * nodata.abs());
        occurs && is_apart(nodata, ground_range(raster, channel, nodata), are_lengths)
    })
}

/// The stored value beyond which a pixel must have been blended with `nodata`. `None` if that lies among the ground.
pub fn blend_limit(nodata: f32, [low, high]: [f32; 2], is_whole_range: bool) -> Option<f32> {
    let (end, relief) = (if nodata < low { low } else { high }, high - low);
    let gap = nodata - end;
    if low > high {
        Some(nodata / 2.0)
    } else if !is_apart(nodata, [low, high], true) {
        None
    } else if is_whole_range {
        Some(end + gap.signum() * (0.25 * relief + 0.01 * gap.abs()).min(0.5 * gap.abs()))
    } else {
        // The ground elsewhere may reach the sea, or be much higher.
        let end = if nodata < 0.0 && gap < 0.0 { end.min(0.0) } else { end + 0.4 * gap };
        Some(end + 0.05 * (nodata - end))
    }
}

/// Masks the marked pixels, and those within the filter's radius of them. The last chunks of a level of `level_size`
/// are padded, so marks that fill just the place of that padding do not spread.
fn mask_around(raster: &mut Raster, mut marks: Vec<bool>, level_size: IVec2) {
    let (size, width) = (raster.size, raster.size.x as usize);
    let used = (level_size - 1) % size + 1;
    let position = |at: usize| IVec2::new((at % width) as i32, (at / width) as i32);
    let is_padded = [0, 1].map(|axis| (0..marks.len()).all(|at| marks[at] || position(at)[axis] < used[axis]));
    mask_out(raster, marks.iter().copied());
    for (at, mark) in marks.iter_mut().enumerate() {
        *mark &= (0..2).all(|axis| !is_padded[axis] || position(at)[axis] < used[axis]);
    }
    mask_out(raster, dilate(&marks, width, FILTER_RADIUS).into_iter());
}

/// Masks the pixels of an overview that were blended with undeclared nodata.
pub fn mask_blended(raster: &mut Raster, reading: &Reading, level_size: IVec2) {
    let (Some(limit), Some(nodata), Some(band)) = (reading.blend_limit, reading.options.nodata, reading.options.band)
    else {
        return;
    };
    let values = channel_values(raster, (band.get() as usize).min(raster.channels) - 1);
    let is_blended = |value: f32| if (nodata as f32) < limit { value < limit } else { value > limit };
    mask_around(raster, values.into_iter().map(is_blended).collect(), level_size);
}

/// Masks the pixels of an overview whose alpha shows that they were blended with transparent ones.
fn mask_translucent(raster: &mut Raster, alpha: usize) {
    let opaque = [255.0, raster.full_scale() as f32];
    let is_opaque = |value: f32| opaque.iter().any(|opaque| (value / opaque - 1.0).abs() < ALPHA_TOLERANCE);
    mask_out(raster, channel_values(raster, alpha).into_iter().map(|value| !is_opaque(value)));
}

/// `file` holds the COG's directories, and `blocks` has a block for each plane and for the mask.
pub fn decode_chunk(file: &File, blocks: &[Vec<u8>], level: usize, reading: &Reading) -> Result<Raster> {
    let options = reading.number_options();
    let mut raster = formats::decode_cog_block(&file.bytes, level, blocks, options.is_some())?;
    if let (Some(options), 1..) = (options, level) {
        let level_size = formats::cog_levels(&file.bytes).get(level).map_or(raster.size, |level| level.size.into());
        // GDAL's overviews of a mask reach further than its overviews of the values, which are zero there.
        let masked: Vec<_> = raster.metadata.gis.mask.iter().map(|&coverage| coverage == 0).collect();
        if masked.contains(&true) {
            mask_around(&mut raster, masked, level_size);
        }
        mask_blended(&mut raster, reading, level_size);
        let is_data = |alpha: &usize| options.band.is_some_and(|band| band.get() as usize == alpha + 1);
        if let Some(alpha) = raster.alpha_channel().filter(|alpha| !is_data(alpha)) {
            mask_translucent(&mut raster, alpha);
        }
    }
    Ok(raster)
}

/// A part of one level of 8-bit colours.
pub struct Part<'a> {
    pub raster: &'a Raster,
    pub first: IVec2,
    pub level_size: IVec2,
}

impl Part<'_> {
    /// `at` is among the level's pixels.
    fn color(&self, at: IVec2) -> Option<&[u8]> {
        let (Samples::U8(bytes), at) = (&self.raster.samples, at - self.first) else { return None };
        let is_inside = at.min_element() >= 0 && at.cmplt(self.raster.size).all();
        is_inside.then(|| &bytes[(at.y * self.raster.size.x + at.x) as usize * self.raster.channels..][..3])
    }

    fn pixels(&self) -> impl Iterator<Item = IVec2> {
        (0..self.raster.size.y).flat_map(move |y| (0..self.raster.size.x).map(move |x| self.first + IVec2::new(x, y)))
    }
}

/// Whether each pixel of the overview is a copy of one of the pixels under it. `None` if the sample cannot tell,
/// because no digit of its encoding wraps round there.
pub fn is_nearest_neighbour(finest: &Part, overview: &Part) -> Option<bool> {
    let ratio = finest.level_size.as_dvec2() / overview.level_size.as_dvec2();
    let mut has_seen_a_wrap = false;
    for at in overview.pixels() {
        let [low, high] = [DVec2::ZERO, DVec2::ONE].map(|corner| ((at.as_dvec2() + corner) * ratio).as_ivec2());
        let under = || (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| finest.color(IVec2::new(x, y))));
        let (Some(first), Some(_)) = (finest.color(low), finest.color(high)) else { continue };
        if !under().any(|color| color == overview.color(at)) {
            return Some(false);
        }
        let wraps = |color: &[u8]| color.iter().zip(first).any(|(a, b)| a.abs_diff(*b) > 128);
        has_seen_a_wrap |= finest.color(low + 1).is_some_and(wraps);
    }
    has_seen_a_wrap.then_some(true)
}
