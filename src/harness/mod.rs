//! The engine, which knows no game and starts no process.
//!
//! A [`Subject`] is a generator, which makes cases out of [`Choices`], and an oracle, which judges
//! them. What the generator drew is recorded as a [`tape`]. In a [`campaign`], one [`search`] runs
//! any subject, one shrinker reduces what it finds, and one [`Report`] tells the result.

mod batch;
pub(crate) mod campaign;
#[cfg(test)]
mod claims;
pub(crate) mod debug_text;
mod effort;
mod erased;
mod failure;
mod file_problem;
pub(crate) mod fuzz;
pub(crate) mod report;
mod search;
mod settings;
mod shrink;
pub(crate) mod source;
pub(crate) mod store;
mod subject;
pub(crate) mod tape;
mod verdict;

pub(crate) use batch::Batch;
pub(crate) use effort::Effort;
pub(crate) use erased::Erasable;
pub(crate) use failure::{Failure, Finding};
pub(crate) use file_problem::FileProblem;
pub use report::{Counterexample, Minimality, Report};
pub(crate) use search::STACK_BYTES;
pub use settings::Settings;
pub(crate) use settings::{Interrupt, Progress};
pub use source::Choices;
pub(crate) use source::{NoCase, Recipe};
pub(crate) use subject::{
    Control, Format, Generator, Oracle, Purpose, Shared, Subject, Tally, Unit, View,
};
pub(crate) use tape::{Choice, List, Record, Site};
pub use verdict::{Fault, Verdict};
