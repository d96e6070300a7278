//! Copes with code that hangs or aborts, by a [`watch`] in this process or [`isolation`] in
//! another.

pub(super) mod isolation;
pub(super) mod watch;
pub(super) mod wire;

use std::time::Duration;

use crate::harness::{Failure, Settings, Verdict};

const USUAL_CASE_TIME: Duration = Duration::from_secs(30);
/// Unless a limit is set, a case may take this many times as long as the slowest so far.
const SLACK: u32 = 10;

fn case_time(settings: &Settings, slowest: Duration) -> Duration {
    settings.case_time.unwrap_or(USUAL_CASE_TIME.max(SLACK * slowest))
}

pub(super) fn still_running(limit: Duration) -> String {
    format!("was still running after {limit:?}")
}

pub(super) fn hang(solver: &str, limit: Duration) -> Failure {
    let detail = Some(format!("It {}.", still_running(limit)));
    Failure { detail, ..Failure::new(Verdict::TimeLimitExceeded, solver) }
}

/// For a hang that no child process contained.
pub(super) const HOW_TO_SHRINK: &str = "a thread that hangs cannot be stopped. To shrink such a case, \
    set CROSSCHECK_ISOLATED=1. To allow it more time, set CROSSCHECK_CASE_TIME in seconds";
