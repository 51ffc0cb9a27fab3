//! WGSL files, and how one is linked with its imports into the source of a shader module.
//!
//! A file declares its switches as `override NAME = default;`, and linking turns each into a `const`. The GPU's
//! compiler then drops whatever a scene does not use.

use std::fmt::{self, Write};

/// A file of `shaders/`.
pub struct Shader {
    /// Without the extension.
    pub path: &'static str,
    pub imports: &'static [&'static Shader],
    pub code: &'static str,
}

/// One static for each file, written by `build/main.rs`.
pub mod shaders {
    use super::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Flag(bool),
    Integer(i32),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => value.fmt(formatter),
            Self::Integer(value) => value.fmt(formatter),
        }
    }
}

/// Values for a shader's `override` declarations. Those that are left out keep their defaults.
#[derive(Clone, Default, PartialEq)]
pub struct Constants(Vec<(&'static str, Value)>);

impl Constants {
    pub fn flag(mut self, name: &'static str, value: bool) -> Self {
        self.0.push((name, Value::Flag(value)));
        self
    }

    pub fn integer(mut self, name: &'static str, value: i32) -> Self {
        self.0.push((name, Value::Integer(value)));
        self
    }

    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Shader {
    /// This file and all that it imports, directly or not, each once.
    pub fn files(&self) -> Vec<&Self> {
        let mut files = vec![self];
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            for import in file.imports {
                if !files.contains(import) {
                    files.push(import);
                }
            }
            next += 1;
        }
        files
    }

    pub fn link(&self, constants: &Constants) -> String {
        let mut source = String::new();
        let mut values_used = 0;
        for line in self.files().into_iter().flat_map(|file| file.code.lines()) {
            // Writing to a String cannot fail.
            _ = match line.strip_prefix("override ").and_then(|declaration| declaration.split_once(' ')) {
                None => writeln!(source, "{line}"),
                Some((name, default)) => match constants.0.iter().find(|(given, _)| *given == name) {
                    None => writeln!(source, "const {name} {default}"),
                    Some((_, value)) => {
                        values_used += 1;
                        writeln!(source, "const {name} = {value};")
                    }
                },
            };
        }
        debug_assert_eq!(values_used, constants.0.len(), "{} does not declare every constant given", self.path);
        source
    }
}
