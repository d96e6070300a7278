//! Picks the part of a long input that matters.
//!
//! Shrinking turns all that does not matter into repeats and counting sequences. So what breaks
//! those patterns is what to show.

use std::ops::Range;

/// The most items in one turn of a pattern.
const LONGEST_PERIOD: usize = 6;
/// How many items are shown at either end, and on either side of one that stands out.
const AT_ENDS: usize = 6;
const AROUND: usize = 2;

/// The stretches of `items` to show: at most `most` items, with both ends among them.
pub(super) fn telling_parts(items: &[&str], most: usize) -> Vec<Range<usize>> {
    let len = items.len();
    if len <= most {
        return Vec::from([0..len; 1]);
    }
    let shown = |period: usize| {
        let mut is_shown = vec![false; len];
        for at in (2 * period..len).filter(|&at| !follows(items, at, period)) {
            is_shown[at.saturating_sub(AROUND)..len.min(at + AROUND + 1)].fill(true);
        }
        is_shown[..AT_ENDS].fill(true);
        is_shown[len - AT_ENDS..].fill(true);
        (0..len).filter(|&at| is_shown[at]).collect::<Vec<_>>()
    };
    let mut places = (1..=LONGEST_PERIOD).map(shown).min_by_key(Vec::len).unwrap_or_default();
    if places.len() > most {
        places.drain(most / 2..places.len() - most / 2);
    }
    places.chunk_by(|one, next| one + 1 == *next).map(|it| it[0]..it[it.len() - 1] + 1).collect()
}

/// Whether the item at `at` repeats the one a `period` earlier, or continues its counting.
fn follows(items: &[&str], at: usize, period: usize) -> bool {
    let turns = [items[at - 2 * period], items[at - period], items[at]];
    turns[1] == turns[2] || counts_on(turns).is_some()
}

/// `Some` if each word of the last item is unchanged, or continues an arithmetic sequence.
fn counts_on(turns: [&str; 3]) -> Option<()> {
    let mut words = turns.map(str::split_ascii_whitespace);
    loop {
        match words.each_mut().map(Iterator::next) {
            [None, None, None] => return Some(()),
            [_, Some(before), Some(now)] if before == now => {}
            words => {
                let [first, before, now] = words.map(|it| it?.parse::<i64>().ok().map(i128::from));
                (now? - before? == before? - first?).then_some(())?;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(items: &[String]) -> Vec<Range<usize>> {
        telling_parts(&items.iter().map(String::as_str).collect::<Vec<_>>(), 40)
    }

    #[test]
    fn what_breaks_a_pattern_is_shown() {
        let line =
            |at: usize| if at.is_multiple_of(2) { "1".to_owned() } else { format!("x {at}") };
        let mut lines: Vec<String> = (0..1000).map(line).collect();
        lines[500] = "7".to_owned();
        assert_eq!(parts(&lines), [0..6, 498..505, 994..1000]);
    }

    #[test]
    fn without_a_pattern_the_ends_are() {
        let squares: Vec<String> = (0..1000).map(|at| (at * at).to_string()).collect();
        assert_eq!(parts(&squares).last(), Some(&(980..1000)));
    }
}
