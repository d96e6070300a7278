//! Judges a contestant's program on one input, whichever problem that comes from.

use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;
use std::time::Duration;

use bytesize::ByteSize;
use rustix::process::Signal;

use super::outcomes::{Outcome, Outcomes};
use super::{Protocol, Tokens};
use crate::harness::{Failure, Fault, Oracle, Purpose, Tally, Verdict};
use crate::program::process::{Ending, MOST_STDERR_BYTES, Run, escaped};
use crate::program::{Helper, Host, Limits, Program};

/// A program may print this much more than twice the expected output.
const OUTPUT_SLACK: usize = 1 << 20;
/// How much of the output is reported from a run that was cut short.
const KEPT_PARTIAL_OUTPUT: usize = 1 << 10;
/// While a timeout shrinks, a run must take this many times the limit to count as one.
const TIME_MARGIN: u32 = 2;

pub(in crate::program) enum Comparison<'a> {
    Tokens(Tokens),
    Checker(Box<Helper<'a>>, Protocol),
}

/// What the problem says about an input.
pub(super) enum Expected {
    Output(Vec<u8>),
    /// The reference cannot afford it. A crash on it still counts.
    Unknown,
    Invalid,
}

pub(in crate::program) struct Solution<'a> {
    host: &'a Host,
    pub program: Program,
    comparison: Comparison<'a>,
    time: Duration,
    memory: u64,
    outcomes: Mutex<Outcomes>,
    hasher: RandomState,
}

impl<'a> Solution<'a> {
    pub fn new(
        host: &'a Host,
        program: Program,
        comparison: Comparison<'a>,
        time: Duration,
        memory: u64,
    ) -> Self {
        Self {
            host,
            program,
            comparison,
            time,
            memory,
            outcomes: Mutex::default(),
            hasher: RandomState::new(),
        }
    }

    /// Calls `expect` only if the input has to be run.
    pub(super) fn judge(
        &self,
        input: &[u8],
        purpose: Purpose<'_>,
        tally: &mut Tally,
        expect: impl FnOnce() -> Result<Expected, Fault>,
    ) -> Result<Option<Failure>, Fault> {
        let is_shrinking = matches!(purpose, Purpose::Shrink(_));
        let needs_margin = is_shrinking && purpose.focus().is_some_and(Failure::is_timed);
        let time = self.time.saturating_mul(if needs_margin { TIME_MARGIN } else { 1 });
        let key = self.hasher.hash_one((input, time));
        let outcomes = || self.outcomes.lock().expect("no thread panics");
        let known = is_shrinking.then(|| outcomes().get(key)).flatten();
        let outcome = known.map(Ok).unwrap_or_else(|| {
            let outcome = expect().and_then(|expected| self.run(input, expected, time));
            outcomes().insert(key, outcome.as_ref().unwrap_or(&Outcome::Uncompared), is_shrinking);
            outcome.map_err(|fault| fault.on(escaped(input)))
        })?;
        tally.skipped += u64::from(outcome == Outcome::Uncompared);
        Ok(if let Outcome::Failed(failure) = outcome { Some(*failure) } else { None })
    }

    fn run(&self, input: &[u8], expected: Expected, time: Duration) -> Result<Outcome, Fault> {
        let expected = match expected {
            Expected::Output(output) => Some(output),
            Expected::Unknown => None,
            Expected::Invalid => return Ok(Outcome::Uncompared),
        };
        let output = match (&expected, &self.comparison) {
            (Some(expected), Comparison::Tokens(_)) => 2 * expected.len() + OUTPUT_SLACK,
            _ => 2 * Limits::HELPER.output + OUTPUT_SLACK,
        };
        let limits = Limits { time, memory: self.memory, output };
        let run = self.program.run(self.host, input, limits)?;
        let failure = match (run.exit_code(), &expected) {
            (Some(0), None) => return Ok(Outcome::Uncompared),
            (Some(0), Some(expected)) => {
                self.wrong_answer(input, expected, &run.stdout)?.map(|failure| {
                    let details: Vec<String> =
                        failure.detail.into_iter().chain(run.end_of_stderr()).collect();
                    Failure { detail: (!details.is_empty()).then(|| details.join("\n")), ..failure }
                })
            }
            _ => Some(self.bad_ending(&run, limits)),
        };
        Ok(failure.map_or(Outcome::Passed, |failure| {
            Outcome::Failed(Box::new(Failure {
                expected: expected.as_deref().map(escaped),
                ..failure
            }))
        }))
    }

    fn wrong_answer(
        &self,
        input: &[u8],
        expected: &[u8],
        actual: &[u8],
    ) -> Result<Option<Failure>, Fault> {
        let wrong =
            || Failure { actual: Some(escaped(actual)), ..self.failure(Verdict::WrongAnswer) };
        Ok(match &self.comparison {
            Comparison::Tokens(tokens) => tokens
                .first_difference(expected, actual)
                .map(|token| Failure { difference: Some(token), ..wrong() }),
            Comparison::Checker(checker, protocol) => {
                protocol.check(checker, [input, expected, actual])?.map(|message| {
                    let detail = format!("The checker rejects the output.\n{message}");
                    Failure { detail: Some(detail.trim_end().to_owned()), ..wrong() }
                })
            }
        })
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
            Ending::OutputLimit if run.stdout.len() > limits.output => {
                (Verdict::OutputLimitExceeded, Some(bytes(limits.output as u64)))
            }
            Ending::OutputLimit => {
                (Verdict::OutputLimitExceeded, Some(bytes(MOST_STDERR_BYTES as u64) + " on stderr"))
            }
        };
        let limit = limit.map(|limit| format!("The limit is {limit}. ")).unwrap_or_default();
        Failure {
            cause: cause_of(run.ending),
            actual: Some(escaped(&run.stdout[..run.stdout.len().min(KEPT_PARTIAL_OUTPUT)])),
            detail: Some(format!("{limit}The program {}", run.describe())),
            ..self.failure(verdict)
        }
    }

    fn failure(&self, verdict: Verdict) -> Failure {
        Failure::new(verdict, &self.program.source.to_string_lossy())
    }
}

/// For an input and its right output.
impl Oracle<(Vec<u8>, Vec<u8>)> for Solution<'_> {
    fn check(
        &self,
        (input, expected): &(Vec<u8>, Vec<u8>),
        purpose: Purpose<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Failure>, Fault> {
        self.judge(input, purpose, tally, || Ok(Expected::Output(expected.clone())))
    }
}

/// One overrun of a buffer ends in several signals, depending on how far it goes.
fn cause_of(ending: Ending) -> String {
    let corruption = [Signal::SEGV, Signal::BUS, Signal::ABORT, Signal::ILL].map(Signal::as_raw);
    match ending {
        Ending::Status(status) if status.signal().is_some_and(|it| corruption.contains(&it)) => {
            "a crash".to_owned()
        }
        _ => ending.to_string(),
    }
}
