//! Other people's programs: building them, running them under limits, and judging their output.
//!
//! This is no sandbox. It contains mistakes, not attacks.

mod build;
mod generator;
mod judge;
mod process;
mod python;
mod runnable;
mod runner;
mod sanitizers;
mod stress;

pub(crate) use generator::Rejections;
pub(crate) use judge::{NamedFiles, Protocol, Tokens};
pub(crate) use process::Cost;
use process::{Host, Limits};
use runnable::{Language, Program};
use runner::{Runner, Start};
pub(crate) use stress::{BuiltIn, Named, Stress, Stressed, TestResult};

/// What a program reads.
struct Input {
    text: Vec<u8>,
    validity: Validity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Validity {
    /// It comes from the user's generator or file, so it is a fault if the validator objects.
    Due,
    /// The shrinker has edited its text.
    Doubtful,
    /// The validator has accepted it.
    Confirmed,
}
