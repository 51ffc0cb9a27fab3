//! One grey value from an image that may hold several. Each function gives it in all four channels.

use crate::color::Rgba;
use crate::import::raster::Raster;
use crate::import::rgba_image::RgbaImage;
use crate::scene::{Channel, Packing};

/// Lossy compression tints a grey pixel by less than this.
const MAX_GREY_TINT: u8 = 12;
/// Metalness is nearly always within this of none or of full.
const METALNESS_MARGIN: u8 = 24;
/// Words in the names of files whose green is roughness, as in glTF.
const ROUGHNESS_IN_GREEN: [&str; 6] = ["orm", "arm", "aorm", "ormh", "mra", "mrao"];
/// The ends of words in the names of files that hold smoothness. Unity's mask map has it in alpha.
const SMOOTHNESS: [&str; 4] = ["gloss", "glossiness", "smoothness", "maskmap"];

/// Red, or alpha where an artist has packed the value there.
fn likeliest_channel(texels: &[Rgba]) -> Channel {
    let [mut red_varies, mut alpha_varies, mut is_colored] = [false; 3];
    for texel in texels {
        red_varies |= texel[0] != texels[0][0];
        alpha_varies |= texel[3] != texels[0][3];
        is_colored |= texel[0] != texel[1] || texel[1] != texel[2];
    }
    if alpha_varies && (is_colored || !red_varies) { Channel::A } else { Channel::R }
}

#[inline(never)]
fn spread(mut image: RgbaImage, channel: Channel, invert: Option<bool>) -> RgbaImage {
    let flip = if invert == Some(true) { 255 } else { 0 };
    image.texels.iter_mut().for_each(|texel| *texel = [texel[channel as usize] ^ flip; 4]);
    image
}

pub fn grey(raster: &Raster, packing: Packing) -> RgbaImage {
    let image = RgbaImage::new(raster);
    let channel = packing.channel.unwrap_or_else(|| likeliest_channel(&image.texels));
    spread(image, channel, packing.invert)
}

/// Translucent paint weighs less. Also returns whether there is any.
pub fn mask(raster: &Raster, packing: Packing) -> (RgbaImage, bool) {
    let mut image = RgbaImage::new(raster);
    let channel = packing.channel.unwrap_or_else(|| likeliest_channel(&image.texels));
    let mut is_translucent = false;
    // Some tools leave an unused alpha at zero.
    if packing.channel.is_none() && channel == Channel::R && image.texels.iter().any(|texel| texel[3] > 0) {
        for texel in image.texels.iter_mut().filter(|texel| texel[0] > 0 && texel[3] < 255) {
            texel[0] = (u16::from(texel[0]) * u16::from(texel[3]) / 255) as u8;
            is_translucent = true;
        }
    }
    (spread(image, channel, packing.invert), is_translucent)
}

/// Whether the image is in colour, and whether it also looks like occlusion, roughness and metalness.
fn survey(texels: &[Rgba]) -> (bool, bool) {
    let (mut colored, mut packed) = (0, 0);
    for &[red, green, blue, _] in texels {
        colored += usize::from(red.abs_diff(green).max(green.abs_diff(blue)) > MAX_GREY_TINT);
        packed += usize::from(red > 127 && green > 0 && blue.min(!blue) < METALNESS_MARGIN);
    }
    (colored > texels.len() / 16, colored > texels.len() / 2 && packed > texels.len() / 4 * 3)
}

/// `name` is in lower case. If that or the pixels show a packed file, this also returns two packings: the one that
/// was used, and the one that any other grey input would have had.
pub fn roughness(raster: &Raster, given: Packing, name: &str) -> (RgbaImage, Option<[Packing; 2]>) {
    if given.channel.is_some() {
        return (grey(raster, given), None);
    }
    let image = RgbaImage::new(raster);
    let plain = Packing { channel: Some(likeliest_channel(&image.texels)), invert: given.invert.or(Some(false)) };
    let words = || name.split(|letter: char| !letter.is_ascii_alphabetic());
    let (is_colored, looks_packed) = survey(&image.texels);
    let is_named_packed =
        words().any(|word| ROUGHNESS_IN_GREEN.contains(&word)) || (name.contains("rough") && name.contains("metal"));
    let is_smoothness = !name.contains("rough") && words().any(|word| SMOOTHNESS.iter().any(|end| word.ends_with(end)));
    let channel = match plain.channel {
        _ if is_smoothness && is_colored && raster.has_alpha() => Channel::A,
        _ if is_named_packed && is_colored => Channel::G,
        Some(Channel::R) if looks_packed && !words().any(|word| word == "rma") => Channel::G,
        other => other.unwrap_or(Channel::R),
    };
    let used = Packing { channel: Some(channel), invert: given.invert.or(Some(is_smoothness)) };
    (spread(image, channel, used.invert), (used != plain).then_some([used, plain]))
}
