//! Other people's programs: building them, running them under limits, and judging their output.
//!
//! This is no sandbox: it guards against a program's mistakes, not against attacks.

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

/// Whether an input has to be validated, and what it means if the validator rejects it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Validity {
    /// From the user's generator or file. It should be valid, so a rejection stops the campaign.
    Due,
    /// The shrinker has edited its text. A rejection only discards this candidate.
    Doubtful,
    /// The validator has already accepted it.
    Confirmed,
}
