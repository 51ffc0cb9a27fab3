//! A Serde deserializer for the scene's JSON that knows the path of each key, for errors and warnings. It accepts each
//! type in one form only, which keeps the derived code for the other forms out of the renderer's download.

use super::Warning;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;
use std::cell::RefCell;
use std::fmt;

/// The Jaro-Winkler similarity from which an unknown key is taken for a misspelling.
const MIN_SIMILARITY: f64 = 0.8;

/// As the name of a newtype, it asks for an object as that newtype, and for any other value as it is.
pub const OBJECT_OR_OTHER: &str = "?";

/// Boxed, because every key's reader passes one on, and a larger one would add kilobytes to the download.
#[derive(Debug)]
pub struct ReadError(pub Box<Mistake>);

#[derive(Debug)]
pub struct Mistake {
    /// The path of the value that is wrong. `None` is the scene itself.
    pub path: Option<String>,
    pub cause: String,
    pub missing_key: Option<&'static str>,
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.cause)
    }
}

impl std::error::Error for ReadError {}

impl ReadError {
    #[cold]
    #[inline(never)]
    fn new(cause: fmt::Arguments, missing_key: Option<&'static str>) -> Self {
        Self(Box::new(Mistake { path: None, cause: cause.to_string(), missing_key }))
    }

    /// Says where it is, unless a value further in has.
    #[cold]
    #[inline(never)]
    fn within(mut self, path: &str) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }
}

impl de::Error for ReadError {
    #[cold]
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(format_args!("{cause}."), None)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format_args!("is required. Add it."), Some(key))
    }

    /// A parsed object has each key once.
    fn duplicate_field(_: &'static str) -> Self {
        unreachable!()
    }
}

pub fn child_path(path: &str, key: &str) -> String {
    match path {
        "" => key.to_owned(),
        // An id may be any text.
        _ if key.is_empty() || key.contains(['.', '[', ']']) => {
            format!("{path}[{}]", serde_json::to_string(key).unwrap_or_default())
        }
        _ => format!("{path}.{key}"),
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub value: &'a Value,
    pub path: &'a str,
    pub warnings: &'a RefCell<Vec<Warning>>,
}

impl Reader<'_> {
    #[cold]
    fn mismatch(self, expected: &dyn de::Expected) -> ReadError {
        let found = match self.value {
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "an object".into(),
            Value::String(text) => serde_json::to_string(text).unwrap_or_default(),
            Value::Number(number) => number.to_string(),
            Value::Bool(value) => value.to_string(),
            Value::Null => "null".into(),
        };
        de::Error::invalid_type(Unexpected::Other(&found), expected)
    }

    /// A list's items, or an object's known keys. Each unknown key gets a warning. With none known, all are ids.
    #[inline(never)]
    fn children<'a>(&'a self, known: &[&'static str]) -> Children<'a> {
        let mut all = Vec::new();
        for (index, item) in self.value.as_array().into_iter().flatten().enumerate() {
            all.push(("", format!("{}[{index}]", self.path), item));
        }
        for (name, value) in self.value.as_object().into_iter().flatten() {
            let key = child_path(self.path, name);
            if known.is_empty() || known.contains(&name.as_str()) {
                all.push((name, key, value));
                continue;
            }
            let similarity =
                |other: &str| strsim::jaro_winkler(&name.to_ascii_lowercase(), &other.to_ascii_lowercase());
            let nearest = known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))).unwrap_or(&"");
            let mut message = format!("{key} is not a scene key, and is ignored.");
            if similarity(nearest) >= MIN_SIMILARITY {
                message += &format!(" The nearest is \"{nearest}\".");
            }
            self.warnings.borrow_mut().push(Warning { key, message });
        }
        Children { all, read: 0, warnings: self.warnings }
    }
}

struct Children<'a> {
    /// The name, path and value of each.
    all: Vec<(&'a str, String, &'a Value)>,
    read: usize,
    warnings: &'a RefCell<Vec<Warning>>,
}

impl Children<'_> {
    /// There must be another.
    #[inline(never)]
    fn next_reader(&mut self) -> Reader<'_> {
        let (_, path, value) = &self.all[self.read];
        self.read += 1;
        Reader { value, path, warnings: self.warnings }
    }
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = ReadError;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        if self.read < self.all.len() { de::MapAccess::next_value_seed(self, seed).map(Some) } else { Ok(None) }
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        self.all.get(self.read).map(|(name, ..)| seed.deserialize(name.into_deserializer())).transpose()
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let reader = self.next_reader();
        seed.deserialize(reader).map_err(|error| error.within(reader.path))
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => match number.as_u64() {
                Some(whole) => visitor.visit_u64(whole),
                None => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::Array(_) => visitor.visit_seq(self.children(&[])),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &[&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if self.value.is_object() { visitor.visit_map(self.children(keys)) } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.value.is_array() { visitor.visit_seq(self.children(&[])) } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ReadError> {
        match self.value.as_array().map(Vec::len).filter(|&found| found != length) {
            Some(found) => Err(de::Error::invalid_length(found, &visitor)),
            None => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let number = self.value.as_f64().ok_or_else(|| self.mismatch(&visitor))?;
        visitor.visit_f64(number)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let text = self.value.as_str().ok_or_else(|| self.mismatch(&visitor))?;
        visitor.visit_str(text)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, ReadError> {
        let name = self.value.as_str().ok_or_else(|| self.mismatch(&"a string"))?;
        visitor.visit_enum(name.into_deserializer())
    }

    /// Only `OrFalse`, `Grey` and `CameraPoint` ask for this.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, ReadError> {
        match self.value {
            other if name == OBJECT_OR_OTHER && !other.is_object() => self.deserialize_any(visitor),
            Value::Bool(false) => visitor.visit_bool(false),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct tuple_struct
        identifier ignored_any
    }
}
