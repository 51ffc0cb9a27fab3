//! Measures an image's pixels, as evidence of its role, and makes a thumbnail of it.

use super::describe::decode;
use crate::color::{srgb_from_linear, unorm};
use crate::error::{Error, Result};
use crate::import::file::File;
use crate::import::heights::HeightBand;
use crate::import::heights::encoding::recognise;
use crate::import::raster::{NumberType, Raster};
use crate::protocol::HeightOptions;
use crate::scene::Encoding;
use crate::terrain::HeightRows;
use glam::{IVec2, Vec2, Vec3, Vec4, ivec2};
use serde_json::{Value, json};

const THUMBNAIL_SIDE: i32 = 64;
/// The measures are taken at up to this many pixels each way.
const LATTICE_SIDE: i32 = 192;
/// Values that are closer than this count as equal, which allows for JPEG.
const TOLERANCE: f32 = 8.0 / 255.0;

/// A raster as RGBA, in which white is 1. A missing sample is NaN.
struct Pixels<'a> {
    raster: &'a Raster,
    /// The lowest and the highest value of each channel, in all of the image.
    range: [Vec4; 2],
    /// It holds vectors from -1 to 1, which are given from 0 to 1 like those of any other normal map.
    is_signed: bool,
}

/// The raster's channel for each of red, green, blue and alpha.
fn channels_of(raster: &Raster) -> [Option<usize>; 4] {
    let color = |channel: usize| Some(channel * usize::from(raster.has_color()));
    [color(0), color(1), color(2), raster.has_alpha().then(|| raster.channels - 1)]
}

fn is_valid(raster: &Raster, sample: f32) -> bool {
    sample.abs() < 1e30 && raster.metadata.nodata.is_none_or(|nodata| sample != nodata as f32)
}

impl<'a> Pixels<'a> {
    fn new(raster: &'a Raster) -> Self {
        let range_of = |channel: usize| {
            let [mut low, mut high] = [f32::MAX, f32::MIN];
            raster.for_each_row(channel, |_, row| {
                for &sample in row.iter().filter(|&&sample| is_valid(raster, sample)) {
                    low = if sample < low { sample } else { low };
                    high = if sample > high { sample } else { high };
                }
            });
            if low <= high { [low, high].map(|end| end / raster.full_scale() as f32) } else { [0.0; 2] }
        };
        let red = range_of(0);
        let ranges = channels_of(raster).map(|channel| match channel {
            Some(0) => red,
            Some(channel) => range_of(channel),
            None => [1.0; 2],
        });
        let range = [0, 1].map(|end| Vec4::from(ranges.map(|range| range[end])));
        let [low, high] = [range[0].truncate().min_element(), range[1].truncate().max_element()];
        Self { raster, range, is_signed: raster.has_color() && (-1.01..-TOLERANCE).contains(&low) && high < 1.01 }
    }

    /// The image repeats beyond its edges.
    fn at(&self, position: IVec2) -> Vec4 {
        let Self { raster, .. } = *self;
        let IVec2 { x, y } = position.rem_euclid(raster.size);
        let per_unit = 1.0 / raster.full_scale() as f32;
        let read = |channel: usize| {
            let mut sample = [0.0];
            raster.read(y as usize * raster.size.x as usize + x as usize, channel, &mut sample);
            if is_valid(raster, sample[0]) { sample[0] * per_unit } else { f32::NAN }
        };
        let pixel = Vec4::from(channels_of(raster).map(|channel| channel.map_or(1.0, read)));
        if self.is_signed { (pixel.truncate() * 0.5 + 0.5).extend(pixel.w) } else { pixel }
    }

    /// The mean difference in colour between each of `positions` and the pixel that is `offset` from it.
    fn difference(&self, positions: impl Iterator<Item = IVec2>, offset: IVec2) -> f32 {
        let gaps = positions.map(|at| (self.at(at) - self.at(at + offset)).truncate().abs().max_element());
        let (sum, count) =
            gaps.filter(|gap| gap.is_finite()).fold((0.0, 0.0), |(sum, count), gap| (sum + gap, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    /// Whether the opposite edges continue each other. None if they cannot show it, being flat or pure noise.
    fn wraps(&self) -> Option<bool> {
        let size = self.raster.size;
        let across = |inward: IVec2, along: IVec2| {
            let length = size.dot(along);
            let edge = || spread(length, 4 * LATTICE_SIDE).map(move |at| along * at);
            let neighbours =
                self.difference(edge(), inward).max(self.difference(edge().map(|at| at - inward), -inward));
            let strangers = self.difference(edge(), along * (length * 3 / 8) - inward);
            let seam = self.difference(edge(), -inward);
            (strangers > 1.25 * neighbours + 1e-3).then_some(seam < (neighbours + strangers) / 2.0)
        };
        match [across(IVec2::X, IVec2::Y), across(IVec2::Y, IVec2::X)] {
            [Some(false), _] | [_, Some(false)] => Some(false),
            [Some(true), Some(true)] => Some(true),
            _ => None,
        }
    }

    /// The correlation of red's change down the image with green's change across it. The slopes of a real surface have
    /// no curl, so this is toward -1 for a normal map whose green points up, and toward 1 if it points down.
    fn twist(&self, positions: impl Iterator<Item = IVec2>) -> f32 {
        let mut sums = Vec3::ZERO;
        for at in positions.filter(|at| at.min_element() > 0 && (*at + 1).cmplt(self.raster.size).all()) {
            let change = |step: IVec2| self.at(at + step) - self.at(at - step);
            let [red, green] = [change(IVec2::Y).x, change(IVec2::X).y];
            sums +=
                Some(Vec3::new(red * green, red * red, green * green)).filter(|it| it.is_finite()).unwrap_or_default();
        }
        sums.x / (sums.y * sums.z).sqrt().max(1e-6)
    }
}

/// Up to `most` evenly spaced indices below `count`.
fn spread(count: i32, most: i32) -> impl Iterator<Item = i32> + Clone {
    let taken = i64::from(count.min(most));
    (0..taken).map(move |index| ((2 * index + 1) * i64::from(count) / (2 * taken)) as i32)
}

fn lattice(size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    spread(size.y, LATTICE_SIDE).flat_map(move |y| spread(size.x, LATTICE_SIDE).map(move |x| ivec2(x, y)))
}

/// Each texel is the mean of up to 4 x 4 pixels, with the channels kept apart. It is NaN if all are missing.
fn shrink(size: IVec2, pixel: &dyn Fn(IVec2) -> Vec4) -> (IVec2, Vec<Vec4>) {
    let longest = size.max_element().max(THUMBNAIL_SIDE);
    let small = ((size * THUMBNAIL_SIDE + longest / 2) / longest).max(IVec2::ONE);
    let texel = |cell: IVec2| {
        let [first, end] = [cell, cell + 1].map(|corner| corner * size / small);
        let span = end - first;
        let offsets = spread(span.y, 4).flat_map(|y| spread(span.x, 4).map(move |x| ivec2(x, y)));
        let valid: Vec<_> = offsets.map(|offset| pixel(first + offset)).filter(|pixel| pixel.is_finite()).collect();
        valid.iter().sum::<Vec4>() / valid.len() as f32
    };
    (small, (0..small.y).flat_map(|y| (0..small.x).map(move |x| ivec2(x, y))).map(texel).collect())
}

/// Makes the lowest texel black and the highest white.
fn stretch(texels: &mut [Vec4]) {
    let Vec2 { x: low, y: high } =
        texels.iter().fold(Vec2::new(f32::MAX, f32::MIN), |range, it| Vec2::new(range.x.min(it.x), range.y.max(it.x)));
    for texel in texels.iter_mut().filter(|_| low < high) {
        *texel = Vec3::splat((texel.x - low) / (high - low)).extend(texel.w);
    }
}

fn measure(file: File) -> Result<Value> {
    let mut raster = decode(&file)?;
    if !raster.has_pixels() {
        return Err(Error::format("its pixels cannot be read. Export it again."));
    }
    let size = raster.size;
    let pixels = Pixels::new(&raster);
    let [low, high] = pixels.range;
    let samples: Vec<_> = lattice(size).map(|at| pixels.at(at)).filter(|pixel| pixel.is_finite()).collect();
    let share = |test: &dyn Fn(Vec3, f32) -> bool| {
        samples.iter().filter(|pixel| test(pixel.truncate(), pixel.w)).count() as f32 / samples.len().max(1) as f32
    };
    let is_one = |sum: f32| (sum - 1.0).abs() < TOLERANCE;
    let is_grey = share(&|rgb, _| rgb.max_element() - rgb.min_element() < TOLERANCE / 2.0) > 0.99;
    let normal_share = share(&|rgb, _| rgb.z > 0.55 && ((rgb * 2.0 - 1.0).length() - 1.0).abs() < 0.15);
    let weight_share =
        share(&|rgb, alpha| is_one(rgb.element_sum()) || (low.w < 1.0 && is_one(rgb.element_sum() + alpha)));
    let inner = || lattice(size).filter(|at| at.x + 1 < size.x);
    let mut survey = json!({
        "size": size.to_array(),
        "isGrey": is_grey,
        "isHighPrecision": raster.number_type == NumberType::Float || raster.full_scale() > 255.0,
        "low": low.to_array(),
        "high": high.to_array(),
        "normalShare": normal_share,
        "weightShare": weight_share,
        "sparseShare": share(&|rgb, _| rgb.min_element() < TOLERANCE),
        "floorShare": share(&|rgb, _| rgb.x <= low.x),
        "grain": pixels.difference(inner(), IVec2::X) / pixels.difference(inner(), size * 3 / 8).max(1e-9),
        "wraps": pixels.wraps(),
        "twist": pixels.twist(lattice(size)),
    });

    let (small, mut texels) = shrink(size, &|at| pixels.at(at));
    let is_radiance = raster.number_type == NumberType::Float && !is_grey && normal_share.max(weight_share) < 0.9;
    let holds_values = is_grey && !raster.is_8_bit_color();
    let is_encoded = !is_grey && weight_share < 0.9 && recognise(&mut raster, &file.name) != Encoding::Grey;
    if is_encoded {
        let (heights, _) = HeightBand::new(raster, &mut HeightOptions::default(), &file.name)?;
        let height_at = |at: IVec2| {
            let mut height = [0.0];
            heights.read(at, &mut height);
            Vec3::splat(height[0]).extend(1.0)
        };
        texels = shrink(size, &height_at).1;
    }
    if holds_values || is_encoded {
        stretch(&mut texels);
    }
    let bytes = |texel: Vec4| {
        let mut bytes = texel.to_array().map(unorm);
        if is_radiance {
            bytes[..3].copy_from_slice(&srgb_from_linear(texel.truncate()));
        }
        if texel.is_finite() { bytes } else { [0; 4] }
    };
    let rgba: Vec<u8> = texels.into_iter().flat_map(bytes).collect();
    survey["isEncoded"] = is_encoded.into();
    survey["preview"] = json!({ "columns": small.x, "rows": small.y, "rgba": rgba });
    Ok(survey)
}

/// The fields are explained with the host's `Survey` type.
pub fn survey(file: File) -> Result<Value> {
    file.decode_with(measure)
}
