//! Where a generator's choices come from: a random swarm, a tape, a fuzzer's bytes, or a listing of
//! every input.

#[cfg(any(all(feature = "cli", unix), test))]
mod delegate;
mod exit;
#[allow(dead_code, reason = "only the generators of `stress` have sizes")]
mod extreme;
mod given;
pub(crate) mod journal;
#[cfg(all(feature = "cli", unix))]
mod keyed;
mod listing;
mod literals;
mod plan;
mod recipe;
mod replay;
mod seed;
mod seen;
mod spans;
mod splice;
pub(crate) mod style;
mod swarm;

use std::mem::replace;
use std::panic::Location;
use std::sync::Arc;

use arbitrary::Unstructured;
#[cfg(any(all(feature = "cli", unix), test))]
pub(crate) use delegate::Drawn;
#[cfg(all(feature = "cli", unix))]
pub(crate) use delegate::Peak;
use exit::Exit;
pub(crate) use exit::{NoCase, stop};
#[allow(unused_imports)]
pub(crate) use extreme::{Extreme, Shape, SizeRole, Spread};
pub(crate) use given::Given;
use given::Typing;
use journal::{Event, Journal};
pub(crate) use listing::{Layer, Listing};
pub(crate) use literals::{Literal, Literals};
pub(crate) use recipe::Recipe;
use replay::Replay;
pub(crate) use seed::{Rung, Seed};
pub(crate) use seen::{Fingerprint, Seen};
pub(crate) use spans::{Growth, Lengths, Mark, Span, USUAL_OPEN_LENGTH};
use splice::Splice;
pub(crate) use splice::Spliced;
pub(crate) use swarm::{Bounds, Swarm, Text, float_at, letter_at, ordinal_of, value_of};

use super::{Choice, Outcome, Record, Site};

/// A generator that draws more than this for one input is taken to be looping.
pub(crate) const MOST_DRAWS: usize = 4_000_000;
/// How many draws a generator may make after its tape or bytes have ended, before it is taken to be
/// looping. Replay and bytes allow some more for each list item.
pub(crate) const PATIENCE: usize = 5_000;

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
    /// Whether draws are recorded. Most random cases pass, so they keep only their seed, and the
    /// tape is made again from it on a failure.
    keeps_tape: bool,
    /// Whether the record is to become a corpus entry.
    is_for_corpus: bool,
    /// Values that the next draws must take, last first.
    forced: Vec<i128>,
    /// Whether a plan is being worked out, whose draws are not recorded.
    is_planning: bool,
    /// The cases not to repeat, and how many values have been looked up among them.
    seen: Option<&'a Seen>,
    attempts: u32,
    /// Identifies the innermost open span. It is mixed into the site of each draw.
    label: Site,
    /// How many lists and nodes are open.
    enclosed: usize,
    /// How many nodes are open.
    depth: usize,
    /// How many of those were too deep, and so were asked to be leaves.
    overgrown: usize,
    /// The largest input that may be made.
    bound: Layer,
    /// The fewest items of an input that `bound` has ruled out.
    beyond: Option<usize>,
    /// The spans of the record that have not ended, each with its index among those of its kind.
    open: Vec<(Span, usize)>,
    journal: Option<Arc<Journal>>,
    /// Whether each draw gets an annotation. Inside `shown` it does not, since the whole value does.
    pub(crate) shows_draws: bool,
    /// The labels, steps and score that the generator has given.
    pub(crate) observations: Outcome,
    given: Option<&'a Arc<Given>>,
    pub(crate) typing: Typing,
    exit: Exit,
}

enum Source<'a> {
    Random(Box<Swarm>, Seed),
    Replay(Replay<'a>),
    Spliced(Splice<'a>),
    Bytes(Unstructured<'a>),
}

impl<'a> Choices<'a> {
    #[inline]
    fn new(source: Source<'a>) -> Self {
        Self {
            source,
            record: Record::default(),
            keeps_tape: true,
            is_for_corpus: false,
            forced: Vec::new(),
            is_planning: false,
            seen: None,
            attempts: 0,
            label: Site::ANY,
            enclosed: 0,
            depth: 0,
            overgrown: 0,
            bound: Layer::UNBOUNDED,
            beyond: None,
            open: Vec::new(),
            journal: None,
            shows_draws: false,
            observations: Outcome::default(),
            given: None,
            typing: Typing::default(),
            exit: Exit::Unwind,
        }
    }

    /// Random choices. The record gets the input's size, but no tape.
    #[inline]
    pub(crate) fn random(seed: Seed) -> Self {
        let source = Source::Random(Swarm::new(seed).into(), seed);
        Self { keeps_tape: seed.refusals != 0, ..Self::new(source) }
    }

    pub(crate) fn replay(tape: &'a [Choice]) -> Self {
        Self::new(Source::Replay(Replay::lenient(tape)))
    }

    pub(crate) fn saved_failure(tape: &'a [Choice]) -> Self {
        let mut replay = Replay::lenient(tape);
        replay.is_saved_failure = true;
        Self::new(Source::Replay(replay))
    }

    pub(crate) fn for_corpus(mut self) -> Self {
        self.prepare_for_corpus(true);
        self
    }

    /// Unless it `keeps_tape`, the record gets only the input's size.
    #[inline]
    pub(crate) fn prepare_for_corpus(&mut self, keeps_tape: bool) {
        (self.is_for_corpus, self.keeps_tape) = (keeps_tape, keeps_tape);
        if let (Source::Spliced(splice), true) = (&self.source, keeps_tape) {
            self.record.choices.reserve(splice.tape.choices.len() + 4);
        }
    }

    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Source::Bytes(Unstructured::new(bytes)))
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    #[inline]
    pub(crate) fn into_record(self) -> Record {
        self.record
    }

    /// Whether a listing wants each input only once, so that a generator may leave out those that
    /// differ only in the order of a set.
    pub(crate) fn skips_reorderings(&self) -> bool {
        self.bound.skips_reorderings
    }

    /// Whether the choices are one step of listing every input.
    pub(crate) fn is_listing(&self) -> bool {
        matches!(&self.source, Source::Replay(replay) if !replay.is_lenient())
    }

    /// While `build` runs, random draws have no bias, since the swarm's biases favour repeats.
    pub(crate) fn scattered<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.swarm().map(|swarm| replace(&mut swarm.is_plain, true));
        let built = build(self);
        if let Some((swarm, before)) = self.swarm().zip(before) {
            swarm.is_plain = before;
        }
        built
    }

    /// The value that the next draw would take from a saved file, which records no sites.
    pub(crate) fn next_saved_value(&self) -> Option<i128> {
        let Source::Replay(replay) = &self.source else { return None };
        replay.rest().first().filter(|next| next.site == Site::ANY).map(|next| next.value)
    }

    /// How many of a fuzzer's bytes are left, if that is what the choices come from.
    pub(crate) fn bytes_left(&self) -> Option<usize> {
        if let Source::Bytes(bytes) = &self.source { Some(bytes.len()) } else { None }
    }

    /// If the record is for the corpus, overwrites its latest draws with `values`. They must make
    /// the same input, and keep doing so if the generator's bounds are widened.
    pub(crate) fn restate(&mut self, values: &[i128]) {
        if self.is_for_corpus {
            self.amend(values);
        }
    }

    /// Overwrites the draws that came last, which the generator has had to change.
    pub(crate) fn amend(&mut self, values: &[i128]) {
        let latest = self.record.choices.iter_mut().rev().zip(values.iter().rev());
        latest.for_each(|(choice, &value)| choice.value = value);
    }

    /// If the record is for the corpus, notes that the next list's draws are indices into `letters`.
    pub(crate) fn note_alphabet(&mut self, letters: &str) {
        if self.is_for_corpus {
            self.record.alphabets.push((self.record.choices.len(), letters.into()));
        }
    }

    /// Draws from `low..=high`, which must be less than 2⁶⁴ apart. `random` picks the value if the
    /// source leaves it to chance.
    #[track_caller]
    #[inline]
    pub(crate) fn draw(
        &mut self,
        low: i128,
        high: i128,
        random: impl Fn(&mut Swarm, Bounds) -> u64,
    ) -> i128 {
        self.draw_around(0, low, high, random)
    }

    /// As `draw`, for a value that shrinks towards `origin`. Every draw comes through here.
    #[track_caller]
    #[inline]
    pub(crate) fn draw_around(
        &mut self,
        origin: u8,
        low: i128,
        high: i128,
        random: impl Fn(&mut Swarm, Bounds) -> u64,
    ) -> i128 {
        assert!(low <= high, "cannot choose from the empty range {low}..={high}");
        assert!(
            self.record.drawn < MOST_DRAWS,
            "drew more than {MOST_DRAWS} choices for one input"
        );
        let site = self.label.at(Location::caller());
        let bounds = Choice { value: low, low, high, site, origin };
        // Nearly every draw of a search is a list item that is not recorded.
        if !self.keeps_tape && self.is_free() && self.enclosed > 0 {
            let value = match &mut self.source {
                Source::Random(swarm, _) => {
                    Some(bounds.widen(swarm.next(Bounds::of(bounds), &random)))
                }
                #[cfg(crosscheck_fuzz)]
                Source::Spliced(splice) => splice.recorded(bounds),
                _ => None,
            };
            if let Some(value) = value {
                self.record.count(value);
                return value;
            }
        }
        self.draw_with_care(origin, low, high, site, random)
    }

    #[inline(never)]
    fn draw_with_care(
        &mut self,
        origin: u8,
        low: i128,
        high: i128,
        site: Site,
        random: impl Fn(&mut Swarm, Bounds) -> u64,
    ) -> i128 {
        if self.enclosed == 0 {
            self.count_outer_draw();
        }
        let bounds = Choice { value: low, low, high, site, origin };
        let is_random = matches!(self.source, Source::Random(..)) && self.is_free();
        let value = match if is_random { None } else { self.settled(bounds) } {
            Some(value) => value,
            None => self.unseen(
                |choices| bounds.widen(choices.chance().next(Bounds::of(bounds), &random)),
                |start, &value| start.then(value),
            ),
        };
        self.record.count(value);
        self.drop_long_tape();
        if self.keeps_tape {
            self.record.choices.push(Choice { value, ..bounds });
            self.enter(move || Event::Draw(Choice { value, ..bounds }));
        }
        value
    }

    /// Whether the source picks the next value: it is not forced, nor held at its simplest to end a
    /// recursion.
    #[inline]
    fn is_free(&self) -> bool {
        self.forced.is_empty() && self.overgrown < 2
    }

    #[inline]
    fn chance(&mut self) -> &mut Swarm {
        match &mut self.source {
            Source::Random(swarm, _) => swarm,
            Source::Spliced(splice) => splice.improvise(),
            Source::Replay(_) | Source::Bytes(_) => unreachable!("these leave nothing to chance"),
        }
    }

    /// The next value, unless it is left to chance.
    fn settled(&mut self, bounds: Choice) -> Option<i128> {
        match (self.is_free(), &mut self.source) {
            (true, Source::Spliced(splice)) => match splice.recorded(bounds) {
                None if splice.improvised > PATIENCE => Some(self.give_up_drawing(bounds)),
                recorded => recorded,
            },
            _ => Some(self.dictated(bounds)),
        }
    }

    /// The next value, when it is forced or comes from a tape or bytes.
    fn dictated(&mut self, bounds: Choice) -> i128 {
        let (drawn, patience) = (self.record.drawn, PATIENCE + 16 * self.record.size.items);
        match (self.forced.pop(), &mut self.source) {
            (_, Source::Replay(replay)) if replay.improvised > patience => {
                self.give_up_drawing(bounds)
            }
            (_, Source::Bytes(bytes)) if bytes.is_empty() && drawn > patience => {
                self.give_up_drawing(bounds)
            }
            (Some(value), _) => value.clamp(bounds.low, bounds.high),
            (None, Source::Replay(replay)) if self.overgrown < 2 => replay.value(bounds),
            (None, Source::Bytes(bytes)) if self.overgrown < 2 => {
                bounds.value_at(bytes.int_in_range(0..=bounds.last_rank()).unwrap_or(0))
            }
            // Forcing a node's first draw did not end the recursion, so every draw is now the
            // simplest.
            (None, _) => bounds.simplest(),
        }
    }

    fn count_outer_draw(&mut self) {
        if self.record.size.outer_draws == self.bound.outer_draws {
            self.leave_bounds(self.bound.items);
        }
        self.record.size.outer_draws += 1;
    }
}
