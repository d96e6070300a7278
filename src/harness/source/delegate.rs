//! Choices for a generator that prints its input from another process.

use super::{Choices, NoCase, PATIENCE, Seed, Source};
use crate::harness::Choice;

/// What the generator is to draw.
#[derive(Clone, Copy)]
pub(crate) enum Plan<'a> {
    Random {
        seed: Seed,
        keeps_tape: bool,
    },
    /// Replay `tape` as [`Replay`](super::Replay) does, and give up after `most` draws.
    Replay {
        tape: &'a [Choice],
        is_lenient: bool,
        most: usize,
    },
}

/// What the generator drew and printed.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Drawn {
    pub count: usize,
    /// As many of the draws as were kept.
    pub choices: Vec<Choice>,
    /// What it printed, unless it gave up.
    pub text: Option<Vec<u8>>,
}

impl Choices<'_> {
    /// Hands all the drawing to `generate`. The input's size is then the length of its text.
    pub(crate) fn delegate(
        &mut self,
        generate: impl FnOnce(Plan<'_>) -> Result<Drawn, NoCase>,
    ) -> Result<Vec<u8>, NoCase> {
        let plan = match &mut self.source {
            Source::Random(swarm, seed) => {
                let seed = Seed { value: swarm.seed(), ..*seed };
                Plan::Random { seed, keeps_tape: self.keeps_tape }
            }
            Source::Replay(replay) => {
                let (tape, is_lenient) = (replay.rest(), replay.is_lenient());
                Plan::Replay { tape, is_lenient, most: 2 * tape.len() + PATIENCE }
            }
            Source::Bytes(_) | Source::Spliced(_) => unreachable!("other processes are not fuzzed"),
        };
        let Drawn { count, choices, text } = generate(plan)?;
        (self.record.drawn, self.record.choices) = (count, choices);
        let text = text.ok_or(NoCase::Endless)?;
        (self.record.size.bytes, self.record.size.outer_draws) = (text.len(), count);
        Ok(text)
    }
}
