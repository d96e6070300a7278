//! Encodes values as integers, to pass to another process or through a fuzzer.
//!
//! serde would do this, but would be most of what a user of the library has to compile.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::supervision::child::{Request, Update};
use crate::harness::source::journal::{Annotation, Event, Typed};
use crate::harness::source::{
    Extreme, Fingerprint, Given, Layer, Literal, Literals, Mark, Rung, Seed, Shape, Span, Spliced,
    Spread,
};
use crate::harness::value::Compound;
use crate::harness::{
    Choice, Counterexample, Failure, Fault, Minimality, NoCase, Outcome, Recipe, Shown, Site,
    Tally, Value, Verdict,
};

pub(crate) type Numbers<'a> = &'a mut dyn Iterator<Item = i128>;

pub(crate) trait Wire: Sized {
    fn put(&self, numbers: &mut Vec<i128>);
    fn take(numbers: Numbers<'_>) -> Option<Self>;

    fn numbers(&self) -> Vec<i128> {
        let mut numbers = Vec::new();
        self.put(&mut numbers);
        numbers
    }
}

pub(crate) fn to_line(value: &impl Wire) -> String {
    value.numbers().iter().map(i128::to_string).collect::<Vec<_>>().join(" ")
}

pub(crate) fn from_line<T: Wire>(line: &str) -> Option<T> {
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
    ($(enum $name:ident $(<$($inner:ident),*>)? { $($tag:literal $variant:ident $(($($field:ident),*))?),* })*) => {$(
        impl$(<$($inner: Wire),*>)? Wire for $name$(<$($inner),*>)? {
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

#[cfg(any(crosscheck_fuzz, all(feature = "cli", target_os = "linux")))]
pub(super) use wire;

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

/// A tape to replay needs only sites and values. A site is given as the distance back to a recent draw
/// that had it too, or else as zero and then in full.
impl Wire for Arc<[Choice]> {
    fn put(&self, numbers: &mut Vec<i128>) {
        put_tape(self, numbers);
    }

    fn take(numbers: Numbers<'_>) -> Option<Self> {
        let mut tape = Vec::<Choice>::new();
        for place in 0..usize::take(numbers)? {
            let (back, value) = <(usize, i128)>::take(numbers)?;
            let site = match back {
                0 => Site::take(numbers)?,
                _ => tape[place.checked_sub(back)?].site,
            };
            tape.push(Choice { site, ..Choice::bare(value) });
        }
        Some(tape.into())
    }
}

fn put_tape(tape: &[Choice], numbers: &mut Vec<i128>) {
    const RECENT: usize = 63;
    tape.len().put(numbers);
    for (place, &Choice { site, value, .. }) in tape.iter().enumerate() {
        match tape[..place].iter().rev().take(RECENT).position(|it| it.site == site) {
            Some(between) => numbers.extend([between as i128 + 1, value]),
            None => numbers.extend([0, value, site.0.into()]),
        }
    }
}

impl Wire for Arc<Spliced> {
    fn put(&self, numbers: &mut Vec<i128>) {
        put_tape(&self.choices, numbers);
        self.seam.put(numbers);
    }

    fn take(numbers: Numbers<'_>) -> Option<Self> {
        let (tape, seam) = <(Arc<[Choice]>, usize)>::take(numbers)?;
        (seam <= tape.len()).then(|| Spliced { choices: tape.to_vec(), seam }.into())
    }
}

wire! {
    impl<> bool as i128: |&it| it.into(), |it| Some(it != 0);
    impl<> u8 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> u32 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> u64 as i128: |&it| it.into(), |it| it.try_into().ok();
    impl<> usize as i128: |&it| it as i128, |it| it.try_into().ok();
    impl<> u128 as i128: |&it| it as i128, |it| Some(it as u128);
    impl<> char as u32: |&it| it.into(), char::from_u32;
    impl<> f64 as u64: |it| it.to_bits(), |it| Some(f64::from_bits(it));
    impl<> String as Vec<u8>: |it| it.clone().into(), |it| String::from_utf8(it).ok();
    impl<> Cow<'static, str> as String: |it| it.to_string(), |it| Some(it.into());
    // They are too many to send with each seed.
    impl<> &'static Literals as bool: |_| false, |_| Some(Literals::NONE);
    impl<T> Box<T> as T: |it| T::clone(it), |it| Some(it.into());
    impl<> Arc<Vec<u8>> as Vec<u8>: |it| it.to_vec(), |it| Some(it.into());
    impl<> Arc<Given> as Given: |it| Given::clone(it), |it| Some(it.into());
    impl<> PathBuf as String: |it| it.to_string_lossy().into(), |it| Some(it.into());
    impl<> BTreeMap<Cow<'static, str>, u64> as Vec<(Cow<'static, str>, u64)>:
        |it| it.clone().into_iter().collect(), |it| Some(it.into_iter().collect());
}

wire! {
    struct Site { 0 }
    struct Choice { value, low, high, site, origin }
    struct Seed { value, ordinal, is_plain, shape, rung, extreme, refusals, literals }
    struct Extreme { shape, spread, most, strays, waits_for_answer }
    struct Rung { length, skipped, lists }
    struct Given { example, values, tape, seed }
    struct Typed { name, type_name, value, draws }
    struct Compound { module, type_name, variant, fields }
    struct Fingerprint { 0 }
    struct Layer { items, outer_draws, skips_reorderings }
    struct Request { recipe, focus, is_repeat, literals, seen }
    struct Fault { message, input, layout, is_foreign_input }
    struct Outcome { failure, is_skipped, labels, steps, score }
    struct Tally { cases, skipped, rejected, largest, fingerprints, labels, steps }
    struct Shown { text, layout, picture }
    struct Counterexample {
        verdict, solver, input, expected, actual, detail, minimality, candidates, enumerated,
        deterministic, saved, as_rust, free_parts, failure, shown, tape, reduction
    }
    struct Failure {
        verdict, solver, rival, cause, is_panic, is_error, expected, actual, difference, detail,
        conversation, backtrace, law_inputs
    }
}

wire! {
    enum Option<T> { 0 None, 1 Some(value) }
    enum Result<T, E> { 0 Ok(value), 1 Err(error) }
    enum Verdict {
        0 Agreed, 1 WrongAnswer, 2 BrokenLaw, 3 RunTimeError, 4 TimeLimitExceeded,
        5 MemoryLimitExceeded, 6 OutputLimitExceeded, 7 CouldNotCheck
    }
    enum Minimality { 0 Unproved, 1 Shortest, 2 Smallest }
    enum NoCase { 0 Rejected, 1 OutOfBounds, 2 Endless, 3 Fault(fault) }
    enum Recipe {
        0 Random(seed), 1 Replay(tape), 2 Listed(tape, layer), 3 Mutant(tape, seed), 4 Bytes(bytes),
        5 Text(text, index), 6 Given(given)
    }
    enum Value {
        0 Word(word), 1 Letter(letter), 2 Text(text), 3 List(items), 4 Compound(it), 5 Written(code, inner),
        6 Opaque
    }
    enum Shape {
        0 Uniform, 1 Largest, 2 Ascending, 3 Descending, 4 NearlyZero, 5 Smallest, 6 Equal, 7 Path,
        8 Star, 9 Ends, 10 PrimeMultiples, 11 PowerMultiples, 12 Fork
    }
    enum Spread { 0 OneTest, 1 MostTests, 2 Everything, 3 First, 4 Later, 5 OnlyLater }
    enum Literal { 0 Integer(value), 1 Float(value), 2 Text(bytes), 3 Negative(value) }
    enum Update { 0 Event(event), 1 Turn(turn) }
    enum Span { 0 List, 1 Node, 2 Foreign }
    enum Mark { 0 Open(span), 1 Item, 2 Close }
    enum Event {
        0 Draw(choice), 1 Items(count), 2 Mark(mark), 3 Bound(items), 4 Exit(reason), 5 Annotation(it),
        6 OpenLength, 7 Identity(fingerprint)
    }
    enum Annotation {
        0 Value(line, text), 1 List(line), 2 Group(line), 3 End, 4 Note(text), 5 Step(name), 6 Done,
        7 Broken(name), 8 Reference, 9 Expected(text), 10 Actual(text), 11 Agreed, 12 Integer(line, value),
        13 Named(name, text), 14 Typed(it), 15 Field(name), 16 FieldEnd
    }
}

#[cfg(test)]
mod tests;
