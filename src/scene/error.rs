//! What is wrong with a scene, and where.

use std::fmt;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};

/// Why a scene could not be loaded. It prints as `file:line: key: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SceneError {
    /// The scene file.
    pub file: PathBuf,
    /// The line, from 1, unless the whole file is at fault.
    pub line: Option<usize>,
    /// The key, with the tables around it, or empty if none is at fault.
    pub key: String,
    /// What is wrong, and what would be right.
    pub cause: String,
}

impl SceneError {
    pub(super) fn in_file(file: &Path, cause: impl ToString) -> Self {
        Self { file: file.into(), line: None, key: String::new(), cause: cause.to_string() }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", self.key)?;
        }
        write!(f, ": {}", self.cause)
    }
}
