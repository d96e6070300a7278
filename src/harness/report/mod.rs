//! What a campaign found, whatever it checked.

mod excerpt;
mod fold;
mod prose;
mod reduction;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use excerpt::{count_of, printable};
pub(super) use reduction::Reduction;

use super::{Choice, Failure, Fault, Subject, Tally, Unit, Verdict, View};

/// The result of a campaign. It prints as the report that people read.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[must_use]
pub struct Report {
    /// The problem's name.
    pub problem: String,
    /// The seed of the random cases.
    pub seed: u64,
    /// How many cases ran, up to and including the first run that failed.
    pub cases: u64,
    /// How many of those the reference could not afford.
    pub skipped: u64,
    /// How many cases had each label.
    pub labels: BTreeMap<String, u64>,
    /// How many saved counterexamples were replayed, and passed. They are not among `cases`.
    pub replayed: u64,
    /// Every input up to this size was among the cases, and the reference afforded them all.
    pub exhaustive_up_to: Option<usize>,
    /// Every input that the generator can make was among the cases, and none was skipped.
    pub exhaustive: bool,
    /// The input on which a solver failed.
    pub counterexample: Option<Counterexample>,
    /// Why the check could not be made.
    pub fault: Option<Fault>,
    /// What else went wrong on the way.
    pub warnings: Vec<String>,
    /// How long it all took.
    pub elapsed: Duration,
    pub(crate) interrupted: bool,
    /// The saved file that the counterexample came from.
    pub(crate) still_fails: Option<PathBuf>,
    /// Whether it came from the file that the campaign was to start from.
    pub(crate) is_from_given_file: bool,
    pub(crate) unit: Option<&'static str>,
    pub(crate) largest: usize,
    /// The user's tests that have run. They are among `cases`.
    pub(crate) tests: Vec<TestResult>,
    /// The headline's word for a run without a failure.
    pub(crate) agreement: &'static str,
    /// A reason to doubt the counterexample, which is read before it.
    pub(crate) caveat: Option<String>,
    /// More lines for the end of the report.
    pub(crate) remarks: Vec<String>,
    /// The command that shows the failure again.
    pub(crate) reproduce: Option<String>,
    /// Whether the report of a failure gives the seed and the number of cases.
    pub(crate) tells_search: bool,
    /// Whether a saved counterexample no longer stands for the input that it was saved for.
    pub(crate) has_disarmed_file: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct TestResult {
    pub name: String,
    /// `None` if it ran to its end, but had no answer to be compared with.
    pub verdict: Option<Verdict>,
}

/// An input on which the code under test fails.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Counterexample {
    /// How it fails.
    pub verdict: Verdict,
    /// The solver that fails. It is empty for a property.
    pub solver: String,
    /// The input, in the problem's text format or else its `Debug` form. For a property, it is
    /// each drawn value on a line. [`Problem::input_of`](crate::Problem::input_of) has its value.
    pub input: String,
    /// The right answer, where there is one to compare with.
    pub expected: Option<String>,
    /// The solver's answer, where it gave one.
    pub actual: Option<String>,
    /// The panic, the broken law, or whatever else explains the verdict.
    pub detail: Option<String>,
    /// What is known about simpler inputs.
    pub minimality: Minimality,
    /// How many inputs were checked in reducing it.
    pub candidates: u64,
    /// How many more were checked in trying everything simpler.
    pub enumerated: u64,
    /// Whether it failed in the same way when run again, if it was.
    pub deterministic: Option<bool>,
    /// The file that holds it.
    pub saved: Option<PathBuf>,
    pub(crate) rival: Option<String>,
    pub(crate) layout: Option<String>,
    pub(crate) tape: Option<Vec<Choice>>,
    pub(crate) conversation: Option<String>,
    pub(crate) backtrace: Option<String>,
    pub(crate) picture: Option<String>,
    pub(crate) difference: Option<usize>,
    pub(crate) reduction: Option<Reduction>,
}

/// What is known about inputs simpler than a counterexample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Minimality {
    /// Shrinking got no further. Something simpler may still fail.
    Unproved,
    /// Every input of a smaller size was tried, but not every simpler one of the same size.
    Shortest,
    /// Every simpler input that the generator can make was tried, and none fails in this way.
    Smallest,
}

impl Report {
    pub(crate) fn new<C>(subject: &Subject<'_, C>, seed: u64) -> Self {
        Self { unit: subject.view.unit().map(Unit::name), ..Self::empty(subject.name, seed) }
    }

    pub(crate) fn empty(problem: &str, seed: u64) -> Self {
        Self {
            problem: problem.to_owned(),
            seed,
            cases: 0,
            skipped: 0,
            labels: BTreeMap::new(),
            replayed: 0,
            exhaustive_up_to: None,
            exhaustive: false,
            counterexample: None,
            fault: None,
            warnings: Vec::new(),
            elapsed: Duration::ZERO,
            interrupted: false,
            still_fails: None,
            is_from_given_file: false,
            unit: None,
            largest: 0,
            agreement: "agreed",
            tests: Vec::new(),
            caveat: None,
            remarks: Vec::new(),
            reproduce: None,
            tells_search: false,
            has_disarmed_file: false,
        }
    }

    pub(crate) fn count(&mut self, tally: &Tally) {
        (self.cases, self.skipped, self.largest) = (tally.cases, tally.skipped, tally.largest);
        self.labels = tally.labels.iter().map(|(&label, &count)| (label.into(), count)).collect();
    }

    /// The test that the counterexample comes from.
    pub(crate) fn failed_test(&self) -> Option<&TestResult> {
        let is_failure = |it| !matches!(it, Verdict::Agreed | Verdict::CouldNotCheck);
        self.tests.iter().find(|test| test.verdict.is_some_and(is_failure))
    }

    /// How the campaign ended.
    pub fn verdict(&self) -> Verdict {
        match (&self.counterexample, &self.fault) {
            (Some(counterexample), _) => counterexample.verdict,
            (None, Some(_)) => Verdict::CouldNotCheck,
            (None, None) => Verdict::Agreed,
        }
    }

    /// Ends a test, unless the verdict is [`Verdict::Agreed`].
    ///
    /// # Panics
    ///
    /// With this report, on any other verdict.
    #[track_caller]
    pub fn assert_agreed(&self) {
        assert!(self.verdict() == Verdict::Agreed, "\n{self}");
    }
}

impl Counterexample {
    pub(crate) fn new<C>(view: &dyn View<C>, case: &C, failure: Failure) -> Self {
        Self {
            verdict: failure.verdict,
            solver: failure.solver,
            input: String::from_utf8_lossy(&view.text(case)).into_owned(),
            expected: failure.expected,
            actual: failure.actual,
            detail: failure.detail,
            minimality: Minimality::Unproved,
            candidates: 0,
            enumerated: 0,
            deterministic: None,
            saved: None,
            rival: failure.rival,
            layout: view.layout(case),
            tape: None,
            conversation: failure.conversation,
            backtrace: failure.backtrace,
            picture: view.picture(case),
            difference: failure.difference,
            reduction: None,
        }
    }
}
