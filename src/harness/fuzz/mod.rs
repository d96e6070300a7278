//! A mutator for a coverage-guided fuzzer, which edits tapes as the shrinker does.
//!
//! After each edit the generator runs, and what it really drew becomes the corpus entry. The case
//! from that run is kept for the fuzzer's next call. So the generator runs once for each mutant,
//! and its branches do not drown those of the code under test in the fuzzer's coverage.
//!
//! A property runs the code under test as it draws, which must happen where the fuzzer watches for
//! crashes and hangs. So its edit is first handed over as a [`Draft`], which the corpus never
//! keeps.

mod draft;
pub(crate) mod entry;
mod mutations;
mod parents;
mod probe;

use std::rc::Rc;

use draft::Draft;
pub(crate) use draft::is_draft;
use fastrand::Rng;
use parents::Parents;
pub(crate) use probe::MutateBytes;
use probe::Probe;

use super::source::Spliced;
use super::{NoCase, Record, Subject};

/// Edits get this many times the work that new random cases do.
const EDITING_SHARE: i64 = 10;
/// One run in this many is of an unchanged parent, so that a [`Probe`] can follow it.
const PROBE_ODDS: u8 = 8;
/// The limit on the draws of a corpus entry grows by one in this many runs.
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

/// The case of a mutant, which has yet to be checked.
pub(crate) struct Mutant<C> {
    pub case: C,
    /// Whether it is short enough for the corpus. A long entry would claim coverage that a short
    /// one can also reach, and short ones are faster and mutate better.
    pub is_worth_keeping: bool,
}

/// A draft, with what is needed to finish the mutant once the generator has run on it.
struct Mutation {
    draft: Draft,
    parent_draws: usize,
    probe: Option<Probe>,
    most_bytes: usize,
}

pub(crate) struct Mutator<C> {
    /// The latest mutant, as an entry, a record and a case.
    entry: Vec<u8>,
    record: Option<Rc<Record>>,
    case: Option<C>,
    is_worth_keeping: bool,
    probe: Option<Probe>,
    /// The draft that the fuzzer has been given to run.
    drafted: Option<Mutation>,
    /// Whether that draft has run, and the entry that it made is to be the next mutant.
    has_entry_due: bool,
    parents: Parents,
    /// Edits add to this and new random cases pay it off. While it is positive, cases are random.
    owed: i64,
    runs: usize,
    fewest_draws: usize,
    /// How many requests in a row have had no mutant.
    pub misses: u64,
}

impl<C> Mutator<C> {
    pub fn new() -> Self {
        Self {
            entry: Vec::new(),
            record: None,
            case: None,
            is_worth_keeping: false,
            probe: None,
            drafted: None,
            has_entry_due: false,
            parents: Parents::default(),
            owed: 0,
            runs: 0,
            fewest_draws: usize::MAX,
            misses: 0,
        }
    }

    /// `None` if no edit suited, or the generator rejected the mutant, or it is too long.
    pub fn mutate(&mut self, subject: &Subject<'_, C>, request: Request<'_>) -> Option<&[u8]> {
        if !std::mem::take(&mut self.has_entry_due) {
            let plan = self.plan(subject, request);
            if subject.generator.runs_the_check() {
                plan.draft.write(&mut self.entry);
                self.drafted = Some(plan);
            } else {
                self.carry_out(subject, plan)?;
            }
        }
        (self.entry.len() <= request.most_bytes).then_some(&self.entry)
    }

    /// Runs the latest draft, if that is what `entry` stands for. The inner value is `None` unless
    /// it made a case.
    pub fn run_draft(&mut self, subject: &Subject<'_, C>, entry: &[u8]) -> Option<Option<C>> {
        let plan = self.drafted.take().filter(|_| self.entry == entry)?;
        self.has_entry_due = self.carry_out(subject, plan).is_some_and(|()| self.is_worth_keeping);
        Some(self.case.take())
    }

    fn plan(&mut self, subject: &Subject<'_, C>, request: Request<'_>) -> Mutation {
        // This comes first: libFuzzer remembers few comparisons, and each that we make displaces
        // one.
        let probed = self.probe.take().and_then(|probe| probe.run(request.mutate_bytes));
        let rng = &mut Rng::with_seed(request.seed.into());
        self.misses += 1;

        let is_latest = self.entry == request.entry || is_draft(request.entry);
        let latest = self.record.take().filter(|_| is_latest);
        let parent = self.parents.choose(subject, request.entry, latest, rng);
        let (tape, probe) = match (probed, &parent) {
            (Some(tape), _) => (Some(tape), None),
            (None, Some(parent)) if self.owed <= 0 => self.edit(subject, parent, request, rng),
            _ => (None, None),
        };
        let most_draws = tape.as_ref().map_or(usize::MAX, |tape| 2 * tape.choices.len() + 64);
        let most_bytes = request.most_bytes;
        let draft = Draft { tape, seed: rng.u64(..), most_draws: most_draws.min(most_bytes) };
        Mutation { draft, parent_draws: parent.map_or(0, |it| it.drawn), probe, most_bytes }
    }

    /// Runs the generator, and makes what it drew the latest mutant.
    fn carry_out(&mut self, subject: &Subject<'_, C>, plan: Mutation) -> Option<()> {
        let mut choices = plan.draft.choices();
        let made = choices.run(|choices| subject.generator.generate(choices));
        let record = choices.into_record();
        let share = if plan.draft.tape.is_some() { 1 } else { -EDITING_SHARE };
        self.owed += share * parents::work_of(&record) as i64;
        // With a fault, the fuzzer's own run of these choices meets it again, and reports it.
        let is_dropped =
            matches!(made, Err(NoCase::Endless | NoCase::OutOfBounds | NoCase::Rejected));
        self.case = made.ok();
        entry::write(&record.choices, &mut self.entry);
        if is_dropped || self.entry.len() > plan.most_bytes {
            return None;
        }

        (self.misses, self.runs) = (0, self.runs + 1);
        self.fewest_draws = self.fewest_draws.min(record.drawn);
        let most_kept = self.fewest_draws + 24 + self.runs / RUNS_PER_DRAW;
        self.is_worth_keeping = record.drawn <= most_kept.max(plan.parent_draws);
        (self.record, self.probe) = (Some(Rc::new(record)), plan.probe);
        Some(())
    }

    /// The latest mutant, if that is what `entry` stands for.
    #[inline]
    pub fn take(&mut self, entry: &[u8]) -> Option<Mutant<C>> {
        let case = self.case.take().filter(|_| self.entry == entry)?;
        Some(Mutant { case, is_worth_keeping: self.is_worth_keeping })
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
        // The fuzzer offers a donor half of the time, which is more often than crossover is useful.
        let donor = request.donor.filter(|_| rng.u8(..4) == 0);
        let donor = donor.and_then(|donor| self.parents.record_of(subject, donor, rng));
        (mutations::mutate(parent, donor.as_deref(), rng), None)
    }
}
