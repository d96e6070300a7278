//! Passes that remove or rearrange parts of an input.

use std::collections::HashMap;
use std::ops::Range;

use super::{Shrinker, Step, edited};
use crate::harness::{Choice, List, Subject};

/// Passes that try every pair of places run only on tapes up to this long.
const SHORT_TAPE: usize = 64;

impl<S: Subject> Shrinker<'_, S> {
    /// From each list: all that may go, then halves, quarters, and so on down to single items.
    pub(super) fn delete_items(&mut self) -> Step {
        self.delete_by_halving(8)
    }

    pub(super) fn delete_items_from_long_lists(&mut self) -> Step {
        self.delete_by_halving(usize::MAX)
    }

    /// A long list is cut into at most `most_parts`, so that one which will not shrink leaves
    /// time for the others.
    fn delete_by_halving(&mut self, most_parts: usize) -> Step {
        let mut index = 0;
        while index < self.best.lists.len() {
            let mut width = self.spare_items(index);
            while width > 0 {
                let len = self.best.lists[index].len;
                if len > SHORT_TAPE && len / width > most_parts && width < self.spare_items(index) {
                    break;
                }
                let mut end = usize::MAX;
                while end > 0 && self.spare_items(index) > 0 {
                    end = end.min(self.best.lists[index].len);
                    let start = end.saturating_sub(width.min(self.spare_items(index)));
                    self.delete(index, start..end)?;
                    end = start;
                }
                width = if width == 1 { 0 } else { width.div_ceil(2) }.min(self.spare_items(index));
            }
            index += 1;
        }
        Ok(())
    }

    /// Items that only go together, such as a push and its pop, or one period of a pattern.
    pub(super) fn delete_runs_of_items(&mut self) -> Step {
        for index in 0..self.best.lists.len() {
            for width in 2..=4 {
                let mut start = 0;
                while self.spare_items(index) >= width
                    && start + width <= self.best.lists[index].len
                {
                    start += usize::from(!self.delete(index, start..start + width)?);
                }
            }
        }
        Ok(())
    }

    pub(super) fn spare_items(&self, list: usize) -> usize {
        self.best.lists.get(list).map_or(0, |list| match list.count {
            Some(count) => {
                let count = self.best.record.choices[count];
                list.len.min(usize::try_from(count.value - count.low).unwrap_or(usize::MAX))
            }
            None => list.len,
        })
    }

    pub(super) fn delete(&mut self, list: usize, items: Range<usize>) -> Step<bool> {
        let (record, list) = (self.record(), &self.lists()[list]);
        let counts = list.count.into_iter().flat_map(|count| tied_counts(&record.choices, count));
        let recounted =
            counts.map(|count| (count, record.choices[count].value - items.len() as i128));
        let tape = edited(&record.choices, recounted);
        if self.attempt(&without(&tape, list.spans(items.clone())))? {
            return Ok(true);
        }
        let renumbered = renumbering(&record.choices, list, &items);
        Ok(!renumbered.is_empty()
            && self.attempt(&without(&edited(&tape, renumbered), list.spans(items)))?)
    }

    /// Replaces a node with one inside it, or with the simplest there is.
    pub(super) fn hoist_nodes(&mut self) -> Step {
        let mut index = 0;
        'nodes: while let Some(outer) = self.best.record.nodes.get(index).cloned() {
            let record = self.record();
            let tape = &record.choices;
            let mut inner: Vec<_> = record.nodes[index + 1..]
                .iter()
                .take_while(|inner| inner.start < outer.end)
                .collect();
            // The large ones are likeliest to hold the failure, and their own turn comes next.
            inner.sort_by_key(|inner| std::cmp::Reverse(inner.len()));
            let leaf = inner.last().map(|&leaf| {
                let simplest = |choice: &Choice| Choice { value: choice.simplest(), ..*choice };
                tape[leaf.clone()].iter().map(simplest).collect::<Vec<_>>()
            });
            let kept = inner.iter().take(SHORT_TAPE).map(|&inner| &tape[inner.clone()]);
            for kept in leaf.as_deref().into_iter().chain(kept) {
                if self.attempt(&[&tape[..outer.start], kept, &tape[outer.end..]].concat())? {
                    continue 'nodes;
                }
            }
            index += 1;
        }
        Ok(())
    }

    /// Moves a list's last items to the front of the next list of its kind, so that it can go.
    pub(super) fn move_items(&mut self) -> Step {
        let mut index = 0;
        while let Some(list) = self.lists().get(index) {
            let mut width = self.spare_items(index);
            while width > 0 && !self.move_onwards(list, width)? {
                width = usize::from(width > 1);
            }
            index += usize::from(width == 0);
        }
        Ok(())
    }

    fn move_onwards(&mut self, list: &List, width: usize) -> Step<bool> {
        let record = self.record();
        let tape = &record.choices;
        let (Some(count), [items]) = (list.count, &list.columns[..]) else { return Ok(false) };
        let Some(first) = items.len().checked_sub(width) else { return Ok(false) };
        let moved = items[first].start..items[items.len() - 1].end;
        let same_site = |&place: &usize| tape[place].site == tape[count].site;
        let Some(next) = (moved.end..tape.len()).find(same_site) else { return Ok(false) };
        let counts =
            [(count, tape[count].value - width as i128), (next, tape[next].value + width as i128)];
        let mut tape = edited(tape, counts);
        tape[moved.start..=next].rotate_left(moved.len());
        self.attempt(&tape)
    }

    /// Sorts each list by simplicity, or failing that, swaps neighbours.
    pub(super) fn sort_items(&mut self) -> Step {
        for index in 0..self.best.lists.len() {
            let Some(len) = self.best.lists.get(index).map(|list| list.len) else { break };
            if !self.sort(index, 0..len)? && (3..=SHORT_TAPE).contains(&len) {
                for first in 0..len - 1 {
                    self.sort(index, first..first + 2)?;
                }
            }
        }
        Ok(())
    }

    fn sort(&mut self, list: usize, items: Range<usize>) -> Step<bool> {
        let (record, lists) = (self.record(), self.lists());
        let tape = &record.choices;
        let column = lists.get(list).and_then(|list| list.columns[0].get(items));
        let Some(spans) =
            column.filter(|spans| spans.windows(2).all(|two| two[0].end == two[1].start))
        else {
            return Ok(false);
        };
        let mut sorted: Vec<&[Choice]> = spans.iter().map(|span| &tape[span.clone()]).collect();
        let key = |item: &&[Choice]| {
            item.iter().map(|choice| (choice.value.abs(), choice.value < 0)).collect::<Vec<_>>()
        };
        if sorted.is_sorted_by_key(key) {
            return Ok(false);
        }
        sorted.sort_by_cached_key(key);
        let (start, end) = (spans[0].start, spans[spans.len() - 1].end);
        self.attempt(&[&tape[..start], &sorted.concat(), &tape[end..]].concat())
    }

    /// For loops that no list was found for: deletes a few draws, alone or while lowering an
    /// earlier one that may have counted them.
    pub(super) fn delete_loose_blocks(&mut self) -> Step {
        let in_lists = self.best.record.lists.len();
        if self.best.record.loose <= in_lists + 1 {
            return Ok(());
        }
        for width in 1..=4 {
            let mut start = 0;
            'blocks: while start + width <= self.best.record.choices.len() {
                let tape =
                    without(&self.best.record.choices, std::iter::once(start..start + width));
                let could_count = |&place: &usize| {
                    tape.len() <= SHORT_TAPE
                        && !tape[place].is_simplest()
                        && (1..=SHORT_TAPE as i128).contains(&tape[place].value)
                };
                let counts =
                    (0..start).filter(could_count).map(|place| (place, tape[place].value - 1));
                for count in std::iter::once(None).chain(counts.map(Some)) {
                    if self.attempt_shorter(&edited(&tape, count))? {
                        continue 'blocks;
                    }
                }
                start += 1;
            }
        }
        Ok(())
    }

    /// Spares the run unless the generator really does draw less.
    fn attempt_shorter(&mut self, tape: &[Choice]) -> Step<bool> {
        let loose = self.best.record.loose;
        Ok(self.make(tape)?.is_some_and(|(_, record)| record.loose < loose)
            && self.attempt(tape)?)
    }

    /// Fewer items may do if each does more: sets all values of one site alike, then deletes.
    pub(super) fn level_and_delete(&mut self) -> Step {
        let record = self.record();
        for places in self.values_by_site().into_iter().filter(|places| places.len() >= 3) {
            let first = record.choices[places[0]];
            let levels: Vec<i128> = if first.last_rank() < 8 {
                (first.low..=first.high).collect()
            } else {
                vec![i128::MAX, i128::MIN]
            };
            for level in levels {
                let tape = edited(&record.choices, places.iter().map(|&place| (place, level)));
                let before = self.improvements;
                self.detour(&tape, |shrinker| {
                    shrinker.delete_items()?;
                    shrinker.zero_blocks()?;
                    shrinker.delete_items()
                })?;
                if self.improvements > before {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// `count`, and the draws just after it that it bounds from below. A graph's number of edges is
/// such a draw, and a vertex can only go if an edge goes with it.
fn tied_counts(tape: &[Choice], count: usize) -> impl Iterator<Item = usize> {
    let value = tape[count].value;
    let is_tied = move |&place: &usize| value > 2 && (value - 1..=value).contains(&tape[place].low);
    std::iter::once(count).chain((count + 1..tape.len()).take(2).filter(is_tied))
}

fn without(tape: &[Choice], spans: impl Iterator<Item = Range<usize>>) -> Vec<Choice> {
    let mut is_kept = vec![true; tape.len()];
    spans.for_each(|span| is_kept[span].fill(false));
    tape.iter().zip(is_kept).filter_map(|(&choice, is_kept)| is_kept.then_some(choice)).collect()
}

/// New values for the choices that look like indices into `list`, once `deleted` has gone.
fn renumbering(tape: &[Choice], list: &List, deleted: &Range<usize>) -> Vec<(usize, i128)> {
    let later = list.count.map_or(0, |count| count + 1)..tape.len();
    let mut bounds: HashMap<u64, (i128, i128)> = HashMap::new();
    for choice in &tape[later.clone()] {
        let (low, high) = bounds.entry(choice.site).or_insert((choice.low, choice.high));
        (*low, *high) = (choice.low.min(*low), choice.high.max(*high));
    }
    let len = list.len as i128;
    let renumber = |place: usize| {
        let (low, high) = bounds[&tape[place].site];
        let first = low.min(1) + deleted.start as i128;
        let value = tape[place].value;
        let is_index = low >= 0 && (len - 2..=len).contains(&high);
        (is_index && value > first).then(|| (place, first.max(value - deleted.len() as i128)))
    };
    later.filter_map(renumber).collect()
}
