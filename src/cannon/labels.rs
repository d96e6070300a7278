//! The kinds of board that a run is meant to reach, so that a report can say whether it did.

use super::{Board, Cell, search};
use crate::contest::Label;

pub(super) const LABELS: &[Label<Board, u32>] = &[
    ("unsolvable", |_, &moves| moves == 0),
    ("needed a step back", |board, &moves| moves != moves_without_turning(board)),
    ("passed the king", passes_the_king),
    ("20 moves or more", |_, &moves| moves >= 20),
    ("over 64 cells", |board, _| board.cells().len() > 64),
];

fn passes_the_king(board: &Board, &moves: &u32) -> bool {
    let side = |cell: usize| cell > board.king();
    moves != moves_without_turning(board)
        && search::shortest_moves(board).iter().any(|step| side(step.from) != side(board.cannon()))
}

/// The answer if the cannon may only move towards the king.
fn moves_without_turning(board: &Board) -> u32 {
    let (cannon, king) = (board.cannon(), board.king());
    let ahead = (1..=cannon.abs_diff(king))
        .map(|steps| board.cells()[if cannon < king { cannon + steps } else { cannon - steps }]);
    // The fewest moves to a cell with no piece, or with one piece, between it and here.
    let (mut unscreened, mut screened) = (Some(0), None::<u32>);
    let mut here = None;
    for cell in ahead {
        here = screened.filter(|_| cell != Cell::Friend).map(|moves| moves + 1);
        if cell == Cell::Blank {
            unscreened = unscreened.into_iter().chain(here).min();
        } else {
            (unscreened, screened) = (here, unscreened);
        }
    }
    here.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cannon::samples::board;

    #[test]
    fn detours_are_told_from_straight_runs() {
        let straight = |letters| moves_without_turning(&board(letters));
        assert_eq!(["CEK", "KEBEC", "CEEEK", "CEFEK", "CEEKB"].map(straight), [1, 2, 2, 0, 0]);
        assert!(passes_the_king(&board("CKEEB"), &3));
        assert!(!passes_the_king(&board("BECK"), &search::solve(&board("BECK"))));
    }
}
