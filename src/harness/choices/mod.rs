//! The source that a generator draws from, and the record that it leaves.

mod draws;
mod listing;
mod record;
mod replay;
mod swarm;

use std::panic::{self, AssertUnwindSafe, Location};

use arbitrary::Unstructured;
pub use draws::Integer;
pub(crate) use listing::{Layer, Listing};
pub(crate) use record::{Choice, List, Record};
use replay::Replay;
use swarm::Swarm;

use super::Fault;

/// A generator that draws more than this for one input is taken to be looping.
const MOST_DRAWS: usize = 4_000_000;
/// How many draws a generator gets after its tape or bytes have ended, its lists aside.
const PATIENCE: usize = 5_000;
/// Recursion is wound up at this depth when a fuzzer chooses.
const DEEPEST_FUZZED: usize = 32;

/// Where a generator gets its decisions.
///
/// A generator is a plain function from `&mut Choices` to an input. It must depend on nothing
/// else. The same function then serves random testing, exhaustive sweeps, fuzzing and shrinking,
/// which edits the recorded choices and calls the generator again.
///
/// ```
/// use crosscheck::Choices;
///
/// /// A list, and a range of indices that is always valid for it.
/// fn query(choices: &mut Choices) -> (Vec<i32>, usize, usize) {
///     let values = choices.vec(1..=100, |choices| choices.int(-1000..=1000));
///     let start = choices.int(0..values.len());
///     let end = choices.int(start..=values.len());
///     (values, start, end)
/// }
/// ```
pub struct Choices<'a> {
    source: Source<'a>,
    record: Record,
    /// Values that the next draws must take, last first.
    forced: Vec<i128>,
    /// How many list items and nodes are open.
    enclosed: usize,
    /// How many nodes are open.
    depth: usize,
    /// How many of those were too deep, and so were asked to be leaves.
    overgrown: usize,
    bound: Layer,
    /// Whether `bound` has ruled anything out.
    hit_bound: bool,
    ordinal: u64,
}

enum Source<'a> {
    Random(Swarm),
    Replay(Replay<'a>),
    Bytes(Unstructured<'a>),
}

/// Why a generator made no input.
#[derive(Debug)]
pub(crate) enum Unmade {
    /// The generator declined these choices.
    Rejected,
    /// The input would be outside the layer being listed.
    OutOfBounds,
    /// The generator kept drawing long after its tape or bytes had ended.
    Endless,
    Fault(Fault),
}

/// What a generator in another process is to draw.
#[derive(Clone, Copy)]
pub(crate) enum Plan<'a> {
    Random {
        seed: u64,
        /// How many cases came before this one.
        ordinal: u64,
    },
    /// Replay `tape` as [`Replay`] does, and give up after `most` draws.
    Replay { tape: &'a [Choice], lenient: bool, most: usize },
}

impl<'a> Choices<'a> {
    fn new(source: Source<'a>) -> Self {
        Self {
            source,
            record: Record::default(),
            forced: Vec::new(),
            enclosed: 0,
            depth: 0,
            overgrown: 0,
            bound: Layer::UNBOUNDED,
            hit_bound: false,
            ordinal: 0,
        }
    }

    pub(crate) fn random(seed: u64) -> Self {
        Self::new(Source::Random(Swarm::new(seed)))
    }

    /// Says how many cases came before this one, for a generator that takes that as a size.
    pub(crate) fn numbered(self, ordinal: u64) -> Self {
        Self { ordinal, ..self }
    }

    pub(crate) fn replay(tape: &'a [Choice]) -> Self {
        Self::new(Source::Replay(Replay::lenient(tape)))
    }

    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Source::Bytes(Unstructured::new(bytes)))
    }

    fn listing(prefix: &'a [Choice], bound: Layer) -> Self {
        Self { bound, ..Self::new(Source::Replay(Replay::exact(prefix))) }
    }

    /// Calls a generator, and turns its early exits into values. A panic passes through.
    pub(crate) fn run<T>(
        &mut self,
        generate: impl FnOnce(&mut Self) -> Result<T, Unmade>,
    ) -> Result<T, Unmade> {
        panic::catch_unwind(AssertUnwindSafe(|| generate(self))).unwrap_or_else(|payload| {
            Err(*payload.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
        })
    }

    pub(crate) fn into_record(self) -> Record {
        self.record
    }

    pub(crate) fn drawn(&self) -> &[Choice] {
        &self.record.choices
    }

    /// Whether every input is being listed, so that a generator can leave out mere reorderings.
    pub(crate) fn is_listing(&self) -> bool {
        matches!(&self.source, Source::Replay(replay) if !replay.is_lenient())
    }

    pub(crate) fn unused_bytes(&self) -> usize {
        if let Source::Bytes(bytes) = &self.source { bytes.len() } else { 0 }
    }

    /// Lets a random run head for a hard case, while the record stays a literal description of
    /// the input, which shrinks and enumerates well. `plan` draws off the record, and returns the
    /// values that the next draws are to take.
    pub(crate) fn aim(&mut self, plan: impl FnOnce(&mut Self) -> Vec<i128>) {
        if !matches!(self.source, Source::Replay(_)) {
            let record = std::mem::take(&mut self.record);
            self.forced = plan(self);
            self.forced.reverse();
            self.record = record;
        }
    }

    /// Hands the drawing to another process, which says what it drew and whether it finished.
    pub(crate) fn delegate<T>(
        &mut self,
        generate: impl FnOnce(Plan<'_>) -> Result<(Vec<Choice>, Option<T>), Unmade>,
    ) -> Result<T, Unmade> {
        let plan = match &mut self.source {
            Source::Random(swarm) => Plan::Random { seed: swarm.seed(), ordinal: self.ordinal },
            Source::Replay(replay) => {
                let most = self.bound.loose.min(2 * replay.rest().len() + PATIENCE);
                Plan::Replay { tape: replay.rest(), lenient: replay.is_lenient(), most }
            }
            Source::Bytes(_) => unreachable!("other processes are not fuzzed"),
        };
        let (choices, made) = generate(plan)?;
        self.record.loose = choices.len();
        self.record.choices = choices;
        let at_bound = self.record.loose >= self.bound.loose;
        made.ok_or(if at_bound { Unmade::OutOfBounds } else { Unmade::Endless })
    }

    /// Counts parts of the input that are not list items towards its size.
    pub(crate) fn add_size(&mut self, size: usize) {
        self.record.size += size;
        if self.record.size > self.bound.size {
            self.leave_bounds();
        }
    }

    /// Every draw comes through here. `random` says how a random run makes this kind of draw.
    #[track_caller]
    fn draw(
        &mut self,
        low: i128,
        high: i128,
        random: impl FnOnce(&mut Swarm, Choice) -> i128,
    ) -> i128 {
        assert!(low <= high, "cannot choose from the empty range {low}..={high}");
        self.stop_if_endless();
        if self.enclosed == 0 {
            if self.record.loose == self.bound.loose {
                self.leave_bounds();
            }
            self.record.loose += 1;
        }
        let bounds = Choice { value: low, low, high, site: site(Location::caller()) };
        let value = match (self.forced.pop(), &mut self.source) {
            (Some(value), _) => value.clamp(low, high),
            // Its first draw did not end the recursion, so now none is left to chance.
            (None, _) if self.overgrown > 1 => bounds.simplest(),
            (None, Source::Random(swarm)) => random(swarm, bounds),
            (None, Source::Replay(replay)) => replay.value(bounds),
            (None, Source::Bytes(bytes)) => {
                bounds.value_at(bytes.int_in_range(0..=bounds.last_rank()).unwrap_or(0))
            }
        };
        self.record.choices.push(Choice { value, ..bounds });
        value
    }

    fn stop_if_endless(&self) {
        let patience = PATIENCE + 16 * self.record.size;
        let drawn = self.record.choices.len();
        match &self.source {
            Source::Replay(replay) if replay.improvised > patience => stop(Unmade::Endless),
            Source::Bytes(bytes) if bytes.is_empty() && drawn > patience => stop(Unmade::Endless),
            _ => assert!(drawn < MOST_DRAWS, "drew more than {MOST_DRAWS} choices for one input"),
        }
    }

    fn leave_bounds(&mut self) -> ! {
        self.hit_bound = true;
        stop(Unmade::OutOfBounds)
    }

    /// Whether recursion should end here, because nothing else would end it.
    fn is_too_deep(&self) -> bool {
        match &self.source {
            Source::Random(swarm) => self.depth > swarm.deepest() || self.record.size > 10_000,
            Source::Bytes(_) => self.depth > DEEPEST_FUZZED,
            Source::Replay(replay) => replay.is_lenient() && replay.rest().is_empty(),
        }
    }
}

/// Leaves the generator without running the panic hook.
fn stop(reason: Unmade) -> ! {
    panic::resume_unwind(Box::new(reason))
}

/// Two places that share a site only shrink a little worse, so the file's name need not be read.
fn site(location: &Location<'_>) -> u64 {
    u64::from(location.line()) << 32
        | u64::from(location.column()) << 16
        | location.file().len() as u64
}
