//! The engine, which knows no game and starts no process.
//!
//! A [`Subject`] is a generator, which makes each [`Case`] out of [`Choices`], and an oracle, which
//! gives its [`Outcome`]. What the generator drew is recorded as a [`tape`]. In a [`Campaign`], one
//! [`search`] runs any subject, one shrinker reduces what it finds, and one [`Report`] tells the
//! result.

mod batch;
pub(crate) mod campaign;
mod case;
#[cfg(test)]
mod claims;
mod deadline;
mod effort;
#[cfg(feature = "cli")]
mod file_problem;
pub(crate) mod mutation;
mod outcome;
pub(crate) mod outline;
mod progress;
pub(crate) mod report;
pub(crate) mod search;
mod settings;
pub(crate) mod shrink;
pub(crate) mod source;
pub(crate) mod store;
mod subject;
pub(crate) mod tape;
pub(crate) mod value;
mod verdict;

pub(crate) use batch::Batch;
pub(crate) use campaign::Campaign;
pub(crate) use case::{Case, Finding};
pub(crate) use deadline::Interrupt;
pub(crate) use effort::Effort;
#[cfg(feature = "cli")]
pub(crate) use file_problem::FileProblem;
pub(crate) use outcome::{Failure, Outcome, Tally};
pub(crate) use outline::Outline;
pub(crate) use progress::Progress;
pub use report::{Counterexample, Minimality, Report};
pub(crate) use search::STACK_BYTES;
pub use settings::Settings;
pub(crate) use settings::{SLACK, USUAL_CASE_TIME, case_time_after};
pub use source::Choices;
pub(crate) use source::{NoCase, Recipe};
pub(crate) use subject::{
    Control, Generator, Oracle, Parser, Purpose, Shared, Shown, Subject, Unit, View,
};
pub(crate) use tape::{Choice, List, Record, Site};
pub use value::Value;
pub use verdict::{Fault, Verdict};
