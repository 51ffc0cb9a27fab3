//! Assembles an image's pixels from its blocks, which are strips or tiles.

use super::block::{BlockFormat, unsupported};
use super::directory::{Directory, damaged, slice};
use super::{bands, georeference, tags};
use crate::error::Result;
use crate::import::raster::{Detail, Metadata, NumberType, Raster, Samples, check_size};
use glam::IVec2;

/// The subfile type of a full-resolution mask.
pub const MASK: u64 = 4;

/// The samples' type, and the bits in each.
fn sample_format(directory: &Directory) -> Result<(NumberType, usize)> {
    let bits = directory.integer(tags::BITS_PER_SAMPLE, 1)?;
    let is_uniform = directory.integers(tags::BITS_PER_SAMPLE)?.iter().all(|&other| other == bits);
    let number_type = match (directory.integer(tags::SAMPLE_FORMAT, 1)?, bits) {
        (1 | 4, 1..=64) if is_uniform => NumberType::Unsigned { bits: bits as u32 },
        (2, 2..=64) if is_uniform => NumberType::Signed { bits: bits as u32 },
        (3, 16 | 32 | 64) if is_uniform => NumberType::Float,
        (format, _) => return Err(unsupported(&format!("{bits}-bit samples of format {format}"))),
    };
    Ok((number_type, bits as usize))
}

/// Where an image's blocks are in the file, and the rectangle that each covers.
pub struct BlockGrid {
    /// The columns and rows of one block.
    pub size: [usize; 2],
    pub across: usize,
    pub down: usize,
    /// Each block's offset and length.
    pub byte_ranges: Vec<(u64, u64)>,
}

impl BlockGrid {
    fn new(directory: &Directory, [columns, rows]: [u64; 2], planes: usize, pixel_bytes: u64) -> Result<Self> {
        let (size, offsets, counts) = match directory.integer(tags::TILE_WIDTH, 0)? {
            0 => (
                [columns, directory.integer(tags::ROWS_PER_STRIP, rows)?.min(rows)],
                tags::STRIP_OFFSETS,
                tags::STRIP_BYTE_COUNTS,
            ),
            width => ([width, directory.integer(tags::TILE_LENGTH, 0)?], tags::TILE_OFFSETS, tags::TILE_BYTE_COUNTS),
        };
        check_size(size[0], size[1], pixel_bytes).map_err(|_| damaged("its blocks have an impossible size"))?;
        let (across, down) = (columns.div_ceil(size[0]) as usize, rows.div_ceil(size[1]) as usize);
        let byte_ranges: Vec<_> = directory
            .integers(offsets)?
            .into_iter()
            .zip(directory.integers(counts)?)
            .take(across * down * planes)
            .collect();
        if byte_ranges.len() < across * down * planes {
            return Err(damaged("it lists too few blocks"));
        }
        Ok(Self { size: size.map(|side| side as usize), across, down, byte_ranges })
    }
}

fn read_samples<T: Copy>(
    file: &[u8],
    grid: &BlockGrid,
    format: &BlockFormat,
    [columns, rows, channels]: [usize; 3],
    absent: T,
    convert: impl Fn(u64) -> T,
) -> Result<Vec<T>> {
    let blocks: Option<Vec<_>> = grid.byte_ranges.iter().map(|&(offset, length)| slice(file, offset, length)).collect();
    let blocks = blocks.ok_or_else(|| damaged("a block lies past its end"))?;
    let mut samples = vec![absent; columns * rows * channels];
    let mut bytes = Vec::new();
    let mut row_bits = Vec::new();
    // A block of no length was never written, and stays absent.
    for (number, block) in blocks.into_iter().enumerate().filter(|(_, block)| !block.is_empty()) {
        let (left, top) = (number % grid.across * grid.size[0], number / grid.across % grid.down * grid.size[1]);
        let plane = number / (grid.across * grid.down);
        let width = grid.size[0].min(columns - left);
        bytes.resize(grid.size[1].min(rows - top) * format.row_bytes(), 0);
        format.decompress(block, &mut bytes)?;
        for (y, row) in (top..).zip(bytes.chunks_exact_mut(format.row_bytes())) {
            format.read_row(row, &mut row_bits);
            let targets = samples[(y * columns + left) * channels..][plane..width * channels].iter_mut();
            targets.step_by(channels / format.channels).zip(&row_bits).for_each(|(to, &bits)| *to = convert(bits));
        }
    }
    Ok(samples)
}

pub fn image_size(directory: &Directory) -> Result<[u64; 2]> {
    Ok([directory.integer(tags::IMAGE_WIDTH, 0)?, directory.integer(tags::IMAGE_LENGTH, 0)?])
}

fn channels(directory: &Directory) -> Result<usize> {
    Ok(directory.integer(tags::SAMPLES_PER_PIXEL, 1)?.clamp(1, u16::MAX.into()) as usize)
}

pub fn planes(directory: &Directory) -> Result<usize> {
    if directory.integer(tags::PLANAR_CONFIGURATION, 1)? == 2 { channels(directory) } else { Ok(1) }
}

/// `directory` is that of the full image.
pub fn read_metadata(directory: &Directory) -> Result<Metadata> {
    let mut metadata = georeference::read(directory, IVec2::from(image_size(directory)?.map(|side| side as i32)))?;
    bands::read(directory, channels(directory)?, &mut metadata)?;
    metadata.orientation = directory.integer(tags::ORIENTATION, 1)?.try_into().unwrap_or(1);
    Ok(metadata)
}

/// The colours of a palette image, as the file lists them: all the reds, the greens, and then the blues.
fn palette(directory: &Directory) -> Result<Option<Vec<u64>>> {
    let (palette, bits) = (directory.integers(tags::COLOR_MAP)?, sample_format(directory)?.1);
    Ok((channels(directory)? == 1 && bits <= 16 && palette.len() == 3 << bits).then_some(palette))
}

/// Replaces indices by their colours. Pixels whose index is nodata go into the mask.
pub fn apply_palette(mut raster: Raster, directory: &Directory) -> Result<Raster> {
    let Some(palette) = palette(directory)? else { return Ok(raster) };
    check_size(raster.size.x as u64, raster.size.y as u64, 3)?;
    let mut metadata = std::mem::take(&mut raster.metadata);
    let (nodata, count) = (metadata.nodata.take(), palette.len() / 3);
    let mut colors = Vec::with_capacity(3 * raster.pixel_count());
    raster.for_each_row(0, |first, row| {
        for (pixel, &index) in (first..).zip(row) {
            colors.extend(
                [0, 1, 2].map(|channel| (palette[channel * count + (index as usize).min(count - 1)] >> 8) as u8),
            );
            if Some(index.into()) == nodata {
                metadata.gis.mask_out(pixel, raster.pixel_count());
            }
        }
    });
    metadata.gis.bands.clear();
    let number_type = NumberType::Unsigned { bits: 8 };
    Ok(Raster { size: raster.size, channels: 3, samples: Samples::U8(colors), number_type, metadata })
}

/// Makes the pixels of a mask image the mask of `raster`, which is of the same size.
pub fn apply_mask(raster: &mut Raster, mask: Raster) {
    if let (Samples::U8(bytes), 1) = (mask.samples, mask.channels) {
        raster.metadata.gis.mask = bytes;
    }
}

/// The mask image of the given subfile type and size.
pub fn find_mask(file: &[u8], subfile_type: u64, size: [u64; 2]) -> Option<Directory<'_>> {
    Directory::all(file).ok()?.skip(1).find(|image| {
        image.integer(tags::NEW_SUBFILE_TYPE, 0).ok() == Some(subfile_type) && image_size(image).ok() == Some(size)
    })
}

/// With `are_numbers`, a palette is ignored.
pub fn decode(file: &[u8], are_numbers: bool, detail: Detail) -> Result<Raster> {
    let directory = Directory::first(file)?;
    let (size, metadata) = (image_size(&directory)?, read_metadata(&directory)?);
    if detail == Detail::Outline {
        // Its pixels may never be read as a whole, so only the size of a stream limits it.
        let [Ok(columns @ 1..), Ok(rows @ 1..)] = size.map(i32::try_from) else {
            return Err(damaged("it has an impossible size"));
        };
        let (channels, number_type) = match palette(&directory)? {
            Some(_) if !are_numbers => (3, NumberType::Unsigned { bits: 8 }),
            _ => (channels(&directory)?, sample_format(&directory)?.0),
        };
        return Ok(Raster::outline(IVec2::new(columns, rows), channels, number_type, metadata));
    }
    let read = |image: &Directory, metadata: Metadata| {
        read_image(file, image, size, metadata, |planes, pixel_bytes| BlockGrid::new(image, size, planes, pixel_bytes))
    };
    let mut raster = read(&directory, metadata)?;
    if let Some(mask) = find_mask(file, MASK, size) {
        apply_mask(&mut raster, read(&mask, Metadata::default())?);
    }
    if are_numbers { Ok(raster) } else { apply_palette(raster, &directory) }
}

pub fn read_image(
    file: &[u8],
    directory: &Directory,
    [columns, rows]: [u64; 2],
    metadata: Metadata,
    find_blocks: impl FnOnce(usize, u64) -> Result<BlockGrid>,
) -> Result<Raster> {
    let (number_type, bits) = sample_format(directory)?;
    let channels = channels(directory)?;
    let planes = planes(directory)?;
    let stored_bytes = if matches!(number_type, NumberType::Unsigned { bits: ..=16 }) { bits.div_ceil(8) } else { 4 };
    check_size(columns, rows, (stored_bytes * channels) as u64)?;
    let grid = find_blocks(planes, (bits.div_ceil(8) * channels / planes) as u64)?;
    let format = BlockFormat::new(directory, grid.size, channels / planes, bits, number_type)?;
    read_raster(file, &grid, &format, [columns as usize, rows as usize, channels], metadata)
}

fn read_raster(
    file: &[u8],
    grid: &BlockGrid,
    format: &BlockFormat,
    shape: [usize; 3],
    metadata: Metadata,
) -> Result<Raster> {
    // GDAL reads a block that was never written as nodata, or as zero if the file has no nodata value.
    let absent = metadata.nodata.unwrap_or(0.0);
    let samples = match format.number_type {
        NumberType::Unsigned { bits: ..=8 } => {
            Samples::U8(read_samples(file, grid, format, shape, absent as u8, |bits| bits as u8)?)
        }
        NumberType::Unsigned { bits: ..=16 } => {
            Samples::U16(read_samples(file, grid, format, shape, absent as u16, |bits| bits as u16)?)
        }
        _ => Samples::F32(read_samples(file, grid, format, shape, absent as f32, |bits| format.value(bits))?),
    };
    let mut blocks = grid.byte_ranges.iter().filter_map(|&(offset, length)| slice(file, offset, length));
    let metadata = Metadata { is_lossy: blocks.any(|block| format.is_lossy(block)), ..metadata };
    Ok(Raster {
        size: [shape[0] as i32, shape[1] as i32].into(),
        channels: shape[2],
        samples,
        number_type: format.number_type,
        metadata,
    })
}
