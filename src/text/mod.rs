//! Reads whitespace-separated tokens from files as people really save them, and writes numbers.

mod decimal;
mod error;
mod reader;
mod tidy;
#[cfg(test)]
mod trickle;

pub(crate) use decimal::write_decimal;
pub(crate) use error::quote;
pub use error::{ReadError, SyntaxError};
pub(crate) use reader::{Reader, Scanned};
pub(crate) use tidy::tidied;
#[cfg(test)]
pub(crate) use trickle::Trickle;
