//! A *recipe* is a seed or a tape, from which another thread or process can make the same case.

use std::sync::Arc;

use super::{Choices, Layer, Listing, Seed, Source};
use crate::harness::Choice;

#[derive(Debug, Clone)]
pub(crate) enum Recipe {
    Random(Seed),
    Replay(Arc<[Choice]>),
    Listed(Arc<[Choice]>, Layer),
}

impl Recipe {
    pub fn choices(&self) -> Choices<'_> {
        match self {
            Self::Random(seed) => Choices::random(*seed).keeping_tape(),
            Self::Replay(tape) => Choices::replay(tape),
            Self::Listed(tape, bound) => Listing::choices(tape, *bound),
        }
    }
}

impl Choices<'_> {
    /// Call this before the first draw.
    pub(crate) fn recipe(&self) -> Recipe {
        match &self.source {
            Source::Random(_, seed) => Recipe::Random(*seed),
            Source::Replay(replay) if replay.is_lenient() => Recipe::Replay(replay.rest().into()),
            Source::Replay(replay) => Recipe::Listed(replay.rest().into(), self.bound),
            Source::Bytes(_) | Source::Spliced(_) => unreachable!("a fuzzer watches its own cases"),
        }
    }
}
