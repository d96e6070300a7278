//! A *shortcut* is a way of running a program that a judge does not use: a warm interpreter, or a
//! build with sanitizers. This is the rule that keeps either from changing a verdict.
//!
//! A crash or a limit counts only once the plain way has confirmed it. Sanitizers add their own
//! findings, and nothing else: the plain build runs as well, and its output is the one judged.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering};

use super::process::{Host, Run, Way};
use super::python::Warm;
use super::{Language, Program, Runner};
use crate::harness::Fault;
use crate::text::count_of;

/// How often a failure in a warm interpreter is tried the plain way. It may depend on chance.
pub(super) const PLAIN_TRIES: u32 = 3;
/// A warm run that stands earns one credit, and one that had to be made again costs one.
const FIRST_CREDIT: i32 = 3;
const MOST_CREDIT: i32 = 32;

/// Whether a run may start in an interpreter that is already running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Warm,
    Fresh,
}

pub(super) struct Shortcuts<'a> {
    warm: Option<Warm<'a>>,
    /// The warm interpreter is given up when this runs out.
    credit: AtomicI32,
    /// How many sanitized runs broke off where the plain one passed, and how the first did.
    unsanitized: Mutex<Option<(u64, String)>>,
}

impl<'a> Shortcuts<'a> {
    pub fn new(host: &'a Host, program: &Program) -> io::Result<Self> {
        let is_python = matches!(program.language, Language::Python);
        let warm = is_python.then(|| Warm::new(host, program)).transpose()?;
        Ok(Self { warm, credit: FIRST_CREDIT.into(), unsanitized: Mutex::default() })
    }

    pub fn warm(&self) -> Option<&Warm<'a>> {
        self.warm.as_ref()
    }

    /// How a run with this start is first made.
    pub fn way(&self, start: Start) -> Way {
        let pays = self.warm.is_some() && self.credit.load(Ordering::Relaxed) > 0;
        if start == Start::Warm && pays { Way::Warm } else { Way::Plain }
    }

    fn earn(&self, credit: i32) {
        self.credit.fetch_add(credit, Ordering::Relaxed);
        self.credit.fetch_min(MOST_CREDIT, Ordering::Relaxed);
    }
}

impl Runner<'_> {
    /// The run that counts, of those that `attempt` makes. `has_answered` says whether one ended as
    /// this program should.
    pub(super) fn confirmed<T>(
        &self,
        start: Start,
        has_answered: impl Fn(&Run) -> bool,
        attempt: impl Fn(Way) -> Result<(Run, T), Fault>,
    ) -> Result<(Run, T), Fault> {
        if self.program.sanitized.is_some() {
            return self.with_sanitizers(has_answered, attempt);
        }
        let first = attempt(self.shortcuts.way(start))?;
        let Some(warm) = self.shortcuts.warm().filter(|_| first.0.way == Way::Warm) else {
            return Ok(first);
        };
        if has_answered(&first.0) {
            self.shortcuts.earn(1);
            return Ok(first);
        }
        let mut plain = attempt(Way::Plain)?;
        for _ in (1..PLAIN_TRIES).filter(|_| !first.0.passed_a_limit()) {
            if !has_answered(&plain.0) {
                break;
            }
            // A crash that our interpreter causes comes every time. One that does not is the
            // program's own, by chance, and a judge could meet it too.
            warm.renew();
            if has_answered(&attempt(Way::Warm)?.0) {
                return Ok(first);
            }
            plain = attempt(Way::Plain)?;
        }
        self.shortcuts.earn(-i32::from(has_answered(&plain.0)));
        Ok(plain)
    }

    fn with_sanitizers<T>(
        &self,
        has_answered: impl Fn(&Run) -> bool,
        attempt: impl Fn(Way) -> Result<(Run, T), Fault>,
    ) -> Result<(Run, T), Fault> {
        let checked = attempt(Way::Sanitized)?;
        let error = self.program.sanitizer_error(&checked.0);
        if error.as_ref().is_some_and(|error| error.is_finding()) {
            return Ok(checked);
        }
        let plain = attempt(Way::Plain)?;
        if !has_answered(&plain.0) {
            // Where both have crashed, only the sanitizer knows the line.
            return Ok(if error.is_some() && !plain.0.passed_a_limit() { checked } else { plain });
        }
        if !has_answered(&checked.0) {
            let mut unsanitized = self.shortcuts.unsanitized.lock().expect("no thread panics");
            unsanitized.get_or_insert_with(|| (0, self.program.describe(&checked.0))).0 += 1;
        }
        Ok(plain)
    }

    /// Says on how many inputs the sanitizers did not see the program to its end.
    pub(super) fn sanitizer_warning(&self) -> Option<String> {
        let (count, first) =
            self.shortcuts.unsanitized.lock().expect("no thread panics").clone()?;
        Some(format!(
            "the sanitizers did not finish {} of {}, so the plain build alone was judged there. \
             With them it {first}",
            count_of(count, "run"),
            self.program.name,
        ))
    }
}
