//! A Serde deserializer for the scene's JSON that knows the path of each key, for errors and warnings. It accepts each
//! type in one form only, which keeps the derived code for the other forms out of the renderer's download.

use super::Warning;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;
use std::cell::RefCell;
use std::fmt;

#[derive(Debug)]
pub struct ReadError {
    /// The path of the value that is wrong. `None` is the scene itself.
    pub path: Option<String>,
    pub cause: String,
    pub missing_key: Option<&'static str>,
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    #[cold]
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self { path: None, cause: format!("{cause}."), missing_key: None }
    }

    fn missing_field(key: &'static str) -> Self {
        Self { path: None, cause: "is required. Add it.".into(), missing_key: Some(key) }
    }
}

pub fn child_path(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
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
            plain => plain.to_string(),
        };
        de::Error::invalid_type(Unexpected::Other(&found), expected)
    }

    /// A list's items, or an object's known keys. Each unknown key gets a warning.
    #[inline(never)]
    fn children<'a>(&'a self, known: &[&'static str]) -> Children<'a> {
        let mut unread = Vec::new();
        for (index, item) in self.value.as_array().into_iter().flatten().enumerate() {
            unread.push(("", format!("{}[{index}]", self.path), item));
        }
        for (name, value) in self.value.as_object().into_iter().flatten() {
            let key = child_path(self.path, name);
            if known.contains(&name.as_str()) {
                unread.push((name, key, value));
                continue;
            }
            let similarity =
                |other: &str| strsim::jaro_winkler(&name.to_ascii_lowercase(), &other.to_ascii_lowercase());
            let nearest = known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))).unwrap_or(&"");
            let message = format!("{key} is not a scene key, and is ignored. The nearest is \"{nearest}\".");
            self.warnings.borrow_mut().push(Warning { key, message });
        }
        unread.reverse();
        Children { unread, warnings: self.warnings }
    }
}

struct Children<'a> {
    /// The name, path and value of each child that is still to be read, in reverse order.
    unread: Vec<(&'a str, String, &'a Value)>,
    warnings: &'a RefCell<Vec<Warning>>,
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = ReadError;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        let Some((_, path, value)) = self.unread.pop() else { return Ok(None) };
        let read = seed.deserialize(Reader { value, path: &path, warnings: self.warnings });
        read.map(Some).map_err(|error| ReadError { path: error.path.or(Some(path)), ..error })
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        self.unread.last().map(|(name, ..)| seed.deserialize(name.into_deserializer())).transpose()
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        de::SeqAccess::next_element_seed(self, seed)?.ok_or_else(|| de::Error::custom("a key has no value"))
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

    /// Only `OrFalse` asks for this.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, ReadError> {
        if self.value.is_object() { visitor.visit_newtype_struct(self) } else { self.deserialize_any(visitor) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct tuple_struct map
        identifier ignored_any
    }
}
