//! Describes a COG in two steps. Its directories give the levels and the chunks to sample, and those give the rest.

use super::overviews::{Part, blend_limit, ground_range, guess_nodata, is_nearest_neighbour, mask_blended};
use super::sample::Sample;
use crate::error::{Code, Error, Result};
use crate::import::file::File;
use crate::import::gis::cell;
use crate::import::heights::encoding::{choose_channel, recognise};
use crate::import::heights::nodata::note_guess;
use crate::import::heights::statistics::Statistics;
use crate::import::heights::{HeightBand, assume_metres, orient, outliers};
use crate::import::raster::{NumberType, Raster, check_size};
use crate::import::reading::{Content, MAX_SAMPLE_NOISE, Reading};
use crate::import::{drapes, formats};
use crate::protocol::{Header, HeightsHeader, MapHeader, SourceMetadata, Task};
use crate::scene::{Assumption, Encoding};
use crate::stream::CogLevel;
use glam::{DVec2, IVec2};

/// The filter of an overview overshoots by less than this share of the range.
const OVERSHOOT: f32 = 0.15;

/// The coarsest level of a COG, or its middle.
struct Overview {
    raster: Raster,
    is_whole: bool,
    /// The finest level's cells in one of its own.
    cells_per_pixel: f64,
}

/// What an overview tells of a band of numbers.
#[derive(Default)]
struct Survey {
    guessed_nodata: Option<f32>,
    /// The file's own range of stored values, if it leaves out the same holes as are found here.
    statistics: Option<[f64; 2]>,
}

/// Chooses the band and the nodata value, records them in `reading`, and masks the pixels that are blended with nodata.
fn survey(mut overview: Overview, reading: &mut Reading) -> Result<(Overview, Survey)> {
    let declared = overview.raster.metadata.nodata.filter(|nodata| nodata.abs() < 1e30);
    reading.options.encoding = Some(Encoding::Grey);
    let channel;
    (overview.raster, channel) = choose_channel(overview.raster, &mut reading.options, "")?;
    let raster = &mut overview.raster;
    let mut survey = Survey::default();
    if declared.or(reading.options.nodata).is_none() && raster.full_scale() != 255.0 {
        let are_lengths = raster.metadata.georeference.is_some() || raster.metadata.gis.band(channel).scale.is_some();
        survey.guessed_nodata = guess_nodata(raster, channel, are_lengths);
        reading.options.nodata = survey.guessed_nodata.map(f64::from);
    }
    match reading.options.nodata.filter(|&nodata| Some(nodata) != declared) {
        Some(nodata) if nodata.is_finite() => {
            let nodata = nodata as f32;
            reading.blend_limit = blend_limit(nodata, ground_range(raster, channel, nodata), overview.is_whole);
            mask_blended(raster, reading, raster.size);
        }
        Some(_) if declared.is_some() => {}
        _ if raster.alpha_channel().is_some() || !raster.metadata.gis.mask.is_empty() => {}
        _ => survey.statistics = raster.metadata.gis.band(channel).statistics,
    }
    Ok((overview, survey))
}

/// Whether an overview's range fits in the file's statistics, which an edit may have left stale.
fn agrees([low, high]: [f32; 2], sampled: [f32; 2]) -> bool {
    let margin = OVERSHOOT * (high - low) + 1e-3 * high.abs();
    sampled[0] >= low - margin && sampled[1] <= high + margin
}

fn describe_heights(overview: Overview, size: IVec2, reading: &mut Reading) -> Result<HeightsHeader> {
    let is_band_given = reading.options.band.is_some();
    let is_encoded = reading.options.encoding.is_some_and(|encoding| encoding != Encoding::Grey);
    let (overview, survey) = if is_encoded { (overview, Survey::default()) } else { survey(overview, reading)? };
    let Overview { mut raster, is_whole, cells_per_pixel } = overview;
    if !is_encoded && !is_band_given {
        // Scene version 1 streamed the first band, whatever it held.
        let is_first = reading.options.band.is_none_or(|band| band.get() == 1);
        raster.metadata.version_1_keys = if is_first { "" } else { "\"band\":1," }.into();
    }
    let (band, mut header) = HeightBand::new(raster, &mut reading.options, "")?;
    survey.guessed_nodata.into_iter().for_each(|nodata| note_guess(&mut header, nodata.into()));
    let Statistics { sample_range, mean_rise, .. } = Statistics::measure(&band);
    let stated = survey.statistics.map(|range| range.map(|value| value as f32 * band.sign()));
    let stated = stated.map(|[a, b]| [a.min(b), a.max(b)]).filter(|&stated| agrees(stated, sample_range));
    header.size = size.to_array();
    header.is_range_exact = stated.is_some();
    header.sample_range = stated.or(Some(sample_range).filter(|[low, high]| low <= high)).unwrap_or_default();
    header.mean_rise = mean_rise / cells_per_pixel;
    header.sample_noise = header.sample_noise.min(MAX_SAMPLE_NOISE);

    let is_unitless_float = header.length_from_sample.is_none() && band.number_type() == NumberType::Float;
    if is_unitless_float && stated.is_none() && agrees([0.0, 1.0], header.sample_range) {
        header.sample_range = header.sample_range.map(|value| value.clamp(0.0, 1.0));
    }
    let [low, high] = header.sample_range;
    assume_metres(&mut header, band.number_type(), (is_whole || low < high).then_some([low, high]));
    if header.length_from_sample.is_some() {
        outliers::note_outliers(&band, band.sign(), &mut header);
    } else if is_unitless_float {
        header.version_1_keys += "\"heightRange\":[0,1],";
    }
    Ok(header)
}

fn describe_map(overview: Overview, outline: Raster, task: &Task, reading: &mut Reading) -> Result<MapHeader> {
    let placed = drapes::placed_header(outline.size, outline.metadata.georeference.clone());
    drapes::choose_content(&overview.raster, task, reading);
    let is_band_valid = reading.options.band.is_none_or(|band| band.get() as usize <= outline.channels);
    let (overview, survey) = match reading.content {
        Content::Channels | Content::Normals | Content::Grey(_) => {
            return Ok(MapHeader { georeference: outline.metadata.georeference, ..placed });
        }
        Content::Values if is_band_valid => survey(overview, reading)?,
        _ => (overview, Survey::default()),
    };
    let mut header = drapes::describe(overview.raster, task, reading)?;
    let mut notes = HeightsHeader::default();
    survey.guessed_nodata.into_iter().for_each(|nodata| note_guess(&mut notes, nodata.into()));
    header.assumptions.extend(notes.assumptions.into_iter().map(|note| Assumption { key: "nodata".into(), ..note }));
    if let (Some(values), Some(stored), Some(band)) = (&mut header.values, survey.statistics, reading.options.band) {
        let [offset, scale] =
            outline.metadata.gis.band(band.get() as usize - 1).value_from_sample().unwrap_or([0.0, 1.0]);
        let [a, b] = stored.map(|value| (offset + scale * value) as f32);
        let stated = [a.min(b), a.max(b)];
        // Statistics that reach far beyond the overview include outliers.
        let has_no_outliers = stated[1] - stated[0] < 5.0 * (values.range[1] - values.range[0]);
        if !values.is_grey && a != b && agrees(stated, values.range) && has_no_outliers {
            values.range = stated;
        }
    }
    Ok(MapHeader { size: placed.size, georeference: placed.georeference, ..header })
}

/// Finds an RGB encoding from the finest pixels, and records it. Returns whether the overviews can be used.
fn check_encoding(
    name: &str,
    overview: &mut Raster,
    mut finest: Raster,
    is_nearest: Option<bool>,
    reading: &mut Reading,
) -> bool {
    if reading.options.encoding.is_none() {
        let mut encoding = recognise(&mut finest, name);
        overview.metadata.assumptions.append(&mut finest.metadata.assumptions);
        if encoding == Encoding::Grey && is_nearest.is_none() {
            // The middle may be flat sea, which shows no encoding.
            overview.metadata.is_map_tile = true;
            encoding = recognise(overview, name);
        }
        reading.options.encoding = Some(encoding);
        overview.metadata.version_1_keys =
            if encoding == Encoding::Grey { "" } else { "\"encoding\":\"grey\"," }.into();
    }
    reading.options.encoding == Some(Encoding::Grey) || is_nearest == Some(true)
}

fn incomplete(levels: Vec<CogLevel>, samples: &[Sample]) -> SourceMetadata {
    let samples = samples.iter().flat_map(|sample| sample.keys()).collect();
    SourceMetadata {
        header: Header::Map(MapHeader::default()),
        reading: Vec::new(),
        is_flipped: false,
        levels,
        samples,
    }
}

/// `file` holds the directories, and `blocks` those of the chunks that the first step asked for.
pub fn describe(file: &File, mut blocks: &[Vec<u8>], task: &Task) -> Result<SourceMetadata> {
    let levels = formats::cog_levels(&file.bytes);
    if levels.is_empty() {
        return Ok(incomplete(levels, &[]));
    }
    let mut reading = Reading::new(task);
    let outline = formats::outline(file, reading.number_options())?;
    let may_be_encoded = match reading.options.encoding {
        _ if reading.content != Content::Heights || !outline.is_8_bit_color() => false,
        Some(encoding) => encoding != Encoding::Grey,
        None => reading.options.band.is_none(),
    };
    let samples = [Sample::coarsest(&levels), Sample::middle(&levels, 0), Sample::middle(&levels, 1)];
    let samples = &samples[..if may_be_encoded { 3 } else { 1 }];
    if blocks.is_empty() {
        // Decoding no blocks checks that the codec is supported.
        formats::decode_cog_block(&file.bytes, 0, &[], true)?;
        return Ok(incomplete(levels, samples));
    }

    let size = outline.size;
    let mut raster = samples[0].read(file, &levels, &mut blocks, &reading)?;
    // A sidecar may have placed the file.
    (raster.metadata.georeference, raster.metadata.cell_m) =
        (outline.metadata.georeference.clone(), outline.metadata.cell_m);
    if let [_, fine, coarse] = *samples {
        let finest = fine.read(file, &levels, &mut blocks, &reading)?;
        let second = coarse.read(file, &levels, &mut blocks, &reading)?;
        let [finest_part, second_part] = [(&finest, fine), (&second, coarse)].map(|(raster, sample)| Part {
            raster,
            first: sample.first_pixel(&levels),
            level_size: levels[sample.level].size.into(),
        });
        let is_nearest = is_nearest_neighbour(&finest_part, &second_part);
        let is_lossy = finest.metadata.is_lossy;
        if !check_encoding(&file.name, &mut raster, finest, is_nearest, &mut reading) && !is_lossy {
            if check_size(size.x as u64, size.y as u64, outline.channels as u64).is_ok() {
                return Ok(incomplete(Vec::new(), &[]));
            } else if is_nearest.is_some() {
                return Err(Error::new(
                    Code::TooLarge,
                    "its overviews average the colours that encode its heights, and it is too large to read whole. Make them again: gdal_translate -of COG -co OVERVIEWS=IGNORE_EXISTING -co RESAMPLING=NEAREST in.tif out.tif",
                ));
            }
        }
    }
    let cells_per_pixel =
        (size.as_dvec2() / IVec2::from(levels[samples[0].level].size).as_dvec2()).dot(DVec2::splat(0.5));
    let overview = Overview { raster, is_whole: samples[0].is_whole(&levels), cells_per_pixel };
    let mut is_flipped = false;
    let header = if reading.content == Content::Heights {
        let mut header = describe_heights(overview, size, &mut reading)?;
        is_flipped = orient(&mut header, reading.options.flip_rows);
        let [low, high] = header.sample_range;
        let scale = header.length_from_sample.map_or(1.0, |[_, scale]| scale);
        cell::complete(&mut header, f64::from(high - low) * scale);
        Header::Heights(header)
    } else {
        Header::Map(describe_map(overview, outline, task, &mut reading)?)
    };
    Ok(SourceMetadata { header, reading: reading.to_bytes()?, is_flipped, levels, samples: Vec::new() })
}
