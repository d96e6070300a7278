//! Finds the lists of a generator that writes its own loops.
//!
//! `n = int(..)` followed by about `n` draws at one site is most likely a list. A wrong guess
//! costs a few candidates and nothing else.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Choice, List, Record, Site};

/// The record's own lists and the likely ones, in the order of their counts.
pub(crate) fn lists(record: &Record) -> Vec<List> {
    let tape = &record.choices;
    let declared: HashSet<usize> = record.lists.iter().filter_map(|list| list.count).collect();
    let mut lists = record.lists.clone();
    // The loops that a count controls end before its site draws again, as for a file's next case.
    let mut next_at_site = HashMap::new();
    for (place, choice) in tape.iter().enumerate().rev() {
        let end = next_at_site.insert(choice.site, place).unwrap_or(tape.len());
        let could_count = (2..=(end - place) as i128).contains(&choice.value);
        if could_count && !choice.is_simplest() && !declared.contains(&place) {
            lists.extend(counted_by(tape, place, end));
        }
    }
    lists.sort_by_key(|list| list.count.unwrap_or(usize::MAX));
    lists.dedup();
    lists
}

/// The lists whose length could be the draw at `count`, judging by the loops before `end`.
fn counted_by(tape: &[Choice], count: usize, end: usize) -> Vec<List> {
    let len = tape[count].value as usize;
    let list = |columns| List { count: Some(count), len, columns };
    let (mut parallel, mut others) = (Vec::new(), Vec::new());
    let mut covered_until = 0;
    for turns in loops(tape, count + 1..end) {
        if turns[0].start < covered_until {
            continue;
        }
        let turns_end = turns[turns.len() - 1].end;
        if turns.len().abs_diff(len) <= 1 {
            parallel.push(turns);
            covered_until = turns_end;
        } else if turns.len() % len == 0 {
            // A grid, of which `len` is either the height or the width.
            let rows = turns.chunks(turns.len() / len);
            others.push(list(vec![rows.map(|row| row[0].start..row[row.len() - 1].end).collect()]));
            others.push(list(turns.chunks(len).map(<[_]>::to_vec).collect()));
            covered_until = turns_end;
        } else if turns.len() > len {
            // Some turns were retries, which can go without lowering the count.
            others.push(List::new(None, turns.clone()));
            others.push(List::new(Some(count), turns));
            covered_until = turns_end;
        }
    }
    // Loops of equal length may be parallel arrays or unrelated, so both readings are offered.
    let alone =
        parallel.iter().filter(|_| parallel.len() > 1).map(|turns| list(vec![turns.clone()]));
    let together = (!parallel.is_empty()).then(|| list(parallel.clone()));
    together.into_iter().chain(alone).chain(others).collect()
}

/// For each site that repeats within `scope`, the span of each turn (iteration) of its loop.
fn loops(tape: &[Choice], scope: Range<usize>) -> Vec<Vec<Range<usize>>> {
    let mut places: HashMap<Site, Vec<usize>> = HashMap::new();
    for place in scope.clone() {
        places.entry(tape[place].site).or_default().push(place);
    }
    let mut loops: Vec<Vec<_>> = places
        .values()
        .filter(|starts| starts.len() > 1)
        .map(|starts| {
            let (first, last) = (starts[0], starts[starts.len() - 1]);
            // The last turn goes on for as long as the sites are ones that earlier turns used.
            let is_inside = |place: &usize| (first..last).contains(&places[&tape[*place].site][0]);
            let end = (last + 1..scope.end).find(|place| !is_inside(place)).unwrap_or(scope.end);
            let ends = starts[1..].iter().copied().chain([end]);
            starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
        })
        .collect();
    loops.sort_by_key(|turns| turns[0].start);
    loops
}
