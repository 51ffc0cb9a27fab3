//! An input file.

use crate::error::Result;
use std::cell::Cell;
use std::rc::Rc;

/// What an image is wanted for, which chooses among the layers of a file that has several.
#[derive(Clone, Copy, Default)]
pub enum Role {
    #[default]
    Color,
    Normal,
    Height,
    Roughness,
    Occlusion,
    Weights,
}

/// Whether the files of one job have their orientation, polarity and gain map applied.
#[derive(Default)]
pub struct Declarations {
    pub are_ignored: bool,
    pub were_obeyed: Cell<bool>,
}

impl Declarations {
    /// Call it for a file that declares something. Returns whether to apply that.
    pub fn obey(&self) -> bool {
        self.were_obeyed.set(!self.are_ignored);
        !self.are_ignored
    }
}

pub struct File {
    /// The path, as the user would know it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// The files that describe this one, such as its world file. Only the extended decoder reads them.
    pub sidecars: Vec<File>,
    pub role: Role,
    pub declarations: Rc<Declarations>,
}

impl File {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self { name, bytes, sidecars: Vec::new(), role: Role::default(), declarations: Rc::default() }
    }

    /// The name without its folders, with its ASCII letters in lower case.
    pub fn base_name(&self) -> String {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase()
    }

    /// What follows the last dot of the name, in lower case. The query of an address is left out.
    #[cfg(feature = "import-extended")]
    pub(super) fn extension(&self) -> String {
        let path = if self.name.contains("://") { self.name.split(['?', '#']).next() } else { Some(&*self.name) };
        path.and_then(|path| path.rsplit_once('.'))
            .map(|(_, extension)| extension.to_ascii_lowercase())
            .unwrap_or_default()
    }

    /// Calls `decode`, and puts this file's name in front of any error's message.
    pub(super) fn decode_with<T>(self, decode: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        decode(self).map_err(|error| error.about(&name))
    }
}
