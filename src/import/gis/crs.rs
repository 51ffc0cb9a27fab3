//! What can be told from the text of a coordinate system without projecting anything.

use crate::geo::DEGREES;
use serde_json::{Map, Value};

const USER_DEFINED: u64 = 32767;

/// Splits `EPSG:h+v` into `EPSG:h` and the vertical code. Other text is returned whole.
pub fn split_compound(text: &str) -> (&str, Option<u64>) {
    let text = text.trim();
    let parts = text.split_once('+').filter(|(horizontal, _)| horizontal.to_uppercase().starts_with("EPSG:"));
    let split = parts.and_then(|(horizontal, vertical)| {
        Some((horizontal.trim(), Some(vertical.rsplit(':').next()?.trim().parse().ok()?)))
    });
    split.unwrap_or((text, None))
}

/// The contents of each WKT element whose keyword ends in `keyword`, at any depth.
pub fn elements<'a>(wkt: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    wkt.match_indices(keyword).filter_map(move |(at, _)| {
        let contents = wkt[at + keyword.len()..].trim_start().strip_prefix('[')?;
        let mut depth = 1;
        let end = contents.find(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0
        })?;
        Some(&contents[..end])
    })
}

/// The number in `"name",0.3048,...`, which may be in quotes too.
pub fn number_after_name(contents: &str) -> Option<f64> {
    contents.splitn(3, '"').nth(2)?.split(',').nth(1)?.trim().trim_matches('"').parse().ok()
}

/// What two descriptions of one system must agree on, where both tell it.
#[derive(Default)]
pub struct Traits {
    code: Option<u64>,
    pub is_geographic: Option<bool>,
    /// Of a projected system in WKT.
    pub unit_m: Option<f64>,
    utm_zone: Option<u64>,
    /// The projection's parameters in WKT, sorted, without zeros and ones, which dialects may leave out.
    parameters: Option<Vec<f64>>,
    /// A GeoTIFF's numeric keys that define a projection.
    keys: Option<Map<String, Value>>,
}

impl Traits {
    pub fn of(text: &str) -> Self {
        let text = text.trim().to_uppercase();
        let mut traits = Self::default();
        if let Some(code) = text.strip_prefix("EPSG:") {
            traits.code = code.parse().ok();
            traits.is_geographic = (text == DEGREES).then_some(true);
        } else if let Ok(mut keys) = serde_json::from_str::<Map<String, Value>>(&text) {
            let number = |key: &str| keys.get(key).and_then(Value::as_u64);
            traits.is_geographic = number("1024").map(|model| model == 2);
            let key = if traits.is_geographic == Some(true) { "2048" } else { "3072" };
            traits.code = number(key).filter(|&code| code != USER_DEFINED);
            keys.retain(|key, value| key.as_str() >= "3074" && value.is_number());
            traits.keys = traits.code.is_none().then_some(keys);
        } else if let Some(system) = ["PROJCS", "PROJCRS"].into_iter().find_map(|word| elements(&text, word).next()) {
            let mut parameters: Vec<_> = elements(system, "PARAMETER").filter_map(number_after_name).collect();
            parameters.retain(|&value| value != 0.0 && value != 1.0);
            parameters.sort_by(f64::total_cmp);
            parameters.dedup();
            let name = system.split('"').nth(1).unwrap_or_default();
            let zone = name.split_once("UTM").and_then(|(_, rest)| {
                rest.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok())
            });
            traits = Self {
                code: own_code(system),
                is_geographic: Some(false),
                unit_m: elements(system, "UNIT").last().and_then(number_after_name),
                utm_zone: zone,
                parameters: Some(parameters),
                keys: None,
            };
        } else if let Some(system) = ["GEOGCS", "GEOGCRS"].into_iter().find_map(|word| elements(&text, word).next()) {
            (traits.code, traits.is_geographic) = (own_code(system), Some(true));
        } else if text.contains("+PROJ=") {
            traits.is_geographic = Some(text.contains("=LONGLAT") || text.contains("=LATLONG"));
        }
        // UTM on WGS 84, ETRS89, NAD27 and NAD83.
        if let Some(code @ (32601..=32660 | 32701..=32760 | 25828..=25838 | 26701..=26722 | 26901..=26923)) =
            traits.code
        {
            (traits.utm_zone, traits.is_geographic) = (Some(code % 100), Some(false));
        }
        traits
    }

    /// False for texts that may be two ways of writing one system.
    pub fn clearly_differ(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        let is_near = |a: &f64, b: &f64| (a - b).abs() <= 1e-5 * a.abs();
        if self.code.is_some() && other.code.is_some() {
            return self.code != other.code;
        }
        let parameters = self.parameters.as_ref().zip(other.parameters.as_ref());
        differ(&self.is_geographic, &other.is_geographic)
            || differ(&self.utm_zone, &other.utm_zone)
            || differ(&self.keys, &other.keys)
            || self.unit_m.zip(other.unit_m).is_some_and(|(a, b)| !is_near(&a, &b))
            || parameters.is_some_and(|(a, b)| a.len() == b.len() && !a.iter().zip(b).all(|(a, b)| is_near(a, b)))
    }
}

/// The EPSG code that ends a WKT element's contents. Codes further inside belong to its parts.
fn own_code(system: &str) -> Option<u64> {
    let (before, last) = system.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    let is_code = (before.ends_with("AUTHORITY") || before.ends_with("ID")) && last.starts_with("\"EPSG\"");
    number_after_name(last).filter(|_| is_code && !last.contains(']')).map(|code| code as u64)
}
