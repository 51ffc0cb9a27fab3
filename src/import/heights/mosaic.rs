//! Joins the files that terrain tools cut a large world into: name_x0_y0.png, name_x1_y0.png and so on.
//!
//! Tools disagree on which way y counts, and on whether neighbours repeat their border. Both are guessed from how
//! well the borders match.

use super::band::HeightBand;
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::raster::{NumberType, check_size};
use crate::protocol::{HeightOptions, HeightsHeader};
use crate::scene::Assumption;
use crate::terrain::HeightRows;
use glam::IVec2;

/// Neighbours repeat their border if the heights change across it by at most this fraction of the change just inside.
const MAX_SHARED_BORDER_CHANGE: f64 = 0.25;

/// The last "x3_y5" in a file's name.
fn index_in_name(name: &str) -> Option<IVec2> {
    let name = name.to_lowercase();
    name.rmatch_indices('x').find_map(|(at, _)| {
        let (x, rest) = name[at + 1..].split_once('y')?;
        let y = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        Some(IVec2::new(x.trim_end_matches(['_', '-']).parse::<u16>().ok()?.into(), y.parse::<u16>().ok()?.into()))
    })
}

struct Mosaic {
    /// Each tile with the position of its first sample. Ground that no tile covers is a hole.
    tiles: Vec<(IVec2, HeightBand)>,
    size: IVec2,
}

impl HeightRows for Mosaic {
    fn size(&self) -> IVec2 {
        self.size
    }

    fn read(&self, first: IVec2, out: &mut [f32]) {
        out.fill(f32::NAN);
        for (corner, band) in &self.tiles {
            let (from, to) = (first.x.max(corner.x), (first.x + out.len() as i32).min(corner.x + band.size().x));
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
fn seams(tiles: &[(IVec2, HeightBand)], axis: usize, step: IVec2) -> SeamChange {
    let pairs =
        tiles.iter().filter_map(|(at, band)| Some((band, &tiles.iter().find(|(next, _)| *next == at + step)?.1)));
    pairs.fold(SeamChange::default(), |SeamChange { across, inside }, (band, next)| {
        let last = border(band, axis, -1);
        SeamChange {
            across: across + difference(&last, &border(next, axis, 0)),
            inside: inside + difference(&last, &border(band, axis, -2)),
        }
    })
}

pub fn join(files: Vec<File>, options: &HeightOptions) -> Result<(Box<dyn HeightRows>, HeightsHeader, NumberType)> {
    let given = options.grid.unwrap_or_default();
    let mut options = options.clone();
    let mut tiles: Vec<(IVec2, HeightBand)> = Vec::new();
    let mut headers = Vec::new();
    let count = files.len() as u64;
    for file in files {
        let name = file.name.clone();
        let refuse = |problem: &str| Error::format(problem).about(&name);
        let at = index_in_name(&name)
            .ok_or_else(|| refuse("its name gives no place in the grid. Name it as name_x0_y0."))?;
        let (band, header) = HeightBand::open(file, &mut options)?;
        if tiles.iter().any(|(other, _)| *other == at) {
            return Err(refuse("another file has the same place in the grid. Give one set of heights."));
        }
        if tiles.first().is_some_and(|(_, first)| first.number_type() != band.number_type()) {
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
        tiles.push((at, band));
        headers.push(header);
    }

    let [east, south, north] =
        [(0, IVec2::X), (1, IVec2::Y), (1, IVec2::NEG_Y)].map(|(axis, step)| seams(&tiles, axis, step));
    let from_south = given.counts_from_south.unwrap_or(north.across < south.across);
    let down = if from_south { north } else { south };
    let shares_edges = given
        .shares_edges
        .unwrap_or(east.across + down.across <= MAX_SHARED_BORDER_CHANGE * (east.inside + down.inside));

    let indices: Vec<_> = tiles.iter().map(|(at, _)| at * IVec2::new(1, if from_south { -1 } else { 1 })).collect();
    let first = indices.iter().copied().fold(IVec2::MAX, IVec2::min);
    let last = indices.iter().copied().fold(IVec2::MIN, IVec2::max);
    let full = tiles.iter().fold(IVec2::ZERO, |largest, (_, band)| largest.max(band.size()));
    // Only the files of the last row and column may be smaller.
    if indices.iter().zip(&tiles).any(|(at, (_, band))| (band.size().cmpne(full) & at.cmpne(last)).any()) {
        return Err(Error::format("terrain.src: the grid's files are of different sizes. Export them alike."));
    }
    let stride = full - i32::from(shares_edges);
    let span = (last - first).as_u64vec2() * stride.as_u64vec2() + 1;
    check_size(span.x, span.y, 1).map_err(|error| error.about("terrain.src"))?;
    tiles.iter_mut().zip(&indices).for_each(|(tile, at)| tile.0 = (at - first) * stride);
    let size = tiles.iter().fold(IVec2::ZERO, |size, (corner, band)| size.max(corner + band.size()));

    let corner = indices.iter().position(|at| *at == first);
    let sample_noise = headers.iter().map(|header| header.sample_noise).fold(f32::MAX, f32::min);
    let assumptions = std::mem::take(&mut headers[0].assumptions);
    let mut header = headers.swap_remove(corner.unwrap_or(0));
    header.size = size.to_array();
    header.sample_noise = sample_noise;
    header.assumptions = assumptions;
    header.georeference.take_if(|_| corner.is_none());
    if given.shares_edges.is_none() || given.counts_from_south.is_none() {
        let edges = if shares_edges { "repeat" } else { "do not repeat" };
        let way = if from_south { "south" } else { "north" };
        let message = format!("The files join best if they {edges} their borders, and y counts from the {way}.");
        let value = format!(r#"{{"sharesEdges":{shares_edges},"countsFromSouth":{from_south}}}"#);
        header.assumptions.push(Assumption::new("terrain.grid", value, message));
    }
    let number_type = tiles[0].1.number_type();
    Ok((Box::new(Mosaic { tiles, size }), header, number_type))
}
