//! The run time checks of C, C++ and Rust: what they cost, and what their reports say.

use std::path::Path;
use std::{fmt, fs};

use super::process::{Limits, Run, Way, escaped};

/// How many times the time and the memory limit a sanitized program gets.
const SLOWDOWN: u32 = 3;
/// The freed memory that AddressSanitizer holds back, and its tables.
const RESERVE: u64 = 512 << 20;
/// AddressSanitizer's words for running out of room, of which it needs more than a plain build.
const EXHAUSTED: [&str; 4] = ["stack-overflow", "allocat", "out of memory", "failed to"];

pub(super) fn widen(limits: Limits) -> Limits {
    Limits {
        time: limits.time.saturating_mul(SLOWDOWN),
        memory: limits.memory.saturating_mul(SLOWDOWN.into()).saturating_add(RESERVE),
        ..limits
    }
}

/// An error that a check has caught.
pub(super) struct Error {
    message: String,
    /// `FILE:LINE` of the innermost frame in the user's own source.
    pub place: Option<String>,
    /// The text of that line.
    code: Option<String>,
}

pub(super) fn error_in(run: &Run, source: Option<&Path>) -> Option<Error> {
    let is_sanitized = run.way == Way::Sanitized;
    let stderr = escaped(&run.stderr);
    let lines: Vec<&str> = stderr.lines().filter(|_| run.exit_code() != Some(0)).collect();
    let (start, message) =
        (0..lines.len()).find_map(|at| Some((at, message_in(&lines[at..], is_sanitized)?)))?;
    let number = source.and_then(|it| lines[start..].iter().find_map(|line| line_in(line, it)));
    let code = source.zip(number).and_then(|(source, number)| {
        let text = escaped(&fs::read(source).ok()?);
        Some(text.lines().nth(number.checked_sub(1)?)?.trim().to_owned())
    });
    let place = source.zip(number).map(|(source, number)| format!("{}:{number}", source.display()));
    Some(Error { message, place, code })
}

/// The error that the first of `lines` announces.
fn message_in(lines: &[&str], is_sanitized: bool) -> Option<String> {
    let (line, next) = (lines[0], lines.get(1).copied().unwrap_or_default());
    let after = |mark| line.split_once(mark).map(|(_, rest)| rest);
    if let Some(error) = after("ERROR: AddressSanitizer: ") {
        let kind =
            [" on ", " (pc "].iter().fold(error, |it, end| it.split(end).next().unwrap_or(it));
        let access = next.split_once(" at 0x").map(|(access, _)| format!(", in a {access}"));
        return Some(format!("AddressSanitizer: {kind}{}", access.unwrap_or_default()));
    }
    if let Some(error) = after(": runtime error: ").filter(|_| !line.starts_with("panic")) {
        return Some(format!("runtime error: {error}"));
    }
    if !is_sanitized {
        return None;
    }
    match after(": Assertion ") {
        Some(claim) => Some(format!("Assertion {claim}")),
        None => after("' panicked at ").or(after(") panicked at ")).map(|_| next.to_owned()),
    }
}

/// The number in `FILE:NUMBER`, if `text` has that for `source`.
fn line_in(text: &str, source: &Path) -> Option<usize> {
    let name = format!("{}:", source.file_name()?.display());
    text.match_indices(&name).find_map(|(start, _)| {
        let is_whole_name = start == 0 || text[..start].ends_with(['/', ' ']);
        let digits = text[start + name.len()..].split(|it: char| !it.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|_| is_whole_name)
    })
}

impl Error {
    /// Whether it is a mistake in the program, whatever a plain build would do.
    pub fn is_finding(&self) -> bool {
        let kind = self.message.strip_prefix("AddressSanitizer: ");
        !kind.is_some_and(|kind| EXHAUSTED.iter().any(|words| kind.contains(words)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {}", self.message)?;
        self.place.iter().try_for_each(|place| write!(f, "\n  at {place}"))?;
        self.code.iter().try_for_each(|code| write!(f, "\n    {code}"))
    }
}
