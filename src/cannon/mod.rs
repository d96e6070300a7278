//! Cannon's Move: the fewest jumps in which a cannon takes the king on a one-dimensional board.

mod board;
mod format;
pub mod reference;
#[cfg(test)]
mod samples;
pub mod search;

pub use board::{Board, BoardError, Cell, Move};

use crate::contest::Contest;

/// The contest's file format and solvers.
pub static CONTEST: Contest<Board, u32> = Contest {
    name: "cannon",
    read_case: format::read_case,
    write_case: format::write_case,
    write_answer: format::write_answer,
    reference: |board| reference::solve(board, 500_000),
    solve: search::solve,
    scan: None,
    explain: |board| format!("{board}\n"),
};
