//! The count of [`bitboard`] with all eight directions at once, one in each lane of a vector.
//!
//! The instruction set is chosen at run time. Where vectors are too narrow to pay, this is
//! [`bitboard::solve`].

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::Position;
use super::bitboard::{self, Bitboards};
use super::direction::{Course, DIRECTIONS, Direction, Step};

/// The number of ordered pairs of pieces in which the first can capture the second.
pub fn solve(position: &Position) -> u32 {
    let board = Bitboards::from(position);
    dispatch!(Level::new(), simd => count_with(simd, &board))
}

/// Whether lanes beat plain words. Before AVX2, x86 cannot shift each lane by its own amount.
pub(super) const fn is_wide<S: Simd>() -> bool {
    S::u64s::LEN >= 4
}

// Everything from here down is inlined by force, or it would be compiled without the caller's
// instruction set.

#[inline(always)]
pub(super) fn count_with<S: Simd>(simd: S, board: &Bitboards) -> u32 {
    if is_wide::<S>() { count_in_lanes(simd, board) } else { bitboard::count(board) }
}

#[inline(always)]
fn count_in_lanes<S: Simd>(simd: S, board: &Bitboards) -> u32 {
    let occupied = u64x8::splat(simd, board.occupied());
    let next_to_a_piece = onto(|direction| direction.strides[0], occupied);
    let mut facing_a_piece = next_to_a_piece;
    facing_a_piece |= onto(|direction| direction.strides[0], facing_a_piece);
    facing_a_piece |= onto(|direction| direction.strides[1], facing_a_piece);
    facing_a_piece |= onto(|direction| direction.strides[2], facing_a_piece);
    let in_range = next_to_a_piece | (facing_a_piece & !board.short_range);
    let a_leap_from_a_piece = onto(|direction| direction.leap, occupied);

    let attackers = (in_range & movers(simd, board)) | (a_leap_from_a_piece & board.knights());
    attackers.count_ones().reduce_sum() as u32
}

/// [`Bitboards::movers`], with each direction's own course in its lane.
#[inline(always)]
fn movers<S: Simd>(simd: S, board: &Bitboards) -> u64x8<S> {
    let courses = lanes(simd, |direction| direction.course as u64);
    let mut movers = u64x8::splat(simd, board.movers(Course::Straight));
    for course in [Course::DiagonalForward, Course::DiagonalBack] {
        let along = u64x8::splat(simd, board.movers(course));
        movers = courses.simd_eq(course as u64).select(along, movers);
    }
    movers
}

/// [`Step::onto`], with each direction's own `step` in its lane.
#[inline(always)]
fn onto<S: Simd>(step: impl Fn(&Direction) -> Step, targets: u64x8<S>) -> u64x8<S> {
    let right = lanes(targets.simd, |direction| step(direction).offset.into());
    let left = lanes(targets.simd, |direction| (64 - step(direction).offset).into());
    let origins = lanes(targets.simd, |direction| step(direction).origins);
    ((targets >> right) | (targets << left)) & origins
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, value: impl Fn(&Direction) -> u64) -> u64x8<S> {
    u64x8::from_fn(
        simd,
        #[inline(always)]
        |lane| value(&DIRECTIONS[lane]),
    )
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::chess::{Kind, Piece, Square, reference};
    use crate::contest::LEVELS;

    /// The squares that `kind` reaches from `square` on an empty board.
    fn reach(square: Square, kind: Kind) -> Vec<Square> {
        let takes = |&other: &Square| {
            let (attacker, victim) = (Piece { square, kind }, Piece { square: other, kind });
            other != square && reference::takes(&Position::default(), attacker, victim)
        };
        squares().filter(takes).collect()
    }

    fn squares() -> impl Iterator<Item = Square> {
        (0..64).filter_map(Square::from_index)
    }

    /// Puts `kind` on every square, with blockers on every subset of the squares that `lines`
    /// reaches from there, and tells how many positions that made.
    fn check_every_pattern(kind: Kind, lines: Kind) -> usize {
        let mut checked = 0;
        for square in squares() {
            let attacker = Piece { square, kind };
            let reach = reach(square, lines);
            for pattern in 0..1_usize << reach.len() {
                let blockers = (0..reach.len()).filter(|n| pattern >> n & 1 == 1).map(|n| Piece {
                    square: reach[n],
                    kind: Kind::ALL[(pattern + n) % Kind::ALL.len()],
                });
                let position = Position::new(iter::once(attacker).chain(blockers)).unwrap();
                check(&position, attacker);
                checked += 1;
            }
        }
        checked
    }

    /// The reference vouches for the attacker's victims, and the list for every count.
    fn check(position: &Position, attacker: Piece) {
        let captures = bitboard::captures(position);
        let listed = captures.iter().filter(|capture| capture.attacker == attacker.square);
        let victims = position
            .pieces()
            .iter()
            .filter(|&&victim| victim != attacker && reference::takes(position, attacker, victim));
        let victims = victims.map(|victim| victim.square);
        assert!(listed.map(|capture| capture.victim).eq(victims), "{position}: {captures:?}");

        let board = Bitboards::from(position);
        assert_eq!(bitboard::count(&board) as usize, captures.len(), "{position}");
        for &level in &*LEVELS {
            let count = dispatch!(level, simd => count_in_lanes(simd, &board));
            assert_eq!(count as usize, captures.len(), "{position} with {level:?}");
        }
    }

    #[test]
    fn short_range_pieces_with_every_pattern() {
        assert_eq!(check_every_pattern(Kind::Pawn, Kind::King), 10_016);
        assert_eq!(check_every_pattern(Kind::King, Kind::King), 10_016);
        assert_eq!(check_every_pattern(Kind::Knight, Kind::Knight), 5_520);
    }

    #[test]
    fn bishop_with_every_pattern() {
        assert_eq!(check_every_pattern(Kind::Bishop, Kind::Bishop), 71_168);
    }

    #[test]
    fn rook_with_every_pattern() {
        assert_eq!(check_every_pattern(Kind::Rook, Kind::Rook), 64 << 14);
    }

    /// All her lines together have over a billion patterns, so she takes them as a bishop and
    /// then as a rook.
    #[test]
    fn queen_with_every_pattern() {
        assert_eq!(check_every_pattern(Kind::Queen, Kind::Bishop), 71_168);
        assert_eq!(check_every_pattern(Kind::Queen, Kind::Rook), 64 << 14);
    }

    #[test]
    fn counts_the_most_crowded_board() {
        let queens = squares().map(|square| Piece { square, kind: Kind::Queen });
        // Each takes just its neighbours: 4 corners have 3, 24 edges 5, and the other 36 have 8.
        assert_eq!(solve(&Position::new(queens).unwrap()), 420);
    }
}
