//! The orientation tag of TIFF and Exif, which says how the stored rows and columns are to be shown.

use crate::import::raster::{Raster, Samples};
use glam::IVec2;

/// The tag's values from 2 to 4 mirror the image, and those from 5 to 8 also swap its rows and columns.
pub fn is_turned(orientation: u8) -> bool {
    (2..=8).contains(&orientation)
}

pub fn of_exif(exif: Option<&[u8]>) -> u8 {
    exif.and_then(image::metadata::Orientation::from_exif_chunk).map_or(1, |orientation| orientation.to_exif())
}

/// `size` is as stored.
#[inline(never)]
fn turn(bytes: &mut [u8], size: IVec2, orientation: u8) {
    let (stored, [columns, rows]) = (bytes.to_vec(), size.to_array().map(|side| side as usize));
    let pixel_bytes = bytes.len() / (columns * rows);
    for (at, pixel) in bytes.chunks_exact_mut(pixel_bytes.max(1)).enumerate() {
        let (x, y) = if orientation < 5 { (at % columns, at / columns) } else { (at / rows, at % rows) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { columns - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { rows - 1 - y } else { y };
        pixel.copy_from_slice(&stored[(y * columns + x) * pixel_bytes..][..pixel_bytes]);
    }
}

/// Puts the top row first, and the left column first in each row.
pub fn turn_upright(raster: &mut Raster) {
    let (size, orientation) = (raster.size, std::mem::take(&mut raster.metadata.orientation));
    let bytes = match &mut raster.samples {
        Samples::U8(samples) => samples,
        Samples::U16(samples) => bytemuck::cast_slice_mut(samples),
        Samples::F32(samples) => bytemuck::cast_slice_mut(samples),
    };
    turn(bytes, size, orientation);
    #[cfg(feature = "import-extended")]
    turn(&mut raster.metadata.gis.mask, size, orientation);
    if orientation >= 5 {
        raster.size = IVec2::new(size.y, size.x);
    }
}
