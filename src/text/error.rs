//! What went wrong in a file, and where.

use std::{fmt, io};

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The text is not in the expected format.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The bytes could not be fetched.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Text that is not in the expected format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SyntaxError {
    /// The line, counted from 1.
    pub line: u64,
    /// The column in characters, counted from 1.
    pub column: u64,
    /// The case being read, counted from 1, or `None` at the leading count.
    pub case: Option<u64>,
    /// What stands there.
    pub found: String,
    /// What should stand there.
    pub expected: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        if let Some(case) = self.case {
            write!(f, ", case {case}")?;
        }
        write!(f, ": found {}, expected {}", self.found, self.expected)
    }
}

/// The start of `text` in backticks, with anything invisible escaped.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    let start: String = text.chars().take(SHOWN).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", start.escape_debug())
}
