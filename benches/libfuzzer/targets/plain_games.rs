//! A planted bug with a derived input, against the fastest right solver.
#![no_main]

#[allow(dead_code)]
#[path = "../../../tests/planted/bugs/mod.rs"]
mod bugs;

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};
use crosscheck::cannon::{Board, Cell, automaton};
use crosscheck::chess::{Kind, Piece, Position, Square, bitboard};
use crosscheck_libfuzzer::BUG;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = Unstructured::new(bytes);
    if let Some(bug) = bugs::named(bugs::cannon::BUGS, &BUG) {
        let board = RawBoard::arbitrary_take_rest(bytes).unwrap().board();
        assert_eq!(bug.2(&board), automaton::solve(&board));
    } else if let Some(bug) = bugs::named(bugs::chess::BUGS, &BUG) {
        let position = RawPosition::arbitrary_take_rest(bytes).unwrap().position();
        assert_eq!(bug.2(&position), bitboard::solve(&position));
    }
});

#[derive(Arbitrary)]
struct RawBoard<'a> {
    cannon: u16,
    king: u16,
    cells: &'a [u8],
}

impl RawBoard<'_> {
    fn board(&self) -> Board {
        let plain = |byte: &u8| [Cell::Blank, Cell::Enemy, Cell::Friend][usize::from(byte % 3)];
        let mut cells: Vec<_> = self.cells.iter().map(plain).collect();
        cells.insert(usize::from(self.cannon) % (cells.len() + 1), Cell::Cannon);
        cells.insert(usize::from(self.king) % (cells.len() + 1), Cell::King);
        Board::new(cells).unwrap()
    }
}

#[derive(Arbitrary)]
struct RawPosition(Vec<(u8, u8)>);

impl RawPosition {
    fn position(&self) -> Position {
        let mut taken = BTreeSet::new();
        let pieces = self.0.iter().filter(|(square, _)| taken.insert(square % 64));
        let piece = |&(square, kind): &(u8, u8)| Piece {
            square: Square::from_index(square % 64).unwrap(),
            kind: Kind::ALL[usize::from(kind % 6)],
        };
        Position::new(pieces.map(piece)).unwrap()
    }
}
