//! Stops a generator early when its choices make no case.

use std::panic::{self, AssertUnwindSafe};

use super::journal::Event;
use super::{Choices, Layer, Replay, Source};
use crate::harness::{Choice, Fault, Record};

/// Why a generator made no case.
#[derive(Debug, Clone)]
pub(crate) enum NoCase {
    /// The generator declined these choices.
    Rejected,
    /// The input would be outside the layer being listed.
    OutOfBounds,
    /// The generator kept drawing long after its tape or bytes had ended.
    Endless,
    Fault(Fault),
}

/// How `Choices::leave` stops the generator.
pub(super) enum Exit {
    Unwind,
    /// Let it run to its end on throwaway choices, since unwinding would poison any lock it holds.
    Defer,
    /// An exit was deferred for this reason, after this many draws.
    Deferred(NoCase, usize),
}

impl Choices<'_> {
    /// Calls a generator, and turns its early exits into values. A panic passes through.
    pub(crate) fn run<T>(
        &mut self,
        generate: impl FnOnce(&mut Self) -> Result<T, NoCase>,
    ) -> Result<T, NoCase> {
        panic::catch_unwind(AssertUnwindSafe(|| generate(self))).unwrap_or_else(|payload| {
            Err(*payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
        })
    }

    #[cold]
    pub(super) fn give_up_drawing(&mut self, bounds: Choice) -> i128 {
        self.leave(NoCase::Endless);
        bounds.simplest()
    }

    #[cold]
    pub(super) fn leave_bounds(&mut self) {
        self.meet_bound();
        self.leave(NoCase::OutOfBounds);
    }

    pub(super) fn meet_bound(&mut self) {
        self.hit_bound = true;
        self.enter(|| Event::Bound);
    }

    /// Makes no case of these choices. This returns only if the exit is deferred.
    pub(crate) fn leave(&mut self, reason: NoCase) {
        if !matches!(self.exit, Exit::Defer) {
            stop(reason);
        }
        self.enter(|| Event::Exit(reason.clone()));
        self.exit = Exit::Deferred(reason, self.record.drawn);
        (self.source, self.bound) = (Source::Replay(Replay::lenient(&[])), Layer::UNBOUNDED);
    }

    /// Keeps early exits from unwinding, for a generator that is also the code under test. Call
    /// [`exit`](Self::exit) once it has returned.
    pub(crate) fn defer_exit(&mut self) {
        self.exit = Exit::Defer;
    }

    /// Fails with the reason for a deferred exit, if any, and forgets what was drawn after it.
    pub(crate) fn exit(&mut self) -> Result<(), NoCase> {
        let Exit::Deferred(reason, drawn) = std::mem::replace(&mut self.exit, Exit::Unwind) else {
            return Ok(());
        };
        let mut choices = std::mem::take(&mut self.record.choices);
        choices.truncate(drawn);
        self.record = Record { drawn, choices, ..Record::default() };
        Err(reason)
    }
}

/// Leaves the generator without running the panic hook.
pub(crate) fn stop(reason: NoCase) -> ! {
    panic::resume_unwind(Box::new(reason))
}
