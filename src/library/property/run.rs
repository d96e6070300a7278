//! One call of a property, and its verdict.

use super::transcript::Transcript;
use crate::harness::source::journal::{Event, Remark};
use crate::harness::{Choice, Choices, Failure, Fault, NoCase, Unit, Verdict, View};
use crate::library::supervision::isolation::Mishap;
use crate::library::supervision::wire::{Numbers, Wire, wire};
use crate::library::{answers, panics};

/// How a call of the closure ended.
pub(super) enum Ending {
    Returned,
    /// It exited early, with no case.
    Left(NoCase),
    /// The place, the description, and any backtrace.
    Panicked(String, String, Option<String>),
}

wire! { enum Ending { 0 Returned, 1 Left(reason), 2 Panicked(place, description, backtrace) } }

pub(super) fn call(
    body: &mut dyn FnMut(&mut Choices<'_>),
    choices: &mut Choices<'_>,
    is_traced: bool,
) -> Ending {
    choices.defer_exit();
    match panics::traced(is_traced, || panics::catch(|| body(choices))) {
        (Ok(()), _) => Ending::Returned,
        (Err(panic), backtrace) => match panic.early_exit {
            Some(reason) => Ending::Left(*reason),
            None => Ending::Panicked(panic.place.clone(), panic.describe(), backtrace),
        },
    }
}

/// A property's case is a call that has been made.
#[derive(Clone)]
pub(in crate::library) struct Run {
    pub(super) outcome: Result<Option<Failure>, Fault>,
    /// Whether it was stopped before its full time limit, so that its verdict is unknown.
    pub(super) is_cut_short: bool,
    /// Empty if it passed.
    pub(super) tape: Vec<Choice>,
    remarks: Vec<Remark>,
}

impl Run {
    pub(super) fn new(
        ending: Result<Ending, Mishap>,
        events: Vec<Event>,
        tape: &[Choice],
    ) -> Result<Self, NoCase> {
        let remark = |event| if let Event::Remark(remark) = event { Some(remark) } else { None };
        let remarks = events.into_iter().filter_map(remark).collect();
        let is_cut_short = matches!(ending, Err(Mishap::CutShort(_)));
        let mut run = Self { outcome: Ok(None), is_cut_short, tape: Vec::new(), remarks };
        let (failure, deed) = match ending {
            Ok(Ending::Returned) => return Ok(run),
            Ok(Ending::Left(reason)) => return Err(reason),
            Ok(Ending::Panicked(cause, deed, backtrace)) => {
                let failure = Failure::new(Verdict::RunTimeError, "");
                (Failure { cause, detail: Some(deed.clone()), backtrace, ..failure }, deed)
            }
            Err(mishap) => (mishap.blamed_on(""), mishap.describe()),
        };
        (run.outcome, run.tape) = (run.judged(failure, &deed), tape.to_vec());
        Ok(run)
    }

    /// The last remarks tell what the property was doing when it failed.
    fn judged(&self, failure: Failure, deed: &str) -> Result<Option<Failure>, Fault> {
        Ok(Some(match &self.remarks[..] {
            [.., Remark::Reference] if self.is_cut_short => return Ok(None),
            [.., Remark::Reference] => {
                let transcript = Transcript::of(&self.remarks);
                let fault = Fault::new(format!("the reference {deed}")).on(transcript.values());
                return Err(Fault { layout: Some(transcript.layout()), ..fault });
            }
            [.., Remark::Expected(expected)] => {
                Failure { expected: Some(expected.clone()), ..failure }
            }
            [.., Remark::Expected(expected), Remark::Actual(actual)] => {
                answers::explained(Failure {
                    detail: Some(format!("compared at {}", failure.cause)),
                    cause: failure.cause,
                    expected: Some(expected.clone()),
                    actual: Some(actual.clone()),
                    ..Failure::new(Verdict::WrongAnswer, "")
                })
            }
            [.., Remark::Broken(invariant)] => Failure {
                cause: invariant.clone(),
                detail: Some(format!("This does not hold: {invariant}")),
                ..Failure::new(Verdict::BrokenLaw, "")
            },
            _ => failure,
        }))
    }
}

/// Shows a run by what it drew and said.
pub(super) struct Transcripts;

impl View<Run> for Transcripts {
    fn text(&self, run: &Run) -> Vec<u8> {
        Transcript::of(&run.remarks).values().into_bytes()
    }

    fn layout(&self, run: &Run) -> Option<String> {
        Some(Transcript::of(&run.remarks).layout())
    }

    fn has_debug_answers(&self) -> bool {
        true
    }

    fn unit(&self) -> Option<Unit> {
        None
    }

    fn size(&self, _: &Run) -> usize {
        0
    }
}
