//! Reads whitespace-separated tokens from files as people really save them.

mod error;
mod reader;

pub(crate) use error::quote;
pub use error::{ReadError, SyntaxError};
pub(crate) use reader::{Reader, Scanned};
