//! The kinds of position that a run is meant to reach, so that a report can say whether it did.

use super::{Kind, Piece, Position, reference};
use crate::contest::Label;

pub(super) const LABELS: &[Label<Position, u32>] = &[
    ("no captures", |_, &captures| captures == 0),
    ("blocked ray", has_blocked_ray),
    ("full board", |position, _| position.pieces().len() == 64),
    ("4 or more, of one kind", |position, _| {
        many_and_all(position, |piece| piece.kind == position.pieces()[0].kind)
    }),
    ("4 or more, all on the edge", |position, _| {
        many_and_all(position, |piece| {
            piece.square.row() % 7 == 0 || piece.square.column() % 7 == 0
        })
    }),
];

fn many_and_all(position: &Position, holds: impl Fn(&Piece) -> bool) -> bool {
    position.pieces().len() >= 4 && position.pieces().iter().all(holds)
}

fn has_blocked_ray(position: &Position, _: &u32) -> bool {
    let slides = |piece: &&Piece| matches!(piece.kind, Kind::Bishop | Kind::Rook | Kind::Queen);
    position.pieces().iter().filter(slides).any(|&attacker| {
        position.pieces().iter().any(|&victim| {
            attacker != victim
                && reference::takes(&Position::default(), attacker, victim)
                && !reference::takes(position, attacker, victim)
        })
    })
}
