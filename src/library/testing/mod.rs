//! A campaign as a `#[test]`.

mod folders;
mod variables;

#[cfg(crosscheck_fuzz)]
pub(super) use folders::stable_hash;
pub(super) use folders::{Folders, files_in, package_under_test};
pub(crate) use folders::{corpus_files, relative};

use super::check::Check;
use super::fuzz;
use super::libtest::show_past_capture;
use super::supervision::{isolation, supervise};
use crate::harness::campaign::Stage;
use crate::harness::{Campaign, Fault, Report, Settings, Verdict};
use crate::text::{count_of, printable};

/// Saved counterexamples, then new cases.
pub(super) fn run(check: &dyn Check, settings: &Settings) -> Report {
    supervise(check, settings, |campaign| {
        campaign.run_regressions()?;
        campaign.search()
    })
}

/// Saved counterexamples, the corpus that `crosscheck fuzz` has left, and then new cases.
#[track_caller]
pub(super) fn test_in(check: &dyn Check, folders: &Folders, settings: &Settings) {
    let corpus = corpus_files(&folders.corpus);
    test(check, Some(folders), settings, move |campaign| {
        campaign.run_regressions()?;
        if !corpus.is_empty() && campaign.settings.cases != Some(0) {
            fuzz::replay(campaign, &corpus)?;
            campaign.note(format!(
                "the fuzzer's corpus has {}",
                count_of(corpus.len() as u64, "input")
            ));
        }
        campaign.search()
    });
}

/// Runs `stages` with `settings` as the variables amend them, and panics unless the report agrees.
/// Only the test of a corpus has no `folders`.
#[track_caller]
pub(super) fn test(
    check: &dyn Check,
    folders: Option<&Folders>,
    settings: &Settings,
    stages: impl FnOnce(&mut Campaign<'_>) -> Stage + Send + 'static,
) {
    let is_corpus = folders.is_none();
    let (amended, wants_report) = (variables::amend(settings.clone()), variables::wants_report());
    #[cfg(crosscheck_fuzz)]
    if fuzz::guided::does_job(check, folders, &amended) {
        return;
    }
    if amended.is_isolated && isolation::skips_test() {
        return;
    }
    let reproduce = Some(variables::command(settings, &amended, None));
    let (run, all) =
        (|it: &Settings| supervise(check, it, stages), Settings { reproduce, ..amended.clone() });
    let mut report = match folders {
        Some(folders) => folders.with(&all, run),
        None => run(&all),
    };
    // As under proptest, a variable may ask for no case. And a corpus may have none that still fits.
    let needs_no_case = is_corpus || (amended.cases == Some(0) && settings.cases != Some(0));
    let is_cut_short = amended.case_limit() < settings.case_limit() && !report.exhaustive;
    let excused = report.fault.take_if(|Fault { message, .. }| {
        (needs_no_case && message == Report::NO_CASE)
            || (is_cut_short && message.starts_with(Report::NO_LABEL))
    });
    report.warnings.extend(excused.map(|fault| fault.message));
    if report.verdict() != Verdict::Agreed {
        report.reproduce = Some(variables::command(settings, &amended, Some(&report)));
    }
    report.assert_agreed();
    assert!(!report.is_mostly_skipped, "{}\n\n{report}", Report::MOSTLY_SKIPPED);
    if wants_report {
        return show_past_capture(&format!("\n{report}"));
    }
    for warning in &report.warnings {
        show_past_capture(&printable(&format!("warning: {}: {warning}\n", report.problem)));
    }
}
