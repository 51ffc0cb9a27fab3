//! What each quality tier buys.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Low,
    #[default]
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Options {
    pub quality: Quality,
    pub antialias: Option<bool>,
    pub anisotropy: Option<f32>,
    #[serde(rename = "memoryBudgetMiB")]
    pub memory_budget_mib: Option<f64>,
    /// Shades every pixel live: the reference that cached pages are checked against.
    pub uncached: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub error_px: f64,
    pub texel_px: f64,
    pub layer_size: u32,
    pub panorama_width: u32,
    pub samples: u32,
    pub anisotropy: u16,
    pub budget_bytes: u64,
    pub uses_pages: bool,
    /// Multiplies the distances to which plants are drawn.
    pub plant_range: f64,
}

impl From<Options> for Settings {
    fn from(options: Options) -> Self {
        let (error_px, texel_px, layer_size, panorama_width, anisotropy, budget_mib, plant_range) =
            match options.quality {
                Quality::Low => (3.5, 2.4, 512, 1024, 2.0, 96.0, 0.6),
                Quality::Medium => (2.0, 1.6, 1024, 2048, 4.0, 288.0, 1.0),
                Quality::High => (1.5, 1.25, 2048, 4096, 16.0, 640.0, 1.6),
            };
        Self {
            error_px,
            texel_px,
            layer_size,
            panorama_width,
            samples: if options.antialias.unwrap_or(options.quality != Quality::Low) { 4 } else { 1 },
            anisotropy: options.anisotropy.unwrap_or(anisotropy).clamp(1.0, 16.0) as u16,
            budget_bytes: (options.memory_budget_mib.unwrap_or(budget_mib) * f64::from(1 << 20)) as u64,
            uses_pages: !options.uncached,
            plant_range,
        }
    }
}
