//! TIFF, BigTIFF, GeoTIFF and COG.
//!
//! The container is read here and only the codecs come from libraries. The `tiff` crate needs a C compiler for ZSTD,
//! refuses palettes, and cannot decode one chunk from bytes that were fetched on their own.

mod chunk;
pub mod cog;
mod directory;
mod georeference;

use crate::error::Result;
use crate::import::raster::{Kind, Metadata, Raster, Samples, check_size};
use crate::protocol::HeightOptions;
use chunk::{ChunkFormat, unsupported};
use directory::{Directory, broken, slice};
use glam::IVec2;

const WIDTH: u16 = 256;
const LENGTH: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const STRIP_OFFSETS: u16 = 273;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_BYTE_COUNTS: u16 = 279;
const PLANAR_CONFIGURATION: u16 = 284;
const COLOR_MAP: u16 = 320;
const TILE_WIDTH: u16 = 322;
const TILE_LENGTH: u16 = 323;
const TILE_OFFSETS: u16 = 324;
const TILE_BYTE_COUNTS: u16 = 325;
const SAMPLE_FORMAT: u16 = 339;

fn sample_kind(directory: &Directory) -> Result<(Kind, usize)> {
    let bits = directory.integer(BITS_PER_SAMPLE, 1)?;
    let is_uniform = directory.integers(BITS_PER_SAMPLE)?.iter().all(|&other| other == bits);
    let kind = match (directory.integer(SAMPLE_FORMAT, 1)?, bits) {
        (1 | 4, 1..=64) if is_uniform => Kind::Unsigned { bits: bits as u32 },
        (2, 2..=64) if is_uniform => Kind::Signed { bits: bits as u32 },
        (3, 16 | 32 | 64) if is_uniform => Kind::Float,
        (format, _) => return Err(unsupported(&format!("{bits}-bit samples of format {format}"))),
    };
    Ok((kind, bits as usize))
}

/// Where the chunks are, and the rectangle that each covers.
struct Chunks {
    size: [usize; 2],
    across: usize,
    down: usize,
    places: Vec<(u64, u64)>,
}

impl Chunks {
    fn new(directory: &Directory, [columns, rows]: [u64; 2], planes: usize, pixel_bytes: u64) -> Result<Self> {
        let (size, offsets, counts) = match directory.integer(TILE_WIDTH, 0)? {
            0 => ([columns, directory.integer(ROWS_PER_STRIP, rows)?.min(rows)], STRIP_OFFSETS, STRIP_BYTE_COUNTS),
            width => ([width, directory.integer(TILE_LENGTH, 0)?], TILE_OFFSETS, TILE_BYTE_COUNTS),
        };
        check_size(size[0], size[1], pixel_bytes).map_err(|_| broken("its blocks have an impossible size"))?;
        let (across, down) = (columns.div_ceil(size[0]) as usize, rows.div_ceil(size[1]) as usize);
        let places: Vec<_> = directory
            .integers(offsets)?
            .into_iter()
            .zip(directory.integers(counts)?)
            .take(across * down * planes)
            .collect();
        if places.len() < across * down * planes {
            return Err(broken("it lists too few blocks"));
        }
        Ok(Self { size: size.map(|side| side as usize), across, down, places })
    }
}

fn read_samples<T: Copy>(
    file: &[u8],
    chunks: &Chunks,
    format: &ChunkFormat,
    [columns, rows, channels]: [usize; 3],
    absent: T,
    convert: impl Fn(u64) -> T,
) -> Result<Vec<T>> {
    let blocks: Option<Vec<_>> = chunks.places.iter().map(|&(offset, length)| slice(file, offset, length)).collect();
    let blocks = blocks.ok_or_else(|| broken("a block lies past its end"))?;
    let mut samples = vec![absent; columns * rows * channels];
    let (mut bytes, mut row_bits) = (Vec::new(), Vec::new());
    // A block of no length was never written, and stays absent.
    for (number, block) in blocks.into_iter().enumerate().filter(|(_, block)| !block.is_empty()) {
        let (left, top) =
            (number % chunks.across * chunks.size[0], number / chunks.across % chunks.down * chunks.size[1]);
        let (plane, width) = (number / (chunks.across * chunks.down), chunks.size[0].min(columns - left));
        bytes.resize(chunks.size[1].min(rows - top) * format.row_bytes(), 0);
        format.decompress(block, &mut bytes)?;
        for (y, row) in (top..).zip(bytes.chunks_exact_mut(format.row_bytes())) {
            format.read_row(row, &mut row_bits);
            let targets = samples[(y * columns + left) * channels..][plane..width * channels].iter_mut();
            targets.step_by(channels / format.channels).zip(&row_bits).for_each(|(to, &bits)| *to = convert(bits));
        }
    }
    Ok(samples)
}

fn image_size(directory: &Directory) -> Result<[u64; 2]> {
    Ok([directory.integer(WIDTH, 0)?, directory.integer(LENGTH, 0)?])
}

fn channels(directory: &Directory) -> Result<usize> {
    Ok(directory.integer(SAMPLES_PER_PIXEL, 1)?.clamp(1, u16::MAX.into()) as usize)
}

fn planes(directory: &Directory) -> Result<usize> {
    if directory.integer(PLANAR_CONFIGURATION, 1)? == 2 { channels(directory) } else { Ok(1) }
}

fn read_metadata(directory: &Directory, reading: &HeightOptions) -> Result<Metadata> {
    let size = IVec2::from(image_size(directory)?.map(|side| side as i32));
    georeference::read(directory, size, sample_kind(directory)?.0, reading.band.map_or(0, |band| band.get() - 1))
}

pub fn decode(file: &[u8], heights: Option<&HeightOptions>) -> Result<Raster> {
    let directory = Directory::first(file)?;
    let size = image_size(&directory)?;
    let metadata = heights.map(|reading| read_metadata(&directory, reading)).transpose()?;
    read_image(file, &directory, size, metadata, |planes, pixel_bytes| {
        Chunks::new(&directory, size, planes, pixel_bytes)
    })
}

/// `metadata` is given for heights, where a palette is ignored.
fn read_image(
    file: &[u8],
    directory: &Directory,
    [columns, rows]: [u64; 2],
    metadata: Option<Metadata>,
    find_chunks: impl FnOnce(usize, u64) -> Result<Chunks>,
) -> Result<Raster> {
    let ((kind, bits), channels, planes) = (sample_kind(directory)?, channels(directory)?, planes(directory)?);
    let stored_bytes = if matches!(kind, Kind::Unsigned { bits: ..=16 }) { bits.div_ceil(8) } else { 4 };
    let size = check_size(columns, rows, (stored_bytes * channels) as u64)?;
    let chunks = find_chunks(planes, (bits.div_ceil(8) * channels / planes) as u64)?;
    let format = ChunkFormat::new(directory, chunks.size[0], channels / planes, bits, kind)?;

    let shape = [columns as usize, rows as usize, channels];
    let palette = directory.integers(COLOR_MAP)?;
    let Some(metadata) = metadata else {
        if channels == 1 && bits <= 8 && palette.len() == 3 << bits {
            check_size(columns, rows, 3)?;
            let color = |index: u64| [0, 1, 2].map(|channel| (palette[(channel << bits) + index as usize] >> 8) as u8);
            let samples = Samples::U8(read_samples(file, &chunks, &format, shape, [0; 3], color)?.into_flattened());
            return Ok(Raster {
                size,
                channels: 3,
                samples,
                kind: Kind::Unsigned { bits: 8 },
                metadata: Metadata::default(),
            });
        }
        return read_raster(file, &chunks, &format, shape, Metadata::default());
    };
    read_raster(file, &chunks, &format, shape, metadata)
}

fn read_raster(
    file: &[u8],
    chunks: &Chunks,
    format: &ChunkFormat,
    shape: [usize; 3],
    metadata: Metadata,
) -> Result<Raster> {
    // As GDAL reads it: nodata if there is any, and otherwise zero.
    let absent = metadata.nodata.unwrap_or(0.0);
    let samples = match format.kind {
        Kind::Unsigned { bits: ..=8 } => {
            Samples::U8(read_samples(file, chunks, format, shape, absent as u8, |bits| bits as u8)?)
        }
        Kind::Unsigned { bits: ..=16 } => {
            Samples::U16(read_samples(file, chunks, format, shape, absent as u16, |bits| bits as u16)?)
        }
        _ => Samples::F32(read_samples(file, chunks, format, shape, absent as f32, |bits| format.value(bits))?),
    };
    let metadata = Metadata { is_lossy: format.is_lossy(), ..metadata };
    Ok(Raster {
        size: [shape[0] as i32, shape[1] as i32].into(),
        channels: shape[2],
        samples,
        kind: format.kind,
        metadata,
    })
}
