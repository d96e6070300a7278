//! Encodes values as a line of integers, to pass between a process and its isolated child.
//!
//! serde would do this, but would be most of what a user of the library has to compile.

use std::borrow::Cow;
use std::sync::Arc;

use crate::harness::source::journal::{Event, Remark, Span};
use crate::harness::source::{Layer, Seed};
use crate::harness::{Choice, Failure, Fault, NoCase, Recipe, Site, Verdict};

pub(in crate::library) type Numbers<'a> = &'a mut dyn Iterator<Item = i128>;

pub(in crate::library) trait Wire: Sized {
    fn put(&self, numbers: &mut Vec<i128>);
    fn take(numbers: Numbers<'_>) -> Option<Self>;
}

pub(super) fn encode(value: &impl Wire) -> String {
    let mut numbers = Vec::new();
    value.put(&mut numbers);
    numbers.iter().map(i128::to_string).collect::<Vec<_>>().join(" ")
}

pub(super) fn decode<T: Wire>(line: &str) -> Option<T> {
    T::take(&mut line.split(' ').map_while(|word| word.parse().ok()))
}

/// Implements [`Wire`] for structs by their fields, enums by their variants, and other types by a
/// conversion.
macro_rules! wire {
    ($(struct $name:ident { $($field:tt),* })*) => {$(
        impl Wire for $name {
            fn put(&self, numbers: &mut Vec<i128>) {
                $(self.$field.put(numbers);)*
            }
            fn take(numbers: Numbers<'_>) -> Option<Self> {
                Some(Self { $($field: Wire::take(numbers)?),* })
            }
        }
    )*};
    ($(enum $name:ident { $($tag:literal $variant:ident $(($($field:ident),*))?),* })*) => {$(
        impl Wire for $name {
            fn put(&self, numbers: &mut Vec<i128>) {
                match self {$(
                    Self::$variant $(($($field),*))? => {
                        numbers.push($tag);
                        $($($field.put(numbers);)*)?
                    }
                )*}
            }
            fn take(numbers: Numbers<'_>) -> Option<Self> {
                match numbers.next()? {
                    $($tag => {
                        $($(let $field = Wire::take(numbers)?;)*)?
                        Some(Self::$variant $(($($field),*))?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
    ($(impl<$($inner:ident),*> $name:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl<$($inner: Wire + Clone),*> Wire for $name {
            fn put(&self, numbers: &mut Vec<i128>) {
                let to: fn(&Self) -> $other = $to;
                to(self).put(numbers);
            }
            fn take(numbers: Numbers<'_>) -> Option<Self> {
                <$other>::take(numbers).and_then($from)
            }
        }
    )*};
}
pub(in crate::library) use wire;

impl Wire for i128 {
    fn put(&self, numbers: &mut Vec<i128>) {
        numbers.push(*self);
    }

    fn take(numbers: Numbers<'_>) -> Option<Self> {
        numbers.next()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, numbers: &mut Vec<i128>) {
        self.len().put(numbers);
        self.iter().for_each(|item| item.put(numbers));
    }

    fn take(numbers: Numbers<'_>) -> Option<Self> {
        (0..usize::take(numbers)?).map(|_| T::take(numbers)).collect()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, numbers: &mut Vec<i128>) {
        self.0.put(numbers);
        self.1.put(numbers);
    }

    fn take(numbers: Numbers<'_>) -> Option<Self> {
        A::take(numbers).zip(B::take(numbers))
    }
}

wire! {
    impl<> bool as i128: |&it| it.into(), |it| Some(it != 0);
    impl<> u8 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> u32 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> u64 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> usize as i128: |&it| it as i128, |it| it.try_into().ok();
    impl<> String as Vec<u8>: |it| it.clone().into(), |it| String::from_utf8(it).ok();
    impl<> Cow<'static, str> as String: |it| it.to_string(), |it| Some(it.into());
    impl<T> Arc<[T]> as Vec<T>: |it| it.to_vec(), |it| Some(it.into());
    impl<T> Option<T> as Vec<T>: |it| it.iter().cloned().collect(), |mut it| Some(it.pop());
}

wire! {
    struct Site { 0 }
    struct Choice { value, low, high, site, origin }
    struct Seed { value, ordinal }
    struct Layer { items, outer_draws, skips_reorderings }
    struct Fault { message, input, layout, is_foreign_input }
    struct Failure {
        verdict, solver, rival, cause, expected, actual, difference, detail, conversation, backtrace, law_inputs
    }
}

wire! {
    enum Verdict {
        0 Agreed, 1 WrongAnswer, 2 BrokenLaw, 3 RunTimeError, 4 TimeLimitExceeded,
        5 MemoryLimitExceeded, 6 OutputLimitExceeded, 7 CouldNotCheck
    }
    enum NoCase { 0 Rejected, 1 OutOfBounds, 2 Endless, 3 Fault(fault) }
    enum Recipe { 0 Random(seed), 1 Replay(tape), 2 Listed(tape, layer) }
    enum Span { 0 List, 1 Node, 2 Foreign }
    enum Event {
        0 Draw(choice), 1 Items(count), 2 Open(span), 3 Item, 4 Close, 5 Bound, 6 Exit(reason),
        7 Remark(remark)
    }
    enum Remark {
        0 Value(place, text), 1 List(place), 2 Group(place), 3 End, 4 Note(text), 5 Step(name),
        6 Done, 7 Broken(name), 8 Reference, 9 Expected(text), 10 Actual(text), 11 Agreed
    }
}
