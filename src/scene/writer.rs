//! A Serde serializer that writes a scene as JSON, without the keys that are absent. It cannot fail, so it compiles to
//! a fraction of the wasm that `serde_json`'s does, which has a path for errors after every key.

use super::Scene;
use serde::ser::{self, Impossible, Serialize};
use serde_json::Value;
use std::fmt::{self, Write};

pub fn to_json(scene: &Scene) -> String {
    let mut writer = Writer(String::new());
    let Ok(()) = scene.serialize(&mut writer);
    writer.0
}

/// An error that has no values.
#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T: fmt::Display>(_: T) -> Self {
        unreachable!("no type of the scene fails to serialise")
    }
}

type Written<T = ()> = Result<T, Never>;

struct Writer(String);

impl Writer {
    #[inline(never)]
    fn push(&mut self, text: &str) -> Written {
        self.0.push_str(text);
        Ok(())
    }

    #[inline(never)]
    fn scalar(&mut self, value: Value) -> Written {
        // Writing to a string cannot fail.
        _ = write!(self.0, "{value}");
        Ok(())
    }

    /// Starts an item of a list or, with a key, of an object. No key of the scene needs escaping.
    #[inline(never)]
    fn begin_item(&mut self, key: Option<&str>) {
        if !self.0.ends_with(['{', '[']) {
            self.0.push(',');
        }
        if let Some(key) = key {
            _ = write!(self.0, "\"{key}\":");
        }
    }

    /// Takes back the item that began at `start`, if it has a key and no value.
    #[inline(never)]
    fn end_item(&mut self, start: usize) -> Written {
        if self.0.ends_with(':') {
            self.0.truncate(start);
        }
        Ok(())
    }

    #[inline(never)]
    fn item<T: Serialize + ?Sized>(&mut self, key: Option<&str>, value: &T) -> Written {
        let start = self.0.len();
        self.begin_item(key);
        value.serialize(&mut *self)?;
        self.end_item(start)
    }
}

/// The parts of Serde's data model that no type of the scene uses.
macro_rules! unused {
    ($($method:ident$(<$generic:ident>)?($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method$(<$generic: Serialize + ?Sized>)?(self, $(_: $argument),*) -> Written<$output> {
            unimplemented!(stringify!($method))
        }
    )*};
}

impl ser::Serializer for &mut Writer {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Impossible<(), Never>;
    type SerializeTupleVariant = Impossible<(), Never>;
    type SerializeMap = Impossible<(), Never>;
    type SerializeStructVariant = Impossible<(), Never>;

    fn serialize_bool(self, value: bool) -> Written {
        self.push(if value { "true" } else { "false" })
    }

    #[inline(never)]
    fn serialize_u32(self, value: u32) -> Written {
        self.scalar(value.into())
    }

    #[inline(never)]
    fn serialize_f64(self, value: f64) -> Written {
        self.scalar(value.into())
    }

    #[inline(never)]
    fn serialize_str(self, value: &str) -> Written {
        self.scalar(value.into())
    }

    fn serialize_none(self) -> Written {
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Written {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Written<Self> {
        self.push("[").map(|()| self)
    }

    fn serialize_tuple(self, _: usize) -> Written<Self> {
        self.serialize_seq(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Written<Self> {
        self.push("{").map(|()| self)
    }

    unused! {
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_i64(i64) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_u64(u64) -> ();
        serialize_f32(f32) -> ();
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&str) -> ();
        serialize_newtype_variant<T>(&str, u32, &str, &T) -> ();
        serialize_tuple_struct(&str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> Self::SerializeTupleVariant;
        serialize_map(Option<usize>) -> Self::SerializeMap;
        serialize_struct_variant(&str, u32, &str, usize) -> Self::SerializeStructVariant;
    }
}

impl ser::SerializeSeq for &mut Writer {
    type Ok = ();
    type Error = Never;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.item(None, value)
    }

    fn end(self) -> Written {
        self.push("]")
    }
}

impl ser::SerializeTuple for &mut Writer {
    type Ok = ();
    type Error = Never;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.item(None, value)
    }

    fn end(self) -> Written {
        self.push("]")
    }
}

impl ser::SerializeStruct for &mut Writer {
    type Ok = ();
    type Error = Never;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Written {
        self.item(Some(key), value)
    }

    fn end(self) -> Written {
        self.push("}")
    }
}
