//! The rules taken literally: a breadth-first search over whole boards. Never tune this file.

use std::collections::{HashSet, VecDeque};

use super::{Board, Cell};

/// The fewest moves that capture the king, or 0 if none do.
///
/// The search is exponential, so it gives up with `None` once it has seen over `budget` boards.
pub fn solve(board: &Board, budget: usize) -> Option<u32> {
    let mut seen = HashSet::from([board.clone()]);
    let mut queue = VecDeque::from([(board.clone(), 0)]);
    while let Some((board, moves)) = queue.pop_front() {
        for landing in landings(&board) {
            let Some(next) = after(&board, landing) else { return Some(moves + 1) };
            if seen.insert(next.clone()) {
                queue.push_back((next, moves + 1));
            }
            if seen.len() > budget {
                return None;
            }
        }
    }
    Some(0)
}

/// Every cell that the cannon can move to: it jumps exactly one piece and lands on no friend.
pub(super) fn landings(board: &Board) -> Vec<usize> {
    let cells = board.cells();
    let leftwards: Vec<usize> = (0..board.cannon()).rev().collect();
    let rightwards: Vec<usize> = (board.cannon() + 1..cells.len()).collect();
    let mut landings = Vec::new();
    for path in [leftwards, rightwards] {
        let mut pieces_jumped = 0;
        for index in path {
            if pieces_jumped == 1 && cells[index] != Cell::Friend {
                landings.push(index);
            }
            if cells[index] != Cell::Blank {
                pieces_jumped += 1;
            }
        }
    }
    landings
}

/// The board after the cannon moves to one of its [`landings`], or `None` if that takes the king.
pub(super) fn after(board: &Board, landing: usize) -> Option<Board> {
    let mut cells = board.cells().to_vec();
    cells[board.cannon()] = Cell::Blank;
    cells[landing] = Cell::Cannon;
    Board::new(cells).ok()
}
