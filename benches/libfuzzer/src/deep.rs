//! Bugs that lie behind several conditions, so that chance alone hardly finds them. Each function
//! panics on its bug. `black_box` keeps the compiler from merging the conditions into one.

use std::collections::VecDeque;
use std::hint::black_box;

use arbitrary::Arbitrary;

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

impl Call {
    pub const ALL: [Self; 8] = {
        use Call::*;
        [Open, Close, Read, Write, Seek, Lock, Unlock, Sync]
    };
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

/// A signature, a version, and then a tagged chunk.
pub fn header(bytes: &[u8]) {
    if let Some([3, 0, _, _, chunk @ ..]) = bytes.strip_prefix(b"\x89CHK\r\n\x1a") {
        assert!(!chunk.starts_with(b"tRNS"), "an unknown chunk");
    }
}

/// The third block is cut short at one length.
pub fn threshold(bytes: &[u8]) {
    let mut blocks = bytes.chunks(2_600).skip(2);
    assert!(blocks.next().is_none_or(|block| black_box(block.len()) != 777), "a torn block");
}

pub fn difference(opened: i64, closed: i64) {
    if black_box(opened) > 1_600_000_000 && black_box(opened) < 1_900_000_000 {
        assert!(black_box(closed.wrapping_sub(opened)) != 31_622_401, "a leap second");
    }
}

/// A quicksort that falls back on another sort after too many bad pivots.
pub fn fallback(mut list: Vec<u16>) {
    fn sort(list: &mut [u16], depth_left: u32) {
        if list.len() < 8 {
            return list.sort_unstable();
        }
        assert!(depth_left > 0, "a broken heapsort");
        let mut samples = [list[0], list[list.len() / 2], list[list.len() - 1]];
        samples.sort_unstable();
        let (pivot, mut below, mut next, mut above) = (samples[1], 0, 0, list.len());
        while next < above {
            if list[next] < pivot {
                list.swap(below, next);
                (below, next) = (below + 1, next + 1);
            } else if list[next] > pivot {
                above -= 1;
                list.swap(next, above);
            } else {
                next += 1;
            }
        }
        sort(&mut list[..below], depth_left - 1);
        sort(&mut list[above..], depth_left - 1);
    }
    let depth = 2 * (list.len() + 1).ilog2() + 6;
    sort(&mut list, depth);
}

#[derive(Debug, Clone, Copy, Arbitrary)]
pub enum Step {
    Begin,
    Write,
    Commit,
    Abort,
    Checkpoint,
    Crash,
}

impl Step {
    pub const ALL: [Self; 6] =
        [Self::Begin, Self::Write, Self::Commit, Self::Abort, Self::Checkpoint, Self::Crash];
}

/// Nine commits in a row of two writes each, and then a crash within a checkpointed transaction.
pub fn history(steps: &[Step]) {
    let (mut writes, mut streak, mut is_checkpointed) = (None, 0, false);
    for step in steps {
        match (step, writes) {
            (Step::Begin, None) => (writes, is_checkpointed) = (Some(0), false),
            (Step::Write, Some(count)) => writes = Some(count + 1),
            (Step::Commit, Some(2)) => (writes, streak) = (None, streak + 1),
            (Step::Checkpoint, Some(_)) => is_checkpointed = true,
            (Step::Crash, Some(_)) if is_checkpointed => {
                assert!(black_box(streak) != 9, "a lost log");
                (writes, streak) = (None, 0);
            }
            _ => (writes, streak) = (None, 0),
        }
    }
}
