//! The ways to run a problem: from a test, or from a program.

use std::env::{self, VarError};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::strategy::BoxedStrategy;

use super::Problem;
use crate::harness::{Counterexample, Purpose, Report, Settings, Tally, campaign};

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
        let mut settings = Settings::default().save_in(self.folder_in(&package_under_test()));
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

    /// The problem's inputs as a proptest strategy. See [`strategy`](crate::strategy).
    pub fn strategy(&self) -> BoxedStrategy<I> {
        let generate = Arc::clone(&self.generate);
        super::strategy(move |choices| generate(choices))
    }

    /// Where its counterexamples are saved.
    pub(super) fn folder_in(&self, package: &Path) -> PathBuf {
        let name = self.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        package.join("counterexamples").join(name)
    }
}

pub(super) fn package_under_test() -> PathBuf {
    shortened(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().as_ref())
}

/// Without the current folder, where it starts with that.
pub(super) fn shortened(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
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
