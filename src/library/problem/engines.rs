//! The ways to run a problem: from a test, or from a program.

use std::fmt::Debug;
use std::sync::Arc;

use proptest::strategy::BoxedStrategy;

use super::{Problem, supervised};
use crate::harness::{Choices, Counterexample, Purpose, Report, Settings, Tally, debug_text};
use crate::library::testing::{self, Folders, package_under_test};

impl<I: Debug + Send + 'static, O: Debug> Problem<I, O> {
    /// Checks the problem from a `#[test]`, with 1,000 cases from seed 0.
    ///
    /// A counterexample is saved under `counterexamples/<name>/` in the package's folder, and
    /// replayed first from then on. These variables change the run:
    ///
    /// | Variable | Sets |
    /// | --- | --- |
    /// | `PROPTEST_CASES`, `CROSSCHECK_SEED` | The number of cases, and the seed |
    /// | `CROSSCHECK_TIME` | Seconds for each test to search, from a fresh seed |
    /// | `CROSSCHECK_CASE_TIME` | [`Settings::case_time`], in seconds |
    /// | `CROSSCHECK_ISOLATED` | [`Settings::isolated`], if it is 1 |
    ///
    /// # Panics
    ///
    /// With the report, unless everything agrees and the reference afforded at least half of the
    /// cases. Also if a variable is malformed.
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
        testing::test(&Folders::new(&package_under_test(), &self.name), settings, |it| {
            self.run(it)
        });
    }

    /// Runs a campaign: saved counterexamples, then new cases, then shrinking if one fails.
    pub fn run(&self, settings: &Settings) -> Report {
        supervised::run((self.detached)(self), settings)
    }

    /// The input of a counterexample that a run of this problem found.
    pub fn input_of(&self, counterexample: &Counterexample) -> Option<I> {
        let (subject, text) = (self.subject(), &counterexample.input);
        let input = match &counterexample.tape {
            Some(tape) => subject.generator.make(Choices::replay(tape)).ok()?.0,
            None => subject.format?.parse(text.as_bytes()).ok()?.pop()?,
        };
        let is_same =
            debug_text::canonical(&self.show_input(&input)) == debug_text::canonical(text);
        is_same.then_some(input)
    }

    /// Checks one input as it is, and shrinks nothing.
    ///
    /// If the reference declines the input, the report's `skipped` is 1. An agreement then says
    /// only that the solvers agree with each other and obey the laws.
    pub fn check(&self, input: &I) -> Report {
        let (subject, mut tally) = (self.subject(), Tally::default());
        let outcome = subject.evaluate(input, Purpose::Search, &mut tally);
        let mut report = Report::new(&subject, 0);
        report.count(&Tally { cases: 1, ..tally });
        match outcome {
            Ok(failure) => {
                report.counterexample =
                    failure.map(|it| Counterexample::new(subject.view, input, it));
            }
            Err(fault) => report.fault = Some(fault),
        }
        report
    }

    /// The problem's inputs as a proptest strategy. See [`strategy`](crate::strategy).
    pub fn strategy(&self) -> BoxedStrategy<I> {
        let generate = Arc::clone(&self.generate);
        crate::strategy(move |choices| generate(choices))
    }
}
