//! A campaign as a `#[test]`.

mod folders;
mod variables;

use std::env;

pub(super) use folders::{Folders, package_under_test, shortened};

use super::libtest::show_past_capture;
use super::supervision::isolation;
use crate::harness::report::printable;
use crate::harness::{Report, Settings, Verdict};

/// Calls `run` with `settings` as the variables amend them, and panics unless it agrees.
#[track_caller]
pub(super) fn test(folders: &Folders, settings: &Settings, run: impl FnOnce(&Settings) -> Report) {
    let amended = variables::amend(settings.clone());
    if amended.is_isolated && isolation::skips_test() {
        return;
    }
    let reproduce = Some(variables::command(settings, &amended, None));
    let mut report = folders.with(Settings { reproduce, ..amended.clone() }, run);
    if report.verdict() != Verdict::Agreed {
        report.reproduce = Some(variables::command(settings, &amended, Some(&report)));
    }
    report.assert_agreed();
    assert!(report.skipped <= report.cases / 2, "the reference skipped most cases\n\n{report}");

    let mut warnings: String = (report.warnings.iter())
        .map(|warning| format!("warning: {}: {warning}\n", report.problem))
        .collect();
    if report.has_disarmed_file {
        warnings += "It no longer tests what it was saved for. Delete it, or write its input into a \
                     test of its own.\n";
        // nextest shows nothing from a test that passes.
        assert!(env::var_os("NEXTEST").is_none(), "\n{}", printable(&warnings));
    }
    show_past_capture(&printable(&warnings));
}
