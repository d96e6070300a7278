//! How a case ended, if not by returning, and when it is taken to hang.

use std::time::Duration;

use crate::harness::{Failure, Settings, Verdict, case_time_after};

/// Time is counted in ticks, so that a process that stood still is not taken to have hung.
pub(super) const TICK: Duration = Duration::from_millis(50);

pub(super) fn case_time(settings: &Settings, slowest: Duration) -> Duration {
    settings.case_time.unwrap_or(case_time_after(slowest))
}

pub(super) enum Termination {
    Hung(Duration),
    /// It had only part of its time, so nothing is known about it.
    CutShort(Duration),
    /// The exit status, and the last lines that the child printed.
    Died(String, String),
}

impl Termination {
    pub fn blamed_on(&self, solver: &str) -> Failure {
        let (verdict, cause, stop) = match self {
            Self::Hung(_) | Self::CutShort(_) => (Verdict::TimeLimitExceeded, String::new(), "."),
            // A stack overflow also aborts, so the status alone does not tell the two apart.
            Self::Died(status, words) => {
                let is_overflow = words.contains("overflowed its stack");
                (Verdict::RunTimeError, format!("{status} {is_overflow}"), "")
            }
        };
        let detail = Some(format!("It {}{stop}", self.describe()));
        Failure { cause, detail, ..Failure::new(verdict, solver) }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Hung(limit) | Self::CutShort(limit) => {
                format!("was still running after {limit:?}")
            }
            Self::Died(status, words) => format!("ended the process ({status})\n{words}"),
        }
    }
}
