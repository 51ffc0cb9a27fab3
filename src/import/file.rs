//! An input file.

use crate::error::Result;

pub struct File {
    /// The path, as the user would know it.
    pub name: String,
    pub bytes: Vec<u8>,
    /// The files that describe this one, such as its world file. Only the extended decoder reads them.
    pub sidecars: Vec<File>,
}

impl File {
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self { name, bytes, sidecars: Vec::new() }
    }

    /// The name without its folders, in lower case.
    pub fn base_name(&self) -> String {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
    }

    /// What follows the last dot of the name, in lower case. The query of an address is left out.
    #[cfg(feature = "import-extended")]
    pub(super) fn extension(&self) -> String {
        let path = if self.name.contains("://") { self.name.split(['?', '#']).next() } else { Some(&*self.name) };
        path.and_then(|path| path.rsplit_once('.')).map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
    }

    /// Calls `decode`, and puts this file's name in front of any error's message.
    pub(super) fn decode_with<T>(self, decode: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        decode(self).map_err(|error| error.about(&name))
    }
}
