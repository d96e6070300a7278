//! What holds of the answer at any size, and so also where the reference cannot go.

use super::{Board, Cell, Move, reference, search};
use crate::contest::Law;

type Solve<'a> = &'a dyn Fn(&Board) -> u32;

/// Laws that go through many boards are thinned out beyond about this many cells in all.
const AFFORDABLE_CELLS: usize = 40_000;

pub(super) const LAWS: &[Law<Board, u32>] = &[
    ("a mirrored board has the same answer", mirroring),
    ("widening the gaps changes nothing", widening),
    ("turning a friend into an enemy never hurts", betrayal),
    ("nothing behind two adjacent friends matters", walls),
    ("the answer is one more than the best after a move", shortest_path_equation),
    ("the listed moves are legal, take the king, and number the answer", moves_replay),
];

fn mirroring(board: &Board, solve: Solve<'_>) -> bool {
    solve(board) == solve(&made_of(board.cells().iter().rev().copied()))
}

fn widening(board: &Board, solve: Solve<'_>) -> bool {
    let width = |cell| if cell == Cell::Blank { 2 } else { 1 };
    let cells = board.cells().iter().flat_map(|&cell| std::iter::repeat_n(cell, width(cell)));
    // Only a board that is too long can fail to be one.
    Board::new(cells.collect()).map_or(true, |wider| solve(board) == solve(&wider))
}

fn betrayal(board: &Board, solve: Solve<'_>) -> bool {
    let mut cells = board.cells().to_vec();
    let friends: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == Cell::Friend).collect();
    let Some(&traitor) = friends.get(friends.len() / 2) else { return true };
    cells[traitor] = Cell::Enemy;
    let before = solve(board);
    before == 0 || (1..=before).contains(&solve(&made_of(cells)))
}

fn walls(board: &Board, solve: Solve<'_>) -> bool {
    let cells = board.cells();
    let is_wall = |&at: &usize| cells[at..].starts_with(&[Cell::Friend; 2]);
    let start = (0..board.cannon()).rfind(is_wall).unwrap_or(0);
    let end = (board.cannon()..cells.len()).find(is_wall).map_or(cells.len(), |wall| wall + 2);
    // If the king is behind a wall, what is left is no board.
    solve(board) == Board::new(cells[start..end].to_vec()).map_or(0, |inside| solve(&inside))
}

fn shortest_path_equation(board: &Board, solve: Solve<'_>) -> bool {
    let through = |landing| match reference::after(board, landing) {
        None => Some(1),
        Some(next) => Some(solve(&next)).filter(|&moves| moves > 0).map(|moves| moves + 1),
    };
    // Each landing costs a whole solve, so a long board gets only the ends of its widest gaps.
    let landings = reference::landings(board);
    let kept = 2 + AFFORDABLE_CELLS / board.cells().len();
    let is_kept = |&landing: &usize| {
        let around =
            landing.checked_sub(kept).and_then(|it| board.cells().get(it..=landing + kept));
        around.is_none_or(|cells| cells.iter().any(|&cell| cell != Cell::Blank))
    };
    solve(board) == landings.into_iter().filter(is_kept).filter_map(through).min().unwrap_or(0)
}

fn moves_replay(board: &Board, solve: Solve<'_>) -> bool {
    // One board is changed in place, since a copy for each move would take quadratic time.
    let (moves, mut cells) = (search::shortest_moves(board), board.cells().to_vec());
    let mut taken = None;
    for &Move { from, to } in &moves {
        let between = cells[from.min(to)..from.max(to)].iter().skip(1);
        let screens = between.filter(|&&cell| cell != Cell::Blank).count();
        let is_over = taken == Some(Cell::King);
        if is_over || cells[from] != Cell::Cannon || screens != 1 || cells[to] == Cell::Friend {
            return false;
        }
        taken = Some(cells[to]);
        (cells[from], cells[to]) = (Cell::Blank, Cell::Cannon);
    }
    moves.len() == solve(board) as usize && taken.is_none_or(|cell| cell == Cell::King)
}

fn made_of(cells: impl IntoIterator<Item = Cell>) -> Board {
    Board::new(cells.into_iter().collect()).expect("the cannon and the king are kept")
}
