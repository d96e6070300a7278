//! A pure function against a brute force. The fast version has a mistake for the harness to find.
//!
//!     cargo run --example merge_intervals

use std::collections::BTreeSet;
use std::ops::Range;

use crosscheck::{Choices, Problem, Settings};

type Intervals = Vec<Range<u32>>;

/// How much of the number line the intervals cover.
fn sweep(intervals: &Intervals) -> usize {
    let mut sorted = intervals.clone();
    sorted.sort_by_key(|interval| interval.start);
    let (mut covered, mut reached) = (0, 0);
    for interval in sorted {
        covered += (interval.start.max(reached)..interval.end).len();
        // The mistake: an interval inside an earlier one moves this backwards.
        reached = interval.end;
    }
    covered
}

fn mark_every_point(intervals: &Intervals) -> usize {
    intervals.iter().cloned().flatten().collect::<BTreeSet<u32>>().len()
}

fn intervals(choices: &mut Choices<'_>) -> Intervals {
    choices.vec(0..=20, |choices| {
        let start = choices.int(0..100);
        start..choices.int(start + 1..=100)
    })
}

fn main() {
    let problem = Problem::new("covered length", intervals, mark_every_point)
        .solver("sweep", sweep)
        .law("a repeat covers nothing new", |intervals, solve| {
            solve(intervals) == solve(&[&intervals[..], &intervals[..]].concat())
        })
        .label("some overlap", |intervals, &covered| {
            covered < intervals.iter().map(Range::len).sum()
        });
    print!("{}", problem.run(&Settings::default()));
}
