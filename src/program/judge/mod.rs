//! Decides whether a contestant's program is right on an input.

mod outcomes;
mod protocol;
mod reach;
mod reference;
mod solution;
mod tokens;

pub(crate) use protocol::Protocol;
pub(super) use reference::Reference;
pub(super) use solution::{Comparison, Solution};
pub(crate) use tokens::Tokens;
