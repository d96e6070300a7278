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
    let mut characters = text.chars();
    let mut start = String::new();
    for character in characters.by_ref().take(SHOWN) {
        match character {
            '"' | '\'' => start.push(character),
            _ => start.extend(character.escape_debug()),
        }
    }
    let ellipsis = if characters.next().is_some() { "..." } else { "" };
    format!("`{start}{ellipsis}`")
}

#[cfg(test)]
mod tests {
    use super::quote;

    #[test]
    fn shows_what_is_invisible_and_leaves_the_rest() {
        assert_eq!(quote("a\0\x1b\u{200e}车"), r"`a\0\u{1b}\u{200e}车`");
        assert_eq!(quote(r#""A1-K','"#), r#"`"A1-K','`"#);
    }

    #[test]
    fn shortens_only_what_is_long() {
        let fits = "车".repeat(24);
        assert_eq!(quote(&fits), format!("`{fits}`"));
        assert_eq!(quote(&format!("{fits}x")), format!("`{fits}...`"));
    }
}
