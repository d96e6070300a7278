//! The search memoized once more, into a weighted automaton that reads each cell at most once.
//!
//! A board is read in three parts: the cells behind the cannon, those between it and the king,
//! and those beyond the king, each starting at the end nearest the cannon. Every cell moves the
//! automaton to a new state and adds some moves to the answer.
//!
//! The tests derive the tables from the search, and check them against the reference's rules in a
//! way that covers boards of every length. `docs/cannon-proof.md` has the argument.

#[cfg(test)]
mod derive;
#[cfg(test)]
mod proof;
pub(super) mod strides;
#[rustfmt::skip]
mod tables;

use std::ops::Range;

use super::Board;

pub(super) const AUTOMATON: Automaton<'static> =
    Automaton::new([&tables::BEHIND, &tables::BETWEEN, &tables::BEYOND]);

/// The fewest moves that capture the king, or 0 if none do.
///
/// ```
/// # use crosscheck::cannon::automaton;
/// assert_eq!(automaton::solve(&"CKEEFE".parse()?), 5);
/// # Ok::<(), crosscheck::cannon::BoardError>(())
/// ```
pub fn solve(board: &Board) -> u32 {
    AUTOMATON.distance(board).unwrap_or(0)
}

/// The next state, and the moves that the step adds.
type Edge = (u8, u8);

/// The edges out of a state: at [`END`], and at the [`column()`] of each of B, E and F.
type Row = [Edge; 4];

/// The column for the end of a part. Its edges lead to the states of the next part.
const END: usize = 0;

/// The state after the last part if the king can be taken.
const CAPTURED: u8 = 1;

/// Two bits of their ASCII codes number the letters B, E and F from 1 to 3.
const COLUMN_BITS: u8 = 0b110;

fn column(letter: u8) -> usize {
    usize::from((letter & COLUMN_BITS) >> 1)
}

/// How far a reading has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    pub state: u8,
    pub moves: u32,
}

impl Progress {
    pub const START: Self = Self::at(0);

    pub const fn at(state: u8) -> Self {
        Self { state, moves: 0 }
    }

    /// The fewest moves that capture the king, once all three parts are read.
    pub fn distance(self) -> Option<u32> {
        (self.state == CAPTURED).then_some(self.moves)
    }

    fn follow(self, (state, moves): Edge) -> Self {
        Self { state, moves: self.moves + u32::from(moves) }
    }
}

/// The table for one part of the board, with a row for each state.
#[derive(Clone, Copy)]
pub(super) struct Part<'a>(&'a [Row]);

impl Part<'_> {
    pub const fn states(self) -> u8 {
        self.0.len() as u8
    }

    /// Reads one of the letters B, E and F.
    pub fn step(self, progress: Progress, letter: u8) -> Progress {
        progress.follow(self.0[usize::from(progress.state)][column(letter)])
    }

    /// Passes on to the next part.
    pub fn end(self, progress: Progress) -> Progress {
        progress.follow(self.0[usize::from(progress.state)][END])
    }

    /// Reads the rest of this part and passes on to the next.
    pub fn cross(self, mut progress: Progress, letters: impl Iterator<Item = u8>) -> Progress {
        for letter in letters {
            if self.is_settled(progress.state) {
                break;
            }
            progress = self.step(progress, letter);
        }
        self.end(progress)
    }

    /// Whether no further cell of this part can change anything.
    fn is_settled(self, state: u8) -> bool {
        let [_end, letters @ ..] = self.0[usize::from(state)];
        letters == [(state, 0); 3]
    }
}

/// The tables are a parameter so that the proof can be shown to reject wrong ones.
#[derive(Clone, Copy)]
pub(super) struct Automaton<'a> {
    pub behind: Part<'a>,
    pub between: Part<'a>,
    pub beyond: Part<'a>,
}

impl<'a> Automaton<'a> {
    const fn new([behind, between, beyond]: [&'a [Row]; 3]) -> Self {
        Self { behind: Part(behind), between: Part(between), beyond: Part(beyond) }
    }

    fn distance(self, board: &Board) -> Option<u32> {
        let (cannon, king) = (board.cannon(), board.king());
        let (left, right) = (cannon.min(king), cannon.max(king));
        let letters = |range: Range<usize>| board.cells()[range].iter().map(|&cell| cell as u8);
        let leftwards = letters(0..left).rev();
        let middle = letters(left + 1..right);
        let rightwards = letters(right + 1..board.cells().len());
        if cannon == left {
            self.read(leftwards, middle, rightwards)
        } else {
            self.read(rightwards, middle.rev(), leftwards)
        }
    }

    fn read(
        self,
        behind: impl Iterator<Item = u8>,
        between: impl Iterator<Item = u8>,
        beyond: impl Iterator<Item = u8>,
    ) -> Option<u32> {
        let at_cannon = self.behind.cross(Progress::START, behind);
        let at_king = self.between.cross(at_cannon, between);
        self.beyond.cross(at_king, beyond).distance()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cannon::samples::{every_board, long_boards};
    use crate::cannon::search;

    #[test]
    fn agrees_with_the_search() {
        for board in every_board(8).chain(long_boards().take(2_000)) {
            assert_eq!(solve(&board), search::solve(&board), "{board}");
        }
    }
}
