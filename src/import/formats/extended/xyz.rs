//! XYZ grids: a line of text for each sample, with its x, y and height, in any order.

use super::ascii_grid::number;
use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::import::raster::{Metadata, NumberType, Raster, check_size};
use glam::DVec2;

/// In cells. Coordinates are rounded when they are written.
const MAX_OFFSET: f64 = 0.1;
/// A grid of a river or a road fills little of its rectangle, but more than this.
const MAX_CELLS_PER_POINT: f64 = 1000.0;
const MAX_HEADER_LINES: usize = 8;

#[derive(Clone, Copy)]
enum Separator {
    Semicolon,
    /// Spaces or tabs. A comma is then a decimal mark.
    Blank,
    Comma,
}

impl Separator {
    fn of(line: &str) -> Self {
        let mut words = line.split_whitespace();
        if line.contains(';') {
            Self::Semicolon
        } else if words.clone().count() >= 3 && !words.any(|word| word.starts_with(',') || word.ends_with(',')) {
            Self::Blank
        } else {
            Self::Comma
        }
    }

    fn split(self, line: &str) -> impl Iterator<Item = &str> {
        let fields = line.split(move |letter: char| match self {
            Self::Semicolon => letter == ';',
            Self::Blank => letter.is_whitespace(),
            Self::Comma => letter == ',',
        });
        let fields = fields.filter(move |field| !(field.is_empty() && matches!(self, Self::Blank)));
        fields.map(|field| field.trim().trim_matches('"'))
    }

    /// An empty height is a hole.
    fn point(self, line: &str, [x, y, z]: [usize; 3]) -> Option<(DVec2, f32)> {
        let field = |column: usize| self.split(line).nth(column);
        let position = DVec2::new(number(field(x)?)?, number(field(y)?)?);
        let height = field(z).and_then(|word| if word.is_empty() { Some(f64::NAN) } else { number(word) })?;
        position.is_finite().then_some((position, height as f32))
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_point(line: &str) -> bool {
    Separator::of(line).point(line, [0, 1, 2]).is_some()
}

/// `head` is the start of the file. A table of many columns is a matrix of heights, and not a list of points.
pub fn has_valid_start(head: &str) -> bool {
    let is_narrow_point = |line: &&str| is_point(line) && Separator::of(line).split(line).count() <= 8;
    let header_lines = lines(head).take(MAX_HEADER_LINES).take_while(|line| !is_point(line)).count();
    lines(head).skip(header_lines).take(3).filter(is_narrow_point).count() == 3
}

/// The columns of x, y and the height, by the names that GDAL knows.
fn named_columns(header: &str) -> Option<[usize; 3]> {
    let header = header.to_lowercase();
    let find = |letter: &str, starts: &[&str]| {
        let is_it = |name: &str| name == letter || starts.iter().any(|start| name.starts_with(start));
        Separator::of(&header).split(&header).position(is_it)
    };
    Some([find("x", &["lon", "east"])?, find("y", &["lat", "north"])?, find("z", &["alt", "height", "elev"])?])
}

/// Evenly spaced coordinates along one axis.
struct Axis {
    first: f64,
    step: f64,
    count: f64,
}

impl Axis {
    /// `None` if the coordinates are not on such an axis.
    fn fit(mut coordinates: Vec<f64>) -> Option<Self> {
        coordinates.dedup();
        coordinates.sort_unstable_by(f64::total_cmp);
        let (first, last) = (*coordinates.first()?, *coordinates.last()?);
        // Sums of floats give one coordinate in several spellings.
        coordinates.dedup_by(|a, b| *a - *b <= 1e-9 * (last - first));
        let gaps = || coordinates.windows(2).map(|pair| pair[1] - pair[0]);
        let least = gaps().reduce(f64::min)?;
        let (sum, count) =
            gaps().filter(|&gap| gap < 1.5 * least).fold((0.0, 0.0), |(sum, count), gap| (sum + gap, count + 1.0));
        let steps: f64 = gaps().map(|gap| (gap * count / sum).round()).sum();
        let axis = Self { first, step: (last - first) / steps, count: steps + 1.0 };
        let is_on_axis = |&at: &f64| (axis.index(at) - axis.index(at).round()).abs() <= MAX_OFFSET;
        coordinates.iter().all(is_on_axis).then_some(axis)
    }

    fn index(&self, coordinate: f64) -> f64 {
        (coordinate - self.first) / self.step
    }
}

fn read_points(text: &str) -> Result<Vec<(DVec2, f32)>> {
    let header_lines = lines(text).take_while(|line| !is_point(line)).count();
    let columns = lines(text).take(header_lines).last().and_then(named_columns).unwrap_or([0, 1, 2]);
    let rows = lines(text).skip(header_lines);
    let separator = Separator::of(rows.clone().next().unwrap_or_default());
    let read = |line: &str| {
        separator.point(line, columns).ok_or_else(|| {
            let excerpt: String = line.chars().take(48).collect();
            Error::format(format!(
                "the XYZ grid has the line \"{excerpt}\", which is not x, y and a height. Export it again."
            ))
        })
    };
    rows.map(read).collect()
}

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    let points = read_points(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))?;
    let scattered = || {
        Error::format(
            "its points are scattered, and do not lie on a regular grid. Interpolate them onto one with gdal_grid.",
        )
    };
    let [x, y] = [0, 1].map(|axis| Axis::fit(points.iter().map(|point| point.0[axis]).collect()));
    let is_dense = |(x, y): &(Axis, Axis)| x.count * y.count <= MAX_CELLS_PER_POINT * points.len() as f64;
    let (x, y) = x.zip(y).filter(is_dense).ok_or_else(scattered)?;
    let size = check_size(x.count as u64, y.count as u64, 4)?;
    let (columns, rows) = (size.x as usize, size.y as usize);
    let (mut samples, mut is_given) = (vec![f32::NAN; columns * rows], vec![false; columns * rows]);
    for (position, height) in points {
        let [column, row] = [x.index(position.x), y.count - 1.0 - y.index(position.y)].map(|at| at.round() as usize);
        let at = row.min(rows - 1) * columns + column.min(columns - 1);
        (samples[at], is_given[at]) = (height, true);
    }
    // Scattered points with rounded coordinates also fit a fine grid, but few of them have a neighbour on it.
    let given = || (0..is_given.len()).filter(|&at| is_given[at]);
    let has_neighbour = |at: &usize| [1, columns].iter().any(|step| is_given.get(at + step) == Some(&true));
    if 2 * given().filter(has_neighbour).count() < given().count() {
        return Err(scattered());
    }
    let first = DVec2::new(x.first, y.first + y.step * (y.count - 1.0));
    let georeference = Some(Georeference::north_up(None, first, DVec2::new(x.step, y.step)));
    Ok(Raster::from_floats(size, NumberType::Float, samples, Metadata { georeference, ..Metadata::default() }))
}
