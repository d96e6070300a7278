//! The ways to run a problem: from a test, or from a program.

use std::fmt::Debug;
use std::sync::Arc;

use proptest::strategy::BoxedStrategy;

use super::Problem;
use crate::harness::{Choices, Counterexample, Purpose, Report, Settings, Tally};
use crate::library::check::Check;
use crate::library::testing::{self, Folders, package_under_test};
use crate::text::debug_form;

impl<I: Debug + Send + 'static, O: Debug> Problem<I, O> {
    /// Checks the problem from a `#[test]`, with 1,000 cases from seed 0.
    ///
    /// A counterexample is saved under `counterexamples/<name>/` in the package's folder, and
    /// replayed first from then on. These variables change the run:
    ///
    /// | Variable | Sets |
    /// | --- | --- |
    /// | `CROSSCHECK_CASES`, or else `PROPTEST_CASES` | The number of cases |
    /// | `CROSSCHECK_SEED` | The seed: a number, or `random` |
    /// | `CROSSCHECK_REPORT` | If it is 1, a test that passes prints its report too |
    /// | `CROSSCHECK_TIME` | Seconds for each test to search, from a fresh seed |
    /// | `CROSSCHECK_CASE_TIME` | [`Settings::case_time`], in seconds |
    /// | `CROSSCHECK_ISOLATED` | [`Settings::isolated`], if it is 1 |
    ///
    /// # Panics
    ///
    /// With the report, unless everything agrees and the reference afforded at least half of the new
    /// cases. Also if a variable is malformed, or starts with `CROSSCHECK_` and is none of these.
    #[track_caller]
    pub fn test(&self) {
        self.test_with(&Settings::default());
    }

    /// As [`test`](Self::test), from other settings. The variables still have the last word.
    ///
    /// # Panics
    ///
    /// As `test` does.
    #[track_caller]
    pub fn test_with(&self, settings: &Settings) {
        let folders = Folders::new(&package_under_test(), &self.name);
        testing::test_in(self, &folders, settings);
    }

    /// Runs a campaign: saved counterexamples, then new cases, then shrinking if one fails.
    pub fn run(&self, settings: &Settings) -> Report {
        testing::run(self, settings)
    }

    /// The input of a counterexample that a run of this problem found.
    pub fn input_of(&self, counterexample: &Counterexample) -> Option<I> {
        let (subject, text) = (self.subject(), &counterexample.input);
        let case = match &counterexample.tape {
            Some(tape) => subject.generator.make(Choices::replay(tape)).ok()?.0,
            None => subject.parser?.parse(text.as_bytes(), None).ok()?.pop()?,
        };
        let input = case.into_input();
        let is_same =
            debug_form::canonical(&self.show_input(&input)) == debug_form::canonical(text);
        is_same.then_some(input)
    }

    /// Checks one input as it is, and shrinks nothing.
    ///
    /// If the reference declines the input, the report's `skipped` is 1. An agreement then says
    /// only that the solvers agree with each other and obey the laws. With one solver, the check
    /// could not be made.
    pub fn check(&self, input: &I) -> Report {
        let report = Report::on(&self.subject(), 0);
        let outcome = match self.judge(input, Purpose::Search, &|_| ()) {
            Ok(outcome) => outcome,
            Err(fault) => return report.with_fault(fault),
        };
        let skipped = (outcome.is_skipped && self.solvers.len() == 1).into();
        let largest = self.presentation.as_ref().map_or(0, |it| (it.size)(input));
        let labels = outcome.labels.into_iter().collect();
        let mut report =
            report.with_evidence(&Tally { cases: 1, skipped, largest, labels, ..Tally::default() });
        report.skipped = outcome.is_skipped.into();
        let found = outcome.failure.map(|failure| Counterexample::new(self.show(input), *failure));
        found.into_iter().fold(report, Report::with_counterexample)
    }

    /// The problem's inputs as a proptest strategy. See [`strategy`](crate::strategy).
    pub fn strategy(&self) -> BoxedStrategy<I> {
        let generate = Arc::clone(&self.generate);
        crate::strategy(move |choices| generate(choices))
    }
}
