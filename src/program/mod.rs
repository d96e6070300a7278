//! Other people's programs: building them, running them under limits, and judging their output.
//!
//! This is no sandbox. It contains mistakes, not attacks.

mod build;
mod generator;
mod helper;
mod judge;
mod process;
mod python;
mod stress;

use helper::Helper;
pub(crate) use judge::{Protocol, Tokens};
use process::{Host, Limits, Program};
pub(crate) use stress::{Judging, OwnProblem, Stress};

/// What a program reads.
struct Input {
    text: Vec<u8>,
    /// Whether the shrinker wrote it, so that it may well be invalid.
    is_edited: bool,
}
