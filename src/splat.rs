//! Whether a splat's alpha is a fourth weight, or the opacity that a paint program left in it.
//!
//! Weights sum to one at most. So alpha is opacity if most painted texels have all of it, and other weights besides.

use crate::color::Rgba;
use crate::scene::SplatAlpha;

/// Rounding and filtering take a sum of weights this far past 255.
const SUM_TOLERANCE: u32 = 16;

/// What the texels so far have shown. A stream adds to it as its chunks come.
#[derive(Clone, Copy, Default)]
pub struct AlphaEvidence {
    /// The scene's choice.
    given: Option<SplatAlpha>,
    is_translucent: bool,
    /// The texels that look like opacity, less those that look like weights.
    opacity_lead: i64,
}

impl AlphaEvidence {
    pub fn new(given: Option<SplatAlpha>) -> Self {
        Self { given, ..Self::default() }
    }

    #[inline(never)]
    pub fn including(mut self, texels: &[Rgba]) -> Self {
        for texel in texels {
            let sum: u32 = texel.iter().map(|&weight| u32::from(weight)).sum();
            self.is_translucent |= texel[3] < 255;
            if sum > 255 + SUM_TOLERANCE && texel[3] == 255 {
                self.opacity_lead += 1;
            } else if sum > 0 && texel[3] < 255 {
                self.opacity_lead -= 1;
            }
        }
        self
    }

    pub fn is_opaque(self) -> bool {
        !self.is_translucent
    }

    /// Alpha that is opaque everywhere is never a weight, since any image without alpha has that.
    pub fn is_weight(self) -> bool {
        self.is_translucent && self.given.map_or(self.opacity_lead <= 0, |given| given == SplatAlpha::Weight)
    }

    /// Leaves only weights in the texels.
    #[inline(never)]
    pub fn apply(self, texels: &mut [Rgba]) {
        for texel in texels.iter_mut().filter(|_| !self.is_weight()) {
            let [red, green, blue, opacity] = texel.map(u32::from);
            *texel = [red, green, blue, 0].map(|weight| (weight * opacity / 255) as u8);
        }
    }
}
