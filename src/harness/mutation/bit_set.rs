//! A list of small numbers as optimized code often sees it: as the bits of one word.

use super::with_items;
use crate::harness::source::Spliced;
use crate::harness::tape::edit;
use crate::harness::{Choice, Record, Site};

/// A longer list is likely to have every member.
const MOST_ITEMS: usize = 128;
/// How many of an item's first draws are tried as its member.
const DRAWS_TRIED: usize = 4;

/// The values that the items of a list have drawn at one site.
pub(super) struct BitSet<'a> {
    record: &'a Record,
    /// Its index in the record.
    pub list: usize,
    pub site: Site,
    /// The draws of each item, and which of those is its member.
    items: Vec<(&'a [Choice], usize)>,
    members: u64,
    /// The members that could be drawn.
    possible: u64,
}

impl<'a> BitSet<'a> {
    pub fn all_of(record: &'a Record, list: usize) -> impl Iterator<Item = Self> {
        let items = &record.lists[list].columns[0];
        let first = items.first().filter(|_| items.len() <= MOST_ITEMS);
        let draws = first.into_iter().flat_map(|item| &record.choices[item.clone()]);
        draws.take(DRAWS_TRIED).filter_map(move |draw| Self::at(record, list, draw.site))
    }

    pub fn at(record: &'a Record, list: usize, site: Site) -> Option<Self> {
        let mut set = Self { record, list, site, items: Vec::new(), members: 0, possible: 0 };
        for draws in record.lists[list].columns[0].iter().map(|item| &record.choices[item.clone()])
        {
            let place =
                draws.iter().position(|it| it.site == site && it.low >= 0 && it.high < 64)?;
            set.members |= 1 << draws[place].value;
            set.possible |= u64::MAX >> (63 - draws[place].high);
            set.items.push((draws, place));
        }
        Some(set)
    }

    pub fn can_replace(&self, from: u64, to: u64) -> bool {
        from != 0 && from & !self.members == 0 && to & !self.possible == 0
    }

    /// The tape with the members `to` in place of the members `from`. Those may be the items of one
    /// kind, so each new item is a copy of one of them.
    pub fn replaced(&self, from: u64, to: u64) -> Option<Spliced> {
        let member = |&(draws, place): &(&[Choice], usize)| draws[place].value;
        let among = |bits: u64| self.items.iter().filter(move |item| bits >> member(item) & 1 == 1);
        let added = (0..64).filter(|bit| (to & !from) >> bit & 1 == 1).zip(among(from).cycle());
        let kept = among(!(from ^ to)).map(|item| (member(item), item));
        let mut items = Vec::from_iter(kept.chain(added));
        if self.items.is_sorted_by_key(member) {
            items.sort_by_key(|&(value, _)| value);
        }
        let mut tape = Vec::new();
        for &(value, &(draws, place)) in &items {
            tape.extend(edit::set(draws, [(place, value)]));
        }
        with_items(self.record, &self.record.lists[self.list], items.len(), &tape)
    }
}
