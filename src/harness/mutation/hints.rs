//! From what a case compared to edits of its tape. If one operand is in the tape, the other may get
//! further in its place. If neither is, moving a value or a length by their difference may.

use fastrand::Rng;

use super::bit_set::BitSet;
use super::spelling::Spelling;
use super::{resized, with_value};
use crate::harness::source::Spliced;
use crate::harness::{Choice, Record, Site};

/// A case's hints may take about so many draws to try, within these limits. More would starve the other
/// mutations.
const DRAWS: usize = 8_000;
const FEWEST_HINTS: usize = 16;
const MOST_HINTS: usize = 512;
/// How many places are tried for one operand.
const PLACES: usize = 3;

/// Two things that the code under test compared, and found to differ.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Comparison {
    Numbers { operands: [u64; 2], bytes: u8 },
    Bytes([Vec<u8>; 2]),
}

/// An edit that is yet to be made, since most of a long tape would be copied for each.
pub(crate) enum Hint {
    Value { place: usize, value: i128 },
    Length { list: usize, len: usize },
    Members { list: usize, site: Site, from: u64, to: u64 },
    Respelt(Spliced),
}

impl Hint {
    pub fn apply(self, parent: &Record, rng: &mut Rng) -> Option<Spliced> {
        match self {
            Self::Value { place, value } => with_value(parent, place, value),
            Self::Length { list, len } => resized(parent, &parent.lists[list], len, rng),
            Self::Members { list, site, from, to } => {
                BitSet::at(parent, list, site)?.replaced(from, to)
            }
            Self::Respelt(tape) => Some(tape),
        }
    }
}

/// In a random order. No list is to have more than `room` items.
pub(crate) fn hints(
    record: &Record,
    mut comparisons: Vec<Comparison>,
    room: usize,
    rng: &mut Rng,
) -> Vec<Hint> {
    let lists = record.lists.iter().take(64);
    let texts = Vec::from_iter(lists.clone().filter_map(|list| Spelling::of(record, list)));
    let sets = Vec::from_iter((0..lists.len()).flat_map(|list| BitSet::all_of(record, list)));
    let most = MOST_HINTS.min(FEWEST_HINTS + DRAWS / (1 + record.drawn));
    rng.shuffle(&mut comparisons);
    let mut finder = Finder { record, texts, sets, room, rng, hints: Vec::new() };
    while let Some(comparison) = comparisons.pop().filter(|_| finder.hints.len() < most) {
        match comparison {
            Comparison::Numbers { operands: [one, other], bytes } => {
                if !(finder.replace(one, other, bytes) | finder.replace(other, one, bytes)) {
                    finder.shift(signed(other.wrapping_sub(one), bytes));
                }
            }
            Comparison::Bytes([one, other]) => {
                _ = (finder.respell(&one, &other), finder.respell(&other, &one))
            }
        }
    }
    let mut hints = finder.hints;
    rng.shuffle(&mut hints);
    hints
}

struct Finder<'a> {
    record: &'a Record,
    texts: Vec<Spelling<'a>>,
    sets: Vec<BitSet<'a>>,
    room: usize,
    rng: &'a mut Rng,
    hints: Vec<Hint>,
}

impl Finder<'_> {
    /// Returns whether `from` is likely to have come from the tape.
    fn replace(&mut self, from: u64, to: u64, bytes: u8) -> bool {
        let (tape, unused) = (&self.record.choices, 64 - 8 * u32::from(bytes));
        let places =
            (0..tape.len()).filter(|&place| (tape[place].value as u64 ^ from) << unused == 0);
        let places = self.rng.choose_multiple(places, PLACES);
        for &place in &places {
            let fits = |value: &i128| (tape[place].low..=tape[place].high).contains(value);
            let value = Some(signed(to, bytes)).filter(fits).unwrap_or(to.into());
            // The comparison may have been `<` or `>`.
            [0, 1, -1].into_iter().for_each(|step| self.set(place, value + step));
        }
        // Chance soon finds a set within one byte, and most such operands are counts.
        if from.max(to) > u8::MAX.into() {
            let sets = self.sets.iter().filter(|set| set.can_replace(from, to)).take(PLACES);
            self.hints.extend(sets.map(|&BitSet { list, site, .. }| Hint::Members {
                list,
                site,
                from,
                to,
            }));
        }
        let (width, mut is_spelt) = (usize::from(bytes), false);
        if width > 1 {
            is_spelt |= self.respell(&from.to_le_bytes()[..width], &to.to_le_bytes()[..width]);
            is_spelt |=
                self.respell(&from.to_be_bytes()[8 - width..], &to.to_be_bytes()[8 - width..]);
        }
        if let (true, [Some(from), Some(to)]) =
            (places.is_empty(), [from, to].map(|it| char::from_u32(it.try_into().ok()?)))
        {
            self.respell(from.to_string().as_bytes(), to.to_string().as_bytes());
        }
        self.respell(from.to_string().as_bytes(), to.to_string().as_bytes());
        if signed(from, bytes).min(signed(to, bytes)) < 0 {
            let [from, to] = [from, to].map(|it| signed(it, bytes).to_string());
            self.respell(from.as_bytes(), to.as_bytes());
        }
        // A small number is in most tapes by chance.
        (is_spelt || !places.is_empty())
            && signed(from, bytes).abs() > 16
            && signed(!from, bytes) != 0
    }

    /// An operand may be a sum or a difference, or the length of a part.
    fn shift(&mut self, difference: i128) {
        let (tape, lists) = (&self.record.choices, &self.record.lists);
        let is_wide = |it: &Choice| it.last_rank() >= difference.abs().max(16);
        let places =
            self.rng.choose_multiple((0..tape.len()).filter(|&at| is_wide(&tape[at])), PLACES);
        let count = self.rng.choice(lists).and_then(|list| list.count);
        for place in places.into_iter().chain(count) {
            let Choice { value, low, .. } = tape[place];
            for value in [value + difference, value - difference] {
                let wraps = tape[place].last_rank() >= u32::MAX.into() && Some(place) != count;
                self.set(
                    place,
                    if wraps {
                        low + (value - low).rem_euclid(tape[place].last_rank() + 1)
                    } else {
                        value
                    },
                );
            }
        }
    }

    fn set(&mut self, place: usize, value: i128) {
        let Choice { low, high, .. } = self.record.choices[place];
        match self.record.lists.iter().position(|list| list.count == Some(place)) {
            // A length beyond all reason is a check for overflow.
            Some(list) if (low..1 << 20).contains(&value) => {
                self.hints.push(Hint::Length { list, len: self.room.min(value as usize) });
            }
            None if (low..=high).contains(&value) => self.hints.push(Hint::Value { place, value }),
            _ => {}
        }
    }

    fn respell(&mut self, from: &[u8], to: &[u8]) -> bool {
        let found = self.texts.iter().flat_map(|text| text.find(from).map(move |at| (text, at)));
        let found = self.rng.choose_multiple(found, PLACES - 1);
        let tapes = found.iter().filter_map(|&(text, at)| text.replaced(at..at + from.len(), to));
        self.hints.extend(tapes.map(Hint::Respelt));
        !found.is_empty()
    }
}

fn signed(value: u64, bytes: u8) -> i128 {
    let unused = 64 - 8 * u32::from(bytes);
    ((value << unused) as i64 >> unused).into()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::harness::source::Seed;
    use crate::harness::{Choices, Recipe};

    #[test]
    fn a_compared_word_is_made_of_the_items_of_one_kind() {
        let generate = |choices: &mut Choices<'_>| {
            let mut lowest = 0;
            choices.counted_vec(..=64, |choices, later| {
                lowest = 1 + choices.int(lowest..64 - later);
                (lowest - 1, choices.bool())
            })
        };
        let tape = [4, 3, 0, 9, 1, 20, 0, 40, 1].map(Choice::bare);
        let (mut choices, rng) = (Choices::replay(&tape).for_corpus(), &mut Rng::with_seed(0));
        generate(&mut choices);
        let operands = [1 << 9 | 1 << 40, 1 << 1 | 1 << 20 | 1 << 40 | 1 << 63];
        let record = choices.into_record();
        let hint =
            hints(&record, vec![Comparison::Numbers { operands, bytes: 8 }], 9, rng).remove(0);
        let mutant = Recipe::Mutant(Arc::new(hint.apply(&record, rng).unwrap()), Seed::new(0));
        let expected = [(1, true), (3, false), (20, true), (40, true), (63, true)];
        assert_eq!(generate(&mut mutant.choices()), expected);
    }

    #[test]
    fn a_compared_word_is_spelt_in_each_kind_of_text() {
        let kinds: [(fn(&mut Choices<'_>) -> _, _); 3] = [
            (|it| it.bytes(..), [97, 97, 97]),
            (|it| it.string(.., ..).into(), [97, 97, 97]),
            (|it| it.string(.., "xyza").into(), [3, 3, 3]),
        ];
        for (generate, values) in kinds {
            let tape = Vec::from_iter([3].into_iter().chain(values).map(Choice::bare));
            let (mut choices, rng) = (Choices::replay(&tape).for_corpus(), &mut Rng::with_seed(0));
            generate(&mut choices);
            let (record, compared) = (choices.into_record(), [b"zzy", b"aaa"].map(Vec::from));
            let hint = hints(&record, vec![Comparison::Bytes(compared)], 9, rng).remove(0);
            let mutant = Recipe::Mutant(Arc::new(hint.apply(&record, rng).unwrap()), Seed::new(0));
            assert_eq!(generate(&mut mutant.choices()), b"zzy");
        }
    }
}
