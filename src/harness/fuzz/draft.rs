//! A *draft* is a mutated tape that the generator has yet to run on.
//!
//! Its bytes include the sites of its draws, which change when the generator's source does. So the
//! corpus never keeps a draft, and one is saved only as the artifact of a crash or a hang.

use super::entry;
use crate::harness::source::{Seed, Spliced};
use crate::harness::{Choice, Choices, Site};

const MAGIC: &[u8] = b"\xcccd1";

pub(super) struct Draft {
    /// Without one, the case is a new random one.
    pub tape: Option<Spliced>,
    pub seed: u64,
    pub most_draws: usize,
}

pub(crate) fn is_draft(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Draft {
    pub fn choices(&self) -> Choices<'_> {
        let seed = Seed { value: self.seed, ordinal: 0 };
        let choices = match &self.tape {
            Some(tape) => Choices::spliced(tape, seed),
            None => Choices::random(seed).keeping_tape(),
        };
        choices.for_corpus(self.most_draws)
    }

    /// The seed, the most draws, the seam, and each draw as the index of its site and its value. An
    /// index that is new is followed by the site itself.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let (mut numbers, mut sites) =
            (vec![self.seed.into(), self.most_draws as i128], Vec::new());
        numbers.extend(self.tape.as_ref().map(|tape| tape.seam as i128));
        for choice in self.tape.iter().flat_map(|tape| &tape.choices) {
            let known = sites.iter().position(|&site| site == choice.site);
            numbers.push(known.unwrap_or(sites.len()) as i128);
            if known.is_none() {
                sites.push(choice.site);
                numbers.push(choice.site.0.into());
            }
            numbers.push(choice.value);
        }
        entry::write_numbers(MAGIC, numbers, bytes);
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut numbers = entry::read_numbers(MAGIC, bytes)?.into_iter();
        let (seed, most_draws) = (numbers.next()? as u64, numbers.next()? as usize);
        let (seam, mut sites, mut choices) = (numbers.next(), Vec::new(), Vec::new());
        while let Some(index) = numbers.next() {
            if index == sites.len() as i128 {
                sites.push(Site(numbers.next()? as u64));
            }
            choices.push(Choice {
                site: *sites.get(index as usize)?,
                ..Choice::literal(numbers.next()?)
            });
        }
        let tape = seam.map(|seam| Spliced { seam: choices.len().min(seam as usize), choices });
        Some(Self { tape, seed, most_draws })
    }
}
