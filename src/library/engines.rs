//! The ways to run a problem: from a test, from a fuzzer, or from a program.

use std::env::{self, VarError};
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

use proptest::strategy::BoxedStrategy;

use super::Problem;
use crate::harness::{
    Choices, Counterexample, Finding, NoCase, Purpose, Report, Settings, Tally, campaign,
};

impl<I: Debug + Send + 'static, O: Debug> Problem<I, O> {
    /// Checks the problem from a `#[test]`.
    ///
    /// It runs 1,000 cases from seed 0, or as the variables `PROPTEST_CASES` and
    /// `CROSSCHECK_SEED` say. A counterexample is saved under `counterexamples/<name>/` in the
    /// package's folder, and replayed first from then on.
    ///
    /// # Panics
    ///
    /// With the report, unless everything agrees and the reference afforded at least half of the
    /// cases. Also if either variable is not a number.
    #[track_caller]
    pub fn test(&self) {
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let is_here = env::current_dir().is_ok_and(|here| here == package);
        let root = if is_here { PathBuf::new() } else { package };
        let folder = self.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let mut settings = Settings::default().save_in(root.join("counterexamples").join(folder));
        settings.cases = number_in("PROPTEST_CASES");
        settings.seed = number_in("CROSSCHECK_SEED").unwrap_or(settings.seed);

        let report = self.run(&settings);
        report.assert_agreed();
        assert!(report.skipped <= report.cases / 2, "the reference skipped most cases\n\n{report}");
        for warning in &report.warnings {
            eprintln!("warning: {warning}");
        }
    }

    /// Runs a campaign: saved counterexamples, then new cases, then shrinking if one fails.
    pub fn run(&self, settings: &Settings) -> Report {
        campaign::run(self.subject(), settings, None)
    }

    /// Checks one input as it is, and shrinks nothing.
    pub fn check(&self, input: &I) -> Report {
        let (subject, mut tally) = (self.subject(), Tally::default());
        let outcome = subject.evaluate(input, Purpose::Search, &mut tally);
        let mut report = Report::new(&subject, 0);
        report.count(&Tally { cases: 1, ..tally });
        match outcome {
            Ok(failure) => {
                report.counterexample = failure.map(|it| Counterexample::new(&subject, input, it));
            }
            Err(fault) => report.fault = Some(fault),
        }
        report
    }

    /// Checks the input that a fuzzer's bytes stand for. This is the whole of a fuzz target:
    ///
    /// ```text
    /// libfuzzer_sys::fuzz_target!(|bytes: &[u8]| my_crate::problem().fuzz(bytes));
    /// ```
    ///
    /// # Panics
    ///
    /// With the report, after shrinking, if the input fails.
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        let subject = self.subject();
        let outcome = match subject.generator.make(Choices::from_bytes(bytes)) {
            Ok((case, record)) => {
                subject.evaluate(&case, Purpose::Search, &mut Tally::default()).map(|failure| {
                    failure.map(|failure| Finding { case, record: Some(record), failure })
                })
            }
            Err(NoCase::Fault(fault)) => Err(fault),
            Err(_) => Ok(None),
        };
        let Some(outcome) = outcome.transpose() else { return };
        let mut report = Report::new(&subject, 0);
        match outcome {
            Ok(found) => {
                campaign::conclude(subject, &Settings::default().jobs(1), found, &mut report)
            }
            Err(fault) => report.fault = Some(fault),
        }
        report.assert_agreed();
    }

    /// The problem's inputs as a proptest strategy. See [`strategy`](crate::strategy).
    pub fn strategy(&self) -> BoxedStrategy<I> {
        let generate = Arc::clone(&self.generate);
        super::strategy(move |choices| generate(choices))
    }
}

#[track_caller]
fn number_in(variable: &str) -> Option<u64> {
    match env::var(variable).map(|text| text.trim().parse()) {
        Ok(Ok(number)) => Some(number),
        Err(VarError::NotPresent) => None,
        _ => panic!(
            "{variable} must be a whole number, not {:?}",
            env::var_os(variable).unwrap_or_default()
        ),
    }
}
