//! What a guided search has learned: for each feature, the case that does best on it. The search goes
//! on from those by mutating their tapes.

use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;

use crate::harness::Record;
use crate::harness::source::ordinal_of;

/// A slower case is not saved, since plain `cargo test` replays each, and without optimization.
pub(crate) const QUICK: Duration = Duration::from_millis(50);

/// Something that a case did, such as to take a branch, and how well.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Feature {
    /// They are numbered densely. Zero is that of the score.
    pub key: u32,
    /// Above zero. A higher one is better, and with [`SETTLED`](Self::SETTLED) no case is needed.
    pub level: u64,
}

impl Feature {
    pub const SETTLED: u64 = u64::MAX;

    pub fn of_score(score: f64) -> Self {
        Self { key: 0, level: (ordinal_of(score) - i128::from(i64::MIN)) as u64 }
    }
}

/// What a case adds to a corpus.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gain {
    /// It does what another does, in fewer draws.
    Shorter,
    Higher,
    New,
}

pub(crate) struct Entry {
    /// No other entry has had it.
    pub id: u32,
    pub record: Rc<Record>,
    /// How long its case took.
    pub time: Duration,
    /// How often it has been chosen.
    pub turns: u32,
    /// How many of its next turns it misses, to make up for a long one.
    pub misses: u32,
}

#[derive(Default, Clone, Copy)]
struct Holder {
    level: u64,
    draws: u32,
    entry: u32,
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// The entry that last gained a new feature or a higher level is at the end.
    pub entries: Vec<Entry>,
    /// For each feature's key, the entry that does best on it.
    holders: Vec<Holder>,
    /// How many features each entry holds, by its id.
    held: Vec<u32>,
}

impl Corpus {
    #[inline]
    pub fn gain(&self, features: &[Feature], draws: usize, time: Duration) -> Option<Gain> {
        let draws = length_of(draws, time);
        features.iter().filter_map(|&feature| self.gain_on(feature, draws)).max()
    }

    #[inline]
    fn gain_on(&self, Feature { key, level }: Feature, draws: u32) -> Option<Gain> {
        let holder = self.holders.get(key as usize).copied().unwrap_or_default();
        match level {
            _ if holder.level == 0 => Some(Gain::New),
            _ if level > holder.level => Some(Gain::Higher),
            // A small saving is not worth changing the user's files for.
            _ => (level == holder.level && 4 * u64::from(draws) < 3 * u64::from(holder.draws))
                .then_some(Gain::Shorter),
        }
    }

    /// Gives the case each feature that it does best on, and drops the entries that are left with none.
    /// Returns its id.
    pub fn add(&mut self, record: Rc<Record>, features: &[Feature], time: Duration) -> u32 {
        let (id, draws) = (self.held.len() as u32, length_of(record.drawn, time));
        let is_further = self.gain(features, record.drawn, time) > Some(Gain::Shorter);
        self.held.push(0);
        for &feature @ Feature { key, level } in features {
            if self.gain_on(feature, draws).is_none() {
                continue;
            }
            self.holders.resize(self.holders.len().max(key as usize + 1), Holder::default());
            let holder = &mut self.holders[key as usize];
            self.held[holder.entry as usize] -= u32::from(holder.level > 0);
            self.held[id as usize] += u32::from(level != Feature::SETTLED);
            *holder = Holder {
                level,
                draws: if level == Feature::SETTLED { 0 } else { draws },
                entry: id,
            };
        }
        let place = if is_further { self.entries.len() } else { 0 };
        self.entries.insert(place, Entry { id, record, time, turns: 0, misses: 0 });
        self.entries.retain(|entry| self.held[entry.id as usize] > 0);
        id
    }

    /// The index of the entry with the fewest turns among a few: the latest half of the time, and else any.
    pub fn choose(&mut self, rng: &mut Rng) -> usize {
        let len = self.entries.len() as u32;
        loop {
            let first = if rng.bool() { len.saturating_sub(2 << rng.u8(..4)) } else { 0 };
            let rivals = [(); 3].map(|()| rng.u32(first..len) as usize);
            let chosen = rivals
                .into_iter()
                .min_by_key(|&at| self.entries[at].turns)
                .expect("there are three");
            let entry = &mut self.entries[chosen];
            entry.turns += 1;
            match entry.misses.checked_sub(1) {
                Some(misses) => entry.misses = misses,
                None => return chosen,
            }
        }
    }
}

/// A case that is too slow to be saved gives way to any that is not.
#[inline]
fn length_of(draws: usize, time: Duration) -> u32 {
    if time < QUICK { draws as u32 } else { u32::MAX }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_case_is_never_the_shorter_one() {
        let (mut corpus, features) = (Corpus::default(), [Feature { key: 1, level: 1 }]);
        let record = |drawn| Rc::new(Record { drawn, ..Record::default() });
        corpus.add(record(1), &features, QUICK);
        assert_eq!(corpus.gain(&features, 9, Duration::ZERO), Some(Gain::Shorter));
        corpus.add(record(9), &features, Duration::ZERO);
        assert_eq!(corpus.gain(&features, 1, QUICK), None);
    }

    #[test]
    fn an_entry_stays_for_as_long_as_it_is_the_best_at_something() {
        let mut corpus = Corpus::default();
        let mut add = |drawn, features: &[(u32, u64)]| {
            let features =
                Vec::from_iter(features.iter().map(|&(key, level)| Feature { key, level }));
            let gain = corpus.gain(&features, drawn, Duration::ZERO);
            corpus.add(Record { drawn, ..Record::default() }.into(), &features, Duration::ZERO);
            (gain, Vec::from_iter(corpus.entries.iter().map(|entry| entry.id)))
        };
        assert_eq!(add(9, &[(1, 1), (2, 5)]), (Some(Gain::New), vec![0]));
        assert_eq!(add(8, &[(1, 1), (2, 4)]), (None, vec![0]));
        assert_eq!(add(2, &[(1, 1)]), (Some(Gain::Shorter), vec![2, 0]));
        assert_eq!(add(30, &[(2, 6)]), (Some(Gain::Higher), vec![2, 3]));
        assert_eq!(add(30, &[(2, Feature::SETTLED)]), (Some(Gain::Higher), vec![2]));
        assert_eq!(add(1, &[(2, Feature::SETTLED)]), (None, vec![2]));
    }
}
