//! The one loop that checks cases, on any number of threads with the same result.
//!
//! It goes in *rounds*: chunks are dealt, run in any order, and added up in the order of the deal.
//! Only then may their outcomes decide what the next round deals.

mod full_size;
#[cfg(any(crosscheck_fuzz, test))]
#[cfg_attr(test, allow(dead_code, reason = "the rest is for `crosscheck fuzz`"))]
pub(crate) mod guided;
mod ladder;
mod ledger;
mod random;
mod random_share;
mod sampler;
mod schedule;
mod threads;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use ledger::{Checked, Ledger};
pub(crate) use random::Domain;
pub(super) use random::{extreme_case, random_case, with_tape};
pub(crate) use random_share::{RandomShare, work_of};
#[cfg(crosscheck_fuzz)]
pub(crate) use sampler::describe_best;
pub(super) use schedule::Schedule;
pub(crate) use threads::STACK_BYTES;

use super::deadline::Deadline;
use super::source::{Seed, Spliced};
use super::{
    Case, Fault, Finding, Outcome, Progress, Purpose, Recipe, Record, Settings, Subject, Tally,
    batch, shrink,
};

/// A case, with its record unless it came from a file or kept no tape.
pub(super) type Made = (Case, Option<Box<Record>>);

/// A case that has a score.
struct Scored {
    score: f64,
    is_skipped: bool,
    made: Made,
}

/// One case of a chunk.
pub(super) enum Slot {
    Made(Made),
    /// A case that the checking thread is to make: from the mutant if there is one, or else the seed.
    Due((Seed, Option<Arc<Spliced>>)),
    /// An extreme case for that thread to make. It is passed over if the generator cannot make it.
    Extreme(Recipe),
    /// The deadline came before it was made.
    Late,
    Faulted(Box<Fault>),
}

/// The work that a thread takes on at a time.
#[derive(Default)]
pub(super) struct Chunk {
    pub slots: Vec<Slot>,
    /// Whether the slots belong to the listing of every input.
    pub is_listed: bool,
    /// Whether its inputs count towards the number of distinct ones.
    pub is_remembered: bool,
    /// How far that listing has come once this chunk and all before it have passed.
    pub completes: Option<Listed>,
}

impl Chunk {
    pub fn of(cases: impl IntoIterator<Item = (Case, Option<Record>)>) -> Self {
        let slots = cases
            .into_iter()
            .map(|(case, record)| Slot::Made((case, record.map(Box::new))))
            .collect();
        Self { slots, ..Self::default() }
    }
}

/// Which inputs a listing has covered: all up to a size, or all there are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Listed {
    UpTo(usize),
    Everything,
}

#[derive(Default)]
pub(crate) enum End {
    /// There were no more chunks.
    #[default]
    Finished,
    /// Time ran out, or the user interrupted.
    Stopped,
    Failed(Box<Finding>),
    Faulted(Fault),
}

#[derive(Default)]
pub(super) struct Searched {
    pub tally: Tally,
    /// How far the listing came.
    pub listed: Option<Listed>,
    /// How far it came before the reference first skipped one of its cases.
    pub compared: Option<Listed>,
    pub end: End,
}

pub(super) struct Search<'a> {
    pub subject: Subject<'a>,
    pub settings: &'a Settings,
    pub deadline: &'a Deadline,
    pub purpose: Purpose<'a>,
}

type Chunks<'a> = &'a mut dyn Iterator<Item = Result<Chunk, Fault>>;

impl Search<'_> {
    /// Checks `chunks` up to the first that fails.
    pub fn run(&self, chunks: Chunks<'_>) -> Searched {
        self.round(Ledger::default(), chunks).total
    }

    pub fn run_in_rounds(&self, schedule: &mut Schedule<'_>) -> Searched {
        let mut ledger = Ledger::default();
        loop {
            ledger = self.round(ledger, schedule);
            let is_whole = matches!(ledger.total.end, End::Finished);
            if matches!(&ledger.total.end, End::Failed(it) if self.was_only_crowded(it)) {
                ledger.total.end = End::Finished;
            }
            let goes_on = schedule.next_round(std::mem::take(&mut ledger.scored_cases), is_whole);
            if !goes_on || !matches!(ledger.total.end, End::Finished) {
                return ledger.total;
            }
        }
    }

    /// Large cases that run side by side slow each other, by sharing caches and memory. So one that
    /// passed its time limit must do so again on its own.
    fn was_only_crowded(&self, Finding { case, failure, .. }: &Finding) -> bool {
        failure.is_timed()
            && case.recipe.as_ref().and_then(Recipe::extreme).is_some()
            && self
                .subject
                .evaluate(case, Purpose::Repeat(failure))
                .is_ok_and(|it| it.failure.is_none())
    }

    fn round(&self, ledger: Ledger, chunks: Chunks<'_>) -> Ledger {
        let &Self { settings, deadline, purpose, subject } = self;
        let (mut chunks, ledger) = ((ledger.next..).zip(chunks), Mutex::new(ledger));
        let last_needed = AtomicUsize::new(usize::MAX);
        let is_batched = subject.batch.is_some();
        let check = |subject: Subject<'_>, (index, chunk)| {
            // Another thread builds its own subject, with a batch even where this search has none.
            let subject = Subject { batch: subject.batch.filter(|_| is_batched), ..subject };
            let checked = Search { subject, settings, deadline, purpose }
                .check_chunk(chunk, || index <= last_needed.load(Ordering::Relaxed));
            if !matches!(checked.end, End::Finished) {
                last_needed.fetch_min(index, Ordering::Relaxed);
            }
            let cases = ledger.lock().expect("no thread panics").enter(index, checked);
            if matches!(purpose, Purpose::Search) {
                (settings.watch)(Progress::Searching { cases });
            }
        };
        let needed = std::iter::from_fn(|| {
            (last_needed.load(Ordering::Relaxed) == usize::MAX).then(|| chunks.next())?
        });
        threads::share(subject, settings.jobs, needed, check);
        ledger.into_inner().expect("no thread panics")
    }

    fn check_chunk(&self, chunk: Result<Chunk, Fault>, is_needed: impl Fn() -> bool) -> Checked {
        let mut checked = Checked::default();
        let ended = chunk.map_err(End::Faulted).and_then(|chunk| {
            (checked.is_listed, checked.completes) = (chunk.is_listed, chunk.completes);
            checked.is_remembered = chunk.is_remembered;
            let mut slots = chunk.slots.into_iter();
            while !self.deadline.has_passed() && is_needed() {
                self.check_next(&mut slots, &mut checked)?;
                if slots.len() == 0 {
                    return Ok(());
                }
            }
            Err(End::Stopped)
        });
        checked.end = match ended {
            Err(End::Faulted(_)) if self.settings.interrupt.is_raised() => End::Stopped,
            ended => ended.err().unwrap_or_default(),
        };
        checked
    }

    /// Makes one evaluation, of the next slot or the next batch of them.
    fn check_next(
        &self,
        slots: &mut impl Iterator<Item = Slot>,
        checked: &mut Checked,
    ) -> Result<(), End> {
        let (subject, Some(first)) = (&self.subject, slots.next()) else { return Ok(()) };
        let Some((mut case, mut record)) = self.make(first)? else { return Ok(()) };
        let mut parts = Vec::new();
        if let Some(batch) = subject.batch {
            let later = slots.take(batch.capacity() - 1).filter_map(|it| self.make(it).transpose());
            let mut cases = Vec::new();
            for made in [Ok((case, record.take()))].into_iter().chain(later) {
                let (mut case, record) = made?;
                parts.push((case.recipe.take(), record));
                cases.push(case);
            }
            case = batch.join(cases);
        }
        let outcome = subject.evaluate(&case, self.purpose).map_err(End::Faulted)?;
        checked.tally.count(subject, &case, &outcome);
        checked.tally.fingerprints.extend(case.fingerprint.filter(|_| checked.is_remembered));
        let Some(failure) = outcome.failure else {
            let Outcome { score, is_skipped, .. } = outcome;
            checked.scored_cases.extend(score.map(|score| Scored {
                score,
                is_skipped,
                made: (case, record),
            }));
            return Ok(());
        };
        let parts = parts.into_iter().map(|(recipe, it)| with_tape(subject, recipe.as_ref(), it));
        let record = match subject.batch {
            Some(_) => parts.collect::<Option<Vec<_>>>().as_deref().map(batch::joined_record),
            // The shrinker will try smaller sizes before it needs the tape.
            None if case.drawn > shrink::LONG && subject.generator.has_extremes() => {
                Some(record.map_or_else(|| Record::untaped(&case), |it| *it))
            }
            None => with_tape(subject, case.recipe.as_ref(), record),
        };
        Err(End::Failed(Box::new(Finding { case, record, failure: *failure })))
    }

    fn make(&self, slot: Slot) -> Result<Option<Made>, End> {
        match slot {
            Slot::Made(made) => Ok(Some(made)),
            Slot::Extreme(recipe) => extreme_case(&self.subject, recipe).map_err(End::Faulted),
            Slot::Due(due) => {
                let made = random::due_case(&self.subject, due, None, self.deadline);
                made.map_err(End::Faulted)?.ok_or(End::Stopped).map(Some)
            }
            Slot::Late => Err(End::Stopped),
            Slot::Faulted(fault) => Err(End::Faulted(*fault)),
        }
    }
}
