//! Joins the files that terrain tools cut a large world into: name_x0_y0.png, name_x1_y0.png and so on.
//!
//! Tools disagree on which way y counts, and on whether neighbours repeat their border. The borders tell both.

use super::File;
use super::heights::Band;
use super::raster::{Kind, check_size};
use crate::error::{Error, Result};
use crate::protocol::{HeightOptions, HeightsHeader};
use crate::scene::Assumption;
use crate::terrain::HeightRows;
use glam::IVec2;

/// The last "x3_y5" in a file's name.
fn place_in(name: &str) -> Option<IVec2> {
    let name = name.to_lowercase();
    name.rmatch_indices('x').find_map(|(at, _)| {
        let (x, rest) = name[at + 1..].split_once('y')?;
        let y = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        Some(IVec2::new(x.trim_end_matches(['_', '-']).parse::<u16>().ok()?.into(), y.parse::<u16>().ok()?.into()))
    })
}

struct Mosaic {
    /// Each with the place of its first sample. Where there is none, there is a hole.
    tiles: Vec<(IVec2, Band)>,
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

/// The samples along a tile's side: `inset` from its start across `axis`, or from its end if negative.
fn border(band: &Band, axis: usize, inset: i32) -> Vec<f32> {
    let sample = |along: i32| {
        let (mut at, mut sample) = (IVec2::splat(along), [0.0]);
        at[axis] = inset.rem_euclid(band.size()[axis]);
        band.read(at, &mut sample);
        sample[0]
    };
    (0..band.size()[1 - axis]).map(sample).collect()
}

fn difference(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs())).filter(|gap| !gap.is_nan()).sum()
}

/// How much the heights change across the borders between tiles `step` apart, and just inside those borders.
fn seams(tiles: &[(IVec2, Band)], axis: usize, step: IVec2) -> [f64; 2] {
    let pairs =
        tiles.iter().filter_map(|(at, band)| Some((band, &tiles.iter().find(|(next, _)| *next == at + step)?.1)));
    pairs.fold([0.0; 2], |[across, inside], (band, next)| {
        let last = border(band, axis, -1);
        [across + difference(&last, &border(next, axis, 0)), inside + difference(&last, &border(band, axis, -2))]
    })
}

pub fn join(files: Vec<File>, reading: &HeightOptions) -> Result<(Box<dyn HeightRows>, HeightsHeader, Kind)> {
    let (given, mut reading) = (reading.grid.unwrap_or_default(), reading.clone());
    let (mut tiles, mut headers): (Vec<(IVec2, Band)>, Vec<HeightsHeader>) = Default::default();
    let count = files.len() as u64;
    for file in files {
        let name = file.name.clone();
        let refuse = |problem: &str| Error::format(problem).about(&name);
        let at =
            place_in(&name).ok_or_else(|| refuse("its name gives no place in the grid. Name it as name_x0_y0."))?;
        let (band, header) = Band::open(file, &mut reading)?;
        if tiles.iter().any(|(other, _)| *other == at) {
            return Err(refuse("another file has the same place in the grid. Give one set of heights."));
        }
        if tiles.first().is_some_and(|(_, first)| first.kind() != band.kind()) {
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
    let from_south = given.counts_from_south.unwrap_or(north[0] < south[0]);
    let down = if from_south { north } else { south };
    let shares_edges = given.shares_edges.unwrap_or(east[0] + down[0] <= 0.25 * (east[1] + down[1]));

    let places: Vec<_> = tiles.iter().map(|(at, _)| at * IVec2::new(1, if from_south { -1 } else { 1 })).collect();
    let first = places.iter().copied().fold(IVec2::MAX, IVec2::min);
    // The last row and column of files may be smaller, and no other.
    let (full, last) = (
        tiles.iter().fold(IVec2::ZERO, |most, tile| most.max(tile.1.size())),
        places.iter().copied().fold(IVec2::MIN, IVec2::max),
    );
    if places.iter().zip(&tiles).any(|(at, (_, band))| (band.size().cmpne(full) & at.cmpne(last)).any()) {
        return Err(Error::format("terrain.src: the grid's files are of different sizes. Export them alike."));
    }
    let stride = full - i32::from(shares_edges);
    let span = (last - first).as_u64vec2() * stride.as_u64vec2() + 1;
    check_size(span.x, span.y, 1).map_err(|error| error.about("terrain.src"))?;
    tiles.iter_mut().zip(&places).for_each(|(tile, at)| tile.0 = (at - first) * stride);
    let size = tiles.iter().fold(IVec2::ZERO, |size, (corner, band)| size.max(corner + band.size()));

    let corner = places.iter().position(|at| *at == first);
    let sample_noise = headers.iter().map(|header| header.sample_noise).fold(f32::MAX, f32::min);
    let guesses = std::mem::take(&mut headers[0].assumptions);
    let mut header = headers.swap_remove(corner.unwrap_or(0));
    (header.size, header.sample_noise, header.assumptions) = (size.to_array(), sample_noise, guesses);
    header.georeference.take_if(|_| corner.is_none());
    if given.shares_edges.is_none() || given.counts_from_south.is_none() {
        let (edges, way) =
            (if shares_edges { "repeat" } else { "do not repeat" }, if from_south { "south" } else { "north" });
        let message = format!("The files join best if they {edges} their borders, and y counts from the {way}.");
        let value = format!(r#"{{"sharesEdges":{shares_edges},"countsFromSouth":{from_south}}}"#);
        header.assumptions.push(Assumption::new("terrain.grid", value, message));
    }
    let kind = tiles[0].1.kind();
    Ok((Box::new(Mosaic { tiles, size }), header, kind))
}
