//! Choices from a tape that the fuzzer has edited, with random ones wherever it has none.

use super::{Replay, Seed, Swarm};
use crate::harness::Choice;

/// A tape in two parts. Draws take from the part before the seam for as long as it has values from
/// their site. The part after it waits for a draw that takes its first value.
pub(crate) struct Spliced {
    pub choices: Vec<Choice>,
    pub seam: usize,
}

impl Spliced {
    pub fn whole(choices: Vec<Choice>) -> Self {
        Self { seam: choices.len(), choices }
    }
}

pub(super) struct Splice<'a> {
    replay: Replay<'a>,
    after_seam: &'a [Choice],
    seed: Seed,
    /// Most edits need none.
    swarm: Option<Box<Swarm>>,
    /// How many draws were random.
    pub improvised: usize,
}

impl<'a> Splice<'a> {
    pub fn new(tape: &'a Spliced, seed: Seed) -> Self {
        let (before, after_seam) = tape.choices.split_at(tape.seam);
        Self { replay: Replay::exact(before), after_seam, seed, swarm: None, improvised: 0 }
    }

    #[inline]
    pub fn recorded(&mut self, bounds: Choice) -> Option<i128> {
        self.replay.recorded(bounds).or_else(|| {
            self.after_seam.first().filter(|first| first.site == bounds.site)?;
            self.replay = Replay::exact(std::mem::take(&mut self.after_seam));
            self.replay.recorded(bounds)
        })
    }

    pub fn improvise(&mut self) -> &mut Swarm {
        self.improvised += 1;
        self.swarm.get_or_insert_with(|| Swarm::new(self.seed.value).into())
    }
}
