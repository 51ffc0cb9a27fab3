//! Joins the files that terrain tools cut a large world into: name_x0_y0.png, name_x1_y0.png and so on.
//!
//! Tools disagree on which way y counts, and on whether neighbours repeat their border. Both are guessed from how
//! well the borders match.

use super::sheet::{Heights, Sheet, merge_notes, report_progress};
use crate::error::{Error, Result};
use crate::import::gis::cell;
use crate::import::heights::{HeightBand, orient};
use crate::import::raster::check_size;
use crate::protocol::{HeightOptions, HeightsHeader, Packet};
use crate::scene::Assumption;
use crate::terrain::HeightRows;
use glam::IVec2;
use rustc_hash::FxHashMap;

/// Neighbours repeat their border if the heights change across it by at most this fraction of the change just inside.
const MAX_SHARED_BORDER_CHANGE: f64 = 0.25;

/// The last "x3_y5" or "y5_x3" in a file's name.
pub fn index_in_name(name: &str) -> Option<IVec2> {
    let name = name.to_lowercase();
    let pair = |first: char, second: char| {
        name.rmatch_indices(first).find_map(|(at, _)| {
            let (a, rest) = name[at + 1..].split_once(second)?;
            let b = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
            Some(IVec2::new(a.trim_end_matches(['_', '-']).parse::<u16>().ok()?.into(), b.parse::<u16>().ok()?.into()))
        })
    };
    pair('x', 'y').or_else(|| pair('y', 'x').map(|index| IVec2::new(index.y, index.x)))
}

type Tiles = FxHashMap<IVec2, HeightBand>;

/// The tiles keep their own sample type, which takes less memory than one raster of floats.
struct Mosaic {
    /// By their column and row, from the north-west. Ground that no tile covers is a hole.
    tiles: Tiles,
    /// From one tile's first sample to the next one's.
    stride: IVec2,
    size: IVec2,
}

impl HeightRows for Mosaic {
    fn size(&self) -> IVec2 {
        self.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        out.fill(f32::NAN);
        let end = first.x + out.len() as i32;
        // A shared border is also the last line of the tile before.
        let (low, high) = ((first - 1) / self.stride, IVec2::new(end - 1, first.y) / self.stride);
        for index in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let (Some(band), corner) = (self.tiles.get(&index), index * self.stride) else { continue };
            let (from, to) = (first.x.max(corner.x), end.min(corner.x + band.size().x));
            if from < to && (corner.y..corner.y + band.size().y).contains(&first.y) {
                band.read(
                    IVec2::new(from, first.y) - corner,
                    &mut out[(from - first.x) as usize..(to - first.x) as usize],
                );
            }
        }
    }
}

/// A column (`axis` 0) or a row (`axis` 1) of a tile. A negative `inset` counts from the far side.
fn border(band: &HeightBand, axis: usize, inset: i32) -> Vec<f32> {
    let sample = |along: i32| {
        let mut at = IVec2::splat(along);
        let mut sample = [0.0];
        at[axis] = inset.rem_euclid(band.size()[axis]);
        band.read(at, &mut sample);
        sample[0]
    };
    (0..band.size()[1 - axis]).map(sample).collect()
}

fn difference(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())).filter(|gap| !gap.is_nan()).sum()
}

/// How much the heights change across the borders between tiles, and between the last two lines before them.
#[derive(Clone, Copy, Default)]
struct SeamChange {
    across: f64,
    inside: f64,
}

/// Sums over every pair of tiles that are `step` apart in the grid.
fn seams(tiles: &Tiles, axis: usize, step: IVec2) -> SeamChange {
    let pairs = tiles.iter().filter_map(|(at, band)| Some((band, tiles.get(&(at + step))?)));
    pairs.fold(SeamChange::default(), |SeamChange { across, inside }, (band, next)| {
        let last = border(band, axis, -1);
        SeamChange {
            across: across + difference(&last, &border(next, axis, 0)),
            inside: inside + difference(&last, &border(band, axis, -2)),
        }
    })
}

/// Decodes the files, and lists their headers in order.
fn open(
    sheets: Vec<Sheet>,
    options: &HeightOptions,
    emit: &mut dyn FnMut(Packet),
) -> Result<(Tiles, Vec<(IVec2, HeightsHeader)>)> {
    let mut options = options.clone();
    let (mut tiles, mut headers) = (Tiles::default(), Vec::new());
    let count = sheets.len() as u64;
    for sheet in sheets {
        let name = sheet.name.clone();
        let refuse = |problem: &str| Error::format(problem).about(&name);
        let at = index_in_name(&name).ok_or_else(|| {
            refuse("the files are not all georeferenced, and its name gives no place in a grid. Name it as name_x0_y0.")
        })?;
        let (band, mut header) = sheet.open(&mut options)?;
        let band = band.flipped(orient(&mut header, options.flip_rows));
        if tiles.contains_key(&at) {
            return Err(refuse("another file has the same place in the grid. Give one set of heights."));
        }
        if headers.first().is_some_and(|(first, _)| tiles[first].number_type() != band.number_type()) {
            return Err(refuse("its samples are not of the same type as the other files'. Export them alike."));
        }
        let across = band.size().as_u64vec2() - 1;
        check_size(across.x * count.isqrt() + 1, across.y * count.isqrt() + 1, 1).map_err(|error| {
            Error {
                message: "the grid is past the limit of 16,385 x 16,385 samples in all. Make a COG of it.".into(),
                ..error
            }
            .about(&name)
        })?;
        tiles.insert(at, band);
        headers.push((at, header));
        report_progress(headers.len(), count as usize, emit);
    }
    Ok((tiles, headers))
}

pub fn join(
    sheets: Vec<Sheet>,
    options: &HeightOptions,
    emit: &mut dyn FnMut(Packet),
) -> Result<(HeightsHeader, Heights)> {
    let given = options.grid.unwrap_or_default();
    let (tiles, mut headers) = open(sheets, options, emit)?;
    let (number_type, sign) = (tiles[&headers[0].0].number_type(), tiles[&headers[0].0].sign());
    let [east, south, north] =
        [(0, IVec2::X), (1, IVec2::Y), (1, IVec2::NEG_Y)].map(|(axis, step)| seams(&tiles, axis, step));
    let from_south = given.counts_from_south.unwrap_or(north.across < south.across);
    let down = if from_south { north } else { south };
    let shares_edges = given
        .shares_edges
        .unwrap_or(east.across + down.across <= MAX_SHARED_BORDER_CHANGE * (east.inside + down.inside));

    let southward = IVec2::new(1, if from_south { -1 } else { 1 });
    let first = tiles.keys().fold(IVec2::MAX, |first, at| first.min(at * southward));
    let place = |at: IVec2| at * southward - first;
    let tiles: Tiles = tiles.into_iter().map(|(at, band)| (place(at), band)).collect();
    let last = tiles.keys().copied().fold(IVec2::MIN, IVec2::max);
    let full = tiles.values().fold(IVec2::ZERO, |largest, band| largest.max(band.size()));
    // Only the files of the last row and column may be smaller.
    if tiles.iter().any(|(at, band)| (band.size().cmpne(full) & at.cmpne(last)).any()) {
        return Err(Error::format("terrain.src: the grid's files are of different sizes. Export them alike."));
    }
    let stride = full - i32::from(shares_edges);
    let span = last.as_u64vec2() * stride.as_u64vec2() + 1;
    check_size(span.x, span.y, 1).map_err(|error| error.about("terrain.src"))?;
    let size = tiles.iter().fold(IVec2::ZERO, |size, (at, band)| size.max(at * stride + band.size()));

    let corner = headers.iter().position(|(at, _)| place(*at) == IVec2::ZERO);
    let (_, mut header) = headers[corner.unwrap_or(0)].clone();
    let sample_noise = headers.iter().map(|(_, header)| header.sample_noise).fold(f32::MAX, f32::min);
    header.assumptions = std::mem::take(&mut headers[0].1.assumptions);
    header.version_1_keys = std::mem::take(&mut headers[0].1.version_1_keys);
    headers.into_iter().for_each(|(_, other)| merge_notes(&mut header, other));
    // The corner file's own size gives its cell.
    cell::complete(&mut header, 0.0);
    header.size = size.to_array();
    header.sample_noise = sample_noise;
    header.georeference.take_if(|_| corner.is_none());
    if given.shares_edges.is_none() || given.counts_from_south.is_none() {
        let edges = if shares_edges { "repeat" } else { "do not repeat" };
        let way = if from_south { "south" } else { "north" };
        let message = format!("The files join best if they {edges} their borders, and y counts from the {way}.");
        let value = format!(r#"{{"sharesEdges":{shares_edges},"countsFromSouth":{from_south}}}"#);
        header.assumptions.push(Assumption::new("terrain.grid", value, message));
    }
    Ok((header, Heights { rows: Box::new(Mosaic { tiles, stride, size }), number_type, sign }))
}
