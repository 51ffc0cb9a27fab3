//! Tangent-space normal maps, in any of the ways that tools store them.

use crate::color::snorm;
use crate::import::raster::Raster;
use crate::import::rgba_image::{FLAT_NORMAL, RgbaImage};

/// A texel is black if all its channels are below this.
const BLACK_THRESHOLD: u8 = 16;
/// No normal points this far into its surface, so a lower blue was left empty.
const EMPTY_BLUE: u8 = 64;

/// The texels of samples that run from -1 to 1, if they are nearer to unit length that way than from 0 to 1.
#[cfg(feature = "import-extended")]
fn signed_texels(raster: &Raster) -> Option<Vec<crate::color::Rgba>> {
    use crate::import::raster::NumberType;
    use glam::{Vec3, Vec4};
    if matches!(raster.number_type, NumberType::Unsigned { .. }) {
        return None;
    }
    // Only the sign is sure to tell two channels apart, since they have no length to compare.
    let votes = raster.map(|pixel| {
        let stored = Vec4::from(pixel).truncate();
        let error = |normal: Vec3| (normal.length() - 1.0).abs();
        let is_negative = Vec4::from(pixel).min_element() < -0.02;
        (is_negative, raster.has_color() && stored.z > 0.0 && error(stored) < error(stored * 2.0 - 1.0))
    });
    let count = |vote: fn(&(bool, bool)) -> bool| votes.iter().filter(|it| vote(it)).count();
    let is_signed = count(|vote| vote.0) > votes.len() / 100 || count(|vote| vote.1) > votes.len() / 2;
    is_signed.then(|| raster.map(|[x, y, z, w]| [snorm(x), snorm(y), if z == 0.0 { 0 } else { snorm(z) }, snorm(w)]))
}

/// Black, which marks where nothing was baked, becomes flat. A missing Z is rebuilt from X and Y.
pub fn normals(raster: &Raster) -> RgbaImage {
    #[cfg(feature = "import-extended")]
    let mut texels = signed_texels(raster).unwrap_or_else(|| raster.rgba());
    #[cfg(not(feature = "import-extended"))]
    let mut texels = raster.rgba();
    // Unity's DXT5nm keeps X in alpha, and fills red.
    let is_swizzled = raster.channels == 4 && texels.iter().all(|texel| texel[0] == 255) && texels[0][3] < 255;
    for texel in &mut texels {
        let [red, green, blue, alpha] = *texel;
        let (x, y) = match raster.channels {
            2 => (red, alpha),
            _ if is_swizzled => (alpha, green),
            _ if blue < EMPTY_BLUE => (red, green),
            _ => continue,
        };
        let square = |byte: u8| ((f32::from(byte) - 128.0) / 127.0).powi(2);
        let z = (1.0 - square(x) - square(y)).max(0.0).sqrt();
        *texel = if x.max(y) < BLACK_THRESHOLD { FLAT_NORMAL } else { [x, y, snorm(z), 255] };
    }
    RgbaImage { size: raster.size, texels }
}
