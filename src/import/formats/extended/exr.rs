//! OpenEXR, through the `exr` crate itself, because `image` reads only files with red, green and blue.

use crate::error::{Error, Result};
use crate::import::file::{File, Role};
use crate::import::gis::Alpha;
use crate::import::raster::{Metadata, NumberType, Raster, Samples, check_size};
use crate::scene::Assumption;
use exr::prelude::{AnyChannel, FlatSamples, MetaData, ReadChannels, ReadLayers};
use std::io::Cursor;

/// The attribute's name, its type, and the length of its value.
const COMPRESSION_ATTRIBUTE: &[u8] = b"compression\0compression\0\x01\0\0\0";

fn is_htj2k(bytes: &[u8]) -> bool {
    let mut windows = bytes.windows(COMPRESSION_ATTRIBUTE.len() + 1).take(1 << 16);
    windows.any(|window| matches!(window.strip_prefix(COMPRESSION_ATTRIBUTE), Some([10 | 11])))
}

/// A channel, with its full name in lower case.
type Named = (String, AnyChannel<FlatSamples>);

/// The names of a channel's layer and of the channel within it.
fn parts((name, _): &Named) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

/// Words in the names of render passes, from the best for a role to the worst.
fn layer_words(role: Role) -> &'static [&'static str] {
    match role {
        Role::Color => &["albedo", "basecolor", "diffcol", "diffuse", "color", "colour", "combined", "beauty"],
        Role::Normal => &["normal"],
        Role::Height => &["height", "displacement", "elevation"],
        Role::Roughness => &["rough"],
        Role::Occlusion => &["occlusion", "ao"],
        Role::Weights => &["splat", "weight", "mask"],
    }
}

fn layer_named_for(role: Role, list: &[Named]) -> Option<&str> {
    layer_words(role).iter().find_map(|word| list.iter().map(|it| parts(it).0).find(|layer| layer.contains(word)))
}

/// Keeps the channels of one layer: the one named for the role, or else the file's main one, or else a coloured one.
fn keep_one_layer(list: &mut Vec<Named>, file: &File) -> Option<Assumption> {
    let with = |channel: &str| list.iter().map(parts).filter(|it| it.1 == channel).map(|it| it.0).min();
    let layer = layer_named_for(file.role, list).or(with("r")).unwrap_or(parts(&list[0]).0).to_owned();
    let count = list.len();
    list.retain(|it| parts(it).0 == layer);
    let message = format!("{} has several layers. The layer \"{layer}\" is read.", file.name);
    let assumption =
        (list.len() < count).then(|| Assumption::new("", serde_json::Value::from(layer).to_string(), message));
    let has = |channel: &str| list.iter().any(|it| parts(it).1 == channel);
    // Depth and the like may lie beside the colours.
    let order: &[&str] = match () {
        () if has("r") && has("g") => &["r", "g", "b", "a"],
        () if has("x") && has("y") => &["x", "y", "z"],
        () => return assumption,
    };
    list.retain(|it| order.contains(&parts(it).1));
    list.sort_by_key(|it| order.iter().position(|&known| known == parts(it).1));
    assumption
}

/// With `are_numbers`, every channel of every layer is a band. Otherwise the raster has one layer.
pub fn decode(file: &File, are_numbers: bool) -> Result<Raster> {
    let bytes = &file.bytes[..];
    if is_htj2k(bytes) {
        return Err(Error::format(
            "the OpenEXR file uses HTJ2K compression, which Fellscape does not read. Convert it: exrmetrics --convert -z zip -o out.exr in.exr, or gdal_translate -of COG in.exr out.tif",
        ));
    }
    let damaged = |cause| Error::damaged("OpenEXR file", cause);
    let headers = MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    let channels: u64 = headers.iter().map(|header| header.channels.list.len() as u64).sum();
    for header in headers {
        // The samples are held twice while they are interleaved, unless there is one channel.
        check_size(
            header.layer_size.0 as u64,
            header.layer_size.1 as u64,
            if channels == 1 { 4 } else { 6 * channels },
        )?;
    }
    let reader =
        exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers().all_attributes();
    let stored = reader.pedantic().non_parallel().from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let (area, has_parts) = (stored.first().map(|part| part.size).unwrap_or_default(), stored.len() > 1);
    let size = check_size(area.0 as u64, area.1 as u64, 1)?;

    // A layer is a part of the file, or a prefix of its channels' names.
    let mut list: Vec<Named> = Vec::new();
    for part in stored.into_iter().filter(|part| part.size == area) {
        let prefix =
            part.attributes.layer_name.filter(|_| has_parts).map(|name| format!("{name}.")).unwrap_or_default();
        let first = list.len();
        list.extend(part.channel_data.list.into_iter().map(|it| (format!("{prefix}{}", it.name).to_lowercase(), it)));
        // The file sorts its channels by name, which puts alpha first.
        list[first..].sort_by_key(|it| {
            ["height", "y", "r", "g", "b", "", "a"].iter().position(|&known| known == parts(it).1).unwrap_or(5)
        });
    }
    let mut metadata = Metadata::default();
    if !are_numbers {
        metadata.assumptions.extend(keep_one_layer(&mut list, file));
    } else if list.iter().any(|it| parts(it).0 != parts(&list[0]).0) {
        metadata.gis.alpha = Alpha::Absent;
        let layer = layer_named_for(Role::Height, &list);
        if let Some(channel) = list.iter().position(|it| Some(parts(it).0) == layer) {
            metadata.gis.band_mut(channel).description = Some("height".into());
        }
    }
    let mut list: Vec<_> = list.into_iter().map(|(_, channel)| channel).collect();
    let number_type = if matches!(list[0].sample_data, FlatSamples::U32(_)) {
        NumberType::Unsigned { bits: 32 }
    } else {
        NumberType::Float
    };
    let channels = list.len();
    if let [only] = &mut list[..]
        && let FlatSamples::F32(samples) = &mut only.sample_data
    {
        return Ok(Raster::from_floats(size, number_type, std::mem::take(samples), metadata));
    }
    let mut samples = vec![0.0; area.area() * channels];
    for (number, channel) in list.into_iter().enumerate() {
        samples[number..]
            .iter_mut()
            .step_by(channels)
            .zip(channel.sample_data.values_as_f32())
            .for_each(|(to, value)| *to = value);
    }
    metadata.gis.is_premultiplied = true;
    Ok(Raster { size, channels, samples: Samples::F32(samples), number_type, metadata })
}
