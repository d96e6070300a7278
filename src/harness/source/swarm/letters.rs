//! Random characters, biased towards those that code gets wrong.

use super::{Bounds, FEW, Swarm};
use crate::harness::source::style::pick;

/// What separates, quotes, escapes or ends something in common formats.
const SYNTAX: &[u8] = b",,\"\"''\\\\\n\n\r\t\0   ..--//:;=&%#<>{}[]()*?+_$@|0";

const TROUBLESOME: &[char] = &[
    // The first and last of each length in UTF-8, and the neighbours of the surrogates.
    '\u{7f}',
    '\u{80}',
    '\u{7ff}',
    '\u{800}',
    '\u{d7ff}',
    '\u{e000}',
    '\u{ffff}',
    '\u{10000}',
    '\u{10ffff}',
    // Spaces and line ends that are not the usual ones.
    '\u{b}',
    '\u{c}',
    '\u{85}',
    '\u{a0}',
    '\u{2028}',
    '\u{3000}',
    // Changing their case changes their length, or has special rules.
    'ß',
    'İ',
    'ı',
    'Σ',
    'ǅ',
    'Ⱥ',
    '\u{212a}',
    'ﬁ',
    // No width of their own, or twice the width.
    '\u{1b}',
    '\u{ad}',
    '\u{301}',
    '\u{200b}',
    '\u{200d}',
    '\u{202e}',
    '\u{fe0f}',
    '\u{feff}',
    '語',
    '🦀',
    '🇺',
    // Digits and letters, though not in ASCII.
    '²',
    '٣',
    'é',
    'ÿ',
    '\u{fffd}',
];

const FIRST_SURROGATE: i128 = 0xd800;
const SURROGATES: i128 = 0x800;

impl Swarm {
    pub fn letter(&mut self, bounds: Bounds) -> u64 {
        self.styled(bounds, |swarm| {
            let kinds = Bounds { low: 0, width: FEW as u64 - 1, ..bounds };
            let letter = match swarm.alternative(kinds) {
                0 => Some(swarm.rng.u64(0x61..=0x63)),
                1 => Some(swarm.rng.u64(0x61..=0x7a)),
                2 => Some(swarm.rng.u64(0x20..=0x7e)),
                3 | 4 => Some(pick(&mut swarm.rng, SYNTAX).into()),
                5 => Some(value_of(pick(&mut swarm.rng, TROUBLESOME)) as u64),
                6 => swarm.recall(super::RECENT),
                _ => None,
            };
            match letter.filter(|&letter| bounds.contains(letter)) {
                Some(letter) => swarm.remember(letter),
                None => swarm.value(bounds),
            }
        })
    }
}

/// Numbers the characters in their order, without a gap for the surrogates.
pub(crate) fn value_of(letter: char) -> i128 {
    let code = i128::from(u32::from(letter));
    if code < FIRST_SURROGATE { code } else { code - SURROGATES }
}

/// The inverse of [`value_of`].
pub(crate) fn letter_at(value: i128) -> char {
    let code = if value < FIRST_SURROGATE { value } else { value + SURROGATES };
    char::from_u32(code as u32).expect("the bounds are characters")
}
