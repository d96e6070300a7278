//! Bugs that lie behind several conditions, so that chance alone hardly finds them. Each function
//! panics on its bug. `black_box` keeps the compiler from merging the conditions into one.

use std::collections::VecDeque;
use std::hint::black_box;

use libfuzzer_sys::arbitrary::{self, Arbitrary};

#[derive(Debug, Clone, Copy, PartialEq, Arbitrary)]
pub enum Call {
    Open,
    Close,
    Read,
    Write,
    Seek,
    Lock,
    Unlock,
    Sync,
}

/// Twelve calls in one order, with none between them.
pub fn protocol(calls: &[Call]) {
    use Call::*;
    let mut state = 0;
    for &call in calls {
        state = match (black_box(state), call) {
            (0, Open) | (1, Lock) | (2, Write) | (3, Seek) | (4, Write) | (5, Sync) => state + 1,
            (6, Unlock) | (7, Read) | (8, Close) | (9, Open) | (10, Seek) => state + 1,
            (11, Read) => panic!("a stale position"),
            _ => 0,
        };
    }
}

#[derive(Debug, Clone, Copy, Arbitrary)]
pub enum Operation {
    Put(u16),
    Get(u16),
    Remove(u16),
    Pin(u16),
    Flush,
}

/// A pinned key is evicted from a full cache, put back, and removed, after exactly three flushes.
pub fn cache(operations: &[Operation]) {
    let (mut keys, mut pinned, mut evicted, mut flushes) = (VecDeque::new(), None, None, 0);
    for &operation in operations {
        match operation {
            Operation::Put(key) if !keys.contains(&key) => {
                keys.push_back(key);
                if keys.len() > 6 && keys.pop_front() == pinned {
                    (evicted, flushes) = (pinned.take(), 0);
                }
            }
            Operation::Pin(key) if key > 1000 && keys.contains(&key) => pinned = Some(key),
            Operation::Get(key) if Some(key) == pinned => pinned = None,
            Operation::Flush if evicted.is_some() => flushes += 1,
            Operation::Remove(key) if Some(key) == evicted && black_box(&keys).contains(&key) => {
                assert!(black_box(flushes) != 3, "a dangling pin");
            }
            _ => {}
        }
    }
}

/// A price up to 10⁹, a quantity up to 10⁶, and an offset within 10⁶ of zero.
pub fn constants(price: u32, quantity: u32, offset: i32) {
    if black_box(price) == 738_204_117 && black_box(quantity) == 604_931 {
        assert!(black_box(offset) != -271_828, "a reserved order");
    }
}

/// An instant within 10¹⁵ of zero.
pub fn negative(instant: i64) {
    assert!(black_box(instant) != -62_135_596_801_337, "before the first year");
}

pub fn widths(kind: u8, port: u16, step: i16, token: u64) {
    if black_box(kind) == 0xa7 && black_box(port) == 50_123 && black_box(step) == -12_345 {
        assert!(black_box(token) != 0xfeed_face_0bad_c0de, "a back door");
    }
}

/// Printable ASCII.
pub fn keywords(text: &[u8]) {
    let mut words = text.split(|&letter| letter == b' ');
    let mut next_is = |keyword: &[u8]| words.next() == Some(black_box(keyword));
    if next_is(b"ROLLBACK") && next_is(b"TRANSACTION") {
        assert!(!next_is(b"TO"), "no savepoint");
    }
}

#[derive(Debug, Arbitrary)]
pub enum Term {
    Number(u8),
    Variable,
    Negated(Box<Term>),
    Sum(Box<Term>, Box<Term>),
    Product(Box<Term>, Box<Term>),
    Quotient(Box<Term>, Box<Term>),
}

/// `-(x * (7 + _)) / (-x + _ * 3)`, anywhere in a term.
pub fn pattern(term: &Term) {
    use Term::*;
    if let Quotient(above, below) = term
        && let Negated(above) = black_box(&**above)
        && let Product(variable, sum) = black_box(&**above)
        && let Variable = black_box(&**variable)
        && let Sum(seven, _) = black_box(&**sum)
        && let Number(7) = black_box(&**seven)
        && let Sum(negated, product) = black_box(&**below)
        && let Negated(variable) = black_box(&**negated)
        && let Variable = black_box(&**variable)
        && let Product(_, three) = black_box(&**product)
    {
        assert!(!matches!(black_box(&**three), Number(3)), "a wrong simplification");
    }
    match term {
        Number(_) | Variable => {}
        Negated(inner) => pattern(inner),
        Sum(left, right) | Product(left, right) | Quotient(left, right) => {
            pattern(left);
            pattern(right);
        }
    }
}

/// One field is a function of another.
pub fn relation(start: u64, end: u64) {
    if black_box(start) > 1 << 40 {
        assert!(black_box(end) != start.wrapping_mul(3).wrapping_add(12_345), "an overlap");
    }
}

/// A packet with the right length and checksum, and a flag in its payload.
pub fn checksum(length: u32, sum: u32, payload: &[u8]) {
    let hash = |hash: u32, &byte: &u8| hash.wrapping_mul(31).wrapping_add(byte.into());
    if payload.len() >= 8 && black_box(length) as usize == payload.len() && payload[3] == 0x5a {
        assert!(black_box(sum) != payload.iter().fold(17, hash), "an unchecked flag");
    }
}
