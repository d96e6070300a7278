//! What a campaign found, whatever it checked.

mod prose;
mod reduction;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub(super) use reduction::Reduction;
use rustc_hash::FxHashSet;

use super::source::Extreme;
use super::{Choice, Failure, Fault, Shown, Subject, Tally, Unit, Verdict};
use crate::text::count_of;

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
    /// How many of the first 20,000 or so had inputs that differ in their draws, where that is known.
    pub distinct: Option<u64>,
    /// How many random inputs the generator rejected. They are not among `cases`.
    pub rejected: u64,
    /// The size of the largest input: its list items and nodes, unless the problem has its own unit.
    pub largest: usize,
    /// How many cases had each label.
    pub labels: BTreeMap<String, u64>,
    /// How often each operation of a [`Machine`](crate::Machine) ran.
    pub steps: BTreeMap<String, u64>,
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
    /// How many explicit examples have passed. They are among `cases`.
    pub(crate) examples: u64,
    pub(crate) interrupted: bool,
    pub(crate) found_in: FoundIn,
    unit: Option<&'static str>,
    /// Among how many cases `distinct` was counted.
    told_apart: u64,
    /// Whether the reference skipped most of the search's cases. Those of a corpus are not counted,
    /// since a fuzzer's mutants may drift beyond it.
    pub(crate) is_mostly_skipped: bool,
    /// Whether the fault is that the cases tested too little, which the report then shows.
    is_thin: bool,
    /// The user's tests that have run. They are among `cases`.
    pub(crate) tests: Vec<TestResult>,
    /// The headline's word for a run without a failure.
    pub(crate) agreement: &'static str,
    /// A reason to doubt the counterexample, or a limit of the agreement. It is read first.
    pub(crate) caveat: Option<String>,
    /// More lines for the end of the report.
    pub(crate) notes: Vec<String>,
    /// The command that shows the failure again.
    pub(crate) reproduce: Option<String>,
}

/// Where the counterexample came from, if not from one of the user's tests.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) enum FoundIn {
    #[default]
    Search,
    /// The file that the campaign was to start from.
    #[cfg(all(feature = "cli", unix))]
    Given,
    Saved(PathBuf),
    /// One of the search's inputs of full size, or on the way there.
    Extreme(Extreme),
    /// The explicit example with this index.
    Example(usize),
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
    /// Rust code for its values of standard and derived types, if it has any.
    pub as_rust: Option<String>,
    /// Each part that was varied alone and failed every time, with how many other values that was.
    pub free_parts: Vec<(String, u64)>,
    pub(crate) failure: Box<Failure>,
    pub(crate) shown: Shown,
    pub(crate) tape: Option<Vec<Choice>>,
    /// How far it was shrunk, in words.
    pub(crate) reduction: Option<String>,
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

/// A report starts as a fault, and agrees only once it is given evidence.
impl Report {
    const UNCOMPARED: &str = "nothing was compared";
    pub(crate) const NO_CASE: &str = "nothing was compared: no case was run";
    pub(crate) const MOSTLY_SKIPPED: &str = "the reference skipped most cases";
    pub(crate) const NO_LABEL: &str = "no case had a label that is required";

    pub(crate) fn on(subject: &Subject<'_>, seed: u64) -> Self {
        Self { unit: subject.view.unit().map(Unit::name), ..Self::new(subject.name, seed) }
    }

    pub(crate) fn new(problem: &str, seed: u64) -> Self {
        Self {
            problem: problem.to_owned(),
            seed,
            cases: 0,
            skipped: 0,
            distinct: None,
            rejected: 0,
            labels: BTreeMap::new(),
            steps: BTreeMap::new(),
            told_apart: 0,
            is_mostly_skipped: false,
            is_thin: false,
            replayed: 0,
            exhaustive_up_to: None,
            exhaustive: false,
            counterexample: None,
            fault: Some(Fault::new(Self::NO_CASE)),
            warnings: Vec::new(),
            elapsed: Duration::ZERO,
            examples: 0,
            interrupted: false,
            found_in: FoundIn::Search,
            unit: None,
            largest: 0,
            agreement: "agreed",
            tests: Vec::new(),
            caveat: None,
            notes: Vec::new(),
            reproduce: None,
        }
    }

    /// It agrees if any case was compared.
    pub(crate) fn with_evidence(self, tally: &Tally) -> Self {
        let &Tally { cases, skipped, rejected, largest, ref fingerprints, .. } = tally;
        let [labels, steps] = [&tally.labels, &tally.steps]
            .map(|counts| counts.iter().map(|(name, &count)| (name.to_string(), count)).collect());
        let told_apart = fingerprints.len() as u64;
        let distinct = (told_apart > 0).then(|| FxHashSet::from_iter(fingerprints).len() as u64);
        let fault = (cases == skipped).then(|| match cases {
            0 => Fault::new(Self::NO_CASE),
            _ => Fault::new(format!(
                "{}: the reference could not afford any of {}",
                Self::UNCOMPARED,
                count_of(cases, "case")
            )),
        });
        Self {
            cases,
            skipped,
            distinct,
            told_apart,
            rejected,
            largest,
            labels,
            steps,
            fault,
            ..self
        }
    }

    /// What went wrong in a replay. Unlike a search, that need not have compared anything.
    #[cfg(any(crosscheck_fuzz, test))]
    pub(crate) fn fault_of_replay(&self) -> Option<&Fault> {
        self.fault.as_ref().filter(|fault| !fault.message.starts_with(Self::UNCOMPARED))
    }

    pub(super) fn with_thin_evidence(self, fault: Fault) -> Self {
        Self { fault: Some(fault), is_thin: true, ..self }
    }

    pub(crate) fn with_counterexample(self, counterexample: Counterexample) -> Self {
        Self { counterexample: Some(counterexample), fault: None, ..self }
    }

    /// This withdraws any claim to be exhaustive.
    pub(crate) fn with_fault(self, fault: Fault) -> Self {
        Self { fault: Some(fault), exhaustive: false, exhaustive_up_to: None, ..self }
    }

    /// Says how many cases it took to find the failure.
    pub(crate) fn note_cases_taken(&mut self) {
        let note = format!("It took {} from seed {}.", count_of(self.cases, "case"), self.seed);
        self.notes.extend((self.cases > 0).then_some(note));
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
    pub(crate) fn new(mut shown: Shown, mut failure: Failure) -> Self {
        Self {
            verdict: failure.verdict,
            solver: failure.solver.clone(),
            input: std::mem::take(&mut shown.text),
            expected: failure.expected.take(),
            actual: failure.actual.take(),
            detail: failure.detail.take(),
            minimality: Minimality::Unproved,
            candidates: 0,
            enumerated: 0,
            deterministic: None,
            saved: None,
            as_rust: None,
            free_parts: Vec::new(),
            failure: failure.into(),
            shown,
            tape: None,
            reduction: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(cases: u64, skipped: u64) -> Report {
        Report::new("it", 0).with_evidence(&Tally { cases, skipped, ..Tally::default() })
    }

    #[test]
    fn it_agrees_only_once_a_case_was_compared() {
        assert_eq!(after(0, 0).fault.unwrap().message, Report::NO_CASE);
        assert!(after(2, 2).fault.unwrap().message.ends_with("afford any of 2 cases"));
        let report = after(2, 1);
        assert_eq!((report.verdict(), report.skipped, report.distinct), (Verdict::Agreed, 1, None));
    }

    #[test]
    fn a_replay_need_not_compare_anything() {
        assert!([after(0, 0), after(1, 1)].iter().all(|it| it.fault_of_replay().is_none()));
        assert!(after(1, 1).with_fault(Fault::new("it broke")).fault_of_replay().is_some());
    }

    #[test]
    #[should_panic(expected = "nothing was compared")]
    fn a_check_that_could_not_be_made_fails_its_test() {
        after(2, 2).assert_agreed();
    }

    #[test]
    fn a_fault_withdraws_the_claim_to_be_exhaustive() {
        let report = Report { exhaustive: true, exhaustive_up_to: Some(3), ..after(9, 0) };
        let report = report.with_fault(Fault::new("it broke"));
        assert_eq!((report.exhaustive, report.exhaustive_up_to), (false, None));
    }

    #[test]
    fn a_counterexample_needs_no_other_evidence() {
        let found = Counterexample::new(Shown::default(), Failure::new(Verdict::WrongAnswer, "it"));
        let mut report = after(0, 0).with_counterexample(found);
        report.note_cases_taken();
        assert!(report.fault.is_none() && report.notes.is_empty(), "{report:?}");
    }
}
