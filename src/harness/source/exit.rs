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
    #[inline]
    pub(crate) fn run<T>(
        &mut self,
        generate: impl FnOnce(&mut Self) -> Result<T, NoCase>,
    ) -> Result<T, NoCase> {
        let made =
            panic::catch_unwind(AssertUnwindSafe(|| generate(self))).unwrap_or_else(|payload| {
                Err(*payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
            });
        self.close_spans();
        match std::mem::replace(&mut self.exit, Exit::Unwind) {
            Exit::Deferred(reason, drawn) if !matches!(made, Err(NoCase::Fault(_))) => {
                let mut choices = std::mem::take(&mut self.record.choices);
                choices.truncate(drawn);
                self.record = Record { drawn, choices, ..Record::default() };
                Err(reason)
            }
            _ => made,
        }
    }

    #[cold]
    pub(super) fn give_up_drawing(&mut self, bounds: Choice) -> i128 {
        self.leave(NoCase::Endless);
        bounds.simplest()
    }

    #[cold]
    pub(super) fn leave_bounds(&mut self, items: usize) {
        self.meet_bound(items);
        self.leave(NoCase::OutOfBounds);
    }

    /// Notes that the bound has ruled out an input of at least this many items.
    pub(super) fn meet_bound(&mut self, items: usize) {
        self.beyond = Some(self.beyond.unwrap_or(items).min(items));
        self.enter(|| Event::Bound(items));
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

    /// Keeps early exits from unwinding, for a generator that is also the code under test.
    pub(crate) fn defer_exit(&mut self) {
        self.exit = Exit::Defer;
    }
}

/// Leaves the generator without running the panic hook.
pub(crate) fn stop(reason: NoCase) -> ! {
    panic::resume_unwind(Box::new(reason))
}
