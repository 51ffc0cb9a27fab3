//! Runs the decoder on files that GDAL writes, and collects its packets.

use crate::support::grid;
use fellscape::color::Rgba;
use fellscape::error::Result;
use fellscape::geo::Georeference;
use fellscape::import::{self, File};
use fellscape::protocol::{HeightOptions, HeightsHeader, MapHeader, Packet, Task};
use fellscape::terrain::{Pyramid, Texel};
use glam::{DVec2, IVec2};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The arguments that put a file where `dem.asc` lies.
pub const PLACED: &str = "-a_srs EPSG:32632 -a_ullr 500000 5200800 501200 5200000";
/// The arguments of gdalwarp that add 20 columns to the west of it.
pub const WIDER: &str = "-s_srs EPSG:32632 -t_srs EPSG:32632 -te 499800 5200000 501200 5200800 -tr 10 10";

/// In quarters of a metre, which f32 holds exactly.
pub fn dem(x: u32, y: u32) -> f64 {
    let (x, y) = (f64::from(x), f64::from(y));
    (4.0 * (1000.0 + 3.0 * x + y + 20.0 * (x / 7.0).sin() * (y / 5.0).cos())).round() / 4.0
}

pub fn ascii_grid(size: [u32; 2], corner: [f64; 2], cell: f64, value: impl Fn(u32, u32) -> f64) -> String {
    let ([columns, rows], [x, y]) = (size, corner);
    let values = grid(columns, rows, |x, y| format!("{} ", value(x, y))).concat();
    format!("ncols {columns}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}\n{values}")
}

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> File {
    File::new(name.into(), bytes.into())
}

pub fn with_sidecars(main: File, sidecars: &[(&str, &str)]) -> File {
    File { sidecars: sidecars.iter().map(|(name, text)| file(name, *text)).collect(), ..main }
}

/// One test's own folder. It starts with `dem.asc`: 120 x 80 cells of 10 m.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(test: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(test));
        _ = std::fs::remove_dir_all(&folder.0);
        std::fs::create_dir_all(&folder.0).unwrap();
        folder.write("dem.asc", ascii_grid([120, 80], [500_000.0, 5_200_000.0], 10.0, dem));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.join(name), bytes).unwrap();
    }

    /// Runs a command whose arguments have no spaces, and returns the file that its last argument names.
    pub fn run(&self, command: &str) -> File {
        let words: Vec<_> = command.split_whitespace().collect();
        let output = Command::new(words[0]).args(&words[1..]).current_dir(&self.0).output().expect("GDAL is installed");
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        self.file(words[words.len() - 1])
    }

    pub fn translate(&self, arguments: &str) -> File {
        self.run(&format!("gdal_translate {arguments}"))
    }

    pub fn file(&self, name: &str) -> File {
        file(name, std::fs::read(self.0.join(name)).unwrap())
    }

    pub fn with(&self, name: &str, sidecars: &[&str]) -> File {
        File { sidecars: sidecars.iter().map(|name| self.file(name)).collect(), ..self.file(name) }
    }

    /// Writes `bands.vrt`, whose bands are `dem.asc` times a factor, each with more elements of its own.
    pub fn bands(&self, bands: &[(f64, &str)]) {
        let band = |(number, (factor, elements)): (u32, &(f64, &str))| {
            let source = format!("<SourceFilename>dem.asc</SourceFilename><ScaleRatio>{factor}</ScaleRatio>");
            format!(
                r#"<VRTRasterBand dataType="Float32" band="{number}">{elements}<ComplexSource>{source}</ComplexSource></VRTRasterBand>"#
            )
        };
        let bands: String = (1..).zip(bands).map(band).collect();
        let place = "<SRS>EPSG:32632</SRS><GeoTransform>500000,10,0,5200800,0,-10</GeoTransform>";
        self.write(
            "bands.vrt",
            format!(r#"<VRTDataset rasterXSize="120" rasterYSize="80">{place}{bands}</VRTDataset>"#),
        );
    }
}

/// The packets pass through their encoding, as they do from a worker.
pub fn packets(task: &Task, files: Vec<Option<File>>) -> Result<Vec<Packet>> {
    let mut packets = Vec::new();
    import::run(task, files, &mut |packet| {
        packets.push(postcard::from_bytes(&postcard::to_allocvec(&packet).unwrap()).unwrap())
    })?;
    Ok(packets)
}

pub fn level<T: Texel>(pyramid: &Pyramid<T>, level: i32) -> Vec<T> {
    let size = pyramid.level_size(level);
    grid(size.x as u32, size.y as u32, |x, y| pyramid.get(level, IVec2::new(x as i32, y as i32)))
}

/// A sample in metres, where no unit means metres.
pub fn metres(header: &HeightsHeader, sample: f32) -> f64 {
    let [offset, scale] = header.length_from_sample.unwrap_or([0.0, 1.0]);
    (offset + scale * f64::from(sample)) * header.vertical_unit_m.unwrap_or(1.0)
}

pub fn assumption<'a>(header: &'a HeightsHeader, key: &str) -> Option<&'a str> {
    header.assumptions.iter().find(|assumption| assumption.key == key).map(|assumption| &*assumption.value)
}

pub struct Heights {
    pub header: HeightsHeader,
    /// Row by row, with NaN for holes. Empty if only the header came.
    pub metres: Vec<f64>,
    pub progress: Vec<f32>,
}

impl Heights {
    pub fn crs(&self) -> Option<&str> {
        self.header.georeference.as_ref()?.crs.as_deref()
    }

    #[track_caller]
    pub fn assert_is(&self, [columns, rows]: [u32; 2], tolerance: f64, expected: impl Fn(u32, u32) -> f64) {
        assert_eq!(self.header.size, [columns as i32, rows as i32]);
        for (x, y) in grid(columns, rows, |x, y| (x, y)) {
            let (found, expected) = (self.metres[(y * columns + x) as usize], expected(x, y));
            let is_same = (found - expected).abs() <= tolerance || (found.is_nan() && expected.is_nan());
            assert!(is_same, "{found} is not {expected}, at {x}, {y}");
        }
    }

    /// It has the heights and the place of `dem.asc`.
    #[track_caller]
    pub fn assert_is_dem(&self, tolerance: f64) {
        self.assert_is([120, 80], tolerance, dem);
        assert_lies_at(&self.header.georeference, [500_005.0, 5_200_795.0], [10.0, -10.0]);
    }
}

#[track_caller]
pub fn assert_lies_at(georeference: &Option<Georeference>, first: [f64; 2], step: [f64; 2]) {
    let transform = georeference.as_ref().expect("a georeference").map_from_sample();
    let expected = glam::DAffine2::from_scale_angle_translation(step.into(), 0.0, DVec2::from(first));
    assert!(transform.abs_diff_eq(expected, 1e-6), "{transform} is not {expected}");
}

pub fn try_heights(files: impl IntoIterator<Item = File>, options: HeightOptions) -> Result<Heights> {
    let (mut header, mut tiles, mut progress) = (None, Vec::new(), Vec::new());
    for packet in packets(&Task::Heights(options), files.into_iter().map(Some).collect())? {
        match packet {
            Packet::Heights(sent) => header = Some(sent),
            Packet::HeightTile(tile) => tiles.push(tile.samples),
            Packet::Progress(done) => progress.push(done),
            Packet::ObeyedDeclaration => {}
            _ => panic!("heights come in no other packets"),
        }
    }
    let header = header.unwrap();
    let (pyramid, has_tiles) = (Pyramid::new(header.size.into()), !tiles.is_empty());
    tiles.into_iter().for_each(|tile| pyramid.insert(tile));
    let samples = if has_tiles { level(&pyramid, 0) } else { Vec::new() };
    Ok(Heights { metres: samples.into_iter().map(|sample| metres(&header, sample)).collect(), header, progress })
}

#[track_caller]
pub fn heights(file: File) -> Heights {
    try_heights([file], HeightOptions::default()).unwrap()
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, words: &[&str]) {
    let message = outcome.err().expect("a refusal").message;
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

pub struct Map {
    pub header: MapHeader,
    pub colors: Pyramid<Rgba>,
    pub values: Pyramid<f32>,
}

impl Map {
    pub fn color(&self, x: i32, y: i32) -> Rgba {
        self.colors.get(0, IVec2::new(x, y))
    }

    pub fn value(&self, x: i32, y: i32) -> f32 {
        self.values.get(0, IVec2::new(x, y))
    }
}

pub fn try_map(task: &Task, files: impl IntoIterator<Item = File>) -> Result<Map> {
    let packets = packets(task, files.into_iter().map(Some).collect())?;
    let mut packets =
        packets.into_iter().filter(|packet| !matches!(packet, Packet::Progress(_) | Packet::ObeyedDeclaration));
    let Some(Packet::Map(header)) = packets.next() else { panic!("a map starts with its header") };
    let map = Map { colors: Pyramid::new(header.size.into()), values: Pyramid::new(header.size.into()), header };
    for packet in packets {
        match packet {
            Packet::MapTile(tile) => map.colors.insert(tile),
            Packet::ValueTile(tile) => map.values.insert(tile),
            _ => panic!("a map comes in no other packets"),
        }
    }
    Ok(map)
}

/// A PNG of 24-bit numbers.
pub fn encoded_png(columns: u32, rows: u32, code: impl Fn(u32, u32) -> f64) -> Vec<u8> {
    crate::support::png(columns, rows, |x, y| {
        image::Rgb(*(code(x, y).round() as i32).to_be_bytes().last_chunk().unwrap())
    })
}
