//! What holds of the answer on every position, whatever the reference says.

use super::{Kind, Piece, Position, Square, bitboard, reference};
use crate::contest::Law;

type Solve<'a> = &'a dyn Fn(&Position) -> u32;

pub(super) const LAWS: &[Law<Position, u32>] = &[
    ("mirroring the digits changes nothing", mirroring),
    ("without pawns, all eight symmetries hold", symmetries),
    ("the order of the pieces changes nothing", reordering),
    ("a queen captures what a rook and a bishop do", queens),
    ("the listed captures are legal, distinct, and number the answer", captures_are_listed),
];

fn mirroring(position: &Position, solve: Solve<'_>) -> bool {
    solve(position) == solve(&moved(position, |row, column| (row, 7 - column)))
}

fn symmetries(position: &Position, solve: Solve<'_>) -> bool {
    let mut image = made_of(position.pieces().iter().copied().filter(|it| it.kind != Kind::Pawn));
    let captures = solve(&image);
    // Two reflections, taken in turn, pass through all the others.
    (1..8).all(|turn| {
        image = moved(
            &image,
            |row, column| if turn % 2 == 0 { (column, row) } else { (7 - row, column) },
        );
        solve(&image) == captures
    })
}

fn reordering(position: &Position, solve: Solve<'_>) -> bool {
    solve(position) == solve(&made_of(position.pieces().iter().rev().copied()))
}

fn queens(position: &Position, solve: Solve<'_>) -> bool {
    let all = |kind| made_of(position.pieces().iter().map(|&piece| Piece { kind, ..piece }));
    solve(&all(Kind::Queen)) == solve(&all(Kind::Rook)) + solve(&all(Kind::Bishop))
}

fn captures_are_listed(position: &Position, solve: Solve<'_>) -> bool {
    let captures = bitboard::captures(position);
    let on = |square| position.pieces().iter().copied().find(|piece| piece.square == square);
    captures.len() == solve(position) as usize
        && captures.is_sorted_by(|one, next| one < next)
        && captures.iter().all(|capture| {
            let pieces = on(capture.attacker).zip(on(capture.victim));
            pieces
                .is_some_and(|(one, other)| one != other && reference::takes(position, one, other))
        })
}

fn moved(position: &Position, to: impl Fn(i32, i32) -> (i32, i32)) -> Position {
    made_of(position.pieces().iter().map(|&piece| {
        let (row, column) = to(piece.square.row(), piece.square.column());
        Piece { square: Square::new(row, column).expect("a symmetry of the board"), ..piece }
    }))
}

fn made_of(pieces: impl Iterator<Item = Piece>) -> Position {
    Position::new(pieces).expect("distinct squares stay distinct")
}
