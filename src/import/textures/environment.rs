//! A photographed sky, in floats, in sRGB, or in sRGB with a gain map.

use crate::error::Result;
use crate::import::file::File;
use crate::import::{formats, raster};
use crate::light::Hdri;

pub fn import(file: File) -> Result<Hdri> {
    let raster = formats::decode(&file, None)?;
    // The radiance is held as three floats, whatever the file had.
    raster::check_size(raster.size.x as u64, raster.size.y as u64, 24)?;
    #[cfg_attr(not(feature = "import-extended"), expect(unused_mut, reason = "only a gain map changes it"))]
    let mut radiance = raster.radiance();
    #[cfg(feature = "import-extended")]
    if let Some(gain_map) = formats::GainMap::find(&file.bytes).filter(|_| file.declarations.obey()) {
        gain_map?.apply(&mut radiance, raster.size);
    }
    Ok(Hdri::new(raster.size, radiance))
}
