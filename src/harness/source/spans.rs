//! Lists and nodes: the spans of a tape that can be removed or moved as a whole.

use std::panic::Location;

use arbitrary::Unstructured;

use super::journal::{Event, Span};
use super::{Choices, MOST_DRAWS, Source};
use crate::harness::{List, Site};

/// When a fuzzer's bytes choose, nodes deeper than this are forced to be leaves.
const DEEPEST_FUZZED: usize = 32;
/// Nodes are forced to be leaves once a mutant has made this many random draws.
const MOST_SPLICED_DRAWS: usize = 32;
/// Random nodes are forced to be leaves once the input has this many items.
const MOST_RANDOM_NODES: usize = 10_000;

impl Choices<'_> {
    /// A list of `fewest` to `most` items. Each item is told how many come after it.
    #[track_caller]
    pub(crate) fn list<T>(
        &mut self,
        fewest: i128,
        most: i128,
        mut item: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let count = self.record.choices.len();
        let len = self.length(fewest, most);
        let list = self.record.lists.len();
        if self.keeps_tape {
            self.record.lists.push(List { count: Some(count), len, columns: Vec::new() });
            self.enter(|| Event::Open(Span::List));
        }

        let label = self.label.at(Location::caller());
        let outer_echo = self.swarm().map(|swarm| swarm.open_list());
        let mut spans = Vec::with_capacity(if self.keeps_tape { len } else { 0 });
        let items = self.enclose(label, |choices| {
            let mut items = Vec::with_capacity(len);
            for later in (0..len).rev() {
                if let Some(swarm) = choices.swarm() {
                    swarm.start_item();
                }
                let start = choices.record.choices.len();
                choices.enter(|| Event::Item);
                items.push(item(choices, later));
                if choices.keeps_tape {
                    spans.push(start..choices.record.choices.len());
                }
            }
            items
        });
        if let Some((swarm, outer_echo)) = self.swarm().zip(outer_echo) {
            swarm.close_list(outer_echo);
        }
        if self.keeps_tape {
            self.record.lists[list].columns.push(spans);
            self.enter(|| Event::Close);
        }
        items
    }

    #[track_caller]
    fn length(&mut self, fewest: i128, mut most: i128) -> usize {
        let (items, drawn, enclosed) = (self.record.size.items, self.record.drawn, self.enclosed);
        let room = (self.bound.items - items) as i128;
        if fewest <= most && room < most {
            if room < fewest {
                self.leave_bounds();
            } else {
                most = room;
                self.meet_bound();
            }
        }
        if let (Source::Bytes(bytes), []) = (&mut self.source, &self.forced[..]) {
            self.forced.push(fewest + fuzzed_length(bytes, (most - fewest).max(0)));
        }
        let len = self.draw(fewest, most, |swarm, it| swarm.length(it, items, drawn, enclosed));
        assert!(len <= MOST_DRAWS as i128, "a list may have at most {MOST_DRAWS} items");
        self.add_items(len as usize);
        len as usize
    }

    /// One node of a recursive structure.
    #[track_caller]
    pub(crate) fn recurse<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.add_items(1);
        let (node, start) = (self.record.nodes.len(), self.record.choices.len());
        if self.keeps_tape {
            self.record.nodes.push(start..start);
            self.enter(|| Event::Open(Span::Node));
        }
        let winds_up = self.is_too_deep();
        if winds_up {
            self.forced = vec![0];
            self.overgrown += 1;
            assert!(self.overgrown < 64, "recursed without end: the simplest node must be a leaf");
        }
        self.depth += 1;
        // The label is the same at every depth, so that any node can take the place of another.
        let built = self.enclose(Site::ANY.at(Location::caller()), build);
        self.depth -= 1;
        if winds_up {
            self.forced.clear();
            self.overgrown -= 1;
        }
        if self.keeps_tape {
            self.record.nodes[node].end = self.record.choices.len();
            self.enter(|| Event::Close);
        }
        built
    }

    /// The draws behind a value that another crate makes. See [`Record::foreign`].
    ///
    /// [`Record::foreign`]: crate::harness::Record::foreign
    #[track_caller]
    pub(crate) fn foreign<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.record.choices.len();
        self.enter(|| Event::Open(Span::Foreign));
        let built = self.enclose(self.label.at(Location::caller()), build);
        self.record.foreign.push(start..self.record.choices.len());
        self.enter(|| Event::Close);
        built
    }

    /// Gives the draws of `build` sites of their own for each place that calls this.
    #[track_caller]
    pub(crate) fn labelled<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.label;
        self.label = outer.at(Location::caller());
        let built = build(self);
        self.label = outer;
        built
    }

    /// Counts parts of the input towards its size.
    pub(crate) fn add_items(&mut self, items: usize) {
        self.record.size.items += items;
        self.enter(|| Event::Items(items));
        if self.record.size.items > self.bound.items {
            self.leave_bounds();
        }
    }

    fn enclose<T>(&mut self, label: Site, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.label, label);
        self.enclosed += 1;
        let built = build(self);
        self.enclosed -= 1;
        self.label = outer;
        built
    }

    #[inline]
    pub(super) fn swarm(&mut self) -> Option<&mut super::Swarm> {
        if let Source::Random(swarm, _) = &mut self.source { Some(swarm) } else { None }
    }

    /// Whether recursion should end here, because nothing else would end it.
    fn is_too_deep(&self) -> bool {
        match &self.source {
            Source::Random(swarm, _) => {
                self.depth > swarm.deepest || self.record.size.items > MOST_RANDOM_NODES
            }
            Source::Bytes(_) => self.depth > DEEPEST_FUZZED,
            Source::Spliced(splice) => splice.improvised > MOST_SPLICED_DRAWS,
            Source::Replay(replay) => replay.is_lenient() && replay.rest().is_empty(),
        }
    }
}

/// A fuzzer starts with few bytes. To leave some for later draws, a list gets at most one optional
/// item for every two bytes left, unless a byte of 0xf0 or more asks for the whole range.
fn fuzzed_length(bytes: &mut Unstructured<'_>, most: i128) -> i128 {
    let is_unlimited = matches!(bytes.peek_bytes(1), Some([0xf0..=0xff])) && bytes.bytes(1).is_ok();
    let most = if is_unlimited { most } else { most.min(bytes.len() as i128 / 2) };
    bytes.int_in_range(0..=most).unwrap_or(0)
}
