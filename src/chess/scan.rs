//! Answers cleanly written cases straight from the bytes, eight pieces at a time where vectors
//! are wide.
//!
//! Clean means upper case, with one token on each line and one kind of line ending within a
//! case. Every piece then takes the same number of bytes, so nothing has to be searched for.
//! Anything else, valid or not, is left to [`format::read_case`](super::format::read_case).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64, u64x8};

use super::Kind;
use super::bitboard::Bitboards;
use super::vector;
use crate::text::Scanned;

const LANES: usize = 8;
/// The longest clean case has 388 bytes, and a load may reach 4 beyond it.
const WINDOW_BYTES: usize = 392;

const LF: Line = Line::between(b"A1-@\n", b"H8-_\n");
const CRLF: Line = Line::between(b"A1-@\r\n", b"H8-_\r\n");

/// The shape of a piece's line, as little-endian words.
struct Line {
    bytes: usize,
    /// Subtracting this leaves the row, the column and the kind's letter as small numbers.
    lowest: u64,
    /// The bits that must then be clear. A byte that is too low borrows from the next, but has
    /// its own top bit set by then.
    forbidden: u64,
}

impl Line {
    /// Each byte's range must hold a power of two of values, so that a mask can check it.
    const fn between(lowest: &[u8], highest: &[u8]) -> Self {
        let bytes = lowest.len();
        let (lowest, highest) = (word(lowest), word(highest));
        let whole_line = (1 << (8 * bytes)) - 1;
        Self { bytes, lowest, forbidden: whole_line - (highest - lowest) }
    }
}

#[inline(always)]
const fn word(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
    u64::from_le_bytes(word)
}

pub(super) fn scan(level: Level, bytes: &[u8], most: usize, answers: &mut Vec<u32>) -> Scanned {
    dispatch!(level, simd => scan_with(simd, bytes, most, answers))
}

// Everything from here down is inlined by force, or it would be compiled without the caller's
// instruction set.

#[inline(always)]
fn scan_with<S: Simd>(simd: S, bytes: &[u8], most: usize, answers: &mut Vec<u32>) -> Scanned {
    let mut scanned = Scanned::default();
    let mut padded;
    for _ in 0..most {
        let rest = &bytes[scanned.bytes..];
        let window = match rest.first_chunk() {
            Some(window) => window,
            None => {
                // No clean case holds a zero, so one that is cut short is refused.
                padded = [0; WINDOW_BYTES];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let Some((board, case)) = read_case(simd, window) else { break };
        answers.push(vector::count_with(simd, &board));
        scanned.bytes += case.bytes;
        scanned.lines += case.lines;
    }
    scanned
}

#[inline(always)]
fn read_case<S: Simd>(simd: S, window: &[u8; WINDOW_BYTES]) -> Option<(Bitboards, Scanned)> {
    let (count, rest) = read_count(window)?;
    let (board, rest) = match rest {
        [b'\n', lines @ ..] => read_pieces(simd, &LF, lines, count)?,
        [b'\r', b'\n', lines @ ..] => read_pieces(simd, &CRLF, lines, count)?,
        _ => return None,
    };
    Some((board, Scanned { bytes: WINDOW_BYTES - rest.len(), lines: 1 + count as u64 }))
}

#[inline(always)]
fn read_count(text: &[u8]) -> Option<(usize, &[u8])> {
    let value = |digit: &u8| usize::from(digit - b'0');
    let (count, rest) = match text {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', rest @ ..] => {
            (10 * value(tens) + value(ones), rest)
        }
        [ones @ b'0'..=b'9', rest @ ..] => (value(ones), rest),
        _ => return None,
    };
    (count <= 64).then_some((count, rest))
}

/// Only valid lines are placed. A bad line and a square used twice then show in the same way, as
/// fewer occupied squares than `count`, and the loops need no branch for either.
#[inline(always)]
fn read_pieces<'a, S: Simd>(
    simd: S,
    line: &Line,
    text: &'a [u8],
    count: usize,
) -> Option<(Bitboards, &'a [u8])> {
    let board = if vector::is_wide::<S>() {
        place_in_lanes(simd, line, text, count)
    } else {
        place_one_by_one(line, text, count)
    };
    let is_complete = board.occupied().count_ones() as usize == count;
    is_complete.then(|| (board, &text[count * line.bytes..]))
}

#[inline(always)]
fn place_one_by_one(line: &Line, text: &[u8], count: usize) -> Bitboards {
    let mut by_letter = [0; 32];
    for piece in 0..count {
        let fields = word(&text[piece * line.bytes..][..8]).wrapping_sub(line.lowest);
        let is_piece = fields & line.forbidden == 0;
        let [row, column, _, letter, ..] = fields.to_le_bytes().map(usize::from);
        by_letter[letter % 32] |= u64::from(is_piece) << ((8 * row + column) % 64);
    }
    let mut sets = [0; 3];
    for (set, kinds) in sets.iter_mut().zip(Bitboards::KINDS) {
        *set = kinds.iter().fold(0, |set, &kind| set | by_letter[letter_number(kind)]);
    }
    Bitboards::new(sets)
}

#[inline(always)]
fn place_in_lanes<S: Simd>(simd: S, line: &Line, text: &[u8], count: usize) -> Bitboards {
    let (zero, one) = (u64x8::splat(simd, 0), u64x8::splat(simd, 1));
    let mut sets = [zero; 3];
    let mut line_numbers = u64x8::from_fn(simd, |lane| lane as u64);
    for group in 0..count.div_ceil(LANES) {
        let fields = load_lines(simd, line, &text[group * LANES * line.bytes..]) - line.lowest;
        let is_piece = (fields & line.forbidden).simd_eq(0) & line_numbers.simd_lt(count as u64);
        // Eight times the row, which is the first byte, plus the column, which is the second.
        let square = one << (((fields << 3) + (fields >> 8)) & 63);
        let letter = is_piece.select(one << ((fields >> 24) & 63), zero);
        for (set, kinds) in sets.iter_mut().zip(Bitboards::KINDS) {
            let letters: u64 = kinds.iter().map(|&kind| 1 << letter_number(kind)).sum();
            *set |= (letter & letters).simd_eq(0).select(zero, square);
        }
        line_numbers += LANES as u64;
    }
    Bitboards::new([union(sets[0]), union(sets[1]), union(sets[2])])
}

/// Eight lines, each at the start of its own lane.
#[inline(always)]
fn load_lines<S: Simd>(simd: S, line: &Line, text: &[u8]) -> u64x8<S> {
    // One bounds check serves all four loads.
    let text = &text[..6 * line.bytes + 16];
    // Shuffles are cheap only within 16 bytes, so each two lines are loaded into their own 16.
    let pair = |first: usize| u8x16::from_slice(simd, &text[first * line.bytes..][..16]);
    let pairs = pair(0).combine(pair(2)).combine(pair(4).combine(pair(6)));
    let spread = u8x16::from_fn(simd, |byte| (byte / 8 * line.bytes + byte % 8) as u8);
    pairs.swizzle_dyn_within_blocks(u8x64::block_splat(spread)).bitcast()
}

/// What is left of a kind's letter once [`Line::lowest`] is subtracted.
#[inline(always)]
fn letter_number(kind: Kind) -> usize {
    kind.letter() as usize - usize::from(b'@')
}

#[inline(always)]
fn union<S: Simd>(sets: u64x8<S>) -> u64 {
    let (low, high) = sets.split();
    let (low, high) = (low | high).split();
    let [low, high] = *(low | high);
    low | high
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::chess::{CONTEST, Piece, Position, Square, format, reference};
    use crate::contest::{Contest, LEVELS, Method};
    use crate::text::Trickle;

    const ENDINGS: [&str; 2] = ["\n", "\r\n"];

    fn random_position(rng: &mut Rng, pieces: usize) -> Position {
        let mut squares: Vec<Square> = (0..64).filter_map(Square::from_index).collect();
        rng.shuffle(&mut squares);
        let piece = |&square| Piece { square, kind: Kind::ALL[rng.usize(..Kind::ALL.len())] };
        Position::new(squares[..pieces].iter().map(piece)).unwrap()
    }

    fn written(position: &Position, ending: &str) -> Vec<u8> {
        format::write_case(position).replace('\n', ending).into_bytes()
    }

    /// What [`scan`] does, once every instruction set has been seen to do the same.
    fn scan_at_every_level(bytes: &[u8], most: usize) -> (Vec<u32>, Scanned) {
        let mut answers = Vec::new();
        let scanned = scan(Level::new(), bytes, most, &mut answers);
        for &level in &*LEVELS {
            let mut others = Vec::new();
            let other = scan(level, bytes, most, &mut others);
            assert_eq!((&others, other), (&answers, scanned), "{level:?}");
        }
        (answers, scanned)
    }

    fn extent(bytes: &[u8]) -> Scanned {
        let lines = bytes.split(|&byte| byte == b'\n').count() as u64 - 1;
        Scanned { bytes: bytes.len(), lines }
    }

    #[test]
    fn answers_clean_cases_of_every_size() {
        let mut rng = Rng::with_seed(1);
        for ending in ENDINGS {
            let positions: Vec<_> = (0..650).map(|n| random_position(&mut rng, n % 65)).collect();
            let bytes: Vec<u8> = positions.iter().flat_map(|case| written(case, ending)).collect();
            let answers = positions.iter().map(reference::solve).collect();
            assert_eq!(scan_at_every_level(&bytes, usize::MAX), (answers, extent(&bytes)));
        }
    }

    #[test]
    fn takes_no_more_cases_than_asked() {
        let bytes = b"0\n2\nA1-K\nA2-R\n0\n";
        assert_eq!(scan_at_every_level(bytes, 0), (vec![], Scanned::default()));
        assert_eq!(scan_at_every_level(bytes, 2), (vec![0, 2], Scanned { bytes: 14, lines: 4 }));
    }

    #[test]
    fn leaves_a_case_that_is_cut_short() {
        let mut rng = Rng::with_seed(2);
        for ending in ENDINGS {
            for pieces in [0, 1, 8, 9, 64] {
                let bytes = written(&random_position(&mut rng, pieces), ending);
                for cut in 0..bytes.len() {
                    assert_eq!(scan_at_every_level(&bytes[..cut], 1).1, Scanned::default());
                }
            }
        }
    }

    #[test]
    fn leaves_a_case_with_a_square_used_twice() {
        let position = random_position(&mut Rng::with_seed(3), 64);
        let lines: Vec<String> = position.pieces().iter().map(|p| format!("{p}\n")).collect();
        for (from, to) in (0..64).flat_map(|from| (0..64).map(move |to| (from, to))) {
            let mut lines = lines.clone();
            lines[to].replace_range(..2, &position.pieces()[from].square.to_string());
            let (answers, _) = scan_at_every_level(format!("64\n{}", lines.concat()).as_bytes(), 1);
            assert_eq!(answers.is_empty(), from != to);
        }
    }

    #[test]
    fn leaves_a_count_above_the_number_of_squares() {
        for count in 65..=100 {
            let text = format!("{count}\r\n{}", "A1-K\r\n".repeat(count));
            assert_eq!(scan_at_every_level(text.as_bytes(), 1).1, Scanned::default());
        }
    }

    #[test]
    fn takes_only_what_the_careful_reader_takes_whichever_byte_is_changed() {
        let mut taken = 0;
        for (ending, pieces) in ENDINGS.into_iter().flat_map(|ending| [(ending, 9), (ending, 12)]) {
            let clean = written(&random_position(&mut Rng::with_seed(4), pieces), ending);
            for (at, byte) in (0..clean.len()).flat_map(|at| (0..=255).map(move |b| (at, b))) {
                let mut bytes = clean.clone();
                bytes[at] = byte;
                let (answers, scanned) = scan_at_every_level(&bytes, 1);
                if !answers.is_empty() {
                    let case = &bytes[..scanned.bytes];
                    let read = CONTEST.read([b"1\n", case].concat().as_slice()).unwrap();
                    assert_eq!(answers, [reference::solve(&read[0])]);
                    assert_eq!(scanned, extent(case));
                    taken += usize::from(bytes != clean);
                }
            }
        }
        assert!(taken > 500, "only {taken} changed cases were taken");
    }

    /// A file of a few cases, with up to two bytes inserted, changed or removed.
    fn damaged_file(rng: &mut Rng) -> Vec<u8> {
        let mut bytes = b"5\n".to_vec();
        for _ in 0..5 {
            let pieces = rng.usize(..20);
            bytes.extend(written(&random_position(rng, pieces), ENDINGS[rng.usize(..2)]));
        }
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..bytes.len());
            let stray = *rng.choice(b"\n\r \t\x1a\xa0\x000149-AHIKak").unwrap();
            bytes.splice(at..at + rng.usize(..2), rng.bool().then_some(stray));
        }
        bytes
    }

    #[test]
    fn changes_neither_answers_nor_errors() {
        let careful = Contest { scan: None, ..CONTEST };
        let mut rng = Rng::with_seed(5);
        let mut refused = 0;
        for _ in 0..4000 {
            let (bytes, read_size) = (damaged_file(&mut rng), rng.usize(1..400));
            let [fast, careful] = [&CONTEST, &careful].map(|contest| {
                let (input, mut output) = (Trickle::new(&bytes, read_size), Vec::new());
                let outcome = contest.solve(input, &mut output, Method::default());
                (output, outcome.map_err(|error| error.to_string()))
            });
            assert_eq!(fast, careful, "{}", bytes.escape_ascii());
            refused += usize::from(careful.1.is_err());
        }
        assert!((1000..3000).contains(&refused), "{refused} files were refused");
    }
}
