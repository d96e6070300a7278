//! Counts a whole direction at a time, on sets of squares held one bit each in a `u64`.
//!
//! A piece has at most one victim in each direction, so counting captures is counting the pieces
//! that have one. Nor do blockers need any thought: whatever blocks a slider is itself a victim,
//! so a slider captures in a direction exactly when any piece at all stands that way.

use std::iter;

use super::Kind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::direction::{Course, DIRECTIONS, Direction};
use super::{Capture, Kind, Position, Square};

/// The number of ordered pairs of pieces in which the first can capture the second.
pub fn solve(position: &Position) -> u32 {
    count(&position.into())
}

/// What [`solve`] returns, for a position that is already in bitboards.
#[inline(always)]
pub(super) fn count(board: &Bitboards) -> u32 {
    // Written out, because a loop is not unrolled and so cannot use constant shifts and masks.
    (board.tally(0) + board.tally(1) + board.tally(2) + board.tally(3))
        + (board.tally(4) + board.tally(5) + board.tally(6) + board.tally(7))
}

/// Every capture, sorted by attacker and then by victim.
pub fn captures(position: &Position) -> Vec<Capture> {
    let board = Bitboards::from(position);
    let mut captures = Vec::new();
    for direction in &DIRECTIONS {
        let attackers = board.attackers(direction);
        for piece in position.pieces().iter().filter(|piece| attackers & piece.square.bit() != 0) {
            let step = if piece.kind == Knight { direction.leap } else { direction.strides[0] };
            let next =
                |square: &Square| Square::from_index((square.index() + step.offset as u8) % 64);
            let victim = iter::successors(next(&piece.square), next)
                .find(|square| board.occupied() & square.bit() != 0)
                .expect("the walk ends on a piece, at worst the one it started from");
            captures.push(Capture { attacker: piece.square, victim });
        }
    }
    captures.sort_unstable();
    captures
}

/// A position as three sets of squares. Which of them hold a square tells what stands there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bitboards {
    straight: u64,
    diagonal: u64,
    pub(super) short_range: u64,
}

impl Bitboards {
    /// The kinds in each set: those that move straight, those that move diagonally, and those
    /// that do not slide. Every kind is in at least one, and no two are in just the same ones.
    pub(super) const KINDS: [&[Kind]; 3] =
        [&[Rook, Queen, King], &[Bishop, Queen, King, Pawn], &[King, Pawn, Knight]];

    /// From the squares of each group of [`KINDS`](Self::KINDS).
    #[inline(always)]
    pub(super) fn new([straight, diagonal, short_range]: [u64; 3]) -> Self {
        Self { straight, diagonal, short_range }
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> u64 {
        self.straight | self.diagonal | self.short_range
    }

    #[inline(always)]
    pub(super) fn knights(&self) -> u64 {
        self.short_range & !(self.straight | self.diagonal)
    }

    /// The pieces that may go at least one square along `course`.
    #[inline(always)]
    pub(super) fn movers(&self, course: Course) -> u64 {
        match course {
            Course::Straight => self.straight,
            Course::DiagonalForward => self.diagonal,
            // Not the pawns, which are short of range and do not move straight.
            Course::DiagonalBack => self.diagonal & (self.straight | !self.short_range),
        }
    }

    /// The number of captures in one of [`DIRECTIONS`].
    #[inline(always)]
    fn tally(&self, direction: usize) -> u32 {
        self.attackers(&DIRECTIONS[direction]).count_ones()
    }

    /// The pieces that capture in `direction`.
    #[inline(always)]
    fn attackers(&self, direction: &Direction) -> u64 {
        let next_to_a_piece = direction.strides[0].onto(self.occupied());
        // Each stride doubles how far the squares look: from one square to two, four and eight.
        let facing_a_piece =
            direction.strides.iter().fold(next_to_a_piece, |near, stride| near | stride.onto(near));
        let in_range = next_to_a_piece | (facing_a_piece & !self.short_range);
        let a_leap_from_a_piece = direction.leap.onto(self.occupied());
        (in_range & self.movers(direction.course)) | (a_leap_from_a_piece & self.knights())
    }
}

impl From<&Position> for Bitboards {
    fn from(position: &Position) -> Self {
        let mut squares = [0; Kind::ALL.len()];
        for piece in position.pieces() {
            squares[piece.kind as usize] += piece.square.bit();
        }
        Self::new(Self::KINDS.map(|kinds| kinds.iter().map(|&kind| squares[kind as usize]).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_captures_in_order_of_square() {
        let position = "H8-Q B2-K A1-P C4-N".parse().unwrap();
        let listed: Vec<String> = captures(&position)
            .iter()
            .map(|capture| format!("{}x{}", capture.attacker, capture.victim))
            .collect();
        assert_eq!(listed, ["A1xB2", "B2xA1", "C4xB2", "H8xB2"]);
        assert_eq!(solve(&position), 4);
    }
}
