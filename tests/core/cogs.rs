//! A streamed file must be read as the whole file is.

use crate::decoding::*;
use crate::support::{assert_near, grid, png};
use fellscape::error::Result;
use fellscape::import::File;
use fellscape::protocol::{DrapeOptions, Header, HeightOptions, HeightsHeader, Packet, SourceMetadata, Task};
use fellscape::stream::CogLevel;
use fellscape::terrain::TileKey;
use glam::IVec2;

const COG: &str = "-of COG -co BLOCKSIZE=64";

/// Plays the host's part for a classic little-endian TIFF.
pub struct Stream {
    bytes: Vec<u8>,
    pub metadata: SourceMetadata,
}

/// A chunk's planes, and then its mask.
fn blocks(bytes: &[u8], level: &CogLevel, index: IVec2) -> Vec<Option<File>> {
    let count = (IVec2::from(level.size) - 1).as_i64vec2() / IVec2::from(level.chunk).as_i64vec2() + 1;
    let entry = |[start, width]: [u64; 2], plane: usize| {
        let number = ((plane as i64 * count.y + i64::from(index.y)) * count.x + i64::from(index.x)) as usize;
        let entry =
            bytes.get((start as usize).saturating_add(number.saturating_mul(width as usize))..).unwrap_or_default();
        entry.iter().take(width as usize).rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
    };
    let tables =
        (0..level.planes).map(|plane| ([level.offsets, level.lengths], plane)).chain(level.mask.map(|mask| (mask, 0)));
    let block = |([offsets, lengths], plane): ([[u64; 2]; 2], usize)| {
        bytes.get(entry(offsets, plane)..)?.get(..entry(lengths, plane))
    };
    tables.map(|table| Some(file("block", block(table).unwrap_or_default()))).collect()
}

impl Stream {
    pub fn open(cog: &File, task: Task) -> Result<Self> {
        let (task, bytes) = (Task::Describe { task: Box::new(task), is_cog: true }, cog.bytes.clone());
        let describe = |blocks: Vec<Option<File>>| match packets(
            &task,
            [Some(file(&cog.name, bytes.clone()))].into_iter().chain(blocks).collect(),
        )?
        .pop()
        {
            Some(Packet::SourceMetadata(metadata)) => Ok(metadata),
            _ => panic!("a description is one packet"),
        };
        let mut metadata = describe(Vec::new())?;
        if !metadata.samples.is_empty() {
            let sample = |key: &TileKey| blocks(&bytes, &metadata.levels[key.level as usize], key.index());
            metadata = describe(metadata.samples.iter().flat_map(sample).collect())?;
        }
        assert!(metadata.samples.is_empty());
        Ok(Self { bytes, metadata })
    }

    fn of_heights(cog: &File) -> Self {
        Self::open(cog, Task::Heights(HeightOptions::default())).unwrap()
    }

    fn header(&self) -> &HeightsHeader {
        let Header::Heights(header) = &self.metadata.header else { panic!("the stream has no heights") };
        header
    }

    /// A whole level, row by row.
    fn texels(&self, number: usize) -> Vec<u32> {
        let level = &self.metadata.levels[number];
        let ([columns, rows], side) = (level.size.map(|side| side as u32), level.chunk[0] as u32);
        let task = Task::Chunk { reading: self.metadata.reading.clone(), level: number };
        let chunks = grid(columns.div_ceil(side), rows.div_ceil(side), |x, y| {
            let blocks = blocks(&self.bytes, level, IVec2::new(x as i32, y as i32));
            match packets(&task, [Some(file("cog", self.bytes.clone()))].into_iter().chain(blocks).collect())
                .unwrap()
                .pop()
            {
                Some(Packet::Chunk(chunk)) => chunk.texels,
                _ => panic!("a chunk is one packet"),
            }
        });
        grid(columns, rows, |x, y| {
            chunks[(y / side * columns.div_ceil(side) + x / side) as usize][(y % side * side + x % side) as usize]
        })
    }

    fn metres(&self, level: usize) -> Vec<f64> {
        self.texels(level).into_iter().map(|bits| metres(self.header(), f32::from_bits(bits))).collect()
    }
}

/// Also checks that no overview has heights far outside the file's.
#[track_caller]
fn assert_streams_as_whole(cog: File) -> Stream {
    let (stream, whole) = (Stream::of_heights(&cog), heights(cog));
    let (header, finest, [columns, rows]) =
        (stream.header(), stream.metres(0), whole.header.size.map(|side| side as u32));
    whole.assert_is([columns, rows], 0.0, |x, y| finest[(y * columns + x) as usize]);
    let guesses = |it: &HeightsHeader| {
        (it.assumptions.clone(), it.georeference.clone(), it.cell_m, it.length_from_sample, it.full_scale)
    };
    assert_eq!(guesses(header), guesses(&whole.header));
    let [low, high] = whole.header.sample_range.map(|sample| metres(&whole.header, sample));
    for level in 1..stream.metadata.levels.len() {
        assert!(!stream.metres(level).last().unwrap().is_nan(), "a chunk's padding is not a hole");
        let valid: Vec<_> = stream.metres(level).into_iter().filter(|metres| !metres.is_nan()).collect();
        assert!(valid.len() as i32 > IVec2::from(stream.metadata.levels[level].size).element_product() / 2);
        valid.into_iter().for_each(|metres| assert_near(metres, (low + high) / 2.0, 0.52 * (high - low)));
    }
    stream
}

#[test]
fn holes_are_the_same_and_do_not_bleed_into_overviews() {
    let folder = Folder::new("cog-holes");
    folder.run(&format!("gdalwarp {WIDER} -dstalpha -wo INIT_DEST=-9999 dem.asc alpha.tif"));
    assert_streams_as_whole(folder.translate(&format!("{COG} alpha.tif a.tif")));
    let masked = assert_streams_as_whole(
        folder.translate(&format!("{COG} -b 1 -mask 2 -co COMPRESS=LERC_ZSTD alpha.tif a.tif")),
    );
    assert!(masked.metadata.levels.iter().all(|level| level.mask.is_some()));
    let undeclared = assert_streams_as_whole(folder.translate(&format!("{COG} -b 1 -stats alpha.tif a.tif")));
    assert_eq!(assumption(undeclared.header(), "terrain.nodata"), Some("-9999"));
    assert!(!undeclared.header().is_range_exact && undeclared.header().sample_range[0] > 990.0);
}

#[test]
fn the_band_the_direction_and_the_range_are_the_same() {
    let folder = Folder::new("cog-bands");
    folder.bands(&[(0.01, "<Description>slope</Description>"), (1.0, "<Description>elev</Description>")]);
    let cog = folder.translate(&format!("{COG} {PLACED} -a_srs EPSG:32632+5715 -stats bands.vrt a.tif"));
    let whole = heights(folder.file("a.tif")).header;
    let stream = assert_streams_as_whole(cog);
    assert!(stream.header().is_range_exact && whole.sample_range[1] == -1000.0);
    assert_eq!(
        (stream.header().sample_range, &stream.header().version_1_keys),
        (whole.sample_range, &whole.version_1_keys)
    );
}

#[test]
fn floats_within_zero_to_one_have_no_unit() {
    let folder = Folder::new("cog-unitless");
    folder.translate("--config GDAL_PAM_ENABLED NO -co PROFILE=BASELINE -scale 1000 1456 0 1 dem.asc unit.tif");
    let stream = assert_streams_as_whole(folder.translate(&format!("{COG} unit.tif a.tif")));
    let (header, whole) = (stream.header(), heights(folder.file("a.tif")).header);
    assert!(header.length_from_sample.is_none() && !header.is_range_exact);
    assert_eq!(header.version_1_keys, r#""heightRange":[0,1],"#);
    assert_near(header.mean_rise / whole.mean_rise, 1.0, 0.03);
    assert_near(header.sample_range[1], whole.sample_range[1], 0.02);
}

#[test]
fn encoded_heights_stream_only_with_nearest_neighbour_overviews() {
    let folder = Folder::new("cog-encoded");
    folder.write("rgb.png", encoded_png(150, 100, |x, y| (dem(x, y) + 10_000.0) * 10.0));
    let cog = |resampling: &str| folder.translate(&format!("{COG} {PLACED} -co RESAMPLING={resampling} rgb.png a.tif"));
    assert_eq!(
        assumption(assert_streams_as_whole(cog("NEAREST")).header(), "terrain.encoding"),
        Some("\"terrain-rgb\"")
    );
    assert!(Stream::of_heights(&cog("AVERAGE")).metadata.levels.is_empty());

    // Only the middle of this one is written.
    let source = r#"<SourceFilename>rgb.png</SourceFilename><SrcRect xOff="0" yOff="0" xSize="150" ySize="100"/><DstRect xOff="524300" yOff="0" xSize="150" ySize="100"/>"#;
    let band = |number| {
        format!("<VRTRasterBand><SimpleSource>{source}<SourceBand>{number}</SourceBand></SimpleSource></VRTRasterBand>")
    };
    let bands = [1, 2, 3].map(band).concat();
    folder.write("long.vrt", format!(r#"<VRTDataset rasterXSize="1048600" rasterYSize="4">{bands}</VRTDataset>"#));
    folder.translate("-co TILED=YES -co BLOCKYSIZE=16 -co SPARSE_OK=YES long.vrt long.tif");
    folder.run("gdaladdo -r average --config GDAL_TIFF_OVR_BLOCKSIZE 64 --config SPARSE_OK_OVERVIEW ON -minsize 600000 long.tif");
    let outcome = Stream::open(&folder.file("long.tif"), Task::Heights(HeightOptions::default()));
    assert_refused(outcome, &["too large", "RESAMPLING=NEAREST"]);
}

#[test]
fn pictures_and_values_are_the_same() {
    let folder = Folder::new("cog-drapes");
    let drape = || Task::Drape(DrapeOptions::default());
    folder.write(
        "photo.png",
        png(150, 100, |x, y| {
            image::Rgba([600 + 4 * x as u16, 1400, 700 + y as u16, if x < 20 { 0 } else { u16::MAX }])
        }),
    );
    let cog = folder.translate(&format!("{COG} {PLACED} photo.png a.tif"));
    let (stream, whole) = (Stream::open(&cog, drape()).unwrap(), try_map(&drape(), [cog]).unwrap());
    let streamed: Vec<u8> = bytemuck::cast_slice(&stream.texels(0)).to_vec();
    streamed
        .into_iter()
        .zip(level(&whole.colors, 0).concat())
        .for_each(|(found, expected)| assert_near(found, expected, 4.0));
    assert!(whole.color(0, 0) == [0; 4] && whole.color(50, 0)[1] > 200);

    let cog = folder.translate(&format!("{COG} -a_scale 0.5 -a_nodata 1000 -stats dem.asc a.tif"));
    let Header::Map(as_colors) = Stream::open(&cog, Task::ColorMap { is_opaque: false }).unwrap().metadata.header
    else {
        panic!()
    };
    let (stream, whole) = (Stream::open(&cog, drape()).unwrap(), try_map(&drape(), [cog]).unwrap());
    let Header::Map(header) = &stream.metadata.header else { panic!("a drape is a map") };
    assert!(
        as_colors.refusal.is_some() && header.georeference == whole.header.georeference && header.size == [120, 80]
    );
    assert_eq!(header.values.unwrap().range, whole.header.values.unwrap().range);
    assert_eq!(stream.texels(0), level(&whole.values, 0).into_iter().map(f32::to_bits).collect::<Vec<_>>());
}
