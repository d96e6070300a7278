//! One check: what its processes have reported so far, and the result that makes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Options;
use super::discovery::Suite;
use crate::harness::report::FoundIn;
use crate::harness::search::Domain;
use crate::harness::{Fault, Report, case_time_after};
use crate::library::fuzz::guided::protocol::{CheckInfo, Ending, SliceResult};
use crate::library::testing::{corpus_files, relative};
use crate::text::count_of;

/// A case that has run for this long is suspected of hanging before its time is up, if it is also this
/// many times slower than any other. Its process is then lost, and with it the counts of lines.
const SUSPECT_TIME: Duration = Duration::from_secs(5);
const SUSPECT_FACTOR: u32 = 200;

pub(super) struct CheckState<'a> {
    pub suite: &'a Suite<'a>,
    pub info: &'a CheckInfo,
    pub searched: SliceResult,
    pub ending: Option<Ending>,
    /// From the start of the search to a failure. It gets no more slices after that.
    pub found_after: Option<Duration>,
    /// Whether a case has seemed to hang, and then finished when it was run alone.
    pub is_slow: bool,
    /// Of the cases that have finished.
    pub slowest: Duration,
    pub slices: u32,
    /// Whether it gets another slice, however late it is.
    pub is_owed_a_slice: bool,
    pub time: Duration,
    /// The time that it has been given since it last found anything new.
    pub time_without_gain: Duration,
    pub blocks: u64,
}

/// The result for one check.
pub(crate) struct Fuzzed {
    pub report: Report,
    pub package: String,
    pub test: String,
    pub blocks: usize,
    pub found_after: Option<Duration>,
    /// The folder, and how many inputs it has.
    pub corpus: (PathBuf, usize),
}

impl<'a> CheckState<'a> {
    pub fn new(suite: &'a Suite<'a>, info: &'a CheckInfo) -> Self {
        let (searched, ending, found_after, is_slow, slowest) = Default::default();
        let (slices, time, time_without_gain, blocks) = Default::default();
        Self {
            suite,
            info,
            searched,
            ending,
            found_after,
            is_slow,
            slowest,
            slices,
            is_owed_a_slice: true,
            time,
            time_without_gain,
            blocks,
        }
    }

    pub fn is_over(&self) -> bool {
        self.found_after.is_some()
    }

    /// How long a case may run, before its process is ended and it is run again alone.
    pub fn patience(&self) -> Duration {
        match self.info.case_milliseconds {
            Some(limit) => Duration::from_millis(limit),
            None if self.is_slow => case_time_after(self.slowest),
            None => suspect_time_after(self.slowest),
        }
    }

    /// A counterexample is worth more than a fault, and a shorter one more than a longer.
    pub fn end(&mut self, ending: Ending) {
        let cost =
            |it: &Ending| it.counterexample.as_ref().map_or(usize::MAX, |found| found.input.len());
        self.ending = self.ending.take().into_iter().chain([ending]).min_by_key(cost);
    }

    pub fn result(&self, options: &Options, elapsed: Duration) -> Fuzzed {
        let Self { suite, info, ref searched, found_after, .. } = *self;
        let (blocks, inputs) = (searched.reached.len(), count_inputs(&info.corpus));
        let mut report = Report::new(&info.id.0, options.seed).with_evidence(&searched.tally);
        (report.replayed, report.warnings) = (searched.replayed, searched.warnings.clone());
        (report.elapsed, report.interrupted) =
            (self.time.min(elapsed), options.interrupt.is_raised());
        let stopped = "a case seemed to hang and was stopped, but passed when it was run alone";
        report.warnings.extend(self.is_slow.then(|| stopped.to_owned()));
        let cases = count_of(report.cases, "case");
        let report = match self.ending.clone() {
            Some(ending) => self.failed(report, ending, options),
            None if report.interrupted => report.with_fault(Fault::new(format!(
                "the search was cut short, after {cases} without a failure"
            ))),
            None if report.fault.is_some() => report,
            None if searched.is_mostly_skipped() => {
                report.with_fault(Fault::new(Report::MOSTLY_SKIPPED))
            }
            None => {
                let (kept, folder) = (count_of(inputs as u64, "input"), relative(&info.corpus));
                report.notes.push(format!("{} reached", count_of(blocks as u64, "block")));
                report.notes.push(format!("{kept} kept in {}", folder.display()));
                report.notes.extend(searched.best.clone().map(|(_, words)| words));
                report.unless_thin(&info.required, Domain::Open)
            }
        };
        let (package, test) = (suite.package.name.to_string(), info.test.clone());
        Fuzzed { report, package, test, blocks, found_after, corpus: (info.corpus.clone(), inputs) }
    }

    fn failed(&self, mut report: Report, ending: Ending, options: &Options) -> Report {
        let Ending { mut counterexample, mut fault, file, warnings, is_isolated } = ending;
        if let Some(unsteady) =
            counterexample.take_if(|it| it.deterministic == Some(false) && options.jobs > 1)
        {
            let why = "a case failed, but not each time. If the check uses a file or a port that its other \
                processes would share, add --jobs 1";
            fault = Some(Fault::new(why).with_hint(unsteady.detail.as_deref()).on(unsteady.input));
        }
        report.warnings.extend(warnings);
        report.found_in = file.map(FoundIn::Saved).unwrap_or_default();
        report.note_cases_taken();
        if counterexample.as_ref().is_some_and(|it| it.saved.is_some()) {
            let words =
                ["cargo", "test", "-p", &self.suite.package.name].map(str::to_owned).into_iter();
            let words = words.chain(options.selection.feature_flags());
            let words =
                Vec::from_iter(words.chain(["--", "--exact", &self.info.test].map(str::to_owned)));
            let variable = if is_isolated { "CROSSCHECK_ISOLATED=1 " } else { "" };
            report.reproduce = shlex::try_join(words.iter().map(String::as_str))
                .ok()
                .map(|it| format!("{variable}{it}"));
        }
        let report = fault.into_iter().fold(report, Report::with_fault);
        counterexample.into_iter().fold(report, Report::with_counterexample)
    }
}

fn suspect_time_after(slowest: Duration) -> Duration {
    (SUSPECT_FACTOR * slowest).clamp(SUSPECT_TIME, case_time_after(slowest))
}

/// As many as `cargo test` will replay.
fn count_inputs(corpus: &Path) -> usize {
    corpus_files(corpus).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_check_whose_cases_are_all_fast_is_suspected_early() {
        let seconds = [0, 50, 1_000, 4_000].map(|it| suspect_time_after(Duration::from_millis(it)));
        assert_eq!(seconds, [5, 10, 30, 40].map(Duration::from_secs));
    }

    #[test]
    fn the_share_that_was_skipped_is_that_of_all_slices() {
        let slice =
            |first_skipped| SliceResult { first_cases: 200, first_skipped, ..Default::default() };
        let mut searched = slice(101);
        assert!(searched.is_mostly_skipped());
        searched.add(slice(90));
        assert!(!searched.is_mostly_skipped());
    }

    #[test]
    fn what_a_killed_process_left_half_written_is_no_input() {
        let corpus = tempfile::tempdir().unwrap();
        for name in ["0a1b", "named.in", "2c3d.partial"] {
            std::fs::write(corpus.path().join(name), "1").unwrap();
        }
        assert_eq!(count_inputs(corpus.path()), 2);
    }
}
