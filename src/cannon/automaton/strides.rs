//! The table for the cells between cannon and king, composed to read eight letters at a time.

use std::array;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16, u64x8};

use super::{AUTOMATON, COLUMN_BITS, Part, Progress};

/// The letters that one look-up reads.
const STRIDE: usize = 8;

/// A stride is looked up as a number in base 3 with these digits, the first letter highest.
const DIGITS: [u8; 3] = *b"BEF";

/// An edge is packed in a byte: the next state in these low bits, and the moves above them.
const STATE_BITS: u32 = 3;
const STATE_MASK: u8 = (1 << STATE_BITS) - 1;
const STATES: usize = 1 << STATE_BITS;
const _: () = assert!(AUTOMATON.between.states() as usize == STATES);

/// 3 to the 8th, rounded up so that a cheap remainder can stand in for the bounds check.
const ROWS: usize = 8192;

/// For each stride, its packed edges from all eight states in one word.
///
/// So a row can be fetched before the state is known, and only a shift has to wait for the
/// stride before.
pub struct Strides(Box<[u64; ROWS]>);

pub static STRIDES: LazyLock<Strides> = LazyLock::new(Strides::compose);

impl Strides {
    fn compose() -> Self {
        let mut rows: Vec<[u8; STATES]> = vec![array::from_fn(|state| state as u8)];
        for _ in 0..STRIDE {
            let longer = |row: &[u8; _]| DIGITS.map(|letter| row.map(|edge| extend(edge, letter)));
            rows = rows.iter().flat_map(longer).collect();
        }
        let mut words: Vec<u64> = rows.into_iter().map(u64::from_le_bytes).collect();
        words.resize(ROWS, 0);
        Self(words.try_into().expect("it has just been resized"))
    }

    /// Reads all the `letters` between cannon and king, and passes the king.
    #[inline(always)]
    pub fn cross<S: Simd>(
        &self,
        simd: S,
        at_cannon: Progress,
        letters: &[u8],
        heading: Heading,
    ) -> Progress {
        let Some((first, _)) = heading.split_stride(letters) else {
            return heading.cross(AUTOMATON.between, at_cannon, letters);
        };
        let mut walk = Walk::new(self, at_cannon);

        // Blanks beside the cannon count for nothing, so they can make up a whole stride.
        let blanks = letters.len().wrapping_neg() % STRIDE;
        walk.follow(index(doubled_digits(first) << (8 * blanks)));
        let mut letters = heading.skip(letters, STRIDE - blanks);

        // Working out eight indices at once is faster than one by one.
        while let Some((block, rest)) = heading.split_block(simd, letters) {
            for index in indices(block) {
                walk.follow(index);
            }
            letters = rest;
        }
        while let Some((stride, rest)) = heading.split_stride(letters) {
            walk.follow(index(doubled_digits(stride)));
            letters = rest;
        }
        AUTOMATON.between.end(walk.progress())
    }
}

/// A packed edge that goes on to read `letter`.
fn extend(edge: u8, letter: u8) -> u8 {
    let step = AUTOMATON.between.step(Progress::at(edge & STATE_MASK), letter);
    (edge & !STATE_MASK) + ((step.moves as u8) << STATE_BITS) + step.state
}

/// [`Progress`] left packed from one stride to the next.
struct Walk<'a> {
    rows: &'a [u64; ROWS],
    /// The lowest byte is the last edge followed.
    edge: u32,
    shifted_moves: u32,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(strides: &'a Strides, Progress { state, moves }: Progress) -> Self {
        Self { rows: &strides.0, edge: state.into(), shifted_moves: moves << STATE_BITS }
    }

    #[inline(always)]
    fn progress(&self) -> Progress {
        Progress { state: self.edge as u8 & STATE_MASK, moves: self.shifted_moves >> STATE_BITS }
    }

    #[inline(always)]
    fn follow(&mut self, index: u64) {
        // A wrapping shift is taken modulo 64, which drops all of the edge but its state.
        let shift = self.edge.wrapping_mul(u8::BITS);
        self.edge = self.rows[index as usize % ROWS].wrapping_shr(shift) as u32;
        self.shifted_moves += self.edge & u32::from(!STATE_MASK);
    }
}

/// Masking a letter with [`COLUMN_BITS`] and taking this away leaves twice its digit.
const BLANK_BITS: u8 = DIGITS[0] & COLUMN_BITS;

/// Multiplying four doubled digits by this sums them, weighted, in the top byte. No byte of the
/// product passes 160, so none carries into the next.
const WEIGHTS: u32 = u32::from_le_bytes([1, 3, 9, 27]);

/// The shift that takes that top byte and halves it.
const HALF_TOP_BYTE: u32 = 25;

/// The weight of a stride's first four digits against its last four.
const FIRST_HALF: u32 = 81;

#[inline(always)]
fn doubled_digits(stride: u64) -> u64 {
    let each = |byte| u64::from_ne_bytes([byte; STRIDE]);
    (stride & each(COLUMN_BITS)) - each(BLANK_BITS)
}

#[inline(always)]
fn index(doubled_digits: u64) -> u64 {
    let half = |digits: u64| (digits as u32).wrapping_mul(WEIGHTS) >> HALF_TOP_BYTE;
    (half(doubled_digits) * FIRST_HALF + half(doubled_digits >> 32)).into()
}

/// The [`index`] of each of eight strides, in the low bits of a word.
#[inline(always)]
fn indices<S: Simd>(letters: u8x64<S>) -> [u64; 8] {
    let doubled_digits: u32x16<S> = ((letters & COLUMN_BITS) - BLANK_BITS).bitcast();
    let halves = (doubled_digits * WEIGHTS) >> HALF_TOP_BYTE;
    let (first, second): (u64x8<S>, u64x8<S>) = ((halves * FIRST_HALF).bitcast(), halves.bitcast());
    (first + (second >> 32)).to_array()
}

/// The way that letters are read.
#[derive(Clone, Copy)]
pub enum Heading {
    Left,
    Right,
}

impl Heading {
    /// Reads `letters` one at a time, and passes on to the next part.
    #[inline(always)]
    pub fn cross(self, part: Part<'_>, progress: Progress, letters: &[u8]) -> Progress {
        match self {
            Self::Left => part.cross(progress, letters.iter().rev().copied()),
            Self::Right => part.cross(progress, letters.iter().copied()),
        }
    }

    #[inline(always)]
    fn skip(self, letters: &[u8], count: usize) -> &[u8] {
        match self {
            Self::Left => &letters[..letters.len() - count],
            Self::Right => &letters[count..],
        }
    }

    /// The next stride with its first letter in the lowest byte, and the letters after it.
    #[inline(always)]
    fn split_stride(self, letters: &[u8]) -> Option<(u64, &[u8])> {
        let stride = match self {
            Self::Left => u64::from_be_bytes(*letters.last_chunk()?),
            Self::Right => u64::from_le_bytes(*letters.first_chunk()?),
        };
        Some((stride, self.skip(letters, STRIDE)))
    }

    /// The next eight strides, and the letters after them.
    #[inline(always)]
    fn split_block<S: Simd>(self, simd: S, letters: &[u8]) -> Option<(u8x64<S>, &[u8])> {
        let block = match self {
            Self::Left => u8x64::load_array_ref(simd, letters.last_chunk()?).reverse(),
            Self::Right => u8x64::load_array_ref(simd, letters.first_chunk()?),
        };
        // Casting a vector to wider lanes gives the bytes the machine's own order.
        cfg!(target_endian = "little").then_some((block, self.skip(letters, block.len())))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn every_stride_from_every_state_reads_as_its_letters_do() {
        for number in 0..3_usize.pow(STRIDE as u32) {
            let digit = |place| DIGITS[number / 3_usize.pow(place as u32) % 3];
            let stride: [u8; STRIDE] = array::from_fn(digit);
            let word = u64::from_le_bytes(stride);
            for state in 0..AUTOMATON.between.states() {
                let step = |progress, letter| AUTOMATON.between.step(progress, letter);
                let start = Progress { state, moves: 1 };
                let expected = stride.into_iter().fold(start, step);
                let mut walk = Walk::new(&STRIDES, start);
                walk.follow(index(doubled_digits(word)));
                assert_eq!(walk.progress(), expected, "{}", stride.escape_ascii());
            }
            #[cfg(target_endian = "little")]
            for level in [Level::new(), Level::fallback()] {
                let block = stride.repeat(8);
                let found = dispatch!(level, simd => indices(u8x64::from_slice(simd, &block)));
                assert_eq!(found.map(|it| it % ROWS as u64), [index(doubled_digits(word)); 8]);
            }
        }
    }

    #[test]
    fn letters_are_split_off_in_reading_order() {
        let letters: Vec<u8> = (0..70).collect();
        let mirrored: Vec<u8> = (0..70).rev().collect();
        for (heading, letters) in [(Heading::Right, letters), (Heading::Left, mirrored)] {
            let (stride, rest) = heading.split_stride(&letters).unwrap();
            assert_eq!((stride.to_le_bytes(), rest.len()), ([0, 1, 2, 3, 4, 5, 6, 7], 62));
            #[cfg(target_endian = "little")]
            dispatch!(Level::new(), simd => {
                let (block, rest) = heading.split_block(simd, &letters).unwrap();
                assert_eq!((block.to_array(), rest.len()), (array::from_fn(|it| it as u8), 6));
            });
        }
    }
}
