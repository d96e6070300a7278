//! A *recipe* is what another thread or process needs to make the same case.

use std::sync::Arc;

use super::{Choices, Extreme, Given, Layer, Listing, Seed, Source, Splice, Spliced};
use crate::harness::Choice;

/// A tag of a whole word keeps copies aligned, which makes each case measurably cheaper.
#[derive(Debug, Clone)]
#[repr(u64)]
pub(crate) enum Recipe {
    Random(Seed),
    Replay(Arc<[Choice]>),
    Listed(Arc<[Choice]>, Layer),
    /// An edited tape, and the seed of the draws that it lacks.
    Mutant(Arc<Spliced>, Seed),
    /// A fuzzer's raw bytes.
    Bytes(Vec<u8>),
    /// A file in the subject's format, and the index of a case in it. It takes no choices.
    Text(Arc<Vec<u8>>, usize),
    Given(Arc<Given>),
}

impl Recipe {
    pub fn seed(&mut self) -> Option<&mut Seed> {
        if let Self::Random(seed) | Self::Mutant(_, seed) = self { Some(seed) } else { None }
    }

    pub fn extreme(&self) -> Option<Extreme> {
        if let Self::Random(seed) | Self::Mutant(_, seed) = self { seed.extreme } else { None }
    }

    #[inline]
    pub fn choices(&self) -> Choices<'_> {
        match self {
            Self::Random(seed) => Choices { keeps_tape: true, ..Choices::random(*seed) },
            Self::Replay(tape) => Choices::replay(tape),
            Self::Listed(tape, bound) => Listing::choices(tape, *bound),
            Self::Mutant(tape, seed) => {
                // One edited length could otherwise make an input of any size.
                let most = 2 * tape.choices.len() + 64;
                let mut choices = Choices::new(Source::Spliced(Splice::new(tape, *seed)));
                choices.bound = Layer { outer_draws: most, ..Layer::of(most) };
                choices
            }
            Self::Bytes(bytes) => Choices::from_bytes(bytes),
            Self::Text(..) => Choices::replay(&[]),
            Self::Given(given) => Choices::of_given(given),
        }
    }
}

impl Choices<'_> {
    /// Call this before the first draw, unless the choices are random.
    pub(crate) fn recipe(&self) -> Recipe {
        if let Some(given) = self.given {
            return Recipe::Given(Arc::clone(given));
        }
        match &self.source {
            Source::Random(_, seed) => Recipe::Random(*seed),
            Source::Replay(replay) if replay.is_lenient() => Recipe::Replay(replay.rest().into()),
            Source::Replay(replay) => Recipe::Listed(replay.rest().into(), self.bound),
            Source::Spliced(splice) => Recipe::Mutant(Arc::clone(splice.tape), splice.seed),
            Source::Bytes(bytes) => {
                Recipe::Bytes(bytes.peek_bytes(bytes.len()).unwrap_or_default().into())
            }
        }
    }
}
