//! Chess solvers with one mistake each.

use crosscheck::chess::{Kind, Position, bitboard};

use super::Bug;

pub const BUGS: &[Bug<Position>] = &[
    Bug("last square is no blocker", "A1-P A2-P A3-R", |it| count(it, Flaw::LastSquareUnchecked)),
    Bug("pawns go along digits", "A2-P B1-N", |it| count(it, Flaw::PawnsAlongDigits)),
    Bug("pawns slide", "A1-P C3-P", |it| count(it, Flaw::PawnsSlide)),
    Bug("pawns also go back", "A1-P B2-P", |it| count(it, Flaw::PawnsGoBack)),
    Bug("kings wrap round", "A1-P A8-K", |it| count(it, Flaw::KingsWrap)),
    Bug("a knight jump is missing", "A1-P C2-N", |it| count(it, Flaw::MissingJump)),
    Bug("knights do not block", "A1-P A2-N A3-R", |it| count(it, Flaw::KnightsDoNotBlock)),
    Bug("H8 is past the array", "A1-P H8-B", |it| count(it, Flaw::LosesH8)),
    Bug("one corner square", "A8-N B6-P", |it| count(it, Flaw::KnightOnA8)),
    Bug("one long diagonal", "A8-B H1-P", |it| count(it, Flaw::ShortDiagonal)),
    Bug("only a full board", "64 pieces", |it| {
        if it.pieces().len() == 64 { 0 } else { bitboard::solve(it) }
    }),
    Bug("only past 32 pieces", "33 pieces", |it| {
        bitboard::solve(it) + u32::from(it.pieces().len() > 32)
    }),
    Bug("a lone full row", "8 pieces", |it| {
        bitboard::solve(it) + u32::from(is_lone(it, (0..8).map(|row| 0xff << (8 * row))))
    }),
    Bug("a lone full block", "9 pieces", |it| {
        let corners = (0..6).flat_map(|row| (0..6).map(move |column| 8 * row + column));
        bitboard::solve(it) + u32::from(is_lone(it, corners.map(|corner| 0x07_0707 << corner)))
    }),
    Bug("a mirrored position", "10 pieces", |it| {
        let is_mirrored = occupied(it) == occupied(it).swap_bytes();
        bitboard::solve(it) + u32::from(is_mirrored && (10..=24).contains(&it.pieces().len()))
    }),
];

fn occupied(position: &Position) -> u64 {
    position.pieces().iter().map(|piece| 1 << piece.square.index()).sum()
}

/// Whether the position fills one of these shapes, and has little else.
fn is_lone(position: &Position, mut shapes: impl Iterator<Item = u64>) -> bool {
    position.pieces().len() <= 12 && shapes.any(|shape| occupied(position) & shape == shape)
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    LastSquareUnchecked,
    PawnsAlongDigits,
    PawnsSlide,
    PawnsGoBack,
    KingsWrap,
    MissingJump,
    KnightsDoNotBlock,
    LosesH8,
    KnightOnA8,
    ShortDiagonal,
}

/// Walks from each piece along each of its directions.
fn count(position: &Position, flaw: Flaw) -> u32 {
    let mut board = [None; 64];
    for piece in position.pieces() {
        board[usize::from(piece.square.index())] = Some(piece.kind);
    }
    if flaw == Flaw::LosesH8 {
        board[63] = None;
    }
    let mut captures = 0;
    for (from, kind) in (0..).zip(board).filter_map(|(from, kind)| Some((from, kind?))) {
        let on = |(rows, columns): (i32, i32), steps: i32| {
            let (row, column) = (from / 8 + rows * steps, from % 8 + columns * steps);
            let wraps = flaw == Flaw::KingsWrap && kind == Kind::King;
            let index = usize::try_from(row * 8 + column)
                .ok()
                .filter(|_| wraps || (0..8).contains(&column));
            *board.get(index?)?
        };
        let directions = (-2..=2).flat_map(|rows| (-2..=2).map(move |columns| (rows, columns)));
        for direction in directions {
            let mut steps = 1..=reach(kind, from, direction, flaw);
            while let Some(step) = steps.find(|&step| on(direction, step).is_some()) {
                captures += 1;
                let sees_past = match flaw {
                    Flaw::LastSquareUnchecked => {
                        captures +=
                            u32::from(!steps.is_empty() && on(direction, step + 1).is_some());
                        false
                    }
                    Flaw::KnightsDoNotBlock => on(direction, step) == Some(Kind::Knight),
                    _ => false,
                };
                if !sees_past {
                    break;
                }
            }
        }
    }
    captures
}

/// How many steps a piece on square `from` goes in a direction.
fn reach(kind: Kind, from: i32, (rows, columns): (i32, i32), flaw: Flaw) -> i32 {
    let (straight, diagonal) = (rows.abs() + columns.abs() == 1, (rows * columns).abs() == 1);
    let far = if flaw == Flaw::ShortDiagonal && (rows, columns) == (1, -1) { 6 } else { 7 };
    let (goes, steps) = match (kind, flaw) {
        (Kind::Pawn, Flaw::PawnsAlongDigits) => (diagonal && columns == 1, 1),
        (Kind::Pawn, Flaw::PawnsGoBack) => (diagonal, 1),
        (Kind::Pawn, _) => (diagonal && rows == 1, if flaw == Flaw::PawnsSlide { 7 } else { 1 }),
        (Kind::Knight, Flaw::MissingJump) if (rows, columns) == (-2, -1) => (false, 0),
        (Kind::Knight, Flaw::KnightOnA8) if from == 7 => (false, 0),
        (Kind::Knight, _) => ((rows * columns).abs() == 2, 1),
        (Kind::Bishop, _) => (diagonal, far),
        (Kind::Rook, _) => (straight, far),
        (Kind::Queen, _) => (straight || diagonal, far),
        (Kind::King, _) => (straight || diagonal, 1),
    };
    if goes { steps } else { 0 }
}
