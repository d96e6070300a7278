//! A mutator for a coverage-guided fuzzer, which edits tapes as the shrinker does.
//!
//! After each edit the generator runs, and what it really drew becomes the corpus entry. The case
//! from that run is kept for the fuzzer's next call. So the generator runs once for each mutant,
//! and its branches do not drown those of the code under test in the fuzzer's coverage.

pub(crate) mod entry;
mod mutations;
mod parents;
mod probe;

use std::rc::Rc;

use fastrand::Rng;
use parents::Parents;
pub(crate) use probe::MutateBytes;
use probe::Probe;

use super::source::{Seed, Spliced};
use super::{Choices, NoCase, Record, Subject};

/// Edits get this many times the work that new random cases do.
const EDITING_SHARE: i64 = 10;
/// One run in this many is of an unchanged parent, so that a [`Probe`] can follow it.
const PROBE_ODDS: u8 = 8;
/// What the corpus may keep grows by one draw in this many runs.
const RUNS_PER_DRAW: usize = 1_000;

/// What the fuzzer asks for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub entry: &'a [u8],
    /// A second entry, to take parts from.
    pub donor: Option<&'a [u8]>,
    pub most_bytes: usize,
    pub seed: u32,
    pub mutate_bytes: MutateBytes,
}

/// A mutant that has yet to run.
pub(crate) struct Mutant<C> {
    pub case: C,
    /// Whether it is short enough for the corpus. A long entry would claim coverage that a short
    /// one can also reach, and short ones are faster and mutate better.
    pub is_worth_keeping: bool,
}

pub(crate) struct Mutator<C> {
    /// The latest mutant, as an entry, a record and a case.
    entry: Vec<u8>,
    record: Option<Rc<Record>>,
    mutant: Option<Mutant<C>>,
    probe: Option<Probe>,
    parents: Parents,
    /// The work that is owed to new random cases.
    owed: i64,
    runs: usize,
    fewest_draws: usize,
    /// How many requests in a row have had no mutant.
    pub failures: u64,
}

impl<C> Mutator<C> {
    pub fn new() -> Self {
        Self {
            entry: Vec::new(),
            record: None,
            mutant: None,
            probe: None,
            parents: Parents::default(),
            owed: 0,
            runs: 0,
            fewest_draws: usize::MAX,
            failures: 0,
        }
    }

    /// `None` if no edit suited, or the generator rejected the mutant, or it is too long.
    pub fn mutate(&mut self, subject: &Subject<'_, C>, request: Request<'_>) -> Option<&[u8]> {
        // First of all, since every comparison from here on displaces one that the fuzzer saw.
        let probed = self.probe.take().and_then(|probe| probe.run(request.mutate_bytes));
        let rng = &mut Rng::with_seed(request.seed.into());
        self.failures += 1;

        let latest = self.record.take().filter(|_| self.entry == request.entry);
        let parent = self.parents.choose(subject, request.entry, latest, rng);
        let (tape, probe) = match (probed, &parent) {
            (Some(tape), _) => (Some(tape), None),
            (None, Some(parent)) if self.owed <= 0 => self.edit(subject, parent, request, rng),
            _ => (None, None),
        };
        let (case, record) = self.make(subject, tape.as_ref(), request.most_bytes, rng)?;
        entry::write(&record.choices, &mut self.entry);
        if self.entry.len() > request.most_bytes {
            return None;
        }

        (self.failures, self.runs) = (0, self.runs + 1);
        self.fewest_draws = self.fewest_draws.min(record.drawn);
        let most_kept = self.fewest_draws + 24 + self.runs / RUNS_PER_DRAW;
        let is_worth_keeping = record.drawn <= most_kept.max(parent.map_or(0, |it| it.drawn));
        self.mutant = case.map(|case| Mutant { case, is_worth_keeping });
        (self.record, self.probe) = (Some(Rc::new(record)), probe);
        Some(&self.entry)
    }

    /// The latest mutant, if that is what `entry` stands for.
    #[inline]
    pub fn take(&mut self, entry: &[u8]) -> Option<Mutant<C>> {
        self.mutant.take().filter(|_| self.entry == entry)
    }

    fn edit(
        &mut self,
        subject: &Subject<'_, C>,
        parent: &Rc<Record>,
        request: Request<'_>,
        rng: &mut Rng,
    ) -> (Option<Spliced>, Option<Probe>) {
        if rng.u8(..PROBE_ODDS) == 0
            && let Some(probe) = Probe::of(parent, rng)
        {
            return (Some(Spliced::whole(parent.choices.clone())), Some(probe));
        }
        // The fuzzer offers a donor half of the time, which is more than pays.
        let donor = request.donor.filter(|_| rng.u8(..4) == 0);
        let donor = donor.and_then(|donor| self.parents.record_of(subject, donor, rng));
        (mutations::mutate(parent, donor.as_deref(), rng), None)
    }

    /// Runs the generator on `tape`, or else at random.
    fn make(
        &mut self,
        subject: &Subject<'_, C>,
        tape: Option<&Spliced>,
        most_bytes: usize,
        rng: &mut Rng,
    ) -> Option<(Option<C>, Record)> {
        self.mutant = None;
        let seed = Seed { value: rng.u64(..), ordinal: 0 };
        let (choices, most_draws, share) = match tape {
            Some(tape) => (Choices::spliced(tape, seed), 2 * tape.choices.len() + 64, 1),
            None => (Choices::random(seed).keeping_tape(), usize::MAX, -EDITING_SHARE),
        };
        let mut choices = choices.for_corpus(most_draws.min(most_bytes));
        let made = choices.run(|choices| subject.generator.generate(choices));
        self.owed += share * parents::work_of(choices.record()) as i64;
        match made {
            Ok(case) => Some((Some(case), choices.into_record())),
            // The fuzzer's own run of these choices meets the fault again, and reports it.
            Err(NoCase::Fault(_)) => Some((None, choices.into_record())),
            Err(NoCase::Endless | NoCase::OutOfBounds | NoCase::Rejected) => None,
        }
    }
}
