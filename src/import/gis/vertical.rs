//! Vertical coordinate systems, and units of length.

use super::crs;

pub const FOOT_M: f64 = 0.3048;
pub const US_FOOT_M: f64 = 1200.0 / 3937.0;

#[derive(Clone, Copy, Default)]
pub struct VerticalSystem {
    pub unit_m: Option<f64>,
    /// Its axis points down.
    pub is_depth: bool,
    /// Scene version 1 took this system to be in metres.
    pub was_metres: bool,
}

impl VerticalSystem {
    /// By its EPSG code.
    pub fn of_code(code: u64) -> Self {
        let (unit_m, is_depth) = match code {
            0 | 32767 => return Self::default(),
            5336 | 5612 | 5706 | 5715 | 5734 | 5739 | 5789 | 5831 | 5861..=5867 | 5873 | 6357 | 7976 | 8358 | 8378 => {
                (1.0, true)
            }
            9287 | 9288 | 9672 | 10150 | 10151 | 10349 | 10364 | 10370..=10379 | 10547..=10552 => (1.0, true),
            10649 | 10650 | 10678 | 11450 | 11451 | 11454 | 11455 => (1.0, true),
            5614 | 8051 | 8897 => (FOOT_M, true),
            6358 | 6359 | 8053 => (US_FOOT_M, true),
            6130..=6132 | 8050 | 8228 | 5754 => (FOOT_M, false),
            5702 | 6360 | 8052 | 10919 => (US_FOOT_M, false),
            _ => (1.0, false),
        };
        let was_metres = !matches!(code, 5702 | 6358 | 6360 | 8228 | 5754 | 6130..=6132);
        Self { unit_m: Some(unit_m), is_depth, was_metres }
    }

    /// The vertical part of `EPSG:h+v`, of WKT or of a PROJ string, if there is one.
    pub fn in_text(text: &str) -> Option<Self> {
        if let (_, Some(code)) = crs::split_compound(text) {
            return Some(Self::of_code(code));
        }
        let text = text.to_uppercase();
        if let Some(unit) = text.split_whitespace().find_map(|word| word.strip_prefix("+VUNITS=")) {
            return Some(Self { unit_m: named_unit_m(unit), ..Self::default() });
        }
        let system =
            ["VERTCS", "VERT_CS", "VERTCRS"].into_iter().find_map(|keyword| crs::elements(&text, keyword).next())?;
        let unit_m =
            crs::elements(system, "UNIT").find_map(crs::number_after_name).filter(|unit| (1e-6..1e6).contains(unit));
        // ESRI's dialect has a parameter for the direction.
        let is_depth = crs::elements(system, "AXIS").any(|axis| axis.split(',').any(|part| part.trim() == "DOWN"))
            || crs::elements(system, "PARAMETER")
                .any(|parameter| parameter.contains("DIRECTION") && crs::number_after_name(parameter) == Some(-1.0));
        Some(Self { unit_m, is_depth, was_metres: true })
    }
}

/// By its EPSG code.
pub fn coded_unit_m(code: u64) -> Option<f64> {
    [
        (9001, 1.0),
        (9002, FOOT_M),
        (9003, US_FOOT_M),
        (9005, 0.304_797_265_4),
        (9014, 1.8288),
        (9036, 1000.0),
        (1025, 0.001),
        (1033, 0.01),
    ]
    .into_iter()
    .find(|unit| unit.0 == code)
    .map(|unit| unit.1)
}

/// By its name or symbol, in any spelling. Other words may follow, as in "metres above sea level".
pub fn named_unit_m(name: &str) -> Option<f64> {
    let name = name.to_lowercase().replace('è', "e").replace("u.s.", "us ");
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_us = words.iter().any(|word| matches!(*word, "us" | "survey"));
    words.iter().find_map(|word| {
        let metric = ["metres", "meters", "metre", "meter", "metros", "metro", "metri", "m"];
        let prefix = metric.into_iter().find_map(|ending| word.strip_suffix(ending));
        Some(match (prefix, *word) {
            (Some(""), _) | (_, "masl" | "mamsl") => 1.0,
            (Some("d" | "deci" | "dezi"), _) => 0.1,
            (Some("c" | "centi" | "zenti"), _) => 0.01,
            (Some("m" | "milli"), _) => 0.001,
            (Some("k" | "kilo"), _) => 1000.0,
            (_, "ftus" | "usft" | "footus" | "usfeet" | "usfoot" | "sft") => US_FOOT_M,
            (_, "ft" | "foot" | "feet") if is_us => US_FOOT_M,
            (_, "ft" | "foot" | "feet" | "ift") => FOOT_M,
            (_, "inch" | "inches") => 0.0254,
            (_, "yd" | "yard" | "yards") => 0.9144,
            (_, "fath" | "fathom" | "fathoms") => 1.8288,
            _ => return None,
        })
    })
}

/// Whether scene version 1 knew this spelling of a unit other than metres.
pub fn is_version_1_unit(name: &str) -> bool {
    ["ft", "foot", "feet", "us survey foot", "us survey feet", "ftus", "us-ft", "foot_us", "dm", "cm", "mm", "km"]
        .contains(&name.to_lowercase().as_str())
}
