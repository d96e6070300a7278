//! The table for the cells between cannon and king, composed to read eight letters at a time.

use std::sync::LazyLock;

use super::{AUTOMATON, COLUMN_BITS, Progress};

/// The letters in a stride.
const STRIDE: usize = size_of::<u64>();

/// A stride's letters, in this order, are the digits of its index in base 3.
const DIGITS: [u8; 3] = *b"BEF";

/// A stride's edges from all eight states fit in one word, a byte each: the next state in the low
/// bits and the moves above it. The word can then be fetched before the state is known, and the
/// only work that waits for the stride before is a shift.
const STATE_BITS: u32 = 3;
const STATE_MASK: u8 = (1 << STATE_BITS) - 1;
const _: () = assert!(AUTOMATON.between.states() == 1 << STATE_BITS);

/// 3 to the 8th, rounded up to a power of two so that indexing needs no bounds check.
const INDEX_BITS: u32 = 13;

/// The edges for every stride.
pub struct Strides([u64; 1 << INDEX_BITS]);

pub static STRIDES: LazyLock<Box<Strides>> = LazyLock::new(Strides::compose);

impl Strides {
    fn compose() -> Box<Self> {
        let mut rows = vec![std::array::from_fn(|state| state as u8)];
        for _ in 0..STRIDE {
            let longer = |row: [u8; 8]| DIGITS.map(|letter| row.map(|edge| extend(edge, letter)));
            rows = rows.into_iter().flat_map(longer).collect();
        }
        let mut strides = Box::new(Self([0; _]));
        for (word, row) in strides.0.iter_mut().zip(rows) {
            *word = u64::from_le_bytes(row);
        }
        strides
    }

    /// Reads all the `letters` between cannon and king from the left, and passes the king.
    #[inline(always)]
    pub fn rightwards(&self, at_cannon: Progress, letters: &[u8]) -> Progress {
        let Some(&first) = letters.first_chunk() else {
            return AUTOMATON.between.cross(at_cannon, letters.iter().copied());
        };
        let (head, strides) = letters[1..].as_rchunks();
        let strides = strides.iter().map(|&stride| u64::from_le_bytes(stride));
        self.cross(at_cannon, u64::from_le_bytes(first), head.len() + 1, strides)
    }

    /// Reads all the `letters` between cannon and king from the right, and passes the king.
    #[inline(always)]
    pub fn leftwards(&self, at_cannon: Progress, letters: &[u8]) -> Progress {
        let Some(&first) = letters.last_chunk() else {
            return AUTOMATON.between.cross(at_cannon, letters.iter().rev().copied());
        };
        let (strides, head) = letters[..letters.len() - 1].as_chunks();
        let strides = strides.iter().rev().map(|&stride| u64::from_be_bytes(stride));
        self.cross(at_cannon, u64::from_be_bytes(first), head.len() + 1, strides)
    }

    /// Reads `head` letters of `first`, then `strides`. In each word the lowest byte comes first.
    #[inline(always)]
    fn cross(
        &self,
        at_cannon: Progress,
        first: u64,
        head: usize,
        strides: impl Iterator<Item = u64>,
    ) -> Progress {
        let (mut edge, mut shifted_moves) = (u32::from(at_cannon.state), 0);
        let mut follow = |digits| {
            edge = self.0[index(digits)].wrapping_shr(edge.wrapping_mul(u8::BITS)) as u32;
            shifted_moves += edge & u32::from(!STATE_MASK);
        };
        // The shift fills the first stride with blanks, which count for nothing beside the cannon.
        follow(digits(first) << (8 * (STRIDE - head)));
        strides.for_each(|stride| follow(digits(stride)));
        let moves = at_cannon.moves + (shifted_moves >> STATE_BITS);
        AUTOMATON.between.end(Progress { state: edge as u8 & STATE_MASK, moves })
    }
}

/// A packed edge that goes on to read `letter`.
fn extend(edge: u8, letter: u8) -> u8 {
    let step = AUTOMATON.between.step(Progress::at(edge & STATE_MASK), letter);
    (edge & !STATE_MASK) + ((step.moves as u8) << STATE_BITS) + step.state
}

/// Turns each of the letters B, E and F into twice its digit.
#[inline(always)]
fn digits(letters: u64) -> u64 {
    let columns = |letters: u64| letters & u64::from_ne_bytes([COLUMN_BITS; STRIDE]);
    columns(letters) - columns(u64::from_ne_bytes([DIGITS[0]; STRIDE]))
}

/// The number that eight doubled `digits` spell in base 3, the lowest byte most significant.
#[inline(always)]
fn index(digits: u64) -> usize {
    // Each byte of the product weighs four digits. At most 160, it never carries into the next.
    let fours = digits.wrapping_mul(u64::from_le_bytes([1, 3, 9, 27, 0, 0, 0, 0]));
    let halves = (fours >> 24) & 0xff_0000_00ff;
    // 81 times the first half plus the second, in the top bits and with the doubling just below.
    let doubled = u64::BITS - INDEX_BITS - 1;
    (halves.wrapping_mul((81 << doubled) + (1 << (doubled - 32))) >> (doubled + 1)) as usize
}
