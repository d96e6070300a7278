//! Judges a contestant's program on one input, whichever problem that comes from.

use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::ExitStatusExt;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use bytesize::ByteSize;
use rustix::process::Signal;

use super::outcomes::{Outcome, Outcomes};
use super::solver::{Answer, NAMED_FILES_HINT};
use super::{Comparison, Solver};
use crate::harness::report::count_of;
use crate::harness::{Failure, Fault, Oracle, Purpose, Tally, Verdict};
use crate::program::process::{Ending, MOST_STDERR_BYTES, Run, escaped};
use crate::program::{Cost, Limits, Start};

/// A program may print this much more than twice the expected output.
const OUTPUT_SLACK: usize = 1 << 20;
/// How much of the output is reported from a run that was cut short.
const KEPT_PARTIAL_OUTPUT: usize = 1 << 10;
/// While a timeout shrinks, a candidate must take this many times the limit to count as one, so
/// that the result is not a borderline case.
const TIME_MARGIN: u32 = 2;
/// How often a failure in a warm interpreter is tried in a fresh one. It may depend on chance.
const FRESH_TRIES: u32 = 3;

/// The right output for an input, or why there is none.
pub(in crate::program) enum Expected {
    Output {
        text: Vec<u8>,
        /// Whether the reference printed it without reading the input.
        ignores_input: bool,
    },
    /// The reference exceeded its time or memory limit. A crash of the solution still counts.
    Unknown,
    /// There is no reference.
    Nothing,
    /// The validator rejected the input, so the solution is not run.
    Invalid,
}

impl Expected {
    pub fn of(text: Vec<u8>) -> Self {
        Self::Output { text, ignores_input: false }
    }

    pub fn text(&self) -> Option<&[u8]> {
        if let Self::Output { text, .. } = self { Some(text) } else { None }
    }
}

/// What can judge a run with no expected output.
pub(in crate::program) enum OwnJudge {
    Interactor,
    Checker,
}

pub(in crate::program) struct Solution<'a> {
    pub solver: Solver<'a>,
    pub comparison: Comparison<'a>,
    time: Duration,
    memory: u64,
    outcomes: Mutex<Outcomes>,
    hasher: RandomState,
    seen: Mutex<Seen>,
}

/// A summary of the runs that passed, to tell whether an agreement means anything.
#[derive(Default)]
struct Seen {
    /// The most time and memory that any used.
    cost: Option<Cost>,
    has_compared: bool,
    has_printed: bool,
    has_read: bool,
    has_ignored: bool,
    /// How many had first failed with a warm interpreter.
    unconfirmed: u64,
}

impl<'a> Solution<'a> {
    pub fn new(
        solver: Solver<'a>,
        comparison: Comparison<'a>,
        time: Duration,
        memory: u64,
    ) -> Self {
        let (outcomes, hasher, seen) = Default::default();
        Self { solver, comparison, time, memory, outcomes, hasher, seen }
    }

    /// Judges the solution on `input`. A failure from a warm start is confirmed in a fresh process.
    ///
    /// `expect` gives the expected output, and is not called if the outcome is remembered.
    /// `is_warm` says that it can start warm too, so that it is called again to confirm a wrong
    /// answer.
    pub(super) fn judge(
        &self,
        input: &[u8],
        purpose: Purpose<'_>,
        tally: &mut Tally,
        is_warm: bool,
        expect: impl Fn(Start) -> Result<Expected, Fault>,
    ) -> Result<Option<Failure>, Fault> {
        let is_shrinking = matches!(purpose, Purpose::Shrink(_));
        let needs_margin = is_shrinking && purpose.focus().is_some_and(Failure::is_timed);
        let time = self.time.saturating_mul(if needs_margin { TIME_MARGIN } else { 1 });
        let run = |expected: &Expected, start| Ok(self.run(input, expected, time, start)?.0);
        let confirmed = || {
            if matches!(purpose, Purpose::Repeat(_)) {
                return run(&expect(Start::Fresh)?, Start::Fresh);
            }
            let expected = expect(Start::Warm)?;
            // A warm interpreter could hide a fault that every run has, such as a missing import.
            let is_first = self.seen().cost.is_none() && !is_shrinking;
            let start = if is_first { Start::Fresh } else { Start::Warm };
            let outcome = run(&expected, start)?;
            let is_wanted = |it| purpose.focus().is_none_or(|focus: &Failure| focus.is_like(it));
            let Outcome::Failed(failure) = &outcome else { return Ok(outcome) };
            if !is_wanted(failure) || needs_margin {
                return Ok(outcome);
            }
            let doubts_answer = is_warm && !is_shrinking && failure.verdict == Verdict::WrongAnswer;
            let fresh = doubts_answer.then(|| expect(Start::Fresh)).transpose()?;
            let fresh = fresh.filter(|fresh| fresh.text() != expected.text());
            if fresh.is_none() && !(start == Start::Warm && self.solver.can_start_warm()) {
                return Ok(outcome);
            }
            let tries = if is_shrinking || failure.is_timed() { 1 } else { FRESH_TRIES };
            let mut again = Outcome::Uncompared;
            for _ in 0..tries {
                again = run(fresh.as_ref().unwrap_or(&expected), Start::Fresh)?;
                if matches!(again, Outcome::Failed(_)) {
                    return Ok(again);
                }
            }
            self.seen().unconfirmed += 1;
            Ok(again)
        };
        let key = self.hasher.hash_one((input, time));
        let outcomes = || self.outcomes.lock().expect("no thread panics");
        let known = is_shrinking.then(|| outcomes().get(key)).flatten();
        let outcome = known.map(Ok).unwrap_or_else(|| {
            let outcome: Result<_, Fault> = confirmed();
            outcomes().insert(key, outcome.as_ref().unwrap_or(&Outcome::Uncompared), is_shrinking);
            outcome.map_err(|fault| fault.on(escaped(input)))
        })?;
        tally.skipped += u64::from(outcome == Outcome::Uncompared);
        Ok(if let Outcome::Failed(failure) = outcome { Some(*failure) } else { None })
    }

    /// One run, as a judge would make it.
    pub fn test(&self, input: &[u8], expected: &Expected) -> Result<(Outcome, Cost), Fault> {
        self.run(input, expected, self.time, Start::Fresh)
    }

    pub fn own_judge(&self) -> Option<OwnJudge> {
        match (&self.solver.interactor, &self.comparison) {
            (Some(_), _) => Some(OwnJudge::Interactor),
            (_, Comparison::Checker(_)) => Some(OwnJudge::Checker),
            _ => None,
        }
    }

    /// The most time and memory that a passing run used.
    pub fn cost(&self) -> Option<Cost> {
        self.seen().cost
    }

    /// A fault if every output was empty, since such an agreement shows nothing.
    pub fn vacuity(&self) -> Option<Fault> {
        let seen = self.seen();
        (seen.has_compared && !seen.has_printed).then(|| {
            Fault::new(format!("nothing was compared: every output was empty.\n{NAMED_FILES_HINT}"))
        })
    }

    pub fn warning(&self) -> Option<String> {
        let (seen, name) = (self.seen(), &self.solver.program().name);
        if seen.unconfirmed > 0 {
            return Some(format!(
                "{} failed once, but passed when Python was started afresh. Does {name} or the \
                 reference depend on chance, on the order of a set, or on being just in time?",
                count_of(seen.unconfirmed, "case")
            ));
        }
        let is_unchecked = !seen.has_compared && matches!(self.comparison, Comparison::Tokens(_));
        if self.solver.interactor.is_some() && seen.has_printed && is_unchecked {
            return Some("nothing checked the interactor's output file: give --checker".to_owned());
        }
        (seen.has_ignored && !seen.has_read).then(|| format!("{name} did not read its input"))
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("no thread panics")
    }

    fn run(
        &self,
        input: &[u8],
        expected: &Expected,
        time: Duration,
        start: Start,
    ) -> Result<(Outcome, Cost), Fault> {
        let output = match (expected, &self.comparison, &self.solver.interactor) {
            (Expected::Invalid, ..) => return Ok((Outcome::Uncompared, Cost::default())),
            // With a tolerance, a right number may have any number of digits.
            (Expected::Output { text, .. }, Comparison::Tokens(it), None)
                if it.tolerance.is_none() =>
            {
                2 * text.len()
            }
            _ => 2 * Limits::HELPER.output,
        };
        let limits = Limits { time, memory: self.memory, output: output + OUTPUT_SLACK };
        let Answer { mut run, written, ruling } =
            self.solver.answer(input, expected.text(), limits, start)?;
        // The interactor's verdict is final if it rejected the run, or if it wrote no output and
        // there is no checker.
        let is_settled = ruling.as_ref().is_some_and(|it| {
            it.objection.is_some()
                || (run.printed_nothing() && matches!(self.comparison, Comparison::Tokens(_)))
        });
        let expected = if is_settled { &Expected::Nothing } else { expected };
        let objection = ruling.as_ref().and_then(|it| it.objection.as_deref());
        let wrong = self.wrong_answer(input, expected, &run, objection)?;
        // After an objection, the exception is only the reaction to it.
        let is_unexplained = objection.is_none() && (wrong.is_some() || expected.text().is_none());
        if run.lost_a_thread() && is_unexplained {
            run.ending = Ending::Exception;
        }
        let mut failure = match wrong {
            _ if run.exit_code() != Some(0) => self.bad_ending(&run, limits),
            Some(wrong) => with_details(wrong, run.end_of_stderr()),
            None => return Ok((self.pass(input, expected, &run), run.cost)),
        };
        failure.expected = expected.text().map(escaped);
        if let Some(ruling) = ruling {
            failure.actual = failure.actual.filter(|_| !run.printed_nothing());
            failure.conversation = Some(ruling.transcript());
            failure = with_details(failure, ruling.hint.map(String::from));
        }
        let failure = with_details(failure, hints(&run, written, expected));
        Ok((Outcome::Failed(Box::new(failure)), run.cost))
    }

    /// The wrong answer in `run`, if any. `objection` is the interactor's message if it rejected
    /// the run.
    fn wrong_answer(
        &self,
        input: &[u8],
        expected: &Expected,
        run: &Run,
        objection: Option<&str>,
    ) -> Result<Option<Failure>, Fault> {
        let name = &self.solver.program().name;
        match (objection, run.exit_code(), expected) {
            (Some(message), ..) => {
                let detail = format!("The interactor rejects it.\n{message}").trim_end().to_owned();
                Ok(Some(with_details(Failure::new(Verdict::WrongAnswer, name), [detail])))
            }
            (_, Some(0), Expected::Output { .. } | Expected::Nothing) => {
                self.comparison.failure_in(name, input, expected.text(), &run.stdout)
            }
            _ => Ok(None),
        }
    }

    fn pass(&self, input: &[u8], expected: &Expected, run: &Run) -> Outcome {
        let mut seen = self.seen();
        seen.cost = Some(seen.cost.unwrap_or_default().max(run.cost));
        seen.has_compared |= expected.text().is_some();
        seen.has_printed |= !run.printed_nothing();
        seen.has_read |= !run.ignored_input && !input.is_empty();
        seen.has_ignored |= run.ignored_input;
        if matches!(expected, Expected::Unknown) { Outcome::Uncompared } else { Outcome::Passed }
    }

    fn bad_ending(&self, run: &Run, limits: Limits) -> Failure {
        let bytes = |count| ByteSize(count).to_string();
        let (verdict, limit) = match run.ending {
            Ending::Status(_) | Ending::Exception => (Verdict::RunTimeError, None),
            Ending::TimeLimit => (
                Verdict::TimeLimitExceeded,
                Some(humantime::format_duration(self.time).to_string()),
            ),
            Ending::MemoryLimit => (Verdict::MemoryLimitExceeded, Some(bytes(limits.memory))),
            Ending::OutputLimit
                if run.stdout.len() > limits.output || self.solver.interactor.is_some() =>
            {
                (Verdict::OutputLimitExceeded, Some(bytes(limits.output as u64)))
            }
            Ending::OutputLimit => {
                (Verdict::OutputLimitExceeded, Some(bytes(MOST_STDERR_BYTES as u64) + " on stderr"))
            }
        };
        let limit = limit.map(|limit| format!("The limit is {limit}. ")).unwrap_or_default();
        let program = self.solver.program();
        let place = program.sanitizer_error(run).and_then(|error| error.place);
        Failure {
            cause: place.unwrap_or_else(|| cause_of(run.ending)),
            actual: Some(escaped(&run.stdout[..run.stdout.len().min(KEPT_PARTIAL_OUTPUT)])),
            detail: Some(format!("{limit}The program {}", program.describe(run))),
            ..Failure::new(verdict, &program.name)
        }
    }
}

/// The oracle for a built-in problem, where a case is an input and its right output.
impl Oracle<(Vec<u8>, Vec<u8>)> for Solution<'_> {
    fn check(
        &self,
        (input, expected): &(Vec<u8>, Vec<u8>),
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        self.judge(input, purpose, tally, false, |_| Ok(Expected::of(expected.clone())))
    }
}

fn with_details(failure: Failure, more: impl IntoIterator<Item = String>) -> Failure {
    let details: Vec<String> = failure.detail.into_iter().chain(more).collect();
    Failure { detail: (!details.is_empty()).then(|| details.join("\n")), ..failure }
}

/// Signs that a program was not run as it expects to be.
fn hints(run: &Run, written: Option<String>, expected: &Expected) -> Vec<String> {
    let mut hints = Vec::new();
    hints.extend(run.ignored_input.then(|| "The solution did not read its input.".to_owned()));
    hints.extend(written.as_ref().map(|name| format!("It printed nothing, but wrote {name}.")));
    let may_use_files = written.is_some() || (run.ignored_input && run.printed_nothing());
    hints.extend(may_use_files.then(|| NAMED_FILES_HINT.to_owned()));
    if matches!(expected, Expected::Output { ignores_input: true, .. }) {
        hints.push("The reference did not read its input.".to_owned());
    }
    hints
}

/// The cause that must stay the same while a failure shrinks. The signals of memory corruption
/// count as one, since one buffer overrun can end in any of them.
fn cause_of(ending: Ending) -> String {
    let corruption = [Signal::SEGV, Signal::BUS, Signal::ABORT, Signal::ILL].map(Signal::as_raw);
    match ending {
        Ending::Status(status) if status.signal().is_some_and(|it| corruption.contains(&it)) => {
            "a crash".to_owned()
        }
        _ => ending.to_string(),
    }
}
