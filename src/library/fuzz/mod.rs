//! A problem or a property under a coverage-guided fuzzer, and its corpus under `cargo test`.

mod target;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

pub use target::FuzzTarget;

use super::property::Runs;
use super::testing::package_under_test;
use super::{Problem, Property};
use crate::harness::fuzz::entry;
use crate::harness::{
    Choices, Erasable, Finding, NoCase, Purpose, Record, Report, Settings, Subject, Tally,
    campaign, store,
};

impl<I: Debug + Send + 'static, O: Debug> Problem<I, O> {
    /// Checks the input that a fuzzer's bytes stand for. This suits any fuzzer. With libFuzzer,
    /// [`fuzz_target!`](crate::fuzz_target) finds more.
    ///
    /// # Panics
    ///
    /// With the report, after shrinking, if the input fails.
    #[track_caller]
    pub fn fuzz(&self, bytes: &[u8]) {
        let subject = self.subject();
        let made = subject.generator.make(Choices::from_bytes(bytes)).map(|it| vec![it]);
        if let Some(report) = first_failure(subject, made, None, &mut Tally::default()) {
            report.assert_agreed();
        }
    }

    /// Checks every file of a fuzzer's corpus from a `#[test]`. `folder` may be relative to the
    /// package, such as `fuzz/corpus/my_target`.
    ///
    /// # Panics
    ///
    /// With the report, if an input fails. Also if the folder cannot be read, or nothing in it was
    /// compared with the reference.
    #[track_caller]
    pub fn test_corpus(&self, folder: impl AsRef<Path>) {
        test_corpus(self.subject(), folder.as_ref());
    }
}

impl Property<'_> {
    /// As [`Problem::test_corpus`].
    ///
    /// # Panics
    ///
    /// With the report, if an input fails. Also if the folder cannot be read, or has no input.
    #[track_caller]
    pub fn test_corpus(&self, folder: impl AsRef<Path>) {
        test_corpus(Runs::unwatched(self).subject(), folder.as_ref());
    }
}

#[track_caller]
fn test_corpus<C: Erasable>(subject: Subject<'_, C>, folder: &Path) {
    let (folder, mut tally) = (package_under_test().join(folder), Tally::default());
    let files = match files_in(&folder) {
        Ok(files) => files,
        Err(error) => panic!("cannot read the corpus {}: {error}", folder.display()),
    };
    for path in files {
        let made = match store::read_input(&path) {
            Ok(bytes) => entry::read(&subject, &bytes),
            Err(error) => panic!("cannot read {}: {error}", path.display()),
        };
        if let Some(report) = first_failure(subject, made, None, &mut tally) {
            Report { still_fails: Some(path), ..report }.assert_agreed();
        }
    }
    let is_compared = tally.cases > tally.skipped;
    assert!(is_compared, "nothing in the corpus {} was compared", folder.display());
}

/// Shrinks the first of these cases that fails, saves it if there is a `folder`, and reports it.
fn first_failure<C: Erasable>(
    subject: Subject<'_, C>,
    made: Result<Vec<(C, Record)>, NoCase>,
    folder: Option<PathBuf>,
    tally: &mut Tally,
) -> Option<Report> {
    let faulted = |fault| Report { fault: Some(fault), ..Report::new(&subject, 0) };
    let cases = match made {
        Ok(cases) => cases,
        Err(NoCase::Fault(fault)) => return Some(faulted(fault)),
        Err(_) => return None,
    };
    cases.into_iter().find_map(|(case, record)| {
        let failure = match subject.evaluate(&case, Purpose::Search, tally) {
            Ok(failure) => failure?,
            Err(fault) => return Some(faulted(fault)),
        };
        let settings = Settings { folder: folder.clone(), ..Settings::default() };
        let (finding, mut report) =
            (Finding { case, record: Some(record), failure }, Report::new(&subject, 0));
        campaign::conclude(subject, &settings, finding, &mut report);
        Some(report)
    })
}

/// Every file under `folder`, at any depth, as libFuzzer reads a corpus.
fn files_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => files.extend(files_in(&entry.path())?),
            false => files.push(entry.path()),
        }
    }
    files.sort();
    Ok(files)
}
