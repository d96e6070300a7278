//! Positions for every engine.
//!
//! A position is recorded as its pieces from `A1` upwards. Each has a square, a kind, and how many
//! of the pieces before it are listed after it. Random runs aim at crowds, edges and open lines.

use arbitrary::{Arbitrary, Unstructured};

use super::{CONTEST, Kind, Piece, Position, Square};
use crate::contest::Sizes;
use crate::harness::Choices;

pub(super) fn position(choices: &mut Choices<'_>, sizes: &Sizes) -> Position {
    choices.aim(|choices| choices_of(&hard_position(choices, sizes)));
    let mut listed = Vec::new();
    let mut lowest = 0;
    choices.counted_vec(sizes.clone(), |choices, later| {
        let index = choices.int(lowest..64 - later as u8);
        lowest = index + 1;
        let square = Square::from_index(index).expect("below 64");
        let piece = Piece { square, kind: choices.pick(&Kind::ALL) };
        // A sweep of every position has each once, in the order of its squares.
        let overtaken = choices.int(0..=if choices.skips_reorderings() { 0 } else { listed.len() });
        listed.insert(listed.len() - overtaken, piece);
    });
    Position::new(listed).expect("the squares rise")
}

/// The choices from which [`position`] makes this one.
pub(super) fn choices_of(position: &Position) -> Vec<i128> {
    let pieces = position.pieces();
    let mut places: Vec<usize> = (0..pieces.len()).collect();
    places.sort_by_key(|&place| pieces[place].square);
    let mut values = vec![pieces.len() as i128];
    for place in places {
        let Piece { square, kind } = pieces[place];
        let overtaken = pieces[place..].iter().filter(|later| later.square < square).count();
        values.extend([square.index().into(), kind as i128, overtaken as i128]);
    }
    values
}

fn hard_position(choices: &mut Choices<'_>, sizes: &Sizes) -> Position {
    let mut kinds = choices.vec(sizes.clone(), |choices| choices.pick(&Kind::ALL));
    if choices.uniform(8) == 0 {
        kinds.fill(Kind::ALL[choices.uniform(6)]);
    }
    let is_favoured = region(choices);
    let (mut favoured, mut others): (Vec<Square>, Vec<Square>) =
        (0..64).filter_map(Square::from_index).partition(|&square| is_favoured(square));
    let pieces = kinds.into_iter().map(|kind| {
        let free = if favoured.is_empty() { &mut others } else { &mut favoured };
        Piece { square: free.swap_remove(choices.uniform(free.len())), kind }
    });
    Position::new(pieces).expect("each square is used once")
}

/// The squares that fill up first.
fn region(choices: &mut Choices<'_>) -> impl Fn(Square) -> bool + use<> {
    let shape = choices.uniform(6);
    let mut coordinate = || [0, 0, 1, 2, 3, 4, 5, 6, 7, 7][choices.uniform(10)];
    let (row, column) = (coordinate(), coordinate());
    move |square| {
        let (rows, columns) = ((square.row() - row).abs(), (square.column() - column).abs());
        match shape {
            0 | 1 => true,
            2 => square.row() % 7 == 0 || square.column() % 7 == 0,
            3 => rows == 0 || columns == 0,
            4 => rows == columns,
            _ => rows.max(columns) <= 2,
        }
    }
}

impl Arbitrary<'_> for Position {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        crate::arbitrary(bytes, |choices| position(choices, &CONTEST.checked_sizes()))
    }
}
