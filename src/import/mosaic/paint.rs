//! Paints sheets onto one raster, each over those before it: an exact copy where the samples coincide, and bilinear
//! elsewhere. A sample is covered if the sheet's nearest sample is, so sheets that touch leave no gap.

use crate::color::{Rgba, mix_texels};
use glam::{DAffine2, DVec2, IVec2};

/// In samples. Georeferences are rounded, so samples that are this near coincide.
const SNAP: f64 = 5e-3;

pub trait Pixel: Copy {
    const HOLE: Self;
    fn is_hole(self) -> bool;
    /// Neither is a hole. `fraction` may lie a little outside 0..1.
    fn mix(self, other: Self, fraction: f32) -> Self;
    fn over(self, under: Self) -> Self;
}

impl Pixel for f32 {
    const HOLE: Self = f32::NAN;

    fn is_hole(self) -> bool {
        self.is_nan()
    }

    fn mix(self, other: Self, fraction: f32) -> Self {
        self + (other - self) * fraction
    }

    fn over(self, under: Self) -> Self {
        if self.is_nan() { under } else { self }
    }
}

/// Premultiplied.
impl Pixel for Rgba {
    const HOLE: Self = [0; 4];

    fn is_hole(self) -> bool {
        self[3] == 0
    }

    fn mix(self, other: Self, fraction: f32) -> Self {
        mix_texels(self, other, (fraction.clamp(0.0, 1.0) * 256.0).round() as u32)
    }

    fn over(self, under: Self) -> Self {
        let shown = |channel: usize| (u16::from(under[channel]) * u16::from(255 - self[3]) / 255) as u8;
        std::array::from_fn(|channel| self[channel].saturating_add(shown(channel)))
    }
}

/// What the half cell beyond a sheet's outer samples gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    /// The slope goes on, so that ground has no step where two sheets meet.
    Extrapolate,
    /// No value arises that the sheet does not have.
    Clamp,
}

pub struct Canvas<T> {
    pub size: IVec2,
    pub pixels: Vec<T>,
}

fn snapped(at: DVec2) -> DVec2 {
    DVec2::select((at - at.round()).abs().cmplt(DVec2::splat(SNAP)), at.round(), at)
}

fn mix_valid<T: Pixel>(a: T, b: T, fraction: f64) -> T {
    match fraction {
        _ if b.is_hole() => a,
        _ if a.is_hole() => b,
        0.0 => a,
        1.0 => b,
        _ => a.mix(b, fraction as f32),
    }
}

fn interpolate<T: Pixel>(at: DVec2, size: IVec2, edge: Edge, read: &dyn Fn(IVec2, &mut [T])) -> T {
    let at = snapped(at);
    if !(at.cmpge(DVec2::splat(-0.5 - SNAP)) & at.cmple(size.as_dvec2() - 0.5 + SNAP)).all() {
        return T::HOLE;
    }
    let first = at.floor().as_ivec2().min(size - 2).max(IVec2::ZERO);
    let count = size.min(IVec2::splat(2));
    let mut rows = [[T::HOLE; 2]; 2];
    (0..count.y).zip(&mut rows).for_each(|(y, row)| read(first + IVec2::new(0, y), &mut row[..count.x as usize]));
    let fraction = at - first.as_dvec2();
    let nearest = fraction.round().as_ivec2().clamp(IVec2::ZERO, count - 1);
    if rows[nearest.y as usize][nearest.x as usize].is_hole() {
        return T::HOLE;
    }
    let fraction = if edge == Edge::Clamp { fraction.clamp(DVec2::ZERO, DVec2::ONE) } else { fraction };
    let [upper, lower] = rows.map(|[left, right]| mix_valid(left, right, fraction.x));
    mix_valid(upper, lower, fraction.y)
}

impl<T: Pixel> Canvas<T> {
    pub fn new(size: IVec2) -> Self {
        Self { size, pixels: vec![T::HOLE; size.x as usize * size.y as usize] }
    }

    /// The first sample that a sheet may cover, and the one past the last. `None` if it covers none.
    pub fn span(&self, sheet_size: IVec2, sheet_from_sample: DAffine2) -> Option<[IVec2; 2]> {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .map(|corner| sheet_from_sample.inverse().transform_point2(corner * sheet_size.as_dvec2() - 0.5));
        let (low, high) = corners.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let span =
            [snapped(low).ceil(), snapped(high).floor() + 1.0].map(|at| at.as_ivec2().clamp(IVec2::ZERO, self.size));
        span[0].cmplt(span[1]).all().then_some(span)
    }

    /// `read` fills a span of one of the sheet's rows.
    pub fn paint(
        &mut self,
        sheet_size: IVec2,
        sheet_from_sample: DAffine2,
        edge: Edge,
        read: &dyn Fn(IVec2, &mut [T]),
    ) {
        let Some([first, end]) = self.span(sheet_size, sheet_from_sample) else { return };
        let position = |x: i32, y: i32| sheet_from_sample.transform_point2(IVec2::new(x, y).as_dvec2());
        let mut row = vec![T::HOLE; (end.x - first.x) as usize];
        for y in first.y..end.y {
            let [west, east] = [first.x, end.x - 1].map(|x| snapped(position(x, y)));
            let is_inside = west.min_element() >= 0.0 && east.cmplt(sheet_size.as_dvec2()).all();
            if is_inside && west == west.round() && east == west + DVec2::X * (row.len() - 1) as f64 {
                read(west.as_ivec2(), &mut row);
            } else {
                (first.x..)
                    .zip(&mut row)
                    .for_each(|(x, pixel)| *pixel = interpolate(position(x, y), sheet_size, edge, read));
            }
            let under = &mut self.pixels[y as usize * self.size.x as usize + first.x as usize..];
            under.iter_mut().zip(&row).for_each(|(under, pixel)| *under = pixel.over(*under));
        }
    }
}
