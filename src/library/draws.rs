//! The draws that a generator can make.

use std::ops::{Bound, RangeBounds};

use crate::harness::source::{Swarm, stop};
use crate::harness::{Choices, NoCase};

/// How many items a list may have beyond its minimum, if its range has no end.
const OPEN_ENDED_ITEMS: i128 = 100;

/// A primitive integer of up to 64 bits, which [`Choices::int`] can draw.
pub trait Integer: Copy + sealed::Widen {}

mod sealed {
    pub trait Widen {
        const LIMITS: (i128, i128);
        fn widen(self) -> i128;
        fn narrow(value: i128) -> Self;
    }
}

macro_rules! integers {
    ($($name:ty),*) => {$(
        impl Integer for $name {}
        impl sealed::Widen for $name {
            const LIMITS: (i128, i128) = (<$name>::MIN as i128, <$name>::MAX as i128);
            fn widen(self) -> i128 {
                self as i128
            }
            fn narrow(value: i128) -> Self {
                value as Self
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

#[inline]
fn inclusive<T: Integer>(range: &impl RangeBounds<T>) -> (i128, i128) {
    let end = |bound: Bound<&T>, inwards: i128, limit: i128| match bound {
        Bound::Included(value) => value.widen(),
        Bound::Excluded(value) => value.widen() + inwards,
        Bound::Unbounded => limit,
    };
    (end(range.start_bound(), 1, T::LIMITS.0), end(range.end_bound(), -1, T::LIMITS.1))
}

impl Choices<'_> {
    /// An integer in `range`. It shrinks towards zero, in the order 0, 1, -1, 2, -2.
    ///
    /// Random runs favour small values, the bounds, the middle, powers of two and repeats.
    ///
    /// # Panics
    ///
    /// If `range` is empty.
    #[track_caller]
    #[inline]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let (low, high) = inclusive(&range);
        T::narrow(self.draw(low, high, Swarm::value))
    }

    /// A truth value. It shrinks to `false`.
    #[track_caller]
    pub fn bool(&mut self) -> bool {
        self.int(0..=1) == 1
    }

    /// One of `options`. It shrinks towards the first.
    ///
    /// # Panics
    ///
    /// If there are none.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.int(0..options.len())].clone()
    }

    /// A list whose length is in `lengths`. It shrinks by losing, simplifying and sorting items.
    ///
    /// Each item adds one to the input's size. A range with no end allows 100 items more than its
    /// start.
    ///
    /// # Panics
    ///
    /// If `lengths` is empty.
    #[track_caller]
    pub fn vec<T>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        self.counted_vec(lengths, |choices, _| item(choices))
    }

    /// As [`vec`](Self::vec), and tells each item how many come after it.
    #[track_caller]
    pub(crate) fn counted_vec<T>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        item: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let (low, mut high) = inclusive(&lengths);
        if lengths.end_bound() == Bound::Unbounded {
            high = low + OPEN_ENDED_ITEMS;
        }
        self.list(low, high, item)
    }

    /// One node of a recursive structure. It shrinks by being replaced with a node inside it.
    ///
    /// Each node adds one to the input's size. The simplest choices must make a leaf: when the
    /// structure is deep enough, they are made for you.
    ///
    /// ```
    /// # use crosscheck::Choices;
    /// enum Tree {
    ///     Leaf(u8),
    ///     Fork(Box<Tree>, Box<Tree>),
    /// }
    ///
    /// fn tree(choices: &mut Choices) -> Tree {
    ///     choices.node(|choices| match choices.bool() {
    ///         false => Tree::Leaf(choices.int(..)),
    ///         true => Tree::Fork(tree(choices).into(), tree(choices).into()),
    ///     })
    /// }
    /// ```
    #[track_caller]
    pub fn node<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.recurse(build)
    }

    /// Gives up on this input, which then counts neither for nor against the code under test.
    ///
    /// Building valid inputs is better than rejecting invalid ones. A run in which the generator
    /// rejects everything fails.
    pub fn reject(&mut self) -> ! {
        stop(NoCase::Rejected)
    }

    /// A number in `0..count` with no bias, for the plans of [`aim`](Self::aim).
    #[track_caller]
    pub(crate) fn uniform(&mut self, count: usize) -> usize {
        self.draw(0, count as i128 - 1, Swarm::uniform) as usize
    }
}
