//! Just enough XML for GDAL's metadata, where no element holds another of the same name.

pub struct Element<'a> {
    attributes: &'a str,
    pub contents: &'a str,
}

/// Every element of that name, at any depth.
pub fn elements<'a>(xml: &'a str, name: &str) -> impl Iterator<Item = Element<'a>> + use<'a> {
    let (start, end) = (format!("<{name}"), format!("</{name}>"));
    let mut rest = xml;
    std::iter::from_fn(move || {
        loop {
            let (attributes, after) = rest.split_once(&start)?.1.split_once('>')?;
            rest = after;
            if !attributes.starts_with(char::is_alphanumeric) && !attributes.ends_with('/') {
                let contents;
                (contents, rest) = after.split_once(&end)?;
                return Some(Element { attributes, contents });
            }
        }
    })
}

impl<'a> Element<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.split_once(&format!(" {name}=\""))?.1.split('"').next()
    }

    pub fn text(&self) -> String {
        let entities = [("&amp;", "&"), ("&quot;", "\""), ("&apos;", "'"), ("&lt;", "<"), ("&gt;", ">")];
        entities.iter().fold(self.contents.trim().into(), |text: String, (entity, letter)| text.replace(entity, letter))
    }

    pub fn number(&self) -> Option<f64> {
        self.contents.trim().parse().ok()
    }
}

/// Collects a band's `STATISTICS_` items.
#[derive(Clone, Default)]
pub struct Statistics {
    minimum: Option<f64>,
    maximum: Option<f64>,
    is_approximate: bool,
}

impl Statistics {
    pub fn include(&mut self, key: Option<&str>, item: &Element) {
        match key {
            Some("STATISTICS_MINIMUM") => self.minimum = item.number(),
            Some("STATISTICS_MAXIMUM") => self.maximum = item.number(),
            Some("STATISTICS_APPROXIMATE") => self.is_approximate = item.text().eq_ignore_ascii_case("yes"),
            _ => {}
        }
    }

    pub fn exact_range(&self) -> Option<[f64; 2]> {
        let [low, high] = [self.minimum?, self.maximum?];
        (!self.is_approximate && -1e30 < low && low <= high && high < 1e30).then_some([low, high])
    }
}
