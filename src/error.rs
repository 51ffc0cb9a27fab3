//! Failures, typed by cause. The host turns each into an `Error` with the same `code`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    UnsupportedDevice,
    Format,
    TooLarge,
    Scene,
    DeviceLost,
    Internal,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnsupportedDevice => "unsupported-device",
            Self::Format => "format",
            Self::TooLarge => "too-large",
            Self::Scene => "scene",
            Self::DeviceLost => "device-lost",
            Self::Internal => "internal",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn format(message: impl Into<String>) -> Self {
        Self::new(Code::Format, message)
    }

    /// A file in a known `format` that cannot be decoded.
    pub fn damaged(format: &str, cause: impl fmt::Display) -> Self {
        Self::format(format!("the {format} is damaged or cut short ({cause}). Export or download it again."))
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, format!("Fellscape failed: {cause}. Please report this."))
    }

    pub fn scene(key: &str, message: &str) -> Self {
        Self::new(Code::Scene, message).about(key)
    }

    /// Puts the file or key at fault in front of the message.
    pub fn about(self, subject: &str) -> Self {
        Self { code: self.code, message: format!("{subject}: {}", self.message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
