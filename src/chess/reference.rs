//! The rules taken literally: ask of every two pieces whether one takes the other. Never tune
//! this file.

use super::{Kind, Piece, Position};

/// The number of ordered pairs of pieces in which the first can capture the second.
pub fn solve(position: &Position) -> u32 {
    let mut captures = 0;
    for &attacker in position.pieces() {
        for &victim in position.pieces() {
            if attacker != victim && takes(position, attacker, victim) {
                captures += 1;
            }
        }
    }
    captures
}

pub(super) fn takes(position: &Position, attacker: Piece, victim: Piece) -> bool {
    let rows = victim.square.row() - attacker.square.row();
    let columns = victim.square.column() - attacker.square.column();
    let distance = rows.abs().max(columns.abs());
    let straight = rows == 0 || columns == 0;
    let diagonal = rows.abs() == columns.abs();
    let nothing_between = || {
        (1..distance).all(|step| {
            let row = attacker.square.row() + step * rows.signum();
            let column = attacker.square.column() + step * columns.signum();
            let stands_there =
                |piece: &Piece| piece.square.row() == row && piece.square.column() == column;
            !position.pieces().iter().any(stands_there)
        })
    };
    match attacker.kind {
        Kind::Pawn => rows == 1 && columns.abs() == 1,
        Kind::Knight => rows.abs() * columns.abs() == 2,
        Kind::Bishop => diagonal && nothing_between(),
        Kind::Rook => straight && nothing_between(),
        Kind::Queen => (straight || diagonal) && nothing_between(),
        Kind::King => distance == 1,
    }
}
