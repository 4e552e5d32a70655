//! The one error type: a cause in plain words, and the file that it is about.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What went wrong, worded for the designer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", file_prefix(.file.as_deref()))]
pub struct Error {
    file: Option<PathBuf>,
    cause: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

fn file_prefix(file: Option<&Path>) -> String {
    file.map(|file| format!("{}: ", file.display())).unwrap_or_default()
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        let mut cause = cause.to_string();
        // The system's number for an error tells a designer nothing that its words do not.
        if let Some(start) = cause.find(" (os error ")
            && let Some(length) = cause[start..].find(')')
        {
            cause.replace_range(start..=start + length, "");
        }
        Self { file: None, cause }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// The file that the error is about, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}

/// Adds to an error where it happened.
pub(crate) trait Context<T> {
    /// Names the file that a failure is about.
    fn in_file(self, file: impl AsRef<Path>) -> Result<T>;
    /// Says where in the data a failure lies.
    fn within(self, place: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn in_file(self, file: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error { file: Some(file.as_ref().to_owned()), ..Error::new(cause) })
    }

    fn within(self, place: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::new(format!("{}: {cause}", place())))
    }
}

/// Returns an [`Error`] with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::new(format!($($message)+)));
        }
    };
}

/// An [`Error`] with a formatted message.
macro_rules! error {
    ($($message:tt)+) => { $crate::error::Error::new(format!($($message)+)) };
}

pub(crate) use {ensure, error};
