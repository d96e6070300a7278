//! What came of a run, and how that is put into words.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use bytesize::ByteSize;

use super::usage::own_peak_memory;

const SHOWN_STDERR_LINES: usize = 20;
const SHOWN_STDERR_BYTES: usize = 2_000;

/// How a run ended by itself.
#[derive(Debug, Default, Clone, Copy)]
pub(in crate::program) struct Ended {
    pub status: ExitStatus,
    pub cost: Cost,
}

#[derive(Clone)]
pub(in crate::program) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Only the last part, if it is long.
    pub stderr: Vec<u8>,
    pub cost: Cost,
    /// Whether it is certain that the program read none of its input.
    pub ignored_input: bool,
    pub way: Way,
}

/// How a run is made. Only the plain way decides a verdict: see `shortcuts.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::program) enum Way {
    /// In a new process, as on a judge.
    Plain,
    /// In a Python interpreter that is already running.
    Warm,
    /// From a second build, with run time checks.
    Sanitized,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::program) enum Ending {
    Status(ExitStatus),
    /// An uncaught exception that left no mark on the exit status.
    Exception,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

/// What a run used.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Cost {
    /// Processor time plus the time spent asleep.
    pub time: Duration,
    /// The peak of resident memory, in bytes.
    pub memory: u64,
    /// If not, `memory` is only an upper bound.
    pub is_memory_exact: bool,
}

impl Cost {
    pub(in crate::program) fn new(time: Duration, memory: u64) -> Self {
        // A child's peak starts at ours, since it shared our memory until it called exec.
        let is_memory_exact = own_peak_memory().is_none_or(|ours| memory > ours + (1 << 20));
        Self { time, memory, is_memory_exact }
    }

    pub(in crate::program) fn max(self, other: Self) -> Self {
        let larger = if other.memory > self.memory { other } else { self };
        Self { time: self.time.max(other.time), ..larger }
    }

    pub fn memory_text(&self) -> String {
        format!("{}{}", if self.is_memory_exact { "" } else { "<" }, ByteSize(self.memory))
    }
}

impl Run {
    pub fn exit_code(&self) -> Option<i32> {
        if let Ending::Status(status) = self.ending { status.code() } else { None }
    }

    pub fn printed_nothing(&self) -> bool {
        self.stdout.trim_ascii().is_empty()
    }

    pub fn passed_a_limit(&self) -> bool {
        matches!(self.ending, Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit)
    }

    /// Whether a line of stderr starts with one of `marks`.
    pub fn has_said(&self, marks: &[&str]) -> bool {
        let mut lines = self.stderr.split(|&byte| byte == b'\n');
        lines.any(|line| marks.iter().any(|mark| line.starts_with(mark.as_bytes())))
    }

    /// Python and Java end with status 0 when the thread that did the work has crashed.
    pub fn lost_a_thread(&self) -> bool {
        self.exit_code() == Some(0) && self.has_said(&["Exception in thread"])
    }

    /// How it ended, and the last lines of stderr.
    pub fn describe(&self) -> String {
        let stderr = self.end_of_stderr().map(|lines| format!(" {lines}"));
        format!("{}.{}", self.ending, stderr.unwrap_or_default())
    }

    pub fn end_of_stderr(&self) -> Option<String> {
        let stderr = escaped(&self.stderr);
        // A long stack trace would push the name of the error out of the lines that are shown. So
        // repeated lines are dropped, and all but the first frames of a Java trace.
        let mut lines: Vec<&str> = stderr.trim_end().lines().collect();
        lines.dedup();
        let is_frame = |line: &&str| line.starts_with("\tat ");
        let frames = lines.iter().rev().take_while(|line| is_frame(line)).count();
        lines.truncate(lines.len() - frames.saturating_sub(SHOWN_STDERR_LINES / 2));
        let end = lines[lines.len().saturating_sub(SHOWN_STDERR_LINES)..].join("\n  ");
        let end = escaped(&end.as_bytes()[end.len().saturating_sub(SHOWN_STDERR_BYTES)..]);
        (!end.is_empty()).then(|| format!("The end of stderr:\n  {}", end.replace('\t', "  ")))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => match status.code() {
                Some(code) => write!(f, "exited with status {code}"),
                None => write!(f, "was killed by {}", status.to_string().replacen(':', "", 1)),
            },
            Self::Exception => f.write_str("failed"),
            Self::TimeLimit => f.write_str("passed its time limit"),
            Self::MemoryLimit => f.write_str("passed its memory limit"),
            Self::OutputLimit => f.write_str("passed its output limit"),
        }
    }
}

/// `bytes` as text, with `\xNN` for what is not UTF-8.
pub(in crate::program) fn escaped(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}
