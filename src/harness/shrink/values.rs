//! Passes that make numbers simpler.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::structure::SHORT_TAPE;
use super::{Shrinker, Step};
use crate::harness::Choice;
use crate::harness::tape::edit;

/// How many of the simplest values are each tried in turn, where bisection may step over them.
const SCANNED_RANKS: i128 = 8;
/// How many later values each value is paired with.
const PARTNERS: usize = 4;
/// How many values of one site are too many to put in order by exchanges.
const LONG_RUN: usize = 10_000;

impl Shrinker<'_> {
    /// Gives the simplest value to all draws of a site, then to halves, quarters, and so on.
    pub(super) fn zero_blocks(&mut self) -> Step {
        for mut places in self.values_by_site() {
            let mut width = usize::MAX;
            loop {
                places.retain(|&place| self.unsimplified(place).is_some());
                width = width.div_ceil(2).min(places.len());
                if width < 2 {
                    break;
                }
                for block in places.chunks(width) {
                    let zero = |&place: &usize| Some((place, self.unsimplified(place)?.simplest()));
                    self.attempt(&edit::set(
                        &self.best.record.choices,
                        block.iter().filter_map(zero),
                    ))?;
                }
            }
        }
        Ok(())
    }

    /// Sorts the values of a site that has very many, since swaps move a value only a few places.
    pub(super) fn sort_long_runs(&mut self) -> Step {
        let record = self.record();
        for places in self.values_by_site().iter().filter(|places| places.len() > LONG_RUN) {
            let site = record.choices[places[0]].site;
            self.attempt(&edit::sort_values(&self.best.record.choices, site))?;
        }
        Ok(())
    }

    /// Values that only fail while they are equal go down together.
    pub(super) fn lower_equal_values(&mut self) -> Step {
        let mut groups = self.grouped(|choice| choice.value);
        groups.extend(self.grouped(|choice| (choice.value, choice.site)));
        for mut places in groups {
            let Some(first) = self.unsimplified(places[0]) else { continue };
            places.retain(|&place| {
                self.unsimplified(place).is_some_and(|it| it.value == first.value)
            });
            if places.len() > 1 {
                self.lower(&places, false)?;
            }
        }
        Ok(())
    }

    pub(super) fn lower_each_value(&mut self) -> Step {
        self.values().into_iter().try_for_each(|place| self.lower(&[place], false))
    }

    /// For failures that come and go as a value falls, such as on odd numbers only.
    pub(super) fn scan_each_value(&mut self) -> Step {
        for place in self.values() {
            let Some(choice) = self.unsimplified(place) else { continue };
            for rank in (1..choice.rank().min(SCANNED_RANKS)).chain([choice.rank() - 1]) {
                if self.attempt(&edit::set(
                    &self.best.record.choices,
                    [(place, choice.value_at(rank))],
                ))? {
                    break;
                }
            }
            self.lower(&[place], true)?;
        }
        Ok(())
    }

    /// Lowers all values of a site by one amount, which keeps their differences.
    pub(super) fn shift_together(&mut self) -> Step {
        for places in self.values_by_site() {
            if places.len() > 1 {
                self.shift(&places, true)?;
            }
        }
        Ok(())
    }

    /// For two values that cannot be lowered alone. Tries the first one rank simpler with the
    /// second at its simplest, and then both lowered by the same amount.
    pub(super) fn lower_pairs(&mut self) -> Step {
        for (first, second) in self.pairs(&self.values()) {
            let (Some(one), Some(other)) = (self.unsimplified(first), self.unsimplified(second))
            else {
                continue;
            };
            let edits = [(first, one.value_at(one.rank() - 1)), (second, other.simplest())];
            if !self.attempt(&edit::set(&self.best.record.choices, edits))? {
                self.shift(&[first, second], false)?;
            }
        }
        Ok(())
    }

    /// Makes a value simpler at the cost of a later one from its site. It swaps them, or borrows as
    /// in subtraction (from 3, 0 to 2, 9), in case they are the digits of one long number.
    pub(super) fn trade_values(&mut self) -> Step {
        for places in self.values_by_site() {
            for (index, &first) in places.iter().enumerate() {
                for &second in places[index + 1..].iter().take(PARTNERS) {
                    let tape = &self.record().choices;
                    let (Some(one), Some(other)) = (self.unsimplified(first), tape.get(second))
                    else {
                        break;
                    };
                    let exchange = [(first, other.value), (second, one.value)];
                    let borrow = [(first, one.value_at(one.rank() - 1)), (second, other.high)];
                    let could_borrow = second == first + 1 && other.is_simplest();
                    if !self.attempt(&edit::set(tape, exchange))? && could_borrow {
                        self.detour(&edit::set(tape, borrow), |it| it.lower(&[second], false))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds one value to a later one of its site, which keeps their sum. A sum that does not fit
    /// wraps round, as it may in the code under test, or else only what fits is moved.
    pub(super) fn move_weight(&mut self) -> Step {
        let pairs: Vec<_> =
            self.values_by_site().iter().flat_map(|places| self.pairs(places)).collect();
        for (from, to) in pairs {
            let (Some(giver), Some(taker)) = (self.unsimplified(from), self.unsimplified(to))
            else {
                continue;
            };
            if taker.last_rank() < SCANNED_RANKS {
                continue;
            }
            let sum = taker.value + giver.value - giver.simplest();
            let wrapped = taker.low + (sum - taker.low).rem_euclid(taker.last_rank() + 1);
            let fitting = sum.clamp(taker.low, taker.high);
            for (kept, taken) in [(0, wrapped), (sum - fitting, fitting)] {
                let edits = [(from, giver.simplest() + kept), (to, taken)];
                if self.attempt(&edit::set(&self.best.record.choices, edits))? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Lowers the equal values at `places`.
    fn lower(&mut self, places: &[usize], insist: bool) -> Step {
        let Some(choice) = self.unsimplified(places[0]) else { return Ok(()) };
        let record = self.record();
        let set = |value| edit::set(&record.choices, places.iter().map(|&place| (place, value)));
        if self.attempt(&set(choice.simplest()))? {
            return Ok(());
        }
        if choice.value < 0 && -choice.value <= choice.high {
            self.attempt(&set(-choice.value))?;
        }
        self.shift(places, insist)
    }

    /// Moves the values at `places` towards their simplest, all by the same amount.
    fn shift(&mut self, places: &[usize], insist: bool) -> Step {
        let strides = places.iter().filter_map(|&place| {
            let choice = self.unsimplified(place)?;
            Some((place, (choice.simplest() - choice.value).signum()))
        });
        self.slide(&strides.collect::<Vec<_>>(), Choice::simplest, insist)
    }

    /// Values that must stay close to each other fall only a little in each round. If the tape is
    /// as long as `earlier`, this repeats the change between them as many times as still fails.
    pub(super) fn follow_trend(&mut self, earlier: &[Choice]) -> Step {
        let tape = &self.best.record.choices;
        if tape.len() != earlier.len() {
            return Ok(());
        }
        let changes = tape.iter().zip(earlier).map(|(now, then)| now.value - then.value);
        let strides: Vec<_> = changes.enumerate().filter(|&(_, stride)| stride != 0).collect();
        if strides.len() < 2 { Ok(()) } else { self.slide(&strides, Choice::simplest, false) }
    }

    /// Where size is measured in bytes, raises values: a later option may print less.
    pub(super) fn raise_for_shorter_text(&mut self) -> Step {
        if self.best.record.size.bytes == 0 {
            return Ok(());
        }
        for place in self.values().into_iter().take(SHORT_TAPE) {
            let record = self.record();
            let Some(&choice) = record.choices.get(place) else { break };
            if choice.last_rank() > 4 * SCANNED_RANKS {
                self.slide(&[(place, 1)], |choice| choice.high, false)?;
                continue;
            }
            for rank in choice.rank() + 1..=choice.last_rank() {
                if self.attempt(&edit::set(&record.choices, [(place, choice.value_at(rank))]))? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds a multiple of each `(place, stride)`, the same for all, without passing `goal`.
    /// Bisection finds the largest multiple that still fails. Unless told to `insist`, it does not
    /// bisect if one stride and two strides both make the failure go away.
    fn slide(
        &mut self,
        strides: &[(usize, i128)],
        goal: fn(&Choice) -> i128,
        insist: bool,
    ) -> Step {
        let tape = &self.record().choices;
        let room = strides.iter().map(|&(at, stride)| (goal(&tape[at]) - tape[at].value) / stride);
        let Some(distance) = room.min().filter(|&distance| distance > 0) else { return Ok(()) };
        let mut fails_at = |left: i128| {
            let moved =
                |&(at, stride): &(usize, i128)| (at, tape[at].value + stride * (distance - left));
            Ok((0..distance).contains(&left)
                && self.attempt(&edit::set(tape, strides.iter().map(moved)))?)
        };
        if fails_at(0)? || fails_at(1)? {
            return Ok(());
        }
        let (mut passing, mut failing) = (1, distance);
        if !insist {
            failing = match () {
                () if fails_at(distance - 1)? => distance - 1,
                () if fails_at(distance - 2)? => distance - 2,
                () => return Ok(()),
            };
        }
        while failing - passing > 1 {
            // Bisect the exponent first, which takes six steps where plain bisection may take 64.
            let magnitude = 1 << u32::midpoint(passing.ilog2(), failing.ilog2());
            let middle = if failing / passing > 16 { magnitude } else { passing.midpoint(failing) };
            if fails_at(middle)? { failing = middle } else { passing = middle }
        }
        Ok(())
    }

    /// The choice at `place`, if it is still there and can get simpler.
    pub(super) fn unsimplified(&self, place: usize) -> Option<Choice> {
        self.best.record.choices.get(place).copied().filter(|choice| !choice.is_simplest())
    }

    /// Every place but the counts of declared lists, which deleting items takes care of.
    pub(super) fn values(&self) -> Vec<usize> {
        let record = &self.best.record;
        let counts: HashSet<usize> = record.lists.iter().filter_map(|list| list.count).collect();
        (0..record.choices.len()).filter(|place| !counts.contains(place)).collect()
    }

    pub(super) fn values_by_site(&self) -> Vec<Vec<usize>> {
        self.grouped(|choice| choice.site)
    }

    /// Places with the same key, in the order of each group's first.
    fn grouped<K: Hash + Eq>(&self, key: impl Fn(&Choice) -> K) -> Vec<Vec<usize>> {
        let mut groups: HashMap<K, Vec<usize>> = HashMap::new();
        for place in self.values() {
            groups.entry(key(&self.best.record.choices[place])).or_default().push(place);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_unstable();
        groups
    }

    fn pairs(&self, places: &[usize]) -> Vec<(usize, usize)> {
        let places: Vec<usize> =
            places.iter().copied().filter(|&place| self.unsimplified(place).is_some()).collect();
        let partners = |index: usize| places[index + 1..].iter().take(PARTNERS);
        (0..places.len())
            .flat_map(|index| partners(index).map(move |&partner| (index, partner)))
            .map(|(index, partner)| (places[index], partner))
            .collect()
    }
}
