//! The one loop that checks cases, on any number of threads with the same result.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::{Progress, Settings};
use crate::harness::subject::Finding;
use crate::harness::{Choice, Choices, Failure, Fault, Purpose, Record, Subject, Tally, Unmade};

/// What a main thread usually has, so that recursion fails no sooner here.
const STACK_BYTES: usize = 8 << 20;
/// How often a generator may reject one random case before it counts as broken.
const MOST_REJECTIONS: u64 = 10_000;

/// A case, or the seed of one that the checking thread is to make.
pub(crate) enum Slot<C> {
    Made(C, Option<Vec<Choice>>),
    Seed(Seed),
}

#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub value: u64,
    /// How many cases came before this one.
    pub ordinal: u64,
}

/// The work that a thread takes on at a time.
pub(crate) struct Chunk<C> {
    pub slots: Vec<Slot<C>>,
    /// What has been listed in full once this chunk and all before it have passed.
    pub completes: Option<Listed>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listed {
    UpTo(usize),
    Everything,
}

pub(crate) enum End<C> {
    /// There were no more chunks.
    Finished,
    /// Time ran out, or the user interrupted.
    Stopped,
    Failed(Box<Finding<C>>),
    Faulted(Fault),
}

pub(crate) struct Searched<C> {
    pub tally: Tally,
    pub listed: Option<Listed>,
    pub end: End<C>,
}

pub(crate) struct Search<'a, S> {
    pub subject: &'a S,
    pub settings: &'a Settings,
    pub deadline: Option<Instant>,
    /// If set, only failures like this one count.
    pub focus: Option<&'a Failure>,
}

/// Chunks finish in any order, and are added up in the order that they were handed out.
struct Ledger<C> {
    total: Searched<C>,
    next: usize,
    waiting: BTreeMap<usize, Searched<C>>,
}

impl<S: Subject> Search<'_, S> {
    /// Checks `chunks` up to the first that fails.
    pub fn run(
        &self,
        chunks: impl Iterator<Item = Result<Chunk<S::Case>, Fault>> + Send,
    ) -> Searched<S::Case> {
        let chunks = Mutex::new(chunks.fuse().enumerate());
        let total = Searched { tally: Tally::default(), listed: None, end: End::Finished };
        let ledger = Mutex::new(Ledger { total, next: 0, waiting: BTreeMap::new() });
        let last_needed = AtomicUsize::new(usize::MAX);
        let work = || {
            while last_needed.load(Ordering::Relaxed) == usize::MAX {
                let Some((index, chunk)) = chunks.lock().expect("no thread panics").next() else {
                    break;
                };
                let result =
                    self.check_chunk(chunk, || index <= last_needed.load(Ordering::Relaxed));
                if !matches!(result.end, End::Finished) {
                    last_needed.fetch_min(index, Ordering::Relaxed);
                }
                let cases = ledger.lock().expect("no thread panics").enter(index, result);
                if self.focus.is_none() {
                    (self.settings.watch)(Progress::Searching { cases });
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.settings.jobs {
                // With fewer threads than were asked for, the result is the same.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
        ledger.into_inner().expect("no thread panics").total
    }

    fn check_chunk(
        &self,
        chunk: Result<Chunk<S::Case>, Fault>,
        is_needed: impl Fn() -> bool,
    ) -> Searched<S::Case> {
        let mut tally = Tally::default();
        let listed = chunk.as_ref().ok().and_then(|chunk| chunk.completes);
        let end = chunk.and_then(|chunk| {
            let mut slots = chunk.slots.into_iter();
            loop {
                let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
                if is_late || self.settings.interrupt.is_raised() || !is_needed() {
                    return Ok(End::Stopped);
                }
                let run = slots.by_ref().take(self.subject.pace().cases_per_run);
                if let Some(finding) = self.check_run(run, &mut tally)? {
                    return Ok(End::Failed(Box::new(finding)));
                }
                if slots.len() == 0 {
                    return Ok(End::Finished);
                }
            }
        });
        let end = match end {
            Err(_) if self.settings.interrupt.is_raised() => End::Stopped,
            end => end.unwrap_or_else(End::Faulted),
        };
        Searched { tally, listed: listed.filter(|_| matches!(end, End::Finished)), end }
    }

    fn check_run(
        &self,
        slots: impl Iterator<Item = Slot<S::Case>>,
        tally: &mut Tally,
    ) -> Result<Option<Finding<S::Case>>, Fault> {
        let made = slots.map(|slot| match slot {
            Slot::Made(case, tape) => Ok((case, tape)),
            Slot::Seed(seed) => {
                random_case(self.subject, seed).map(|(case, record)| (case, Some(record.choices)))
            }
        });
        let (cases, tapes): (Vec<_>, Vec<_>) = made.collect::<Result<_, _>>()?;
        if cases.is_empty() {
            return Ok(None);
        }
        let purpose = self.focus.map_or(Purpose::Search, Purpose::Shrink);
        let failure = self.subject.check(&cases, purpose, tally)?;
        tally.cases += cases.len() as u64;
        let sizes = cases.iter().map(|case| self.subject.measure(case));
        tally.largest = sizes.fold(tally.largest, usize::max);
        Ok(failure
            .filter(|failure| self.focus.is_none_or(|focus| focus.is_like(failure)))
            .map(|failure| Finding { cases, tapes: tapes.into_iter().collect(), failure }))
    }
}

impl<C> Ledger<C> {
    /// Returns the number of cases added up so far.
    fn enter(&mut self, index: usize, result: Searched<C>) -> u64 {
        self.waiting.insert(index, result);
        while let Some(result) = self.waiting.remove(&self.next) {
            self.next += 1;
            match self.total.end {
                End::Finished => {
                    self.total.listed = result.listed.or(self.total.listed);
                    self.total.end = result.end;
                }
                // What another thread found as time ran out is still worth having.
                End::Stopped if !matches!(result.end, End::Finished) => self.total.end = result.end,
                End::Stopped => {}
                End::Failed(_) | End::Faulted(_) => continue,
            }
            self.total.tally.add(&result.tally);
        }
        self.total.tally.cases
    }
}

/// The case that `seed` stands for, and its choices.
pub(crate) fn random_case<S: Subject>(subject: &S, seed: Seed) -> Result<(S::Case, Record), Fault> {
    let mut seeds = fastrand::Rng::with_seed(seed.value);
    for _ in 0..MOST_REJECTIONS {
        let mut choices = Choices::random(seeds.u64(..)).numbered(seed.ordinal);
        match choices.run(|choices| subject.generate(choices)) {
            Ok(case) => return Ok((case, choices.into_record())),
            Err(Unmade::Fault(fault)) => return Err(fault),
            Err(_) => {}
        }
    }
    Err(Fault::new(format!("the generator rejected {MOST_REJECTIONS} inputs in a row")))
}
