//! The draws that a generator can make.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use arbitrary::Unstructured;

use super::{Choices, List, Source, Swarm, Unmade, stop};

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

fn inclusive<T: Integer>(range: &impl RangeBounds<T>) -> (i128, i128) {
    let end = |bound: Bound<&T>, inwards: i128, limit: i128| match bound {
        Bound::Included(value) => value.widen(),
        Bound::Excluded(value) => value.widen() + inwards,
        Bound::Unbounded => limit,
    };
    (end(range.start_bound(), 1, T::LIMITS.0), end(range.end_bound(), -1, T::LIMITS.1))
}

/// A fuzzer starts with few bytes. So that some are left for later draws, a list has at most half
/// as many items, unless a high byte asks for the whole range.
fn fuzzed_length(bytes: &mut Unstructured<'_>, most: i128) -> i128 {
    let is_unlimited = matches!(bytes.peek_bytes(1), Some([0xf0..=0xff])) && bytes.bytes(1).is_ok();
    let most = if is_unlimited { most } else { most.min(bytes.len() as i128 / 2) };
    bytes.int_in_range(0..=most).unwrap_or(0)
}

impl Choices<'_> {
    /// An integer in `range`. It shrinks towards zero, in the order 0, 1, -1, 2, -2.
    ///
    /// Random runs favour small values, the bounds, powers of two and repeats.
    ///
    /// # Panics
    ///
    /// If `range` is empty.
    #[track_caller]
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

    /// A finite number in `range`. It shrinks towards few digits, and towards zero. The steps
    /// between possible values are no finer than 10⁻¹⁶ of the range's width.
    ///
    /// # Panics
    ///
    /// If `range` is empty, or either end is not finite.
    #[track_caller]
    pub fn float(&mut self, range: RangeInclusive<f64>) -> f64 {
        const STEPS: i64 = 1 << 60;
        let (low, high) = range.into_inner();
        assert!(
            low.is_finite() && high.is_finite() && low <= high,
            "cannot choose from {low}..={high}"
        );
        let origin = 0f64.clamp(low, high);
        // Drawn first, so that shrinking prefers a short number to a small one.
        let digits = self.int(0..=16);
        let steps = |end: f64| if end == origin { 0 } else { STEPS };
        let share = self.int(-steps(low)..=steps(high)) as f64 / STEPS as f64;
        let value = origin + share.abs() * (if share < 0.0 { low } else { high } - origin);

        let magnitude = (high - origin).max(origin - low).log10().floor().clamp(-330.0, 0.0) as i32;
        let rounded = format!("{value:.0$}", (digits - magnitude) as usize);
        // Adding zero turns -0.0 into 0.0.
        (rounded.parse().unwrap_or(value) + 0.0).clamp(low, high)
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
        mut item: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let (low, mut high) = inclusive(&lengths);
        if lengths.end_bound() == Bound::Unbounded {
            high = low + OPEN_ENDED_ITEMS;
        }
        let size = self.record.size;
        let room = (self.bound.size - size) as i128;
        if low <= high && room < high {
            if room < low {
                self.leave_bounds();
            }
            (high, self.hit_bound) = (room, true);
        }
        if let (Source::Bytes(bytes), []) = (&mut self.source, &self.forced[..]) {
            self.forced.push(low + fuzzed_length(bytes, (high - low).max(0)));
        }
        let count = self.record.choices.len();
        let len = self.draw(low, high, |swarm, bounds| swarm.length(bounds, size)) as usize;
        assert!(len <= super::MOST_DRAWS, "a list may have at most {} items", super::MOST_DRAWS);
        self.add_size(len);

        let list = self.record.lists.len();
        self.record.lists.push(List { count: Some(count), len, columns: Vec::new() });
        self.enclosed += 1;
        let (items, spans) = (0..len)
            .rev()
            .map(|later| {
                let start = self.record.choices.len();
                (item(self, later), start..self.record.choices.len())
            })
            .unzip();
        self.enclosed -= 1;
        self.record.lists[list].columns.push(spans);
        items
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
    pub fn node<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.add_size(1);
        let (node, start) = (self.record.nodes.len(), self.record.choices.len());
        self.record.nodes.push(start..start);
        let winds_up = self.is_too_deep();
        if winds_up {
            self.forced = vec![0];
            self.overgrown += 1;
            assert!(self.overgrown < 64, "recursed without end: the simplest node must be a leaf");
        }
        (self.enclosed, self.depth) = (self.enclosed + 1, self.depth + 1);
        let built = build(self);
        (self.enclosed, self.depth) = (self.enclosed - 1, self.depth - 1);
        if winds_up {
            self.forced.clear();
            self.overgrown -= 1;
        }
        self.record.nodes[node].end = self.record.choices.len();
        built
    }

    /// Gives up on this input, which then counts neither for nor against the code under test.
    ///
    /// Building valid inputs is better than rejecting invalid ones. A run in which the generator
    /// rejects everything fails.
    pub fn reject(&mut self) -> ! {
        stop(Unmade::Rejected)
    }

    /// A number in `0..count` with no bias, for the plans of [`aim`](Self::aim).
    #[track_caller]
    pub(crate) fn uniform(&mut self, count: usize) -> usize {
        self.draw(0, count as i128 - 1, Swarm::uniform) as usize
    }
}
