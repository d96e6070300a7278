//! Itz Chess: in how many ways can one piece capture another, when colour does not matter?

pub mod bitboard;
mod direction;
mod format;
mod position;
pub mod reference;
mod scan;
pub mod vector;

pub use position::{Capture, Kind, Piece, Position, PositionError, Square};

use crate::contest::Contest;

/// The contest's file format and solvers.
pub static CONTEST: Contest<Position, u32> = Contest {
    name: "chess",
    read_case: format::read_case,
    write_case: format::write_case,
    write_answer: format::write_answer,
    reference: |position| Some(reference::solve(position)),
    solve: vector::solve,
    scan: Some(scan::scan),
    explain: |position| format!("{position}\n"),
};
