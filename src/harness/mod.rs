//! The part that knows no game, process or terminal.
//!
//! A [`Subject`] makes cases out of [`Choices`] and checks them. In a [`campaign`], one [`search`]
//! loop runs any subject, one shrinker reduces what it finds, and one [`Report`] tells the result.
//! [`Problem`] is the subject for Rust functions.

pub(crate) mod campaign;
mod choices;
mod problem;
pub(crate) mod report;
pub(crate) mod saved;
mod schedule;
mod search;
mod settings;
mod shrink;
mod subject;
mod verdict;

pub(crate) use choices::{Choice, List, Plan, Record, Unmade};
pub use choices::{Choices, Integer};
pub(crate) use problem::Presentation;
pub use problem::{Problem, arbitrary, strategy};
pub use report::{Counterexample, Minimality, Report};
pub use settings::Settings;
pub(crate) use settings::{Interrupt, Progress};
pub(crate) use subject::{Failure, Pace, Purpose, Subject, Tally};
pub use verdict::{Fault, Verdict};
