//! The one loop that checks cases, on any number of threads with the same result.

mod ledger;
mod random;
mod schedule;
mod threads;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use ledger::Ledger;
pub(super) use random::{random_case, recorded};
pub(super) use schedule::Schedule;
pub(crate) use threads::STACK_BYTES;

use super::settings::Deadline;
use super::source::Seed;
use super::{Fault, Finding, Progress, Purpose, Record, Settings, Subject, Tally, batch};

/// One case of a chunk.
pub(super) enum Slot<C> {
    /// A case, with its record unless it came from a file.
    Made(C, Option<Record>),
    /// A case that the checking thread is to make.
    Random(Seed),
}

impl<C> Slot<C> {
    pub fn of_file(cases: Vec<C>) -> Vec<Self> {
        cases.into_iter().map(|case| Self::Made(case, None)).collect()
    }
}

/// The work that a thread takes on at a time.
pub(super) struct Chunk<C> {
    pub slots: Vec<Slot<C>>,
    /// Whether the slots belong to the listing of every input.
    pub is_listed: bool,
    /// How far that listing has come once this chunk and all before it have passed.
    pub completes: Option<Listed>,
}

impl<C> Chunk<C> {
    pub fn of(slots: Vec<Slot<C>>) -> Self {
        Self { slots, is_listed: false, completes: None }
    }
}

/// Which inputs a listing has covered: all up to a size, or all there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Listed {
    UpTo(usize),
    Everything,
}

pub(super) enum End<C> {
    /// There were no more chunks.
    Finished,
    /// Time ran out, or the user interrupted.
    Stopped,
    Failed(Box<Finding<C>>),
    Faulted(Fault),
}

pub(super) struct Searched<C> {
    pub tally: Tally,
    /// How far the listing came.
    pub listed: Option<Listed>,
    /// How far it came before the reference first skipped one of its cases.
    pub compared: Option<Listed>,
    pub end: End<C>,
}

pub(super) struct Search<'a, C> {
    pub subject: Subject<'a, C>,
    pub settings: &'a Settings,
    pub deadline: &'a Deadline,
    pub purpose: Purpose<'a>,
}

/// Where a case came from.
enum Provenance {
    Made(Option<Record>),
    Random(Seed),
}

impl<C: Send> Search<'_, C> {
    /// Checks `chunks` up to the first that fails.
    pub fn run(&self, chunks: impl Iterator<Item = Result<Chunk<C>, Fault>>) -> Searched<C> {
        let &Self { settings, deadline, purpose, subject } = self;
        let ledger = Mutex::new(Ledger::new());
        let last_needed = AtomicUsize::new(usize::MAX);
        let is_batched = subject.batch.is_some();
        let check = |subject: Subject<'_, C>, (index, chunk)| {
            let subject = Subject { batch: subject.batch.filter(|_| is_batched), ..subject };
            let entry = Search { subject, settings, deadline, purpose }
                .check_chunk(chunk, || index <= last_needed.load(Ordering::Relaxed));
            if !matches!(entry.end, End::Finished) {
                last_needed.fetch_min(index, Ordering::Relaxed);
            }
            let cases = ledger.lock().expect("no thread panics").enter(index, entry);
            if matches!(purpose, Purpose::Search) {
                (settings.watch)(Progress::Searching { cases });
            }
        };
        let mut chunks = chunks.enumerate();
        let needed = std::iter::from_fn(|| {
            (last_needed.load(Ordering::Relaxed) == usize::MAX).then(|| chunks.next())?
        });
        threads::share(subject, settings.jobs, needed, check);
        ledger.into_inner().expect("no thread panics").total
    }

    fn check_chunk(
        &self,
        chunk: Result<Chunk<C>, Fault>,
        is_needed: impl Fn() -> bool,
    ) -> ledger::Entry<C> {
        let mut tally = Tally::default();
        let (is_listed, completes) =
            chunk.as_ref().map_or((false, None), |chunk| (chunk.is_listed, chunk.completes));
        let checked = chunk.map_err(End::Faulted).and_then(|chunk| {
            let mut slots = chunk.slots.into_iter();
            loop {
                if self.deadline.has_passed() || !is_needed() {
                    return Err(End::Stopped);
                }
                self.check_next(&mut slots, &mut tally)?;
                if slots.len() == 0 {
                    return Ok(());
                }
            }
        });
        let end = match checked {
            Ok(()) => End::Finished,
            Err(End::Faulted(_)) if self.settings.interrupt.is_raised() => End::Stopped,
            Err(end) => end,
        };
        ledger::Entry { tally, is_listed, completes, end }
    }

    /// Makes one evaluation, of the next slot or the next batch of them.
    fn check_next(
        &self,
        slots: &mut impl Iterator<Item = Slot<C>>,
        tally: &mut Tally,
    ) -> Result<(), End<C>> {
        let Some(first) = slots.next() else { return Ok(()) };
        let Some(batch) = self.subject.batch else {
            let (case, provenance) = self.make(first)?;
            return self.check(case, tally, || self.record_of(provenance));
        };
        let slots = std::iter::once(first).chain(slots).take(batch.capacity());
        let (cases, provenances): (_, Vec<_>) =
            slots.map(|slot| self.make(slot)).collect::<Result<_, _>>()?;
        self.check(batch.join(cases), tally, || {
            let records: Option<Vec<_>> =
                provenances.into_iter().map(|it| self.record_of(it)).collect();
            records.as_deref().map(batch::joined_record)
        })
    }

    fn check(
        &self,
        case: C,
        tally: &mut Tally,
        record: impl FnOnce() -> Option<Record>,
    ) -> Result<(), End<C>> {
        match self.subject.evaluate(&case, self.purpose, tally).map_err(End::Faulted)? {
            Some(failure) => {
                Err(End::Failed(Box::new(Finding { case, record: record(), failure })))
            }
            None => Ok(()),
        }
    }

    fn make(&self, slot: Slot<C>) -> Result<(C, Provenance), End<C>> {
        match slot {
            Slot::Made(case, record) => Ok((case, Provenance::Made(record))),
            Slot::Random(seed) => {
                let made = random_case(&self.subject, seed, self.deadline).map_err(End::Faulted)?;
                made.map(|(case, _, seed)| (case, Provenance::Random(seed))).ok_or(End::Stopped)
            }
        }
    }

    fn record_of(&self, provenance: Provenance) -> Option<Record> {
        match provenance {
            Provenance::Made(record) => record,
            Provenance::Random(seed) => recorded(&self.subject, seed),
        }
    }
}
