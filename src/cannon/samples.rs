//! Boards for the solvers' unit tests.

use std::iter;

use super::{Board, Cell};

/// The cells that a board can have any number of.
pub const PLAIN: [Cell; 3] = [Cell::Blank, Cell::Enemy, Cell::Friend];

pub fn board(letters: &str) -> Board {
    letters.parse().unwrap()
}

/// Every row of up to `longest` cells with at most one cannon and one king, shortest first.
pub fn every_row(longest: usize) -> impl Iterator<Item = Vec<Cell>> {
    let longer =
        |rows: &Vec<Vec<Cell>>| Some(rows.iter().flat_map(|row| extensions(row)).collect());
    iter::successors(Some(vec![vec![]]), longer).take(longest + 1).flatten()
}

fn extensions(row: &[Cell]) -> impl Iterator<Item = Vec<Cell>> {
    let missing = [Cell::Cannon, Cell::King].into_iter().filter(|cell| !row.contains(cell));
    PLAIN.into_iter().chain(missing).map(move |cell| [row, &[cell]].concat())
}

/// Every board of up to `longest` cells.
pub fn every_board(longest: usize) -> impl Iterator<Item = Board> {
    every_row(longest).filter_map(|row| Board::new(row).ok())
}

/// Random boards of up to 300 cells, the same on every run. Walls are rare, so most are solvable.
pub fn long_boards() -> impl Iterator<Item = Board> {
    let mut rng = fastrand::Rng::with_seed(0);
    iter::repeat_with(move || {
        let runs = ["B", "BBB", "E", "EE", "FB", "FE", "EEEF"];
        let runs = &runs[rng.usize(..3)..rng.usize(4..=runs.len())];
        let length = rng.usize(..=298);
        let mut letters: String = (0..length).map(|_| runs[rng.usize(..runs.len())]).collect();
        letters.truncate(length);
        for letter in ['C', 'K'] {
            letters.insert(rng.usize(..=letters.len()), letter);
        }
        board(&letters)
    })
}
