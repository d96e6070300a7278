//! Answers cleanly written boards straight from the bytes of a file.
//!
//! A clean line is a legal board in upper case, then LF or CRLF. Anything else is left to the
//! careful reader, which alone reports errors.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::Board;
use super::automaton::strides::{Heading, STRIDES, Strides};
use super::automaton::{AUTOMATON, Automaton, Progress};
use crate::text::Scanned;

/// How many bytes are classified at once.
const BLOCK: usize = 64;

/// Appends the answers to the clean lines that `bytes` starts with, up to `most` of them.
pub(super) fn scan(level: Level, bytes: &[u8], most: usize, answers: &mut Vec<u32>) -> Scanned {
    dispatch!(level, simd => scan_with(simd, bytes, most, answers))
}

#[inline(always)]
fn scan_with<S: Simd>(simd: S, bytes: &[u8], most: usize, answers: &mut Vec<u32>) -> Scanned {
    let strides = &*STRIDES;
    let mut scanned = Scanned::default();
    for _ in 0..most {
        let Some(line) = Line::parse(simd, &bytes[scanned.bytes..]) else { break };
        answers.push(line.answer(simd, strides));
        scanned.bytes += line.length;
        scanned.lines += 1;
    }
    scanned
}

/// A clean line, cut at the cannon and the king. The three parts hold only B, E and F.
struct Line<'a> {
    left: &'a [u8],
    middle: &'a [u8],
    right: &'a [u8],
    cannon_is_left: bool,
    /// In bytes, with the line ending.
    length: usize,
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn parse<S: Simd>(simd: S, bytes: &'a [u8]) -> Option<Self> {
        let [first, second, end] = first_three_marks(simd, bytes)?;
        let length = match bytes.get(end..)? {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => return None,
        };
        let pieces = [bytes[first], bytes[second]];
        let is_board = matches!(&pieces, b"CK" | b"KC") && end <= Board::MAX_CELLS;
        is_board.then(|| Self {
            left: &bytes[..first],
            middle: &bytes[first + 1..second],
            right: &bytes[second + 1..end],
            cannon_is_left: pieces[0] == b'C',
            length,
        })
    }

    #[inline(always)]
    fn answer<S: Simd>(&self, simd: S, strides: &Strides) -> u32 {
        use Heading::{Left, Right};
        let Automaton { behind, beyond, .. } = AUTOMATON;
        let at_end = if self.cannon_is_left {
            let at_cannon = Left.cross(behind, Progress::START, self.left);
            let at_king = strides.cross(simd, at_cannon, self.middle, Right);
            Right.cross(beyond, at_king, self.right)
        } else {
            let at_cannon = Right.cross(behind, Progress::START, self.right);
            let at_king = strides.cross(simd, at_cannon, self.middle, Left);
            Left.cross(beyond, at_king, self.left)
        };
        at_end.distance().unwrap_or(0)
    }
}

/// The places of the first three bytes that are not B, E or F. In a clean line they are the
/// cannon, the king and the line ending, so one pass both validates the line and cuts it up.
#[inline(always)]
fn first_three_marks<S: Simd>(simd: S, bytes: &[u8]) -> Option<[usize; 3]> {
    let mut places = [0; 3];
    let (mut start, mut marks) = (0, marks_in_block(simd, bytes));
    for place in &mut places {
        while marks == 0 {
            start += BLOCK;
            marks = marks_in_block(simd, bytes.get(start..)?);
        }
        *place = start + marks.trailing_zeros() as usize;
        marks &= marks - 1;
    }
    Some(places)
}

/// A bit for each of the first [`BLOCK`] bytes, set unless it is B, E or F.
#[inline(always)]
fn marks_in_block<S: Simd>(simd: S, bytes: &[u8]) -> u64 {
    let block = match bytes.first_chunk::<BLOCK>() {
        Some(block) => u8x64::from_slice(simd, block),
        None => u8x64::from_slice(simd, &padded(bytes)),
    };
    !(block.simd_eq(b'B') | block.simd_eq(b'E') | block.simd_eq(b'F')).to_bitmask()
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; BLOCK] {
    let mut block = [b'B'; BLOCK];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cannon::samples::{every_board, long_boards};
    use crate::cannon::{CONTEST, automaton};
    use crate::contest::{Contest, LEVELS, Method};

    /// What the scan makes of `text`, which must be the same with and without vector instructions.
    fn scanned(text: impl AsRef<[u8]>, most: usize) -> (Vec<u32>, Scanned) {
        let (mut answers, mut portable) = (Vec::new(), Vec::new());
        let scanned = scan(Level::new(), text.as_ref(), most, &mut answers);
        for &level in &*LEVELS {
            portable.clear();
            assert_eq!(scan(level, text.as_ref(), most, &mut portable), scanned);
            assert_eq!(portable, answers);
        }
        (answers, scanned)
    }

    #[test]
    fn answers_every_clean_line_as_the_automaton_does() {
        let boards: Vec<Board> = every_board(7).chain(long_boards().take(5_000)).collect();
        for ending in ["\n", "\r\n"] {
            let text: String = boards.iter().map(|board| format!("{board}{ending}")).collect();
            let (answers, scanned) = scanned(&text, usize::MAX);
            assert_eq!(scanned, Scanned { bytes: text.len(), lines: boards.len() as u64 });
            for (board, answer) in boards.iter().zip(answers) {
                assert_eq!(answer, automaton::solve(board), "{board}");
            }
        }
    }

    #[test]
    fn stops_at_the_announced_count() {
        assert_eq!(scanned("CEK\nKEC\nCEK\n", 2), (vec![1, 1], Scanned { bytes: 8, lines: 2 }));
    }

    #[test]
    fn stops_before_a_line_that_may_be_unfinished() {
        let line = format!("CE{}K\r\n", "B".repeat(2 * BLOCK));
        for cut in 0..line.len() {
            let text = format!("CEK\n{}", &line[..cut]);
            assert_eq!(scanned(text, 2), (vec![1], Scanned { bytes: 4, lines: 1 }));
        }
    }

    #[test]
    fn stops_before_a_board_that_is_too_long() {
        let line = |cells: usize| format!("C{}K\n", "E".repeat(cells - 2));
        let longest = line(Board::MAX_CELLS);
        let answer = automaton::solve(&longest.trim().parse().unwrap());
        assert_eq!(scanned(longest, 1).0, [answer]);
        assert_eq!(scanned(line(Board::MAX_CELLS + 1), 1).1, Scanned::default());
    }

    #[test]
    fn any_wrong_byte_gives_the_careful_readers_output_and_error() {
        let outcome = |contest: &Contest<Board, u32>, file: &[u8]| {
            let mut output = Vec::new();
            let result = contest.solve(file, &mut output, Method::default());
            (output, result.map_err(|error| error.to_string()))
        };
        let careful = Contest { scan: None, ..CONTEST };
        let clean = format!("4\nCEK\nFCE{}KE\r\nKEC\nCFFK\n", "B".repeat(BLOCK - 4));
        for place in 0..clean.len() {
            for byte in 0..=u8::MAX {
                let mut file = clean.clone().into_bytes();
                file[place] = byte;
                let shown = file.escape_ascii();
                assert_eq!(outcome(&CONTEST, &file), outcome(&careful, &file), "{shown}");
                scanned(&file[6..], usize::MAX);
            }
        }
    }
}
