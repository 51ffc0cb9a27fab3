//! OpenEXR, through the `exr` crate itself, because `image` reads only files with red, green and blue.

use crate::error::{Error, Result};
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use exr::prelude::{FlatSamples, MetaData, ReadChannels, ReadLayers};
use std::io::Cursor;

/// The attribute's name, its type, and the length of its value.
const COMPRESSION_ATTRIBUTE: &[u8] = b"compression\0compression\0\x01\0\0\0";

fn is_htj2k(bytes: &[u8]) -> bool {
    let mut windows = bytes.windows(COMPRESSION_ATTRIBUTE.len() + 1).take(1 << 16);
    windows.any(|window| matches!(window.strip_prefix(COMPRESSION_ATTRIBUTE), Some([10 | 11])))
}

pub fn decode(bytes: &[u8]) -> Result<Raster> {
    if is_htj2k(bytes) {
        return Err(Error::format(
            "the OpenEXR file uses HTJ2K compression, which Fellscape does not read. Convert it: exrmetrics --convert -z zip -o out.exr in.exr, or gdal_translate -of COG in.exr out.tif",
        ));
    }
    let damaged = |cause| Error::damaged("OpenEXR file", cause);
    for header in MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        // The samples are held twice while they are interleaved, unless there is one channel.
        let channels = header.channels.list.len() as u64;
        check_size(
            header.layer_size.0 as u64,
            header.layer_size.1 as u64,
            if channels == 1 { 4 } else { 6 * channels },
        )?;
    }
    let reader = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .all_channels()
        .first_valid_layer()
        .all_attributes();
    let layer = reader.pedantic().non_parallel().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let size = check_size(layer.size.0 as u64, layer.size.1 as u64, 1)?;

    // The file sorts its channels by name, which puts alpha first.
    let mut list = layer.channel_data.list.into_vec();
    list.sort_by_key(|channel| {
        let name = channel.name.to_string().to_lowercase();
        let last_part = name.rsplit('.').next().unwrap_or_default();
        ["height", "y", "r", "g", "b", "", "a"].iter().position(|&known| known == last_part).unwrap_or(5)
    });
    let number_type = if matches!(list[0].sample_data, FlatSamples::U32(_)) {
        NumberType::Unsigned { bits: 32 }
    } else {
        NumberType::Float
    };
    let channels = list.len();
    if let [only] = &mut list[..]
        && let FlatSamples::F32(samples) = &mut only.sample_data
    {
        return Ok(Raster::from_floats(size, number_type, std::mem::take(samples), Metadata::default()));
    }
    let mut samples = vec![0.0; layer.size.area() * channels];
    for (number, channel) in list.into_iter().enumerate() {
        samples[number..]
            .iter_mut()
            .step_by(channels)
            .zip(channel.sample_data.values_as_f32())
            .for_each(|(to, value)| *to = value);
    }
    let mut metadata = Metadata::default();
    metadata.gis.is_premultiplied = true;
    Ok(Raster { size, channels, samples: Samples::F32(samples), number_type, metadata })
}
