//! What a generator drew, and the order that says which of two inputs is simpler.

use std::cmp::Ordering;
use std::ops::Range;

/// One draw: its value, its inclusive bounds, and the place in the generator that asked for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub value: i128,
    pub low: i128,
    pub high: i128,
    pub site: u64,
}

impl Choice {
    /// The site of a choice that any draw may take.
    pub const ANY_SITE: u64 = 0;

    /// A value to be replayed, of which nothing else is known.
    pub fn literal(value: i128) -> Self {
        Self { value, low: value, high: value, site: Self::ANY_SITE }
    }

    pub fn simplest(&self) -> i128 {
        0.clamp(self.low, self.high)
    }

    pub fn is_simplest(&self) -> bool {
        self.value == self.simplest()
    }

    /// The rank of the least simple value.
    pub fn last_rank(&self) -> i128 {
        self.high - self.low
    }

    /// The value's place in the order 0, 1, -1, 2, -2, with what is out of bounds left out.
    pub fn rank(&self) -> i128 {
        let offset = self.value - self.simplest();
        match self.reach_on_both_sides() {
            reach if offset.abs() > reach => reach + offset.abs(),
            _ => 2 * offset.abs() - i128::from(offset > 0),
        }
    }

    /// The inverse of [`rank`](Self::rank).
    pub fn value_at(&self, rank: i128) -> i128 {
        let (simplest, reach) = (self.simplest(), self.reach_on_both_sides());
        if rank <= 2 * reach {
            simplest + if rank % 2 == 1 { (rank + 1) / 2 } else { -rank / 2 }
        } else if self.high - simplest > reach {
            simplest + (rank - reach)
        } else {
            simplest - (rank - reach)
        }
    }

    fn reach_on_both_sides(&self) -> i128 {
        (self.simplest() - self.low).min(self.high - self.simplest())
    }
}

/// Choices that make up the items of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct List {
    /// The choice that says how many items there are.
    pub count: Option<usize>,
    pub len: usize,
    /// One span for each item. Parallel arrays and the rows of a grid are several columns. They
    /// line up at their ends, so that the n - 1 edges of a tree go with its last n - 1 nodes.
    pub columns: Vec<Vec<Range<usize>>>,
}

impl List {
    pub fn new(count: Option<usize>, items: Vec<Range<usize>>) -> Self {
        Self { count, len: items.len(), columns: vec![items] }
    }

    /// Every span that belongs to one of `items`.
    pub fn spans(&self, items: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.columns.iter().flat_map(move |column| {
            let place = |item: usize| (item + column.len()).saturating_sub(self.len);
            column[place(items.start)..place(items.end)].iter().cloned()
        })
    }
}

/// Everything that one run of a generator drew.
#[derive(Debug, Clone, Default)]
pub(crate) struct Record {
    pub choices: Vec<Choice>,
    /// Outer lists come before the lists inside them.
    pub lists: Vec<List>,
    /// The spans of recursive parts, outer ones first.
    pub nodes: Vec<Range<usize>>,
    /// List items plus nodes: what `exhaustive(size)` bounds.
    pub size: usize,
    /// Draws outside any item or node. They measure a generator that builds its own loops.
    pub loose: usize,
}

impl Record {
    pub fn bulk(&self) -> (usize, usize) {
        (self.size, self.loose)
    }

    /// Smaller first, then fewer loose draws, then simpler choices from left to right.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.bulk().cmp(&other.bulk()).then_with(|| {
            self.choices.iter().map(Choice::rank).cmp(other.choices.iter().map(Choice::rank))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_order(low: i128, high: i128) -> Vec<i128> {
        let bounds = Choice { value: low, low, high, site: 1 };
        let values: Vec<i128> = (0..=high - low).map(|rank| bounds.value_at(rank)).collect();
        for (&value, rank) in values.iter().zip(0..) {
            assert_eq!(Choice { value, ..bounds }.rank(), rank);
        }
        values
    }

    #[test]
    fn values_are_ranked_outwards_from_zero() {
        assert_eq!(in_order(-2, 2), [0, 1, -1, 2, -2]);
        assert_eq!(in_order(-1, 3), [0, 1, -1, 2, 3]);
        assert_eq!(in_order(-3, 1), [0, 1, -1, -2, -3]);
        assert_eq!(in_order(5, 7), [5, 6, 7]);
        assert_eq!(in_order(-7, -5), [-5, -6, -7]);
    }

    #[test]
    fn a_shorter_column_lines_up_with_the_last_items() {
        let columns = vec![vec![1..2, 2..3, 3..4], vec![4..5, 5..6]];
        let tree = List { count: Some(0), len: 3, columns };
        assert!(tree.spans(0..1).eq(std::iter::once(1..2)));
        assert!(tree.spans(2..3).eq([3..4, 5..6]));
    }
}
