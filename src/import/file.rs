//! An input file.

use crate::error::Result;

pub struct File {
    /// The path, as the user would know it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// The name without its folders, in lower case.
    pub fn base_name(&self) -> String {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
    }

    /// Calls `decode`, and puts this file's name in front of any error's message.
    pub(super) fn decode_with<T>(self, decode: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        decode(self).map_err(|error| error.about(&name))
    }
}
