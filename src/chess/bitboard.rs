//! Counts a whole direction at a time, on sets of squares held one bit each in a `u64`.
//!
//! A piece has at most one victim in each direction, so counting captures is counting the pieces
//! that have one. Nor do blockers need any thought: whatever blocks a slider is itself a victim,
//! so a slider captures in a direction exactly when any piece at all stands that way.

use std::iter;

use super::direction::{DIRECTIONS, Direction};
use super::{Capture, Kind, Position, Square};

/// The number of ordered pairs of pieces in which the first can capture the second.
pub fn solve(position: &Position) -> u32 {
    count(&position.into())
}

/// What [`solve`] returns, for a position that is already in bitboards.
#[inline]
pub fn count(board: &Bitboards) -> u32 {
    DIRECTIONS.iter().map(|direction| board.attackers(direction).count_ones()).sum()
}

/// Every capture, sorted by attacker and then by victim.
pub fn captures(position: &Position) -> Vec<Capture> {
    let board = Bitboards::from(position);
    let mut captures = Vec::new();
    for direction in &DIRECTIONS {
        let attackers = board.attackers(direction);
        for piece in position.pieces().iter().filter(|piece| attackers & piece.square.bit() != 0) {
            let step =
                if piece.kind == Kind::Knight { direction.leap } else { direction.strides[0] };
            let next =
                |square: &Square| Square::from_index((square.index() + step.offset as u8) % 64);
            let victim = iter::successors(next(&piece.square), next)
                .find(|square| board.occupied & square.bit() != 0)
                .expect("the walk ends on a piece, at worst the one it started from");
            captures.push(Capture { attacker: piece.square, victim });
        }
    }
    captures.sort_unstable();
    captures
}

/// A position as sets of squares. It forgets the order in which the pieces were listed.
#[derive(Debug, Clone, Copy)]
pub struct Bitboards {
    pub(super) occupied: u64,
    pub(super) pawns: u64,
    pub(super) knights: u64,
    pub(super) kings: u64,
    /// Bishops and queens.
    pub(super) diagonal_sliders: u64,
    /// Rooks and queens.
    pub(super) straight_sliders: u64,
}

impl Bitboards {
    /// From the squares of each of [`Kind::ALL`], which must not overlap.
    #[inline(always)]
    pub(super) fn new(squares: [u64; 6]) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = squares;
        Self {
            occupied: squares.iter().sum(),
            pawns,
            knights,
            kings,
            diagonal_sliders: bishops | queens,
            straight_sliders: rooks | queens,
        }
    }

    /// The pieces that capture in `direction`.
    #[inline(always)]
    fn attackers(&self, direction: &Direction) -> u64 {
        let sliders =
            if direction.is_diagonal { self.diagonal_sliders } else { self.straight_sliders };
        let steppers = if direction.is_pawns { self.kings | self.pawns } else { self.kings };

        let next_to_a_piece = direction.strides[0].onto(self.occupied);
        // Each stride doubles how far the squares look: from one square to two, four and eight.
        let facing_a_piece =
            direction.strides.iter().fold(next_to_a_piece, |near, stride| near | stride.onto(near));
        let a_leap_from_a_piece = direction.leap.onto(self.occupied);

        (steppers & next_to_a_piece)
            | (sliders & facing_a_piece)
            | (self.knights & a_leap_from_a_piece)
    }
}

impl From<&Position> for Bitboards {
    fn from(position: &Position) -> Self {
        let mut squares = [0; Kind::ALL.len()];
        for piece in position.pieces() {
            squares[piece.kind as usize] |= piece.square.bit();
        }
        Self::new(squares)
    }
}
