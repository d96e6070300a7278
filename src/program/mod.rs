//! Other people's programs: building them, running them under limits, and judging their output.
//!
//! This is no sandbox. It contains mistakes, not attacks.

mod build;
mod compare;
mod custom;
mod helper;
mod process;
mod protocol;
mod python;
mod solution;

pub(crate) use build::Builder;
pub(crate) use compare::Tokens;
pub(crate) use custom::{Custom, Helpers};
pub(crate) use helper::Helper;
pub(crate) use process::{Host, Limits, Program};
pub(crate) use protocol::Protocol;
pub(crate) use solution::{Expected, Judge, Solution};
