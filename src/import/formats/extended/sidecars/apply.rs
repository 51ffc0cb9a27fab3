//! Finds a file's sidecars by their extensions, and applies them in GDAL's order: the .aux.xml, then the file's own
//! header, then the world file and the .prj.

use super::{aux_xml, envi, esri};
use crate::error::Result;
use crate::geo::Georeference;
use crate::import::file::File;
use crate::import::formats::extended::ascii_grid::number;
use crate::import::gis::vertical::VerticalSystem;
use crate::import::raster::{Detail, Raster};
use glam::DAffine2;

/// The text of the first sidecar whose extension passes the test.
fn text(file: &File, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    // ArcGIS writes other XML beside a raster too.
    let is_other_xml =
        |sidecar: &File| sidecar.extension() == "xml" && !sidecar.name.to_lowercase().contains(".aux.xml");
    let sidecar = file.sidecars.iter().find(|sidecar| is_wanted(&sidecar.extension()) && !is_other_xml(sidecar))?;
    let text = String::from_utf8_lossy(&sidecar.bytes);
    Some(text.trim_start_matches('\u{feff}').trim().to_owned()).filter(|text| !text.is_empty())
}

/// Six numbers: the steps of a column and of a row, and the centre of the first pixel.
fn world_file(text: &str) -> Option<DAffine2> {
    let numbers: Vec<_> = text.split_whitespace().take(6).map(number).collect::<Option<_>>()?;
    Some(DAffine2::from_cols_array(&numbers.try_into().ok()?))
}

fn is_usable(transform: &DAffine2) -> bool {
    transform.is_finite() && transform.matrix2.determinant().is_normal()
}

/// `None` if the file has no .hdr.
pub fn decode_with_header(file: &File, detail: Detail) -> Option<Result<Raster>> {
    let header = text(file, |extension| extension == "hdr")?;
    let grid = if header.starts_with("ENVI") { envi::parse(&header) } else { esri::parse(&header, &file.extension()) };
    Some(grid.and_then(|grid| grid.decode(&file.bytes, detail)))
}

pub fn apply(file: &File, raster: &mut Raster) {
    let metadata = &mut raster.metadata;
    let xml = text(file, |extension| extension == "xml").unwrap_or_default();
    aux_xml::read_bands(&xml, raster.channels, metadata);

    let own = metadata.georeference.take();
    let own_crs = own.as_ref().and_then(|own| own.crs.clone()).or(metadata.gis.crs.take());
    let world = || {
        // A photograph's .jgw may lie beside a PNG of the same name, which has a .pgw.
        let is_own = |extension: &str| extension.ends_with('w') && extension.get(..1) == file.extension().get(..1);
        let text = text(file, is_own).or_else(|| text(file, |it| it == "wld"));
        world_file(&text?).filter(is_usable)
    };
    let transform = aux_xml::map_from_sample(&xml)
        .filter(is_usable)
        .or(own.as_ref().map(Georeference::map_from_sample).filter(|own| own.is_finite()))
        .or_else(world);
    let crs = aux_xml::crs(&xml).or(own_crs).or_else(|| text(file, |extension| extension == "prj"));
    metadata.gis.vertical = crs.as_deref().and_then(VerticalSystem::in_text).unwrap_or(metadata.gis.vertical);
    metadata.georeference = transform.map(|transform| Georeference::new(crs, transform));
    if metadata.georeference != own {
        metadata.cell_m = None;
        metadata.is_cell_final = false;
        // They are about the georeference that the file lacked.
        metadata.assumptions.retain(|assumption| assumption.key != "terrain.cellSize");
        metadata.gis.warnings.retain(|[key, _]| key != "terrain.src");
    }
}
